import { createHash } from 'node:crypto';
import { checkDiskSpace, withScratchIndex } from '../anchor/scratch.ts';
import { RulesealError } from '../base/errors.ts';
import { EXACT_DIFF, type FileEdit, stagedEdits, updateIndex } from '../git/index-tree.ts';
import type { Repository } from '../git/repository.ts';
import { type FileEntry, sameEntry, type Tree } from '../git/tree.ts';

export const MAX_PATCH_BYTES = 16 * 1024 * 1024;
const MAX_UNPACKED_BYTES = 128 * 1024 * 1024;

/** A path's entry before and after. */
export interface Move {
  path: string;
  from: FileEntry | null;
  to: FileEntry | null;
}

/** A stored tree, and the edits to it that make the tree in question. */
export interface Edited {
  tree: Tree;
  edits: readonly FileEdit[];
}

/** The edits that would change `tree`, each with what it replaces. The last edit of a path counts. */
export async function movesOf(tree: Tree, edits: readonly FileEdit[]): Promise<Move[]> {
  const moves = [...new Map(edits)].map(async ([path, to]) => ({ path, from: await tree.file(path), to }));
  return (await Promise.all(moves)).filter(({ from, to }) => !sameEntry(from, to));
}

/** One side of the moves, removals first, so that a file can take the place of a folder. */
export function sideOf(moves: readonly Move[], side: 'from' | 'to'): FileEdit[] {
  return moves.map((move): FileEdit => [move.path, move[side]]).sort(([, a], [, b]) => Number(!!a) - Number(!!b));
}

function apply(scratch: Repository, patch: Buffer, ...flags: string[]): string | null {
  const command = ['apply', '--cached', '--whitespace=nowarn', ...flags];
  const { status, stderr } = scratch.run(command, { input: patch, accept: 'any' });
  // A full disk is no fault of the patch, and must not get it rejected.
  if (status !== 0) checkDiskSpace(scratch, stderr);
  return status === 0 ? null : (stderr.trim().split('\n').at(-1) ?? '').replace(/^(?:error|fatal): /, '');
}

/** A git patch that makes these moves, binary files, modes, links and submodules included. It is tried out first. */
export function makePatch(repo: Repository, moves: readonly Move[]): Buffer {
  if (moves.length === 0) return Buffer.alloc(0);
  return withScratchIndex(repo, (scratch) => {
    const [from, to] = (['to', 'from'] as const)
      .map((side) => {
        updateIndex(scratch, sideOf(moves, side));
        return scratch.text(['write-tree']);
      })
      .reverse();
    const format = ['-r', '-p', '-U3', '--binary', '--full-index', '--no-renames', '--submodule=short'];
    const patch = scratch.run(['diff-tree', ...format, ...EXACT_DIFF, `${from}`, `${to}`]).stdout;
    if (patch.length > MAX_PATCH_BYTES)
      throw new RulesealError('limit', `The change is too large to propose: the limit is ${MAX_PATCH_BYTES} bytes.`);
    const failure = apply(scratch, patch) ?? (scratch.text(['write-tree']) === to ? null : 'it gives another result');
    if (failure) throw new RulesealError('git', `The change cannot be saved as a patch: ${failure}.`);
    return patch;
  });
}

/**
 * Applies an untrusted patch in an index of its own, and returns how the result differs from `start.tree`. Git refuses
 * a path outside the repository, in `.git` or beyond a link. Throws `conflict` if the patch doesn't apply.
 */
export function applyPatch(
  repo: Repository,
  start: Edited,
  patch: Buffer,
  flags: readonly string[] = [],
): readonly FileEdit[] {
  if (patch.length === 0) return start.edits;
  const sizes = [...patch.toString('latin1').matchAll(/^(?:literal|delta) (\d+)/gm)];
  if (sizes.reduce((sum, [, size]) => sum + Number(size), 0) > MAX_UNPACKED_BYTES)
    throw new RulesealError('limit', `its patch unpacks to more than ${MAX_UNPACKED_BYTES} bytes`);
  return withScratchIndex(repo, (scratch) => {
    if (start.tree.oid) scratch.run(['read-tree', start.tree.oid]);
    updateIndex(scratch, start.edits);
    const failure = apply(scratch, patch, ...flags);
    if (failure !== null && apply(scratch, patch, ...flags, '--3way') !== null)
      throw new RulesealError('conflict', `it no longer applies (${failure})`);
    return stagedEdits(scratch, start.tree);
  });
}

function essenceOf(patch: Buffer): string {
  return patch.toString('latin1').replace(/^(?:index |@@ ).*\n|\r(?=\n)/gm, '');
}

/** The same for two patches that make the same change, at whatever line and to whatever version of the files. */
export function patchId(patch: Buffer): string {
  return createHash('sha256').update(essenceOf(patch), 'latin1').digest('hex').slice(0, 32);
}

/** The same also when the lines around the change differ. Only an insertion is placed, by the two lines before it. */
export function changeOf(patch: Buffer): string {
  return essenceOf(patch).replace(/^ .*\n(?!(?: .*\n)?\+)/gm, '');
}
