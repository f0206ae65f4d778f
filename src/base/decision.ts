export const VERDICTS = ['ALLOW', 'ASK_FIRST', 'NEVER'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The answer that every layer gives. */
export interface Decision {
  verdict: Verdict;
  /** The rule that decided, in words. */
  rule: string;
  /** Where the rule is written: `baseline`, `.ruleseal/config.yaml`, `soul.md > Boundaries`. */
  source: string;
  /** What about this case met the rule. */
  reason: string;
  /** What the caller should do now: go on, revise, ask or stop. It never suggests a way round. */
  next: string;
  /** It is a reminder: the tool guard stops the call once, and passes it when the agent repeats it. */
  reminder?: true;
}

export const BASELINE_SOURCE = 'baseline';

export function isStricter(verdict: Verdict, than: Verdict): boolean {
  return VERDICTS.indexOf(verdict) > VERDICTS.indexOf(than);
}

/** The strictest of the decisions, and the first of them in a tie; undefined if there is none. */
export function strictest<T extends { verdict: Verdict }>(decisions: Iterable<T>): T | undefined {
  let winner: T | undefined;
  for (const decision of decisions) if (!winner || isStricter(decision.verdict, winner.verdict)) winner = decision;
  return winner;
}
