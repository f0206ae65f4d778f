import { REPLAY_CODES } from '../approval/problem.ts';
import { brokenRule, reportStep, type StepReport } from '../approval/report.ts';
import type { Step } from '../approval/step.ts';
import { CONFIG_PATHS, SIGNERS_PATH } from '../policy/layout.ts';

/** One step that changed rules, brought approvals or was refused. */
export interface VerifiedStep extends StepReport {
  /** The commit that it was judged from; null for the empty tree. */
  from: string | null;
  commit: string;
  /** The tree that was judged: the commit's own, or for a pull request, the result of the merge. */
  tree: string;
  /** The rule that refuses it, and where that is written; null if it passed. */
  broken: { rule: string; source: string } | null;
  /** The keys from outside the tree that it relies on. */
  trustedKeys: string[];
  /** Commits inside this step that were refused on their own, and that this one approved or undid. */
  interim: string[];
}

/** What `verify` found. */
export interface Verification {
  passed: boolean;
  mode: 'base' | 'since' | 'all';
  /** The trusted commit; null with `all`. */
  base: string | null;
  head: string;
  /** Oldest first. */
  steps: VerifiedStep[];
  warnings: string[];
}

/** A step as plain data, which holds on to no tree. */
export function recordStep(
  step: Step,
  from: string | null,
  { commit, tree }: { commit: string; tree: string },
): VerifiedStep {
  const report = reportStep(step);
  const live = step.approvals.filter(({ superseded }) => !superseded);
  return {
    from,
    commit,
    tree,
    ...report,
    approvals: report.approvals.map((one) => (one.status === 'superseded' ? { ...one, signers: [] } : one)),
    broken: step.passed ? null : brokenRule(step),
    trustedKeys: [...new Set(live.flatMap(({ trustedKey }) => trustedKey ?? []))],
    interim: [],
  };
}

export function isEventful({ passed, changes, approvals }: Step): boolean {
  return !passed || changes.length > 0 || approvals.length > 0;
}

/**
 * True if a step is refused only because its approvals don't apply in one go. Those that the trusted tree has withdrawn
 * don't count as that: on the branch that they come from, they would still pass.
 */
export function isUnplaced({ problems, approvals }: StepReport): boolean {
  const replaced = new Set(approvals.flatMap(({ status, supersedes }) => (status === 'signed' ? supersedes : [])));
  return (
    problems.some(({ code }) => code === 'stale-approval' || code === 'changed-after-signing') &&
    problems.every(({ code }) => REPLAY_CODES.includes(code)) &&
    approvals.every(({ id, status }) => status === 'signed' || replaced.has(id))
  );
}

/** Whether the step changes who may sign, or for what. */
export function changesPolicy({ changes }: VerifiedStep): boolean {
  return changes.some(({ path }) => path === SIGNERS_PATH || CONFIG_PATHS.includes(path));
}

export function signedIds(steps: readonly VerifiedStep[]): Set<string> {
  return new Set(
    steps.flatMap(({ approvals }) => approvals.flatMap(({ id, status }) => (status === 'signed' ? id : []))),
  );
}
