import { type BoundaryCase, describeAction } from './cases.ts';
import { type BoundaryDecision, judgeBoundary, type Rulebook } from './judge.ts';

export type Replayed<Case extends BoundaryCase> = Case & { passed: boolean; decision: BoundaryDecision };

export function replayCase<Case extends BoundaryCase>(rulebook: Rulebook, example: Case): Replayed<Case> {
  const decision = judgeBoundary(rulebook, example);
  return { ...example, passed: decision.verdict === example.expect, decision };
}

export function describeFailure(failure: Replayed<BoundaryCase>): string {
  return `${describeAction(failure)} gets ${failure.decision.verdict}, not ${failure.expect}`;
}
