import type { PathChange } from '../../git/chain.ts';
import { MODE, type Tree, type TreeEdit } from '../../git/tree.ts';
import type { Snapshot } from '../approval/snapshot.ts';
import { APPROVALS_DIR } from '../policy/layout.ts';
import { mayMatter } from '../policy/relevance.ts';
import { type CommitSnapshot, shortId, type Verifier } from './verifier.ts';

const ABSENT = '000000';

export function protectsTheSame({ policy: before }: Snapshot, { policy: after }: Snapshot): boolean {
  return (
    before?.config === after?.config && JSON.stringify(before?.paths.reached) === JSON.stringify(after?.paths.reached)
  );
}

/** The commit's own tree, but for its approvals folder, which is taken from `like`. The caller knows it to be the same. */
export async function readBesideApprovals<Commit extends string | null>(
  verifier: Verifier,
  commit: Commit,
  like: Tree,
): Promise<CommitSnapshot<Commit>> {
  const [real, approvals] = [await verifier.treeOf(commit), await like.at(APPROVALS_DIR)];
  const tree = approvals ? await real.with([[APPROVALS_DIR, approvals]]) : real;
  return { name: shortId(commit), commit, snapshot: await verifier.reader.read(tree) };
}

/**
 * Applies a commit's changes to the last tree, in memory. Reading the commit's own tree would mean reading the whole
 * list of approvals again for each new approval. Files that no policy protects stay out of date in the result, so when
 * the commit protects other paths than the last tree, its own files are read after all.
 */
async function applyChanges(
  verifier: Verifier,
  { snapshot: last }: CommitSnapshot,
  commit: string,
  changes: readonly PathChange[],
): Promise<CommitSnapshot<string>> {
  if (!last.policy) return verifier.at(commit);
  const edits = changes.map(({ path, modes: [, mode], oid }): TreeEdit => {
    if (mode === ABSENT) return [path, null];
    return [path, mode === MODE.folder ? verifier.repo.objects.tree(oid) : { mode, oid }];
  });
  // Where a file takes a folder's place, the removal must come first.
  const tree = await last.tree.with(edits.sort(([, a], [, b]) => Number(!!a) - Number(!!b)));
  const snapshot = await verifier.reader.read(tree);
  if (protectsTheSame(last, snapshot)) return { name: shortId(commit), commit, snapshot };
  return readBesideApprovals(verifier, commit, tree);
}

/** A commit's snapshot, from the last one judged and the commit's changes. Null if none of them can affect a step. */
export function advance(
  verifier: Verifier,
  last: CommitSnapshot,
  commit: string,
  changes: readonly PathChange[],
): Promise<CommitSnapshot<string>> | null {
  const paths = last.snapshot.policy?.paths ?? null;
  const relevant = changes.filter(({ path, modes }) => mayMatter(paths, path, modes));
  return relevant.length > 0 ? applyChanges(verifier, last, commit, relevant) : null;
}
