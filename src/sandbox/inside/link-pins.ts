import { execFileSync } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { PIN_FOLDER } from '../protocol.ts';

const O_PATH = 0o10000000;

/**
 * Makes each link a mount point, which can be neither removed nor replaced. `mount` follows a link that it is given by
 * name, so it gets a descriptor. The links are reached by second mounts of their folders, which are then covered: at
 * their usual paths they stay links. This runs in a namespace of its own, from which the sandbox inherits the mounts.
 */
export function pinLinks(links: readonly string[]): void {
  const mount = (words: string[], ...descriptors: number[]): void => {
    execFileSync('mount', ['-n', '-c', ...words], { stdio: ['ignore', 'ignore', 'inherit', ...descriptors] });
  };
  for (const link of links)
    mount(['--bind', '/dev/null', '/proc/self/fd/3'], openSync(link, O_PATH | constants.O_NOFOLLOW));
  mount(['-t', 'tmpfs', 'tmpfs', PIN_FOLDER]);
}
