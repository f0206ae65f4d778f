import { findCheckout, gitVariables } from '../../git/checkout.ts';
import { splitFields } from '../../git/names.ts';
import { runGit } from '../../git/run.ts';
import type { Call } from '../../shell/call.ts';
import { isKnown } from '../../shell/marks.ts';
import { pathspecsOf, readGitCall } from './git-state.ts';

const TIMEOUT_MS = 10_000;

/** The files that `git add` would stage without naming them, from the top of the working tree. A deleted one is none. */
export function filesToAdd(call: Call): string[] {
  const git = readGitCall(call);
  const checkout = git && isKnown(git.cwd) && findCheckout(git.cwd);
  if (!checkout || git.options.has('-n', '--dry-run', '-p', '--patch', '-i', '--interactive')) return [];
  const pathspecs = pathspecsOf(git);
  if (pathspecs.every((path) => call.files.kindOf(path) === 'file')) return [];
  const ignored = git.options.has('-f', '--force') ? [] : ['--exclude-standard'];
  const created = git.options.has('-u', '--update') ? [] : ['--others', ...ignored];
  const options = { cwd: checkout.workTree, env: gitVariables(checkout), timeout: TIMEOUT_MS, accept: 'any' } as const;
  const list = (...flags: string[]): string[] =>
    splitFields(runGit(['ls-files', '-z', ...flags, '--', ...pathspecs], options).stdout);
  const deleted = new Set(list('--deleted'));
  return list('--modified', ...created).filter((path) => !deleted.has(path));
}
