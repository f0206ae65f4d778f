import type { PathChange } from '../../git/chain.ts';
import type { TreeEdit } from '../../git/tree.ts';
import type { Snapshot } from '../approval/snapshot.ts';
import { isWithin, POLICY_DIR } from '../policy/layout.ts';
import { mayMatter } from '../policy/relevance.ts';
import type { Point, Verifier } from './verifier.ts';

const ABSENT = '000000';

export function protectsTheSame({ policy: before }: Snapshot, { policy: after }: Snapshot): boolean {
  return (
    before?.config === after?.config && JSON.stringify(before?.paths.reached) === JSON.stringify(after?.paths.reached)
  );
}

/**
 * Reading a commit's tree means reading every folder that has changed since the last one read. So this applies only
 * the changes that matter to the last tree. Its other files are then out of date, which is harmless for as long as
 * the same paths are protected; once they aren't, the real tree is read.
 */
async function applyChanges(
  verifier: Verifier,
  { snapshot: last }: Point,
  commit: string,
  changes: readonly PathChange[],
): Promise<Point<string>> {
  const real = (await verifier.repo.objects.commit(commit))?.tree;
  if (!last.policy || !real?.oid) return verifier.at(commit);
  const edits = changes
    .filter(({ path }) => !isWithin(path, POLICY_DIR))
    .map(({ path, modes: [, mode], oid }): TreeEdit => [path, mode === ABSENT ? null : { mode, oid }]);
  const snapshot = await verifier.reader.read(
    await last.tree.with([...edits, [POLICY_DIR, await real.at(POLICY_DIR)]]),
  );
  return protectsTheSame(last, snapshot) ? { commit, tree: real.oid, snapshot } : verifier.at(commit);
}

/** A commit's point, from the last one judged and the commit's changes. Null if none of them can affect a step. */
export function advance(
  verifier: Verifier,
  last: Point,
  commit: string,
  changes: readonly PathChange[],
): Promise<Point<string>> | null {
  const paths = last.snapshot.policy?.paths ?? null;
  const relevant = changes.filter(({ path, modes }) => mayMatter(paths, path, modes));
  return relevant.length > 0 ? applyChanges(verifier, last, commit, relevant) : null;
}
