import { isReadOnly } from '../anchor/overlay.ts';
import { RulesealError } from '../base/errors.ts';
import type { Clone } from '../clone/clone.ts';
import { type PendingCommit, pendingCommit } from '../gate/staged.ts';
import { type FileEdit, stagedEdits, updateIndex, writeBlob } from '../git/index-tree.ts';
import type { Repository } from '../git/repository.ts';
import { type FileEntry, MODE, sameEntry } from '../git/tree.ts';
import { sideOf } from './patch.ts';
import { readJournal, removeJournal, writeJournal } from './staging-journal.ts';
import { moveFiles } from './work-tree.ts';

/** Writes content to the object store, as the entry of a file. */
export function storeFile(repo: Repository, content: string | Uint8Array, mode: string = MODE.file): FileEntry {
  return { mode, oid: writeBlob(repo, content) };
}

/** The commit in the making. If an earlier run was killed just after it changed the index, its files catch up first. */
export async function openPending(clone: Clone): Promise<PendingCommit> {
  const { repo } = clone;
  const moves = repo.root && !isReadOnly(repo) ? readJournal(repo) : null;
  const pending = await pendingCommit(clone);
  if (!moves) return pending;
  const inIndex = await Promise.all(
    moves.map(async ({ path, to }) => sameEntry(to, await pending.staged.tree.file(path))),
  );
  if (inIndex.every(Boolean)) moveFiles(repo, moves);
  removeJournal(repo);
  return pending;
}

async function checkUnchanged(clone: Clone, { head, edits }: PendingCommit): Promise<void> {
  const isSame =
    (await clone.head()).commit === head.commit &&
    JSON.stringify(stagedEdits(clone.repo, head.snapshot.tree)) === JSON.stringify(edits);
  if (isSame) return;
  const cause = 'What is staged changed while this was running, so nothing was saved.';
  throw new RulesealError('conflict', cause, 'Run it again, and read the change again.');
}

/**
 * Changes the index in one step, and the working tree to match. Throws `conflict` if the index is no longer that of
 * `pending`. Returns the paths whose working copies have edits of their own, and were left alone.
 */
export async function stage(clone: Clone, pending: PendingCommit, edits: readonly FileEdit[]): Promise<string[]> {
  const { repo } = clone;
  const moves = await Promise.all(
    [...new Map(edits)].map(async ([path, to]) => ({ path, from: await pending.staged.tree.file(path), to })),
  );
  await checkUnchanged(clone, pending);
  const left = moveFiles(repo, moves, () => {
    writeJournal(repo, moves);
    updateIndex(repo, sideOf(moves, 'to'));
  });
  removeJournal(repo);
  // Without this, git takes every file that was just written for a modified one until it looks again.
  repo.run(['update-index', '-q', '--refresh'], { accept: 'any' });
  return left;
}
