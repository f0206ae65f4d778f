// Rule 3 for one instruction file that is not at the state that its approvals were signed for.
import { APPROVALS_DIR } from '../policy/layout.ts';
import { firstDifference } from './difference.ts';
import { type Document, interner, isBlank, isDocument, type Line, readDocument } from './document.ts';
import { placeBodies } from './placing.ts';
import { readStatement } from './records.ts';
import type { Snapshot } from './snapshot.ts';
import type { SnapshotReader } from './snapshot-reader.ts';
import type { Body, Statement } from './statement.ts';

/** An approval that meets rule 2. */
export interface Signed {
  id: string;
  statement: Pick<Statement, 'created' | 'supersedes' | 'requires' | 'changes'>;
}

/** The approval whose edits cannot be placed, and why; or what is not signed in the new file, which may be nothing. */
export type Merged = { stale: string; cause: string } | { stale?: undefined; difference: string | null };

/** A rule file as a document. Null if it is absent, or cannot merge. */
export async function documentAt(reader: SnapshotReader, { files }: Snapshot, path: string): Promise<Document | null> {
  const file = files.get(path);
  return file && isDocument(path, file.state) ? readDocument(await reader.blob(file.entry.oid, path)) : null;
}

/** Makes a test for a body that removes a line that `body` adds, or adds one that it removes. */
function reverses(body: Body): (later: Body) => boolean {
  const intern = interner();
  const linesOf = ({ edits }: Body, side: 'add' | 'remove'): Line[] =>
    edits.flatMap((edit) => edit[side].filter((line) => !isBlank(line)).map(intern));
  const [added, removed] = [new Set(linesOf(body, 'add')), new Set(linesOf(body, 'remove'))];
  return (later) =>
    linesOf(later, 'remove').some((line) => added.has(line)) || linesOf(later, 'add').some((line) => removed.has(line));
}

/** Why an approval may apply to `path` only exactly, though its edits might fit. `live` are the step's approvals. */
async function whyExactOnly(
  reader: SnapshotReader,
  { tree }: Snapshot,
  { path, statement, body }: { path: string; statement: Signed['statement']; body: Body },
  live: readonly Signed[],
): Promise<string | null> {
  const { requires = [], supersedes, created } = statement;
  const superseded = await reader.supersededIn(tree);
  const folderOf = (id: string) => tree.at(`${APPROVALS_DIR}/${id}`);
  for (const id of requires) {
    if (!live.some((other) => other.id === id) && (superseded.has(id) || !(await folderOf(id))))
      return `it builds on approval ${id}, which is not in force here`;
  }
  for (const id of supersedes) {
    const folder = await folderOf(id);
    const replaced = folder && (await readStatement(id, folder, reader)).statement;
    if (replaced?.changes.some((change) => change.path === path)) return `it replaces approval ${id}, which has landed`;
  }
  const isReversal = reverses(body);
  for (const later of await reader.ledger.since(tree, path, created)) {
    if (superseded.has(later.id)) continue;
    if (!later.body) return `the later approval ${later.id} signed that file only as a whole`;
    if (isReversal(later.body)) return `the later approval ${later.id} undid the same edit`;
  }
  return null;
}

/** Places the edits that a step's approvals, in their order, have for `path`. Null if they or the file cannot merge. */
export async function mergePath(
  reader: SnapshotReader,
  trusted: Snapshot,
  next: Snapshot,
  path: string,
  live: readonly Signed[],
): Promise<Merged | null> {
  const approvals: Array<Signed & { body: Body }> = [];
  for (const approval of live) {
    const change = approval.statement.changes.find((one) => one.path === path);
    if (change && !change.body) return null;
    if (change?.body) approvals.push({ ...approval, body: change.body });
  }
  const start = await documentAt(reader, trusted, path);
  if (!start) return null;
  for (const { id, statement, body } of approvals) {
    const cause = await whyExactOnly(reader, trusted, { path, statement, body }, live);
    if (cause) return { stale: id, cause };
  }
  const wanted = await documentAt(reader, next, path);
  const placed = placeBodies(
    start,
    approvals.map(({ body }) => body),
    wanted ?? start,
  );
  if ('cause' in placed) return { stale: approvals[placed.index]?.id ?? '', cause: placed.cause };
  return { difference: wanted ? firstDifference(placed.result, wanted) : 'it is no longer plain text that can merge' };
}
