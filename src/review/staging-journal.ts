// The journal lists the moves that a worktree's index has made, and that its files may not have made yet.
import { createHash } from 'node:crypto';
import { accessSync, constants, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { anchorPaths } from '../anchor/paths.ts';
import { codeOf, RulesealError } from '../base/errors.ts';
import { readIfPresent, writeAtomic } from '../base/files.ts';
import { OBJECT_ID } from '../git/checkout.ts';
import type { Repository } from '../git/repository.ts';
import { MODE } from '../git/tree.ts';
import type { Move } from './patch.ts';

function journalPath({ commonDir, gitDir }: Repository): string {
  const worktree = createHash('sha256').update(gitDir).digest('hex').slice(0, 16);
  return join(anchorPaths(commonDir).journals, `staging-${worktree}.json`);
}

/** In the sandbox the anchor is read-only, so a command there keeps no journal and replays none. */
function isLocked({ commonDir }: Repository): boolean {
  try {
    accessSync(anchorPaths(commonDir).root, constants.W_OK);
    return false;
  } catch (error) {
    return codeOf(error) === 'EROFS';
  }
}

function isEntry(entry: Move['to'] | undefined): boolean {
  return entry === null || (Object.values<unknown>(MODE).includes(entry?.mode) && OBJECT_ID.test(String(entry?.oid)));
}

/** True for a path inside the working tree and outside the git folder. */
function isTreePath(path: unknown): boolean {
  return typeof path === 'string' && path.split('/').every((name) => !/^(?:\.{0,2}|\.git)$|\0/i.test(name));
}

function parseMoves(bytes: Buffer): Move[] | null {
  try {
    const moves: Move[] = JSON.parse(bytes.toString());
    return moves.every(({ path, from, to }) => isTreePath(path) && isEntry(from) && isEntry(to)) ? moves : null;
  } catch {
    return null;
  }
}

/** The moves of a run that was killed; null if there was none. A damaged journal is set aside, and throws `format`. */
export function readJournal(repo: Repository): Move[] | null {
  const path = journalPath(repo);
  const bytes = isLocked(repo) ? null : readIfPresent(path);
  const moves = bytes && parseMoves(bytes);
  if (!bytes || moves) return moves;
  renameSync(path, `${path}.damaged`);
  throw new RulesealError(
    'format',
    `The record of an interrupted run is damaged, so it was set aside as ${path}.damaged. No file was changed.`,
    'Run the command again. `git status` shows any file that still differs from what is staged.',
  );
}

export function writeJournal(repo: Repository, moves: readonly Move[]): void {
  if (!isLocked(repo)) writeAtomic(journalPath(repo), JSON.stringify(moves));
}

export function removeJournal(repo: Repository): void {
  if (!isLocked(repo)) rmSync(journalPath(repo), { force: true });
}
