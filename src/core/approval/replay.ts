import { APPROVALS_DIR } from '../policy/layout.ts';
import { type Merged, mergePath, type Signed } from './merged-path.ts';
import type { Problem } from './problem.ts';
import { type Snapshot, stateAt } from './snapshot.ts';
import type { SnapshotReader } from './snapshot-reader.ts';

export function inReplayOrder(approvals: readonly Signed[]): Signed[] {
  return approvals.toSorted((a, b) => (a.statement.created + a.id < b.statement.created + b.id ? -1 : 1));
}

/** The paths whose changes all have edits, and don't lead from each other and from the trusted state exactly. */
async function mergedPaths(
  reader: SnapshotReader,
  trusted: Snapshot,
  next: Snapshot,
  approvals: readonly Signed[],
): Promise<Map<string, Merged>> {
  const states = new Map<string, string | null>();
  const [inexact, edited] = [new Set<string>(), new Set<string>()];
  for (const { path, from, to, body } of approvals.flatMap(({ statement }) => statement.changes)) {
    if (from !== (states.has(path) ? states.get(path) : stateAt(trusted, path))) inexact.add(path);
    if (body) edited.add(path);
    states.set(path, to);
  }
  const merged = new Map<string, Merged>();
  for (const path of inexact) {
    const outcome = edited.has(path) && (await mergePath(reader, trusted, next, path, approvals));
    if (outcome) merged.set(path, outcome);
  }
  return merged;
}

/** Rule 3: each approval applies whole, in order, and together they lead exactly to the new rule state. */
export async function replayProblems(
  reader: SnapshotReader,
  trusted: Snapshot,
  next: Snapshot,
  approvals: readonly Signed[],
): Promise<Problem[]> {
  const problems: Problem[] = [];
  const ordered = inReplayOrder(approvals);
  const merged = await mergedPaths(reader, trusted, next, ordered);
  const signed = new Map<string, { id: string; from: string | null; to: string | null }>();
  const stateOf = (path: string): string | null => (signed.get(path) ?? { to: stateAt(trusted, path) }).to;

  for (const { id, statement } of ordered) {
    const stale = statement.changes.find(({ path, from }) =>
      merged.has(path) ? merged.get(path)?.stale === id : stateOf(path) !== from,
    );
    if (stale) {
      const outcome = merged.get(stale.path);
      const cause = outcome?.stale === undefined ? 'so it no longer applies' : `and ${outcome.cause}`;
      const message = `approval ${id} was signed for another version of ${stale.path}, ${cause}`;
      problems.push({ code: 'stale-approval', path: `${APPROVALS_DIR}/${id}`, message });
    } else {
      for (const { path, from, to } of statement.changes) {
        if (!merged.has(path)) signed.set(path, { id, from, to });
        else if (merged.get(path)?.stale === undefined) signed.set(path, { id, from: stateAt(trusted, path), to });
      }
    }
  }

  for (const path of [...new Set([...trusted.files.keys(), ...next.files.keys(), ...signed.keys()])].sort()) {
    const [actual, last, outcome] = [stateAt(next, path), signed.get(path), merged.get(path)];
    const difference = last && outcome && 'difference' in outcome ? outcome.difference : undefined;
    if (difference === undefined ? actual === stateOf(path) : difference === null) continue;
    if (!last) {
      problems.push({ code: 'unapproved', path, message: `${path} changed without approval` });
    } else if (actual === last.from) {
      problems.push({
        code: 'partly-committed',
        path,
        message: `approval ${last.id} also changes ${path}, and only part of it is here`,
      });
    } else {
      const message = difference
        ? `${path} is not what its approvals merge to: ${difference}`
        : `${path} changed after approval ${last.id} was signed, by a later edit or a formatter`;
      problems.push({ code: 'changed-after-signing', path, message });
    }
  }
  return problems;
}
