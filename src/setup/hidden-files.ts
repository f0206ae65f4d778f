// Files that ruleseal needs, and that git keeps out of the working tree or out of commits.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { RulesealError } from '../base/errors.ts';
import { shellQuote } from '../base/text.ts';
import { isWithin, POLICY_DIR } from '../core/policy/layout.ts';
import { splitFields } from '../git/names.ts';
import type { Repository } from '../git/repository.ts';

/** The tracked files at or below these paths that a sparse checkout leaves out of the working tree. */
export function leftOutFiles(repo: Repository, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  return splitFields(repo.run(['--literal-pathspecs', 'ls-files', '-z', '-t', '--', ...paths]).stdout)
    .flatMap((line) => (line.startsWith('S ') ? line.slice(2) : []))
    .filter((path) => !existsSync(join(repo.root, path)));
}

/** The command that brings those files into a sparse checkout. It works from any folder. */
export function checkOutCommand(repo: Repository, files: readonly string[]): string {
  const cone = repo.text(['config', '--type=bool', 'core.sparseCheckoutCone'], { accept: [0, 1] }) === 'true';
  const places = files.map((path) => (isWithin(path, POLICY_DIR) ? POLICY_DIR : cone ? posix.dirname(path) : path));
  const words = [...new Set(places)].map((place) => shellQuote(cone ? place : `/${place}`));
  return `${gitAtRoot(repo)} sparse-checkout add ${words.join(' ')}`;
}

/** Throws if a sparse checkout leaves any of these out. Writing such a file afresh would drop its committed content. */
export function requireCheckedOut(repo: Repository, paths: readonly string[]): void {
  const missing = leftOutFiles(repo, paths);
  if (missing.length === 0) return;
  throw new RulesealError(
    'conflict',
    `The sparse checkout leaves out ${missing[0]}, which init needs. Nothing was changed.`,
    `Run \`${checkOutCommand(repo, missing)}\`, and then this again.`,
  );
}

/** Those of the paths that git ignores and does not track, whether or not they exist. */
export function ignoredFiles(repo: Repository, paths: readonly string[]): string[] {
  const input = paths.map((path) => `./${path}\0`).join('');
  // Git gives up at a path behind a link. The paths before it have been answered.
  const ignored = splitFields(repo.run(['check-ignore', '-z', '--stdin'], { input, accept: [0, 1, 128] }).stdout);
  return paths.filter((path) => ignored.includes(`./${path}`));
}

/** The command that stages ignored files. */
export function forceAddCommand(repo: Repository, files: readonly string[]): string {
  return `${gitAtRoot(repo)} add --force ${files.map(shellQuote).join(' ')}`;
}

function gitAtRoot({ root }: Repository): string {
  return root === process.cwd() ? 'git' : `git -C ${shellQuote(root)}`;
}
