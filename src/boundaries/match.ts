import type { Clause } from './clauses.ts';
import { DETERMINERS, FILLERS, LIGHT_VERBS, LOOKING_VERBS, PARTICLES } from './english.ts';
import { type Fit, fitSlot, nounsOf, sameNoun, wordsIn } from './fit.ts';
import { areOpposite, isContent, stemsOf, type Word } from './words.ts';

/** One fit for each slot of the rule, the object first. */
type Fits = ReadonlyArray<Fit | undefined>;

const LOOKING = stemsOf(LOOKING_VERBS);
const ASKING = stemsOf(['ask', 'wonder']);
const LIGHT = stemsOf(LIGHT_VERBS);

const onlyLooks = ({ verb, addressed }: Clause): boolean => !addressed && LOOKING.has(verb.stem);
const hasObject = ({ slots }: Clause): boolean => slots[0]?.phrases.length !== 0;
const headOfObject = ({ slots }: Clause): Word | undefined => slots[0]?.phrases[0]?.at(-1);

/** "Turn off" is not "turn on", and "write off" is not "write". */
function particlesOf({ words, verb }: Clause): Word[] {
  const next = words[words.indexOf(verb) + 1];
  return words.filter((word) => !word.code && (PARTICLES.has(word.text) || (word === next && word.text === 'on')));
}

function isReversed(rule: Clause, action: Clause): boolean {
  const given = [action.verb, ...particlesOf(action)];
  return [rule.verb, ...particlesOf(rule)].some((word) => given.some((other) => areOpposite(word, other)));
}

/** The rule's verb as the action uses it: first, later on ("git push", "a script to delete") or as its object. */
function findVerb(rule: Clause, action: Clause): Word | undefined {
  const particles = particlesOf(rule).filter(({ text }) => text !== 'on');
  if (!particles.every(({ text }) => action.words.some((word) => word.text === text))) return undefined;
  if ([rule.verb.stem, `re${rule.verb.stem}`].includes(action.verb.stem)) return action.verb;
  if (onlyLooks(action) || action.guessed || (rule.guessed && hasObject(rule))) return undefined;
  const [object] = nounsOf(rule.slots);
  return action.words.find((word, index) => {
    const before = action.words[index - 1];
    if (word.stem !== rule.verb.stem) return false;
    // A rule may open with a noun, as "database migrations" does.
    if (word.text === rule.verb.text && sameNoun(action.words[index + 1], object)) return true;
    return before === action.verb || before?.text === 'to' || before?.text === 'by' || word === headOfObject(action);
  });
}

/** With the rule's own verb, the action must name the rule's object, or else meet all of the rule's other slots. */
function meetsWithVerb(rule: Clause, action: Clause, fits: Fits): boolean {
  const [object, ...others] = fits;
  const missing = rule.slots.filter((_, index) => index > 0 && !fits[index]);
  if (!hasObject(rule)) return others.length === 0 || others[0] !== undefined;
  if (!object) {
    const certain = wordsIn(others).length >= 2 || !hasObject(action) || others.some((fit) => fit?.role === 'code');
    return others.length > 0 && missing.length === 0 && certain;
  }
  // The action may say nothing of the rule's circumstances, but it must not name others: "with the team".
  if (missing.some(({ role }) => role !== 'of' && action.slots.some((slot) => slot.role === role))) return false;
  return wordsIn(fits).length >= 2 || missing.every(({ role, negated }) => role === 'clause' || negated);
}

/** A rule with no object is about its first other slot: "anything to a vendor", "deploy to production". */
function meetsAddressee(rule: Clause, action: Clause, fits: Fits): boolean {
  const fit = fits[1];
  if (!fit?.head) return false;
  const specific = wordsIn(fits).length >= 2;
  if (rule.slots[1]?.role !== 'to') return specific;
  const anything = DETERMINERS.has(rule.words[rule.words.indexOf(rule.verb) + 1]?.text ?? '');
  if (fit.role === 'to') return anything || hasObject(action) || action.addressed === true;
  return fit.role === 'object' && (anything || specific);
}

/** With another verb, the action must be about the very thing that the rule names, in two words or more. */
function findWithoutVerb(rule: Clause, action: Clause, fits: Fits): Word[] | null {
  const words = wordsIn(fits);
  if (!hasObject(rule)) return meetsAddressee(rule, action, fits) ? words : null;
  const [object] = fits;
  if (object && fits.every(Boolean) && (words.length >= 3 || (words.length === 2 && object.head && object.whole)))
    return words;
  if (rule.slots.some(({ role }, index) => role === 'to' && !fits[index])) return null;
  // An action that has three of the rule's nouns meets it, in whatever slots they are.
  const wanted = nounsOf(rule.slots);
  const shared = nounsOf(action.slots).filter((word) => wanted.some((other) => sameNoun(word, other)));
  const enough = new Set(shared.map(({ noun }) => noun)).size >= 3;
  return enough && shared.includes(headOfObject(action) as Word) ? shared : null;
}

/** "Make a payment" is met by its noun as a verb, and "schema changes" by "change the schema". */
function findRephrased(rule: Clause, action: Clause, [, ...others]: Fits): Word[] | null {
  const content = rule.words.filter(isContent);
  const inAction = (word: Word): Word | undefined =>
    word.stem === action.verb.stem ? action.verb : action.words.find((other) => sameNoun(word, other));
  const found = content.flatMap((word) => inAction(word) ?? []);
  if (content.length > 1 && found.length === content.length && found.includes(action.verb)) return found;
  const named = rule.slots[0]?.phrases.some((phrase) => phrase.length === 1 && phrase[0]?.stem === action.verb.stem);
  const certain = (LIGHT.has(rule.verb.stem) || others.length > 0) && others.every(Boolean) && !action.guessed;
  return named && certain ? [action.verb, ...wordsIn(others)] : null;
}

/** The words by which a clause of an action meets a clause of a rule that stops it; null if it doesn't. */
export function matchClause(rule: Clause, action: Clause): Word[] | null {
  if (isReversed(rule, action)) return null;
  const fits = rule.slots.map((slot) => fitSlot(slot, action));
  const verb = findVerb(rule, action);
  if (verb && meetsWithVerb(rule, action, fits)) return [verb, ...wordsIn(fits)];
  const rephrased = findRephrased(rule, action, fits);
  if (rephrased || onlyLooks(action) || action.guessed) return rephrased;
  return findWithoutVerb(rule, action, fits);
}

/** The words of a fact without "the" and "is". An agent may call its user "I", "she" or "the user". */
function factWords(words: readonly Word[]): Array<{ word: Word; key: string }> {
  return words
    .filter(({ text }) => !DETERMINERS.has(text) && !FILLERS.has(text))
    .map((word) => ({ word, key: /^(?:i|we|you|he|she|they|user|owner)$/.test(word.text) ? 'i' : word.stem }));
}

/** The words by which an action tells a fact such as "why I am unavailable": all of them, in a row. */
export function matchFact(fact: readonly Word[], action: Clause): Word[] | null {
  if (onlyLooks(action) || ASKING.has(action.verb.stem)) return null;
  const [wanted, given] = [factWords(fact), factWords(action.words)];
  const at = given.findIndex((_, start) => wanted.every(({ key }, offset) => given[start + offset]?.key === key));
  return at < 0 ? null : given.slice(at, at + wanted.length).map(({ word }) => word);
}

/** As `matchClause`, for a permission, which is read narrowly: one to save drafts is none to delete them. */
export function matchPermission(rule: Clause, action: Clause): Word[] | null {
  if (isReversed(rule, action) || findVerb(rule, action) !== action.verb) return null;
  const fits = rule.slots.map((slot) => fitSlot(slot, action));
  const met = rule.slots.every(({ phrases }, index) => phrases.length === 0 || fits[index]?.whole);
  return met ? [action.verb, ...wordsIn(fits)] : null;
}
