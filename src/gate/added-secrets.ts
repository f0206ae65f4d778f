import { codeOf } from '../base/errors.ts';
import type { Clone } from '../clone/clone.ts';
import { usableConfig } from '../clone/config.ts';
import { DEFAULTS } from '../core/policy/config/defaults.ts';
import type { Config } from '../core/policy/config/types.ts';
import { PathPatterns } from '../core/policy/patterns.ts';
import type { Repository } from '../git/repository.ts';
import { type FileEntry, isRegularFile, sameEntry } from '../git/tree.ts';
import { findSecrets } from '../secrets/scan.ts';
import type { PendingCommit } from './staged.ts';

export interface AddedSecret {
  path: string;
  line: number;
  pattern: string;
}

interface Hit {
  line: number;
  pattern: string;
  /** The line itself, to tell an old one from a new one. It never leaves this file. */
  text: string;
}

const WHOLE_FILE_BYTES = 8 * 1024 * 1024;
const FILES_AT_ONCE = 16;

/** A blob in pieces that end with a line: one piece, unless it is large. */
async function* piecesOf(repo: Repository, oid: string): AsyncGenerator<Buffer> {
  try {
    return yield await repo.objects.blob(oid, 'A staged file', WHOLE_FILE_BYTES);
  } catch (error) {
    if (codeOf(error) !== 'limit') throw error;
  }
  let held: Buffer[] = [];
  let size = 0;
  for await (const chunk of repo.stream(['cat-file', 'blob', oid])) {
    size += chunk.length;
    const end = size > WHOLE_FILE_BYTES ? chunk.lastIndexOf(0x0a) + 1 : 0;
    if (end > 0) {
      yield Buffer.concat([...held, chunk.subarray(0, end)]);
      [held, size] = [[], 0];
    }
    held.push(chunk.subarray(end));
  }
  yield Buffer.concat(held);
}

async function hitsIn(repo: Repository, { oid }: FileEntry, inlineAllow: boolean): Promise<Hit[]> {
  const hits: Hit[] = [];
  let before = 0;
  let previous: Buffer | undefined;
  for await (const piece of piecesOf(repo, oid)) {
    for (let at = previous?.indexOf(0x0a) ?? -1; previous && at >= 0; at = previous.indexOf(0x0a, at + 1)) before++;
    previous = piece;
    const found = findSecrets(piece, { inlineAllow });
    const lines = found.length > 0 ? piece.toString('latin1').split('\n') : [];
    for (const { line, pattern } of found)
      hits.push({ line: before + line, pattern, text: lines[line - 1]?.trim() ?? '' });
  }
  return hits;
}

export async function secretSettings(clone: Clone, head: PendingCommit['head']): Promise<Config['secrets']> {
  return ((await usableConfig(clone, head.snapshot)) ?? DEFAULTS).secrets;
}

/**
 * The secrets on lines that the commit adds. A line is not new if a parent has it in the same file, or HEAD has it in
 * a file that the commit deletes: so a merge or a rename is never stopped by what history already holds.
 */
export async function addedSecrets(clone: Clone, { head, merging, edits }: PendingCommit): Promise<AddedSecret[]> {
  const { repo } = clone;
  const { inline_allow: inlineAllow, ignore } = await secretSettings(clone, head);
  const ignored = new PathPatterns(ignore);
  const linesIn = async (entries: Array<FileEntry | null>): Promise<Set<string>> => {
    const lines = new Set<string>();
    for (const entry of entries.filter(isRegularFile))
      for (const { text } of await hitsIn(repo, entry, inlineAllow)) lines.add(text);
    return lines;
  };
  const parents = [head, ...merging].map(({ snapshot }) => snapshot.tree);
  let moved: Promise<Set<string>> | undefined;

  const check = async (path: string, entry: FileEntry): Promise<AddedSecret[]> => {
    const older = await Promise.all(parents.map((tree) => tree.file(path)));
    const hits = older.some((old) => sameEntry(old, entry)) ? [] : await hitsIn(repo, entry, inlineAllow);
    if (hits.length === 0) return [];
    moved ??= Promise.all(edits.flatMap(([gone, now]) => (now ? [] : parents.map((tree) => tree.file(gone))))).then(
      linesIn,
    );
    const known = [await linesIn(older), await moved];
    return hits
      .filter(({ text }) => !known.some((lines) => lines.has(text)))
      .map(({ line, pattern }) => ({ path, line, pattern }));
  };

  const files = edits.flatMap(([path, entry]) =>
    isRegularFile(entry) && !ignored.excuses(path) ? [{ path, entry }] : [],
  );
  const found: AddedSecret[][] = [];
  for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
    found.push(
      ...(await Promise.all(files.slice(start, start + FILES_AT_ONCE).map(({ path, entry }) => check(path, entry)))),
    );
  }
  return found.flat();
}
