// When two checks count as one.

import type { Check } from '../checks/check.ts';
import { plainWords } from '../reader/sentence.ts';

/** Whether two checks quote one sentence. One of them may quote only a part of it. */
export function quoteTheSame(one: string, other: string): boolean {
  const [first, second] = [plainWords(one), plainWords(other)];
  return first.includes(second) || second.includes(first);
}

/** The same for two checks that stop the same calls. */
export function conditionsOf({ rule, source, instead, stops, passes, ...conditions }: Check): string {
  return JSON.stringify(
    Object.entries(conditions)
      .filter(([, value]) => value !== undefined)
      .sort(),
  );
}
