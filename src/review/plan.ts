import { RulesealError } from '../base/errors.ts';
import type { Base } from '../clone/clone.ts';
import { holders } from '../core/approval/holders.ts';
import { requirementsFor, shortfalls } from '../core/approval/quorum.ts';
import { approvalsIn } from '../core/approval/records.ts';
import { type RuleChange, ruleChanges, type Snapshot, stateAt } from '../core/approval/snapshot.ts';
import type { StepApproval } from '../core/approval/step.ts';
import { RECORD_ID } from '../core/policy/layout.ts';
import { newestShared } from '../git/branches.ts';
import type { FileEdit } from '../git/index-tree.ts';
import { type ApprovalContext, checkSignable, removals, type UnsignedStatement } from './approval-context.ts';

/** One way to approve a tree with a single statement. */
export interface Plan {
  /** What the changes run from. */
  base: Base;
  changes: RuleChange[];
  supersedes: string[];
  /** Removes the uncommitted approvals that this one replaces, and brings back deleted ones. */
  repairs: FileEdit[];
  /** The tree with its repairs, before the new approval is added. */
  next: Snapshot;
  /** The reason that an approver gave for the approval that this one replaces or withdraws. */
  earlierReason?: string;
  /** The bases from which the step will pass once the statement is signed. */
  passesFrom: Base[];
}

type Outline = Omit<Plan, 'passesFrom'>;

async function idsIn(...bases: Base[]): Promise<Set<string>> {
  const folders = await Promise.all(bases.map(({ snapshot }) => approvalsIn(snapshot.tree)));
  return new Set(folders.flatMap((approvals) => [...approvals.keys()]));
}

function isWithdrawal({ statement, problem }: StepApproval): boolean {
  return !problem && statement?.changes.length === 0;
}

/** The signed approvals that, each by itself, say exactly what happens to their paths. Nobody need sign those again. */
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

/** The statement that explains all of `wanted` from `base`, in place of the approvals that `base` doesn't have. */
async function outlineFrom(context: ApprovalContext, base: Base, wanted: Snapshot): Promise<Outline> {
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
  const dropped = uncommitted.filter((approval) => !kept.includes(approval));
  const supersedes = new Set([
    ...[...committed].filter((id) => !old.has(id) && !kept.some((approval) => approval.id === id)),
    // Only what an approver signed is carried on: anyone can stage a statement that lists ids.
    ...dropped.flatMap(({ statement, problem }) => (statement && !problem ? statement.supersedes : [])),
  ]);
  const covered = new Set(kept.flatMap(({ statement }) => statement?.changes.map(({ path }) => path) ?? []));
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
    changes: step.changes.filter(({ path }) => !covered.has(path)),
    supersedes: [...supersedes].filter((id) => RECORD_ID.test(id)).sort(),
    repairs,
    next: await context.edit(wanted, repairs),
  };
}

/** The bases from which the step passes with this statement. */
export async function basesThatPass(
  context: ApprovalContext,
  next: Snapshot,
  draft: UnsignedStatement,
  bases: Base[],
): Promise<Base[]> {
  const judges: Base[] = [];
  for (const base of bases) if ((await context.simulate(base, next, draft)).length === 0) judges.push(base);
  return judges;
}

async function simulated(context: ApprovalContext, outline: Outline, bases = context.bases): Promise<Plan> {
  const created = await context.timeAfter(outline.next, outline.supersedes, Date.now());
  return { ...outline, passesFrom: await basesThatPass(context, outline.next, { ...outline, created }, bases) };
}

/** True when the gate lets `next` through, and so would the check of a pull request. */
export async function isSettled(context: ApprovalContext, next: Snapshot): Promise<boolean> {
  const { upstream } = context;
  return (await context.gate(next)).step.passed && (!upstream || (await context.step(upstream, next)).passed);
}

/**
 * The ways to approve `wanted`, smallest first: from the index (`onTop`, for a change that is not staged yet), from
 * HEAD, and the net change from the upstream.
 */
export async function plansFor(context: ApprovalContext, wanted: Snapshot, { onTop = false } = {}): Promise<Plan[]> {
  const outlines: Outline[] = [];
  if (onTop) {
    const base = { name: 'the index', commit: null, snapshot: context.pending.staged };
    const changes = await ruleChanges(base.snapshot, wanted);
    outlines.push({ base, changes, supersedes: [], repairs: [], next: wanted });
  }
  for (const base of context.bases) {
    const outline = await outlineFrom(context, base, wanted).catch((error: unknown) => {
      // What HEAD is refused for, a merge may be bringing from the upstream, and the other way round.
      const hasOther = base === context.head ? context.pending.merging.length > 0 && context.upstream : outlines[0];
      if (!hasOther || !(error instanceof RulesealError) || error.code !== 'refused') throw error;
      return null;
    });
    const merged = await Promise.all(outline?.supersedes.map((id) => context.mergedIn(id)) ?? []);
    // In a merge, the step from HEAD would withdraw what the default branch has accepted.
    if (outline && (base === context.bases.at(-1) || !merged.some(Boolean))) outlines.push(outline);
  }
  const plans = await Promise.all(outlines.map((outline) => simulated(context, outline)));
  return plans.filter(({ passesFrom }) => passesFrom.length > 0);
}

/** The newest commit that this branch shares with a revision, under that revision's name. */
export async function mergeBase(context: ApprovalContext, revision: string): Promise<Base> {
  const { clone, pending } = context;
  const tip = await clone.repo.objects.commit(revision);
  if (!tip) throw new RulesealError('usage', `--base ${revision} names no commit.`, 'Run `git fetch`, and try again.');
  const parents = [pending.head, ...pending.merging].flatMap(({ commit }) => commit ?? []);
  const shared = newestShared(clone.repo, tip.oid, parents);
  const base = shared && (await clone.base(shared, revision));
  if (base) return clone.lastSound(base);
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
  if (plan.passesFrom.some((judge) => context.bases.some(({ commit }) => commit === judge.commit))) return plan;
  const names = context.bases.map(({ name }) => name).join(' or ');
  throw new RulesealError(
    'refused',
    `An approval from ${revision} could not be committed: a commit is judged from ${names}, which has other rules.`,
    `Stage the branch's change anew with \`git reset --soft ${base.commit?.slice(0, 12)}\`, and approve that.`,
  );
}

/** The changed paths that the base's branch has changed too since this branch left it, so that a merge would be refused. */
export async function overtakenPaths(
  context: ApprovalContext,
  plan: Pick<Plan, 'base' | 'changes'>,
): Promise<{ branch: string; paths: string[] }> {
  const base = plan.base.commit && plan.base !== context.head ? plan.base : context.defaults[0];
  const tip = base && (await context.clone.base(base.name));
  if (!base || !tip?.snapshot.policy) return { branch: '', paths: [] };
  const paths = plan.changes.map(({ path }) => path);
  return {
    branch: base.name,
    paths: paths.filter((path) => stateAt(tip.snapshot, path) !== stateAt(base.snapshot, path)),
  };
}

/** True if the approvers or thresholds of the base's branch have changed, so that this one's signatures fall short. */
export async function isOutgrown(context: ApprovalContext, base: Base): Promise<boolean> {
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
