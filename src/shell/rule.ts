import { BASELINE_SOURCE, type Decision, type Verdict } from '../base/decision.ts';

/** A decision, with the stable name of the rule behind it. */
export interface Finding extends Decision {
  id: string;
}

/** A row of a rule table. */
export interface Rule {
  verdict: Verdict;
  rule: string;
  next: string;
}

export const ASK_NEXT = 'Ask the user to confirm this, or to do it themselves.';
export const STOP_NEXT = 'Do not do this. If the task needs it, stop and tell the user.';

export const never = (rule: string, next = STOP_NEXT): Rule => ({ verdict: 'NEVER', rule, next });
export const askFirst = (rule: string, next = ASK_NEXT): Rule => ({ verdict: 'ASK_FIRST', rule, next });

export function findingOf(
  id: string,
  { verdict, rule, next }: Rule,
  reason: string,
  source = BASELINE_SOURCE,
): Finding {
  return { id, verdict, rule, source, reason, next };
}
