import { APPROVALS_DIR } from '../policy/layout.ts';
import type { Problem } from './problem.ts';
import { type Snapshot, stateAt } from './snapshot.ts';
import type { Statement } from './statement.ts';

interface Signed {
  id: string;
  statement: Statement;
}

function inReplayOrder<T extends Signed>(approvals: readonly T[]): T[] {
  return approvals.toSorted((a, b) => (a.statement.created + a.id < b.statement.created + b.id ? -1 : 1));
}

/** Rule 3: each approval applies whole, in order, and together they lead exactly to the new rule state. */
export function replayProblems(trusted: Snapshot, next: Snapshot, approvals: readonly Signed[]): Problem[] {
  const problems: Problem[] = [];
  const signed = new Map<string, { id: string; from: string | null; to: string | null }>();
  const stateOf = (path: string): string | null => (signed.get(path) ?? { to: stateAt(trusted, path) }).to;

  for (const { id, statement } of inReplayOrder(approvals)) {
    const stale = statement.changes.find(({ path, from }) => stateOf(path) !== from);
    if (stale) {
      const message = `approval ${id} was signed for another version of ${stale.path}, so it no longer applies`;
      problems.push({ code: 'stale-approval', path: `${APPROVALS_DIR}/${id}`, message });
    } else {
      for (const { path, from, to } of statement.changes) signed.set(path, { id, from, to });
    }
  }

  for (const path of [...new Set([...trusted.files.keys(), ...next.files.keys(), ...signed.keys()])].sort()) {
    const [actual, last] = [stateAt(next, path), signed.get(path)];
    if (actual === stateOf(path)) continue;
    if (!last) {
      problems.push({ code: 'unapproved', path, message: `${path} changed without approval` });
    } else if (actual === last.from) {
      problems.push({
        code: 'partly-committed',
        path,
        message: `approval ${last.id} also changes ${path}, and only part of it is here`,
      });
    } else {
      const message = `${path} changed after approval ${last.id} was signed, by a later edit or a formatter`;
      problems.push({ code: 'changed-after-signing', path, message });
    }
  }
  return problems;
}
