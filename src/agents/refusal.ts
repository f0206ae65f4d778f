import { excerpt } from '../anchor/decision-log.ts';
import { explainFailure } from '../anchor/failures.ts';
import { asTyped } from '../anchor/invocation.ts';
import { BASELINE_SOURCE, type Decision } from '../base/decision.ts';
import { messageOf, RulesealError } from '../base/errors.ts';
import { visible } from '../base/text.ts';

const MAX_FURTHER_REASONS = 5;
const HEADINGS = {
  asked: 'ruleseal asks first',
  denied: 'ruleseal denied this call',
  halted: 'ruleseal stopped this run',
};

export type Stop = keyof typeof HEADINGS;

const clean = (text: string): string => visible(excerpt(text));

/** What the agent and the person read. `others` are the further things that a yes would let through. */
export function refusalText(stop: Stop, decision: Decision, others: readonly Decision[] = []): string {
  const further = [...new Set(others.map(({ reason }) => reason))].filter((reason) => reason !== decision.reason);
  const unlisted = further.length - MAX_FURTHER_REASONS;
  return [
    `${HEADINGS[stop]}: ${clean(decision.reason)}`,
    ...further.slice(0, MAX_FURTHER_REASONS).map((reason) => `  also    ${clean(reason)}`),
    ...(unlisted > 0 ? [`  also    ${unlisted} more`] : []),
    `  rule    ${clean(decision.rule)}`,
    `  source  ${clean(decision.source)}`,
    `  next    ${clean(asTyped(decision.next))}`,
  ].join('\n');
}

/** The decision for a check that could not be made. */
export function failureDecision(failure: unknown): Decision {
  const error = explainFailure(failure);
  const known = error instanceof RulesealError;
  return {
    verdict: 'NEVER',
    rule: 'a call that cannot be checked is denied',
    source: BASELINE_SOURCE,
    reason: known ? error.message : `the guard failed unexpectedly: ${messageOf(error)}`,
    next: (known && error.next) || 'Stop, and ask a person to run `git ruleseal doctor`.',
  };
}
