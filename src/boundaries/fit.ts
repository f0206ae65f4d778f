import type { Clause, Phrase, Slot } from './clauses.ts';
import { CONTAINERS } from './english.ts';
import { areOpposite, hasOpposite, stemsOf, type Word } from './words.ts';

/** How a slot of a rule is met by an action. */
export interface Fit {
  /** The action's words that met it. */
  words: Word[];
  /** Every word of the rule's phrase is there. */
  whole: boolean;
  /** The action is about that very thing: "the release", not "the release notes". */
  head: boolean;
  /** The role that those words have in the action; `code` for a code span, which may stand anywhere. */
  role: string;
}

export function sameNoun(a: Word | undefined, b: Word | undefined): boolean {
  return !!a && a.noun === b?.noun;
}

/** "config" for "configuration", but not "product" for "production". */
function isClipped(a: Word, b: Word): boolean {
  const [short, long] = a.text.length < b.text.length ? [a.text, b.text] : [b.text, a.text];
  return short.length >= 4 && short.length <= 0.6 * long.length && long.startsWith(short);
}

export function nounsOf(slots: readonly Slot[]): Word[] {
  return slots.flatMap(({ phrases }) => phrases.flat());
}

export function wordsIn(fits: ReadonlyArray<Fit | undefined>): Word[] {
  return [...new Set(fits.flatMap((fit) => fit?.words ?? []))];
}

/** The action's words that spell the code, in order. */
function fitCode(code: Phrase, action: Clause): Fit[] {
  const words: Word[] = [];
  for (const word of action.words) if (word.text === code[words.length]?.text) words.push(word);
  return words.length === code.length ? [{ words, whole: true, head: true, role: 'code' }] : [];
}

const indexes = new WeakMap<Clause, Map<string, Word>>();

/** The word wherever the action has it: "the schema of the database" is the database schema. */
function findNoun(action: Clause, { noun }: Word): Word | undefined {
  const index = indexes.get(action) ?? new Map(nounsOf(action.slots).map((word) => [word.noun, word]));
  indexes.set(action, index);
  return index.get(noun);
}

const CONTAINER_STEMS = stemsOf(CONTAINERS);
const isContainer = ({ stem }: Word): boolean => CONTAINER_STEMS.has(stem);

/** "The salaries sheet" holds "salary figures": both end in a form of information, and the subject is the same. */
function holdsSameSubject(wanted: Phrase, given: Phrase): boolean {
  const subject = wanted.slice(0, -1);
  const endsInContainer = [wanted, given].every((phrase) => isContainer(phrase.at(-1) as Word));
  return endsInContainer && subject.length > 0 && subject.every((word) => given.some((other) => sameNoun(word, other)));
}

function fitPhrase(wanted: Phrase, given: Phrase, role: string, action: Clause): Fit[] {
  // By itself, a clipped word counts only as a place: "to prod".
  const place = given.length === 1 && (role === 'to' || role === 'in');
  const meets = (word: Word, other: Word): boolean =>
    sameNoun(word, other) || (place && word.text.length < other.text.length && isClipped(word, other));
  if (!given.some((word) => wanted.some((other) => meets(word, other)))) return [];
  if (given.some((word) => wanted.some((other) => areOpposite(word, other)))) return [];
  const words = wanted.flatMap(
    (word) =>
      given.find((other) => sameNoun(word, other)) ??
      findNoun(action, word) ??
      given.find((other) => isClipped(word, other)) ??
      [],
  );
  const whole = words.length === wanted.length;
  const head = words.includes(given.at(-1) as Word);
  // Either word of an addressee such as "external customer" is enough: "a customer", "an external reseller".
  if (role === 'to' && wanted.length === 2 && hasOpposite(wanted[0] as Word))
    return [{ words, whole, head: head || sameNoun(words[0], wanted[0]), role }];
  // "Staging services" are not "production services"; plain "services" may be.
  const another = words.length === 1 && !whole && given.length > 1 && (sameNoun(words[0], wanted.at(-1)) || !head);
  return another && !holdsSameSubject(wanted, given) ? [] : [{ words, whole, head, role }];
}

const rank = ({ words, whole, head }: Fit): number => (whole ? 100 : 0) + (head ? 50 : 0) + words.length;

/** The best fit between any alternative of a rule's slot and any phrase of the action. */
export function fitSlot(slot: Slot, action: Clause): Fit | undefined {
  // What a message is about, or comes from, is not where it goes.
  const astray = slot.role === 'to' ? ['about', 'from'] : [];
  const candidates = action.slots.filter(({ negated, role }) => negated === slot.negated && !astray.includes(role));
  const fits = slot.phrases.flatMap((wanted) => {
    const code = wanted.filter((word) => word.code);
    if (code.length > 0) return fitCode(code, action);
    return candidates.flatMap(({ role, phrases }) =>
      phrases.flatMap((given) => fitPhrase(wanted, given, role, action)),
    );
  });
  return fits.sort((a, b) => rank(b) - rank(a))[0];
}
