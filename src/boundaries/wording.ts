import type { Decision } from '../base/decision.ts';
import { visible } from '../base/text.ts';

/** The three lines that answer a boundary check. */
export function decisionLines({ verdict, rule, source }: Decision): [string, string, string] {
  return [verdict, `rule: ${visible(rule)}`, `source: ${visible(source)}`];
}
