import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { bundleDir } from '../base/bundle.ts';
import { anchorPaths } from './paths.ts';

/**
 * What to type to run ruleseal in this clone. Hooks and npm scripts add `node_modules/.bin` to PATH, which the person's
 * own shell lacks; the git alias that `install` adds works in every worktree.
 */
export function invocation(commonDir: string): string {
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => folder && !folder.includes('node_modules'));
  const onPath = folders.some((folder) => existsSync(join(folder, 'ruleseal')));
  return onPath || !existsSync(anchorPaths(commonDir).hooks) ? 'ruleseal' : 'git ruleseal';
}

/** A next step, with its `ruleseal …` commands as they must be typed by someone who runs a clone's own copy. */
export function asTyped(next: string): string {
  const commonDir = dirname(dirname(dirname(bundleDir)));
  if (anchorPaths(commonDir).runtimes !== dirname(bundleDir) || invocation(commonDir) === 'ruleseal') return next;
  // Git keeps `--help` for itself when it comes first.
  return next.replace('`ruleseal --help`', '`ruleseal help`').replace(/(?<=`|: )ruleseal (?=[a-z])/g, 'git ruleseal ');
}
