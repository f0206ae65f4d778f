// A check's lines are no rules, so a change to it is named once, by its sentence.

import { dequal } from 'dequal';
import { parseDocument } from 'yaml';
import { type Callout, quote, type Side } from './callouts.ts';

/** The keys that decide neither which calls are stopped, nor how firmly. */
const WORDING = ['version', 'rule', 'source', 'instead', 'stops', 'passes'];

/** Undefined for a file that is no mapping of keys. */
function keysOf({ lines }: Side): Record<string, unknown> | undefined {
  try {
    const keys = parseDocument(lines.join('\n')).toJS({ maxAliasCount: 0 });
    return typeof keys === 'object' && keys ? keys : undefined;
  } catch {
    return undefined;
  }
}

/** A single value means the same as a list of one. */
const conditionsOf = ({ verdict, reminder, ...keys }: Record<string, unknown> = {}): Record<string, unknown[]> =>
  Object.fromEntries(
    Object.entries(keys).flatMap(([key, value]) => (WORDING.includes(key) ? [] : [[key, [value].flat()]])),
  );

const firmnessOf = ({ verdict, reminder }: Record<string, unknown> = {}): number =>
  reminder ? 0 : verdict === 'ASK_FIRST' ? 1 : 2;

/** `after` is null for a check that is deleted. */
export function checkCallouts(before: Side, after: Side | null): Callout[] {
  const old = keysOf(before);
  const sentence = typeof old?.rule === 'string' && old.rule.replace(/\s+/g, ' ').trim();
  const check = `the check${sentence ? ` of ${quote(sentence)}` : ''}`;
  if (!after) return [{ code: 'rule-removed', message: `removes ${check}` }];
  const fresh = keysOf(after);
  const callouts: Callout[] = [];
  if (firmnessOf(fresh) < firmnessOf(old)) callouts.push({ code: 'rule-softened', message: `softens ${check}` });
  if (!dequal(conditionsOf(old), conditionsOf(fresh)))
    callouts.push({ code: 'rule-reworded', message: `changes which calls are stopped by ${check}` });
  return callouts;
}
