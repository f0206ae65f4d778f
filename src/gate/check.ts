import { BASELINE_SOURCE, type Decision } from '../base/decision.ts';
import type { Clone } from '../clone/clone.ts';
import { brokenRule, reportStep, type StepReport } from '../core/approval/report.ts';
import { falseFindingAdvice } from '../secrets/advice.ts';
import { type AddedSecret, addedSecrets, secretSettings } from './added-secrets.ts';
import { isReviewBranch } from './branch.ts';
import { whyBlockedOnBranch } from './branch-review.ts';
import { type Judged, judgeCommit, type PendingCommit, parentsOf, pendingCommit, upstreamOf } from './staged.ts';
import { judgeStep } from './step.ts';

/** The commit gate's verdict on the index. */
export interface GateResult extends Judged {
  passed: boolean;
  /** The step is refused, and the commit may be made all the same: its instructions wait for review on this branch. */
  awaitsReview: boolean;
  /** Why this change cannot wait, on a branch where instructions could. */
  cannotWait: string | null;
  pending: PendingCommit;
  secrets: AddedSecret[];
  /** Whether a comment could excuse one of the secrets. */
  inlineAllow: boolean;
}

/** A GateResult, as `check --json` and the library give it. */
export interface CheckReport extends StepReport {
  decision: Decision;
  /** The commit that the index was judged from; null before the first one. */
  trusted: string | null;
  secrets: AddedSecret[];
}

const STRICT = { awaitsReview: false, cannotWait: null };

export const SECRET_RULE = { rule: 'no secret may be committed', source: BASELINE_SOURCE };
const SECRET_NEXT = 'Take it out of the file, and stage the file again. If it is real, replace it: treat it as leaked.';

/** What to do about a real secret, and about a false finding. */
export function secretAdvice({ inlineAllow }: GateResult): string[] {
  return [SECRET_NEXT, falseFindingAdvice(inlineAllow)];
}

async function branchReview(
  clone: Clone,
  pending: PendingCommit,
): Promise<Pick<GateResult, 'awaitsReview' | 'cannotWait'>> {
  const base = await upstreamOf(clone, pending);
  if (!base || !(await isReviewBranch(clone, base))) return STRICT;
  const step = await judgeStep(clone, base, pending.staged, parentsOf(pending));
  const cannotWait = await whyBlockedOnBranch(clone.verifier, step);
  return { awaitsReview: cannotWait === null, cannotWait };
}

export async function checkIndex(clone: Clone): Promise<GateResult> {
  const pending = await pendingCommit(clone);
  const [judged, secrets] = await Promise.all([judgeCommit(clone, pending), addedSecrets(clone, pending)]);
  const inlineAllow = secrets.length > 0 && (await secretSettings(clone, pending.head)).inline_allow;
  const review = judged.step.passed ? STRICT : await branchReview(clone, pending);
  const passed = (judged.step.passed || review.awaitsReview) && secrets.length === 0;
  return { ...judged, ...review, passed, pending, secrets, inlineAllow };
}

function decisionOf(result: GateResult): Decision {
  const { step } = result;
  const [secret] = result.secrets;
  const fixable = step.problems.find(({ next }) => next);
  const [problem] = step.problems;
  if (fixable?.next) return { verdict: 'NEVER', ...brokenRule(step), reason: fixable.message, next: fixable.next };
  if (secret)
    return {
      verdict: 'NEVER',
      ...SECRET_RULE,
      reason: `${secret.path}:${secret.line} adds a secret (${secret.pattern})`,
      next: secretAdvice(result).join(' '),
    };
  if (problem && result.awaitsReview) {
    const next = 'Commit. The branch can be merged once an approver has run `ruleseal approve` on it.';
    return { verdict: 'ALLOW', ...brokenRule(step), reason: 'unsigned instructions may wait on this branch', next };
  }
  if (problem) {
    const next =
      'Ask an approver to run `ruleseal approve`, or save the change for review with `ruleseal propose --reason TEXT`.';
    return { verdict: 'ASK_FIRST', ...brokenRule(step), reason: problem.message, next };
  }
  const reason = step.changes.length > 0 ? 'every rule change is approved' : 'no rule file changes';
  return { verdict: 'ALLOW', ...brokenRule(step), reason, next: 'Commit.' };
}

export function reportCheck(result: GateResult): CheckReport {
  return {
    ...reportStep(result.step),
    passed: result.passed,
    decision: decisionOf(result),
    trusted: result.base.commit,
    secrets: result.secrets,
  };
}
