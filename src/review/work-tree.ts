import { cpSync, lstatSync, mkdirSync, renameSync, rmdirSync, rmSync, type Stats } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { withScratchIndex } from '../anchor/scratch.ts';
import { codeOf } from '../base/errors.ts';
import { isRecordPath } from '../core/policy/layout.ts';
import { updateIndex } from '../git/index-tree.ts';
import { encodePath, splitFields } from '../git/names.ts';
import type { Repository } from '../git/repository.ts';
import { MODE } from '../git/tree.ts';
import { type Move, sideOf } from './patch.ts';

const at = (root: string, path: string): Buffer => encodePath(join(root, path));

/** How far a path exists, following no link: the first part that is not a folder, and what is there, if anything. */
export function firstNonFolder(root: string, path: string): { path: string; stats: Stats | undefined } {
  const names = path.split('/');
  for (let depth = 1; ; depth++) {
    const prefix = names.slice(0, depth).join('/');
    const stats = lstatSync(at(root, prefix), { throwIfNoEntry: false });
    if (depth === names.length || !stats?.isDirectory()) return { path: prefix, stats };
  }
}

/** The paths where the working tree holds exactly that side's entry, as git compares them. */
function holding(scratch: Repository, moves: readonly Move[], side: 'from' | 'to'): Set<string> {
  updateIndex(scratch, sideOf(moves, side));
  // Git leaves out a path that it would never check out, such as `../x`. Each line is a tag, a space and a path.
  const lines = splitFields(scratch.run(['ls-files', '--cached', '--modified', '-t', '-z']).stdout);
  const tagged = (tag: string) => new Set(lines.flatMap((line) => (line.startsWith(tag) ? [line.slice(2)] : [])));
  const [taken, modified] = [tagged('H'), tagged('C')];
  return new Set(
    moves.flatMap((move) => (move[side] && taken.has(move.path) && !modified.has(move.path) ? [move.path] : [])),
  );
}

/** Sorts moves into those that can be made in the working tree, and those that would overwrite someone's work. */
function sortMoves(scratch: Repository, moves: readonly Move[]): { safe: Move[]; edited: string[] } {
  const [untouched, done] = [holding(scratch, moves, 'from'), holding(scratch, moves, 'to')];
  const leaving = new Set(moves.flatMap(({ path, to }) => (!to && untouched.has(path) ? [path] : [])));
  const sorted = { safe: [] as Move[], edited: [] as string[] };
  for (const move of moves) {
    const found = firstNonFolder(scratch.root, move.path);
    const isHere = found.path === move.path;
    // A record is ruleseal's own: one that a formatter has rewritten is put right.
    const isReplaceable = isHere && (untouched.has(move.path) || isRecordPath(move.path) || found.stats?.isDirectory());
    if (isHere && done.has(move.path)) continue;
    if (!found.stats || isReplaceable || leaving.has(found.path)) sorted.safe.push(move);
    else sorted.edited.push(move.path);
  }
  return sorted;
}

/** The paths among these that have changes of their own in the working tree. */
export function editedPaths(repo: Repository, moves: readonly Move[]): string[] {
  return moves.length === 0 ? [] : withScratchIndex(repo, (scratch) => sortMoves(scratch, moves).edited);
}

function removeFile(root: string, path: string): void {
  const found = firstNonFolder(root, path);
  if (found.path !== path || !found.stats) return;
  if (!found.stats.isDirectory()) rmSync(at(root, path));
  try {
    // A submodule's folder goes only if it is empty, and so does each folder above.
    for (let folder = found.stats.isDirectory() ? path : posix.dirname(path); folder !== '.'; ) {
      rmdirSync(at(root, folder));
      folder = posix.dirname(folder);
    }
  } catch (error) {
    if (!['ENOTEMPTY', 'EEXIST', 'EBUSY'].includes(codeOf(error) ?? '')) throw error;
  }
}

/** Renames a prepared file into place, or with it a whole new folder. False if something else is in the way. */
function placeFile(root: string, prepared: string, { path, to }: Move): boolean {
  if (!lstatSync(at(prepared, path), { throwIfNoEntry: false })) return true;
  const found = firstNonFolder(root, path);
  if (found.stats?.isDirectory()) return to?.mode === MODE.submodule;
  if (found.stats && found.path !== path) return false;
  if (found.stats && to?.mode === MODE.submodule) rmSync(at(root, path));
  try {
    renameSync(at(prepared, found.path), at(root, found.path));
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    const draft = join(root, dirname(found.path), `.ruleseal-${process.pid}.tmp`);
    try {
      cpSync(join(prepared, found.path), draft, { recursive: true, verbatimSymlinks: true });
      renameSync(draft, at(root, found.path));
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return true;
}

/**
 * Makes the moves in the working tree, as a checkout would, but never through a link or over someone's edit. Every
 * file is written in full elsewhere first; then `commit` runs; then the files are renamed into place. Returns the
 * paths that were left as they are.
 */
export function moveFiles(repo: Repository, moves: readonly Move[], commit: () => void = () => {}): string[] {
  return withScratchIndex(repo, (scratch, folder) => {
    const { safe, edited } = sortMoves(scratch, moves);
    const prepared = join(folder, 'files');
    mkdirSync(prepared);
    const input = Buffer.concat(safe.flatMap(({ path, to }) => (to ? [encodePath(`${path}\0`)] : [])));
    scratch.run(['checkout-index', `--prefix=${prepared}/`, '-z', '--stdin'], { input });
    commit();
    // New records come first and old ones go last, so that a change is always in its files or in its proposal.
    const turn = ({ path, to }: Move): number => (isRecordPath(path) ? (to ? 0 : 3) : to ? 2 : 1);
    for (const move of safe.sort((a, b) => turn(a) - turn(b))) {
      if (!move.to) removeFile(repo.root, move.path);
      else if (!placeFile(repo.root, prepared, move)) edited.push(move.path);
    }
    return edited;
  });
}
