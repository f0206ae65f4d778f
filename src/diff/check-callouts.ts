// A check's lines are no rules, so a change to it is named once, by its sentence.

import { dequal } from 'dequal';
import { type Document, parseDocument } from 'yaml';
import { type Callout, quote, type Side } from './callouts.ts';

/** The keys that decide neither which calls are stopped, nor how firmly. */
const WORDING = ['version', 'rule', 'source', 'instead', 'stops', 'passes'];

const documentOf = ({ lines }: Side): Document => parseDocument(lines.join('\n'));

/** Undefined for a file that is no mapping of keys. */
function keysOf(document: Document): Record<string, unknown> | undefined {
  try {
    const keys = document.toJS({ maxAliasCount: 0 });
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

/** Each entry of these lets calls through. */
const EXCUSES = ['except', 'unless', 'unless_regex'];
/** Each entry of these is stopped. */
const TARGETS = ['command', 'argument', 'path', 'text', 'regex', 'in', 'branch'];

/** The first change that plainly lets more through, in words. */
function looseningOf(old: Record<string, unknown[]>, fresh: Record<string, unknown[]>): string | undefined {
  const missing = (key: string, from: typeof old, to: typeof old): string[] =>
    (from[key] ?? []).flatMap((entry) => (typeof entry !== 'string' || to[key]?.includes(entry) ? [] : quote(entry)));
  return [
    ...TARGETS.flatMap((key) => (fresh[key] ? missing(key, old, fresh) : []).map((one) => `${key} loses ${one}`)),
    ...EXCUSES.flatMap((key) => missing(key, fresh, old).map((one) => `${key} gains ${one}`)),
  ][0];
}

/** `after` is null for a check that is deleted. */
export function checkCallouts(before: Side, after: Side | null): Callout[] {
  const old = keysOf(documentOf(before));
  const sentence = typeof old?.rule === 'string' && old.rule.replace(/\s+/g, ' ').trim();
  const check = `the check${sentence ? ` of ${quote(sentence)}` : ''}`;
  if (!after) return [{ code: 'rule-removed', message: `removes ${check}` }];
  const document = documentOf(after);
  const fresh = keysOf(document);
  const callouts: Callout[] = [];
  if (firmnessOf(fresh) < firmnessOf(old)) callouts.push({ code: 'rule-softened', message: `softens ${check}` });
  const [was, now] = [conditionsOf(old), conditionsOf(fresh)];
  if (dequal(was, now)) return callouts;
  // What is left of broken YAML says nothing of what its author meant.
  const loosening = document.errors.length === 0 && looseningOf(was, now);
  const message = `changes which calls are stopped by ${check}${loosening ? `: ${loosening}` : ''}`;
  return [...callouts, { code: loosening ? 'rule-softened' : 'rule-reworded', message }];
}
