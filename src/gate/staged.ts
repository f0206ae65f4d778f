import type { Clone } from '../clone/clone.ts';
import { readConfig } from '../clone/config.ts';
import { type Snapshot, stateAt } from '../core/approval/snapshot.ts';
import { removalProblems, type Step } from '../core/approval/step.ts';
import type { CommitSnapshot } from '../core/history/verifier.ts';
import { CONFIG_PATHS } from '../core/policy/layout.ts';
import { mergeHeads } from '../git/branches.ts';
import type { FileEdit } from '../git/index-tree.ts';
import { judgeStep } from './step.ts';

/** The commit that the index would become. */
export interface PendingCommit {
  head: CommitSnapshot;
  /** Its other parents, in a merge. */
  merging: CommitSnapshot[];
  /** How the index differs from HEAD. */
  edits: FileEdit[];
  staged: Snapshot;
}

export interface Judged {
  /** The base that passed, or the one whose refusal says most. */
  base: CommitSnapshot;
  step: Step;
}

export async function pendingCommit(clone: Clone): Promise<PendingCommit> {
  const head = await clone.head();
  const { edits, snapshot } = await clone.staged(head);
  const merging = await Promise.all(mergeHeads(clone.repo).map((commit) => clone.base(commit, 'MERGE_HEAD')));
  return { head, merging: merging.filter((base) => base !== null), edits, staged: snapshot };
}

/** The upstream commit that the pending commit builds on. With `remote: null`, that of the clone's own default branch. */
export function upstreamOf(
  clone: Clone,
  { head, merging }: PendingCommit,
  remote?: null,
): Promise<CommitSnapshot | null> {
  const parents = [head, ...merging];
  const branch = parents.find(({ snapshot }) => snapshot.policy)?.snapshot.policy?.config.default_branch;
  return clone.upstream(
    parents.flatMap(({ commit }) => commit ?? []),
    { branch, remote },
  );
}

/** The commits of the default branch that a merge brings in. It must keep their approvals. */
export async function mergedDefaults(clone: Clone, pending: PendingCommit): Promise<CommitSnapshot[]> {
  if (pending.merging.length === 0) return [];
  return [await upstreamOf(clone, pending), await upstreamOf(clone, pending, null)].filter((base) => base !== null);
}

/** The trees that the pending commit builds on. */
export function parentsOf({ head, merging }: PendingCommit): Snapshot[] {
  return [head, ...merging].map(({ snapshot }) => snapshot);
}

async function judgeFromParents(clone: Clone, pending: PendingCommit, next: Snapshot): Promise<Judged> {
  const from = async (base: CommitSnapshot): Promise<Judged> => ({
    base,
    step: await judgeStep(clone, base, next, parentsOf(pending)),
  });
  const local = await from(await clone.verifier.trusted(pending.head, { orNone: true }));
  if (local.step.passed) {
    // Seen from HEAD, `merge -s ours` changes nothing; seen from the branch it merges, it undoes signed changes.
    for (const base of await mergedDefaults(clone, pending)) {
      if ((await removalProblems(base.snapshot.tree, next.tree)).length > 0) return from(base);
    }
    return local;
  }
  const base = await upstreamOf(clone, pending);
  if (!base || base.commit === local.base.commit) return local;
  const upstream = await from(base);
  return upstream.step.passed || pending.merging.length > 0 ? upstream : local;
}

function hasSameConfig(head: Snapshot, next: Snapshot): boolean {
  return CONFIG_PATHS.every((path) => stateAt(head, path) === stateAt(next, path));
}

/** The commit gate's rule check: the step to `next` must pass from HEAD, or from the upstream default branch. */
export async function judgeCommit(
  clone: Clone,
  pending: PendingCommit,
  next: Snapshot = pending.staged,
): Promise<Judged> {
  // A policy that HEAD already has wrong is bad configuration, not a refused change.
  const { fault } = pending.head.snapshot;
  if (fault && next.fault?.message === fault.message) throw fault;
  if (!fault && hasSameConfig(pending.head.snapshot, next))
    await readConfig(clone.reader, pending.head.snapshot, clone.cache);
  return judgeFromParents(clone, pending, next);
}
