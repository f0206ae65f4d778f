// What becomes of a signed check when its instruction file changes.

import { type Check, kindOf } from '../checks/check.ts';
import type { Reading } from '../reader/reading.ts';
import { likeness, plainWords } from '../reader/sentence.ts';
import { conditionsOf, quoteTheSame } from './likeness.ts';
import type { Source } from './offers.ts';
import type { Tested } from './vet.ts';

const REWORDED = 0.6;

export const draftsOf = ({ directives }: Reading): Check[] => directives.flatMap(({ checks }) => checks);

/** The draft of this sentence that stops what the check does. */
const draftOf = (check: Check, rule: string, reading: Reading | undefined): Check | undefined =>
  reading &&
  draftsOf(reading).find(
    (draft) =>
      quoteTheSame(draft.rule, rule) && conditionsOf({ ...draft, folder: check.folder }) === conditionsOf(check),
  );

/** The check with the advice that the file now gives, if it had its advice from a sentence beside its own. */
export async function withNewAdvice(check: Check, before: Reading, source: Source): Promise<Tested | undefined> {
  const [old, now] = [before, source.reading].map((reading) => draftOf(check, check.rule, reading));
  if (!old || !now || old.instead !== check.instead || now.instead === check.instead) return undefined;
  return (await source.vetter.sort([{ ...check, instead: now.instead }])).passed[0];
}

/** What takes the place of a check whose sentence has gone: a new check of a like sentence, or itself with that sentence. */
export async function successorOf(
  check: Check,
  fresh: Tested[],
  source?: Source,
  before?: Reading,
): Promise<Tested | undefined> {
  const isLike = (text: string): boolean => likeness(text, check.rule) >= REWORDED;
  const at = [
    fresh.findIndex((other) => conditionsOf(other.check) === conditionsOf(check)),
    fresh.findIndex(
      ({ check: other }) => other.source === check.source && kindOf(other) === kindOf(check) && isLike(other.rule),
    ),
  ].find((index) => index >= 0);
  const [next] = at === undefined ? [] : fresh.splice(at, 1);
  if (next) {
    // If the new words give the draft that the old ones gave, what a person or a model made of the check still holds.
    const isAsBefore = conditionsOf(next.check) !== conditionsOf(check) && draftOf(next.check, check.rule, before);
    const kept = isAsBefore && (await source?.vetter.sort([{ ...check, rule: next.check.rule }]))?.passed[0];
    return kept || next;
  }
  // A check does not pass to a sentence that no longer names what it is about.
  const named = [...check.rule.matchAll(/`([^`]+)`/g)]
    .map(([, span = '']) => span)
    .filter((span) => conditionsOf(check).includes(JSON.stringify(span)));
  const namesAll = (text: string): boolean => named.every((span) => plainWords(text).includes(plainWords(span)));
  // Nor to one that was there before, or that the reader takes for a rule about something else.
  const old = before?.directives ?? [];
  const isAlike = (draft: Check): boolean => kindOf(draft) === kindOf(check) && draft.part === check.part;
  const wasRead = old.some(({ text, checks }) => quoteTheSame(text, check.rule) && checks.some(isAlike));
  const reworded = (source?.reading.directives ?? [])
    .filter(({ text }) => isLike(text) && namesAll(text) && !old.some((other) => other.text === text))
    .filter(({ checks }) => !wasRead || checks.length === 0 || checks.some(isAlike));
  const [closest] = reworded.sort((a, b) => likeness(b.text, check.rule) - likeness(a.text, check.rule));
  return source && closest && (await source.vetter.sort([{ ...check, rule: closest.text }])).passed[0];
}

/** Whether a check's words now stand only in a sentence that is new, as when "or `b`" is added to "Never run `a`". */
export function isOutgrown({ rule }: Check, before: Reading, after: Reading): boolean {
  const holders = ({ directives }: Reading): string[] =>
    directives.map(({ text }) => plainWords(text)).filter((text) => text.includes(plainWords(rule)));
  const [old, now] = [holders(before), holders(after)];
  return now.length > 0 && !now.some((text) => old.includes(text) || text === plainWords(rule));
}

/** The same check from another sentence. Two sentences that say one thing share a check, which must outlive either. */
export async function twinOf(check: Check, sources: readonly Source[]): Promise<Tested | undefined> {
  for (const { reading, vetter } of sources) {
    const { passed } = await vetter.sort(draftsOf(reading).filter((draft) => kindOf(draft) === kindOf(check)));
    const twin = passed.find((other) => conditionsOf(other.check) === conditionsOf(check));
    if (twin) return twin;
  }
  return undefined;
}
