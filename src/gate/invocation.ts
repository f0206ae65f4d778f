import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { anchorPaths } from '../git/anchor.ts';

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
