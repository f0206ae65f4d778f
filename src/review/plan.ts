import { codeOf, RulesealError } from '../base/errors.ts';
import { holders } from '../core/approval/holders.ts';
import { requirementsFor, shortfalls } from '../core/approval/quorum.ts';
import { approvalsIn, lostApprovalFiles } from '../core/approval/records.ts';
import { type RuleChange, ruleChanges, type Snapshot, stateAt } from '../core/approval/snapshot.ts';
import { inForce, type StepApproval } from '../core/approval/step.ts';
import type { CommitSnapshot } from '../core/history/verifier.ts';
import { RECORD_ID } from '../core/policy/layout.ts';
import { newestShared } from '../git/branches.ts';
import type { FileEdit } from '../git/index-tree.ts';
import { type ApprovalContext, checkSignable, removals, type UnsignedStatement } from './approval-context.ts';
import { mergesInto, withEdits } from './signed-edits.ts';

/** One way to approve a tree with a single statement. */
export interface Plan {
  /** The commit whose rule state the statement's `from` values name. */
  base: CommitSnapshot;
  changes: RuleChange[];
  supersedes: string[];
  /** The unmerged approvals that the edits in `changes` build on. */
  requires?: string[];
  /** Removes the uncommitted approvals that this one replaces, and brings back deleted ones. */
  repairs: FileEdit[];
  /** The tree with its repairs, before the new approval is added. */
  next: Snapshot;
  /** The reason that an approver gave for the approval that this one replaces or withdraws. */
  earlierReason?: string;
  /** The bases from which the step will pass once the statement is signed. */
  passesFrom: CommitSnapshot[];
}

type Outline = Omit<Plan, 'passesFrom'>;

async function idsIn(...bases: CommitSnapshot[]): Promise<Set<string>> {
  const folders = await Promise.all(bases.map(({ snapshot }) => approvalsIn(snapshot.tree)));
  return new Set(folders.flatMap((approvals) => [...approvals.keys()]));
}

export function isWithdrawal({ statement, problem }: StepApproval): boolean {
  return !problem && statement?.changes.length === 0;
}

/**
 * The signed approvals whose changes lead exactly from `base` to `next`, and so need no new signature. Example: a.md
 * is approved and staged, and then b.md is staged. The approval of a.md stays, and the new one covers only b.md.
 */
function intactAmong(approvals: readonly StepApproval[], base: Snapshot, next: Snapshot): StepApproval[] {
  const taken = new Set<string>();
  return approvals.filter(({ statement, problem, superseded }) => {
    const holds = statement?.changes.every(
      ({ path, from, to }) => !taken.has(path) && stateAt(base, path) === from && stateAt(next, path) === to,
    );
    if (!statement || !holds || problem || superseded) return false;
    for (const { path } of statement.changes) taken.add(path);
    return true;
  });
}

/**
 * One statement for the whole change from `base` to `wanted`. It supersedes the approvals that were committed since
 * `base`, and the uncommitted ones that no longer fit are removed. Example: a branch and main each changed AGENTS.md
 * with an approval, and the branch merges main. The statement goes from main's text to the merged text, and supersedes
 * the branch's approval.
 */
async function outlineFrom(context: ApprovalContext, base: CommitSnapshot, wanted: Snapshot): Promise<Outline> {
  const { head, merging } = context.pending;
  const restorations = await context.restorations(base, wanted);
  const restored = await context.edit(wanted, restorations);
  const step = await context.step(base, restored);
  checkSignable(step);
  const [committed, old] = [await idsIn(head, ...merging), await idsIn(base)];
  const uncommitted = step.approvals.filter(({ id }) => !committed.has(id));
  const kept = [
    ...step.approvals.filter(isWithdrawal),
    ...(base === context.head ? intactAmong(uncommitted, base.snapshot, wanted) : []),
  ];
  // Another branch, such as develop, keeps its approvals in force. One that replaced them from the default branch must go.
  const isOtherBranch = context.bases.every(({ commit }) => commit !== base.commit);
  const isSpared = (id: string): boolean => isOtherBranch && old.has(id);
  const overreaching = step.approvals.filter(({ statement }) => statement?.supersedes.some(isSpared));
  const dropped = [...new Set([...uncommitted, ...overreaching])].filter((approval) => !kept.includes(approval));
  const supersedes = new Set([
    ...[...committed].filter((id) => !old.has(id) && !kept.some((approval) => approval.id === id)),
    // A dropped approval passes on its `supersedes` only if it was signed, since anyone can stage a statement.
    ...dropped.flatMap(({ statement, problem }) => (statement && !problem ? statement.supersedes : [])),
  ]);
  const covered = new Set(kept.flatMap(({ statement }) => statement?.changes.map(({ path }) => path) ?? []));
  const changes = step.changes.filter(({ path }) => !covered.has(path));
  // Whoever kept a copy of a dropped approval could place its edits on top of those that replace them.
  for (const { id, statement } of changes.length > 0 ? inForce(dropped) : [])
    if (statement.changes.some(({ body }) => body)) supersedes.add(id);
  const repairs = [
    ...restorations,
    ...(await removals(
      restored.tree,
      dropped.map(({ id }) => id),
    )),
  ];
  const replaced = step.approvals.filter(
    (approval) =>
      !approval.problem && !approval.superseded && (dropped.includes(approval) || supersedes.has(approval.id)),
  );
  return {
    base,
    earlierReason: replaced.length === 1 ? replaced[0]?.statement?.reason : undefined,
    changes,
    supersedes: [...supersedes].filter((id) => RECORD_ID.test(id) && !isSpared(id)).sort(),
    repairs,
    next: await context.edit(wanted, repairs),
  };
}

/** The bases from which the step passes with this statement. */
export async function basesThatPass(
  context: ApprovalContext,
  next: Snapshot,
  draft: UnsignedStatement,
  bases: CommitSnapshot[],
): Promise<CommitSnapshot[]> {
  const passing: CommitSnapshot[] = [];
  for (const base of bases) if ((await context.simulate(base, next, draft)).length === 0) passing.push(base);
  return passing;
}

async function simulated(context: ApprovalContext, outline: Outline, bases = context.bases): Promise<Plan> {
  const created = await context.timeAfter(outline.next, outline.supersedes, Date.now());
  const plan = { ...outline, ...(await withEdits(context, outline)) };
  return { ...plan, passesFrom: await basesThatPass(context, plan.next, { ...plan, created }, bases) };
}

/** True when the gate lets `next` through, and so would the check of a pull request. */
export async function isSettled(context: ApprovalContext, next: Snapshot): Promise<boolean> {
  const { upstream } = context;
  return (await context.gate(next)).step.passed && (!upstream || (await context.step(upstream, next)).passed);
}

/**
 * A branch that is merged in is mostly the one that the pull request goes to. Example: a feature merges develop. A
 * statement from develop's text passes against develop and against main; one from main's would only against main.
 */
async function outlinesFromMerged(context: ApprovalContext, wanted: Snapshot): Promise<Outline[]> {
  const { upstream, pending } = context;
  const [side, second] = pending.merging;
  if (!upstream || !side || second || side.commit === upstream.commit) return [];
  if (!(await context.step(upstream, side.snapshot)).passed) return [];
  try {
    return [await outlineFrom(context, side, wanted)];
  } catch (error) {
    if (codeOf(error) !== 'refused') throw error;
    return [];
  }
}

/**
 * The ways to approve `wanted`, smallest first: from the index (`onTop`, for a change that is not staged yet), from
 * another branch that is being merged, from HEAD, and the net change from the upstream.
 */
export async function plansFor(context: ApprovalContext, wanted: Snapshot, { onTop = false } = {}): Promise<Plan[]> {
  const outlines: Outline[] = [];
  if (onTop) {
    const base = { name: 'the index', commit: null, snapshot: context.pending.staged };
    const changes = await ruleChanges(base.snapshot, wanted);
    outlines.push({ base, changes, supersedes: [], repairs: [], next: wanted });
  }
  outlines.push(...(await outlinesFromMerged(context, wanted)));
  for (const base of context.bases) {
    const outline = await outlineFrom(context, base, wanted).catch((error: unknown) => {
      // One base may refuse what the other accepts. Example: a merge brings a stray record that the upstream already has.
      // That step can be signed from the upstream, and not from HEAD.
      const hasOther = base === context.head ? context.pending.merging.length > 0 && context.upstream : outlines[0];
      if (!hasOther || !(error instanceof RulesealError) || error.code !== 'refused') throw error;
      return null;
    });
    const merged = await Promise.all(outline?.supersedes.map((id) => context.mergedIn(id)) ?? []);
    // In a merge of the default branch, the plan from HEAD would supersede approvals that have landed. It is left out.
    if (outline && (base === context.bases.at(-1) || !merged.some(Boolean))) outlines.push(outline);
  }
  const plans = await Promise.all(outlines.map((outline) => simulated(context, outline)));
  return plans.filter(({ passesFrom }) => passesFrom.length > 0);
}

/** The newest commit that this branch shares with a revision, under that revision's name. */
export async function mergeBase(context: ApprovalContext, revision: string): Promise<CommitSnapshot> {
  const { clone, pending } = context;
  const tip = await clone.repo.objects.commit(revision);
  if (!tip) throw new RulesealError('usage', `--base ${revision} names no commit.`, 'Run `git fetch`, and try again.');
  const parents = [pending.head, ...pending.merging].flatMap(({ commit }) => commit ?? []);
  const shared = newestShared(clone.repo, tip.oid, parents);
  const base = shared && (await clone.base(shared, revision));
  if (base) return clone.verifier.trusted(base, { orNone: true });
  const next = 'In a shallow clone, run `git fetch --unshallow`.';
  throw new RulesealError('history', `${revision} and HEAD share no history here.`, next);
}

/** The plan for `--base`: the net change since the merge base. Null if all of that is approved already. */
export async function planFromRevision(context: ApprovalContext, revision: string): Promise<Plan | null> {
  const { staged } = context.pending;
  const base = await mergeBase(context, revision);
  if ((await context.step(base, staged)).passed && (await context.gate(staged)).step.passed) return null;
  const outline = await outlineFrom(context, base, staged);
  const others = context.bases.filter(({ commit }) => commit !== base.commit);
  const plan = await simulated(context, outline, [base, ...others]);
  if (plan.passesFrom.some((passing) => context.bases.some(({ commit }) => commit === passing.commit))) return plan;
  const names = context.bases.map(({ name }) => name).join(' or ');
  const [upstream] = context.defaults;
  const isBehind = upstream && (await lostApprovalFiles(upstream.snapshot.tree, base.snapshot.tree)).length > 0;
  throw new RulesealError(
    'refused',
    `An approval from ${revision} could not be committed: a commit is judged from ${names}, which has other rules.`,
    isBehind
      ? `Merge ${upstream.name} into ${revision} first, and then that into this branch.`
      : `Stage the branch's change anew with \`git reset --soft ${base.commit?.slice(0, 12)}\`, and approve that.`,
  );
}

/**
 * The plan's paths that the base's branch has changed too. Example: this branch left main at A, and main has edited
 * AGENTS.md since. An approval that starts from A's text is refused once the two are merged, unless its edits merge.
 */
export async function overtakenPaths(
  context: ApprovalContext,
  plan: Pick<Plan, 'base' | 'changes' | 'next'>,
  draft?: Pick<Plan, 'changes' | 'supersedes' | 'requires'>,
): Promise<{ branch: string; paths: string[] }> {
  const base = plan.base.commit && plan.base !== context.head ? plan.base : context.defaults[0];
  const tip = base && (await context.clone.base(base.name));
  if (!base || !tip?.snapshot.policy) return { branch: '', paths: [] };
  const moved = plan.changes.filter(({ path }) => stateAt(tip.snapshot, path) !== stateAt(base.snapshot, path));
  const signed = moved.length > 0 ? inForce((await context.step(base, plan.next)).approvals) : [];
  const approvals = signed.filter(({ id }) => !draft?.supersedes.includes(id));
  if (draft && moved.length > 0)
    approvals.push({ id: 'new', statement: { ...draft, created: await context.timeAfter(plan.next, [], Date.now()) } });
  const paths: string[] = [];
  for (const { path } of moved) if (!(await mergesInto(context, tip.snapshot, path, approvals))) paths.push(path);
  return { branch: base.name, paths };
}

/** True if the approvers or thresholds of the base's branch have changed, so that this one's signatures fall short. */
export async function isOutgrown(context: ApprovalContext, base: CommitSnapshot): Promise<boolean> {
  const policy = (await context.clone.base(base.name))?.snapshot.policy;
  if (!policy) return false;
  const { approvals } = await context.step(base, context.pending.staged);
  const isShort = ({ statement, signers, problem, superseded, trustedKey }: StepApproval): boolean => {
    if (!statement || problem || superseded || trustedKey) return false;
    const keys = signers.map(({ key }) => key);
    const paths = statement.changes.map(({ path }) => path);
    return shortfalls(requirementsFor(policy.config, paths), holders(policy, keys)).length > 0;
  };
  return approvals.some(isShort);
}
