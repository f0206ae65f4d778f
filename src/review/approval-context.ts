import { RulesealError } from '../base/errors.ts';
import type { Clone } from '../clone/clone.ts';
import type { Trust } from '../core/approval/authority.ts';
import { type Problem, REPLAY_CODES } from '../core/approval/problem.ts';
import { approvalsIn, lostApprovalFiles, readStatement } from '../core/approval/records.ts';
import { replayProblems } from '../core/approval/replay.ts';
import { isVersion2, type Snapshot } from '../core/approval/snapshot.ts';
import type { Statement } from '../core/approval/statement.ts';
import { inForce, type Step } from '../core/approval/step.ts';
import { configuredTrust } from '../core/history/fingerprints.ts';
import type { CommitSnapshot } from '../core/history/verifier.ts';
import { APPROVALS_DIR } from '../core/policy/layout.ts';
import { checkUsable } from '../gate/policy-faults.ts';
import { judgeCommit, mergedDefaults, type PendingCommit, parentsOf, upstreamOf } from '../gate/staged.ts';
import { judgeStep } from '../gate/step.ts';
import type { FileEdit } from '../git/index-tree.ts';
import type { BlobSource } from '../git/objects.ts';
import { type Entry, Tree, type TreeEdit } from '../git/tree.ts';
import { openPending } from './staging.ts';

/** What an approver would sign, as far as the step check cares. */
export type UnsignedStatement = Pick<Statement, 'changes' | 'supersedes' | 'requires' | 'created'>;

/** A clone's pending commit, with the trees that will judge it. */
export class ApprovalContext {
  readonly clone: Clone;
  readonly pending: PendingCommit;
  /** HEAD, or if its policy is broken, the last commit whose policy was not. */
  readonly head: CommitSnapshot;
  /** What a pull request would be judged from; null if there is none, or it is HEAD. */
  readonly upstream: CommitSnapshot | null;
  readonly trust: Trust;
  /** The commits of the default branch that the pending commit builds on. */
  readonly defaults: CommitSnapshot[];
  /** The default branch as it is now; null unless it has moved on since this branch left it. */
  readonly tip: CommitSnapshot | null;

  private constructor(
    clone: Clone,
    pending: PendingCommit,
    { head, upstream, tip, defaults }: Pick<ApprovalContext, 'head' | 'upstream' | 'tip' | 'defaults'>,
  ) {
    this.clone = clone;
    this.pending = pending;
    this.head = head;
    this.upstream = upstream?.commit === head.commit ? null : upstream;
    this.tip = tip?.commit === upstream?.commit ? null : tip;
    this.trust = { keys: configuredTrust(clone.repo) };
    this.defaults = [...(upstream ? [upstream] : []), ...defaults];
  }

  /** Throws if the staged policy is broken: nothing can be signed or proposed until it is repaired. */
  static async of(clone: Clone): Promise<ApprovalContext> {
    const pending = await openPending(clone);
    await checkUsable(clone, pending.staged, parentsOf(pending));
    const head = await clone.verifier.trusted(pending.head, { orNone: true });
    const upstream = await upstreamOf(clone, pending);
    const tip = upstream && (await clone.base(upstream.name));
    return new ApprovalContext(clone, pending, { head, upstream, tip, defaults: await mergedDefaults(clone, pending) });
  }

  /** The trees that the gate accepts a step from. */
  get bases(): CommitSnapshot[] {
    return this.upstream ? [this.head, this.upstream] : [this.head];
  }

  /** True if every tree that may judge `next` has opted in to version 2. */
  allowsVersion2(next: Snapshot): boolean {
    return this.bases.every(({ snapshot }) => isVersion2(snapshot.policy ?? next.policy));
  }

  async edit(snapshot: Snapshot, edits: readonly TreeEdit[]): Promise<Snapshot> {
    return this.clone.reader.read(await snapshot.tree.with(edits));
  }

  step(base: CommitSnapshot, next: Snapshot): Promise<Step> {
    return judgeStep(
      this.clone,
      base,
      next,
      this.defaults.map(({ snapshot }) => snapshot),
    );
  }

  /** The gate's verdict on committing `next`. */
  gate(next: Snapshot): ReturnType<typeof judgeCommit> {
    return judgeCommit(this.clone, this.pending, next);
  }

  /** The error for a tree that no approval would make pass. */
  async whyRefused(next: Snapshot): Promise<RulesealError> {
    const steps = await Promise.all(this.bases.map((base) => this.step(base, next)));
    const problems = steps.flatMap((step) => step.problems);
    const problem = problems.find((found) => found.next) ?? problems[0];
    const lead = 'No signature can approve this change';
    return problem ? refusal(lead, problem) : new RulesealError('refused', `${lead}.`);
  }

  /** The default branch, if it has this approval already. */
  async mergedIn(id: string): Promise<CommitSnapshot | undefined> {
    for (const base of this.defaults) if ((await approvalsIn(base.snapshot.tree)).has(id)) return base;
    return undefined;
  }

  /** The edits that bring back what `next` lacks of the approvals of `base` and of the default branch. */
  async restorations(base: CommitSnapshot, next: Snapshot): Promise<FileEdit[]> {
    const edits = new Map<string, FileEdit[1]>();
    for (const { snapshot } of [base, ...this.defaults]) {
      for (const path of await lostApprovalFiles(snapshot.tree, next.tree))
        edits.set(path, await snapshot.tree.file(path));
    }
    return [...edits];
  }

  timeAfter(next: Snapshot, supersedes: readonly string[], earliest: number): Promise<string> {
    return timeAfter(this.clone.reader, next, supersedes, earliest);
  }

  /** What the step from `base` would still be refused for, once `draft` is signed and added to `next`. */
  async simulate(base: CommitSnapshot, next: Snapshot, draft: UnsignedStatement): Promise<Problem[]> {
    const step = await this.step(base, next);
    const live = step.approvals.filter(({ id, superseded }) => !superseded && !draft.supersedes.includes(id));
    return [
      ...step.problems.filter((problem) => !isAboutApproval(step, problem)),
      ...live.flatMap(({ problem }) => problem ?? []),
      ...(await replayProblems(this.clone.reader, base.snapshot, next, [
        ...inForce(live),
        { id: 'new', statement: draft },
      ])),
    ];
  }
}

/** A time after that of every approval in `next` that stays in force, and no earlier than `earliest`. */
export async function timeAfter(
  blobs: BlobSource,
  next: Snapshot,
  supersedes: readonly string[],
  earliest: number,
): Promise<string> {
  const present = [...(await approvalsIn(next.tree))].filter(([id]) => !supersedes.includes(id));
  const readings = await Promise.all(present.map(([id, folder]) => readStatement(id, folder, blobs)));
  // The format ends with the year 9999, and a time in it must not make every later approval impossible.
  const times = readings.flatMap(({ statement }) => (statement && statement.created < '9999' ? statement.created : []));
  return new Date(times.reduce((latest, time) => Math.max(latest, Date.parse(time) + 1), earliest)).toISOString();
}

function isAboutApproval({ approvals }: Step, problem: Problem): boolean {
  return REPLAY_CODES.includes(problem.code) || approvals.some((approval) => approval.problem === problem);
}

export function refusal(lead: string, { message, next }: Problem): RulesealError {
  return new RulesealError('refused', `${lead}: ${message.replace(/\.$/, '')}.`, next);
}

/** True if a new approval, and nothing else, could make the step pass. */
export function isSignable(step: Step): boolean {
  return step.problems.every((problem) => isAboutApproval(step, problem) && !problem.next);
}

/** Throws if the step brings something that no signature can excuse. */
export function checkSignable(step: Step): void {
  const problem = step.problems.find((found) => !isAboutApproval(step, found) && found.code !== 'approval-removed');
  if (problem) throw refusal('No signature can approve this change', problem);
}

/** The edits that take these approvals out of a tree. */
export async function removals(tree: Tree, ids: Iterable<string>): Promise<FileEdit[]> {
  const folders = await approvalsIn(tree);
  const filesOf = async (path: string, entry: Entry | undefined): Promise<string[]> =>
    entry instanceof Tree ? (await entry.files(`${path}/`)).map(([file]) => file) : [path];
  const paths = await Promise.all([...ids].map((id) => filesOf(`${APPROVALS_DIR}/${id}`, folders.get(id))));
  return paths.flat().map((path) => [path, null]);
}
