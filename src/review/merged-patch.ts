// A proposal's patch that git cannot apply, because its instruction files have changed nearby since it was made.

import { withScratchIndex } from '../anchor/scratch.ts';
import { codeOf } from '../base/errors.ts';
import { firstDifference } from '../core/approval/difference.ts';
import { type Document, isBlank, readDocument, textOf } from '../core/approval/document.ts';
import { placeBodies } from '../core/approval/placing.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import type { Body } from '../core/approval/statement.ts';
import { deriveBody } from '../diff/edits.ts';
import type { FileEdit } from '../git/index-tree.ts';
import { splitFields } from '../git/names.ts';
import type { Repository } from '../git/repository.ts';
import { MODE, Tree } from '../git/tree.ts';
import { applyPatch, type Edited } from './patch.ts';
import { storeFile } from './staging.ts';

/** A file before and after a change. */
export type Contents = [before: Buffer, after: Buffer];

const MAX_MERGED_FILES = 50;

/** The part of the patch for each file. None if it has too many. */
function partsOf(patch: Buffer): Buffer[] {
  const parts = patch.toString('latin1').split(/(?<=\n)(?=diff --git )/, MAX_MERGED_FILES + 1);
  return parts.length > MAX_MERGED_FILES ? [] : parts.map((part) => Buffer.from(part, 'latin1'));
}

/** The file that one part was made for, and what it makes of it. Null unless it edits a plain file that the clone has. */
async function originalOf(repo: Repository, part: Buffer): Promise<{ path: string; contents: Contents } | null> {
  const oid = /^[^\n]*\nindex ([0-9a-f]{40,64})\.\.[0-9a-f]+ 100644\n/.exec(part.toString('latin1'))?.[1];
  if (!oid) return null;
  // The output is "<added>\t<removed>\t<path>\0".
  const listing = withScratchIndex(repo, (scratch) =>
    scratch.run(['apply', '--numstat', '-z'], { input: part, accept: 'any' }),
  );
  const path = splitFields(listing.stdout)[0]?.replace(/^[^\t]*\t[^\t]*\t/, '');
  try {
    const before = path && (await repo.objects.blob(oid, path));
    if (!before) return null;
    const made = new Map(applyPatch(repo, { tree: Tree.empty, edits: [[path, { mode: MODE.file, oid }]] }, part)).get(
      path,
    );
    return made ? { path, contents: [before, await repo.objects.blob(made.oid, path)] } : null;
  } catch (error) {
    if (codeOf(error) !== 'git' && codeOf(error) !== 'conflict') throw error;
    return null;
  }
}

/** The two versions of a file that the patch was made from. */
export async function originalContents(repo: Repository, patch: Buffer, path: string): Promise<Contents | null> {
  for (const part of partsOf(patch)) {
    const original = await originalOf(repo, part);
    if (original?.path === path) return original.contents;
  }
  return null;
}

/** The document with the edits in it. An addition goes after those of others if it can, and else before them. */
function withBody(current: Document, body: Body): string | null {
  const added = body.edits.flatMap(({ add }) => [...add.slice(-1).filter(isBlank), ...add]);
  for (const guide of [{ ...current, lines: [...current.lines, ...added] }, current]) {
    const placed = placeBodies(current, [body], guide);
    if ('cause' in placed) return null;
    const text = textOf(placed.result);
    const reread = readDocument(Buffer.from(text));
    if (reread && firstDifference(placed.result, reread) === null) return text;
  }
  return null;
}

async function placedPart(repo: Repository, { files }: Snapshot, part: Buffer): Promise<FileEdit | null> {
  const original = await originalOf(repo, part);
  const file = original && files.get(original.path);
  if (!original || !file) return null;
  const { path, contents } = original;
  const body = deriveBody({ path, from: file.state, to: file.state }, ...contents);
  const current = body && readDocument(await repo.objects.blob(file.entry.oid, path));
  const text = body && current ? withBody(current, body) : null;
  return text === null ? null : [path, storeFile(repo, text)];
}

/** As `applyPatch`. Where git finds a conflict in an instruction file, its edits are placed as signed ones would be. */
export async function mergePatch(
  repo: Repository,
  start: Edited,
  staged: Snapshot,
  patch: Buffer,
): Promise<readonly FileEdit[]> {
  try {
    return applyPatch(repo, start, patch);
  } catch (conflict) {
    const parts = codeOf(conflict) === 'conflict' ? partsOf(patch) : [];
    const placed = new Map<Buffer, FileEdit>();
    for (const part of parts) {
      const edit = await placedPart(repo, staged, part);
      if (edit) placed.set(part, edit);
    }
    if (placed.size === 0) throw conflict;
    return [...applyPatch(repo, start, Buffer.concat(parts.filter((part) => !placed.has(part)))), ...placed.values()];
  }
}
