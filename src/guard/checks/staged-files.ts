// The files that `git add` and `git commit` take without naming them, from the top of the working tree.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Checkout, findCheckout, gitVariables } from '../../git/checkout.ts';
import { splitFields } from '../../git/names.ts';
import { runGit } from '../../git/run.ts';
import type { Call } from '../../shell/call.ts';
import { isGlob, isKnown } from '../../shell/marks.ts';
import { relativeTo } from '../paths/checkouts.ts';
import type { PathJudge } from '../paths/judge.ts';
import { type PlannedCommit, pathspecsOf, readGitCall, WHOLE_TREE } from './git-state.ts';
import type { LineChanges } from './line-changes.ts';

const TIMEOUT_MS = 10_000;
const MAX_NEW_IGNORES = 100;

function listIn(checkout: Checkout, args: string[], input?: string): string[] {
  const env = { ...gitVariables(checkout), GIT_INDEX_FILE: undefined };
  return splitFields(runGit(args, { cwd: checkout.workTree, env, input, timeout: TIMEOUT_MS, accept: 'any' }).stdout);
}

const listFiles = (checkout: Checkout, pathspecs: string[], ...flags: string[]): string[] =>
  pathspecs.length > 0 ? listIn(checkout, ['ls-files', '-z', ...flags, '--', ...pathspecs]) : [];

/** The files that the line has made so far, under these pathspecs. Only git can read one with a wildcard or magic. */
function madeUnder(pathspecs: string[], root: string, changes: LineChanges, paths: PathJudge): string[] {
  const places = pathspecs.map((pathspec) => (pathspec === WHOLE_TREE ? root : pathspec));
  if (places.some((place) => place.startsWith(':'))) return [];
  const folders = places.map((place) => paths.realPath(place));
  return changes.written
    .filter((path) => isKnown(path) && !isGlob(path) && !paths.kindOf(path))
    .filter((path) => folders.some((folder) => relativeTo(folder, path)))
    .flatMap((path) => relativeTo(root, path) || []);
}

/** What `git add` would stage, after the line's earlier commands. A deleted file is none. */
export function filesToAdd(call: Call, changes: LineChanges, paths: PathJudge): string[] {
  const git = readGitCall(call);
  const checkout = git && isKnown(git.cwd) && findCheckout(git.cwd);
  if (!checkout || git.options.has('-n', '--dry-run', '-p', '--patch', '-i', '--interactive')) return [];
  const pathspecs = pathspecsOf(git);
  if (pathspecs.every((path) => paths.kindOf(path) === 'file')) return [];
  const root = paths.realPath(paths.platform.portable(checkout.workTree));
  const [isForced, takesNew] = [git.options.has('-f', '--force'), !git.options.has('-u', '--update')];
  // `echo .env >> .gitignore && git add .` is the usual repair.
  const newIgnores = (call.written(`${root}/.gitignore`) ?? '')
    .split(/\r?\n/)
    .filter((line) => line && isKnown(line))
    .slice(-MAX_NEW_IGNORES);
  const ignored = isForced ? [] : ['--exclude-standard', ...newIgnores.map((line) => `--exclude=${line}`)];
  const listed = listFiles(checkout, pathspecs, '--modified', ...(takesNew ? ['--others', ...ignored] : []));
  const deleted = new Set(listFiles(checkout, pathspecs, '--deleted'));
  // `git check-ignore` takes no patterns but those on disk.
  const made = takesNew && (isForced || newIgnores.length === 0) ? madeUnder(pathspecs, root, changes, paths) : [];
  const skipped = new Set(
    isForced || made.length === 0 ? [] : listIn(checkout, ['check-ignore', '-z', '--stdin'], made.join('\0')),
  );
  return [
    ...listed.filter((path) => !deleted.has(path) && !changes.isRemoved(`${root}/${path}`)),
    ...made.filter((path) => !skipped.has(path)),
  ];
}

/** What a commit would add or change. In a merge, what either side has is none. */
export function filesToCommit({ cwd, named, fromIndex }: PlannedCommit): string[] {
  const checkout = findCheckout(cwd);
  if (!checkout) return [];
  const diff = ['diff', '--cached', '-z', '--name-only', '--no-renames', '--no-relative', '--diff-filter=d'];
  const stagedSince = (...parent: string[]): string[] => listIn(checkout, [...diff, ...parent, '--', ...fromIndex]);
  const alsoNew = existsSync(join(checkout.gitDir, 'MERGE_HEAD')) ? new Set(stagedSince('MERGE_HEAD')) : undefined;
  const staged = stagedSince().filter((path) => alsoNew?.has(path) ?? true);
  const deleted = new Set(listFiles(checkout, named, '--deleted'));
  return [...staged, ...listFiles(checkout, named, '--modified')].filter((path) => !deleted.has(path));
}
