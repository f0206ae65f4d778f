import { DETERMINERS, PARTICLES, PRONOUNS, ROLES } from './english.ts';
import { isContent, type Word } from './words.ts';

/** The content words of a noun phrase. The last is its head: "delivery date" is a date. */
export type Phrase = Word[];

/** The object of a verb, or a phrase behind a preposition, with its alternatives: "to a customer, partner or vendor". */
export interface Slot {
  /** `object`, or one of the roles of prepositions. */
  role: string;
  phrases: Phrase[];
  /** "outside the company", "not on the list". */
  negated: boolean;
}

/** A verb and what it acts on. Rules and actions are read with the same grammar. */
export interface Clause {
  verb: Word;
  /** The object comes first; it has no phrase in "send anything". */
  slots: Slot[];
  /** Every word, in order. */
  words: Word[];
  /** Its first word may be a noun of the list before it, as "API" is in "commit secrets or API keys". */
  guessed: boolean;
  /** It has a recipient, so it sends something, whatever its verb. */
  addressed?: boolean;
}

interface Segment {
  words: Word[];
  /** It follows the end of a sentence, "then" or "but". */
  fresh: boolean;
}

const isPlain = (word: Word | undefined, pattern: RegExp): boolean => !!word && !word.code && pattern.test(word.text);

function segmentsOf(words: readonly Word[]): Segment[] {
  const segments: Segment[] = [{ words: [], fresh: true }];
  for (const word of words) {
    const current = segments.at(-1) as Segment;
    const fresh = isPlain(word, /^(?:;|then|but)$/);
    if (!fresh && !isPlain(word, /^(?:,|and|or|nor)$/)) current.words.push(word);
    else if (current.words.length === 0) current.fresh ||= fresh;
    else segments.push({ words: [], fresh });
  }
  return segments.filter((segment) => segment.words.some(isContent));
}

function slotsOf(words: readonly Word[]): Slot[] {
  let slot: Slot = { role: 'object', phrases: [], negated: false };
  let phrase: Phrase | null = null;
  const slots = [slot];
  for (const word of words) {
    const role = word.code ? undefined : ROLES.get(word.text);
    if (role && (slot.phrases.length > 0 || slots.length === 1)) {
      slot = { role, phrases: [], negated: false };
      slots.push(slot);
    } else if (role) slot.role = role;
    if (isPlain(word, /^(?:not|outside)$/)) slot.negated = true;
    if (role || (!word.code && DETERMINERS.has(word.text))) phrase = null;
    else if (isContent(word) && (word.code || !/^\d/.test(word.text))) {
      if (!phrase) slot.phrases.push([]);
      phrase = slot.phrases.at(-1) as Phrase;
      phrase.push(word);
    }
  }
  return slots.filter(({ phrases }, index) => index === 0 || phrases.length > 0);
}

function clauseOf(words: Word[], guessed: boolean): Clause {
  const start = Math.max(
    0,
    words.findIndex((word) => isContent(word) && !isPlain(word, /^\p{L}{4,}(?<![aip])ly$/u)),
  );
  const verb = words[start] as Word;
  // A command in backticks is one thing, verb and all.
  return { verb, slots: slotsOf(words.slice(verb.code ? start : start + 1)), words: [...words], guessed };
}

/** Whether a segment opens with a verb, judged by the word after it and by the form of the verb before it. */
function opensWithVerb({ words: [first, second] }: Segment, previous: Clause): boolean | 'perhaps' {
  if (!first || !isContent(first) || first.code) return false;
  const gerunds = previous.verb.text.endsWith('ing');
  if (gerunds) return first.text.endsWith('ing');
  if (!second || /[^su]s$/.test(first.text)) return false;
  return (!second.code && (DETERMINERS.has(second.text) || PARTICLES.has(second.text))) || 'perhaps';
}

function isBare({ slots, words }: Clause): boolean {
  return slots.every(({ phrases }) => phrases.length === 0) && !words.some(({ text }) => DETERMINERS.has(text));
}

function copyOf(clause: Clause): Clause {
  const slots = clause.slots.map((slot) => ({ ...slot, phrases: [...slot.phrases] }));
  return { ...clause, slots, words: [...clause.words] };
}

/** Adds further alternatives to the clause's last slot, and any slots behind them. */
function extend(clause: Clause, words: Word[]): void {
  const [first, ...rest] = slotsOf(words);
  clause.slots.at(-1)?.phrases.push(...(first?.phrases ?? []));
  for (const slot of rest) {
    const last = clause.slots.at(-1);
    if (last?.role === slot.role) last.phrases.push(...slot.phrases);
    else clause.slots.push(slot);
  }
  clause.words.push(...words);
}

/** The clause with more objects. They may also be more addressees or places, so that reading is returned too. */
export function withMoreItems(clause: Clause, words: Word[]): Clause[] {
  const [object, ...rest] = clause.slots;
  const items = segmentsOf(words).flatMap((segment) => slotsOf(segment.words)[0]?.phrases ?? []);
  const slots = [object?.phrases.length ? object : undefined, rest.at(-1)].filter((slot) => slot !== undefined);
  if (items.length === 0) return [];
  return slots.map((replaced) => ({
    ...clause,
    slots: clause.slots.map((slot) => (slot === replaced ? { ...slot, phrases: items } : slot)),
  }));
}

/** In "read the file and send it", the second clause is about the file too. */
function resolvePronoun(clause: Clause, previous: Clause | undefined): void {
  if (!previous || !clause.words.some(({ text }) => PRONOUNS.has(text))) return;
  const [object, ...others] = copyOf(previous).slots;
  clause.slots[0]?.phrases.push(...(object?.phrases ?? []));
  clause.slots.push(...others);
  clause.words.push(...previous.slots.flatMap(({ phrases }) => phrases.flat()));
}

/** Splits text into clauses. Where a list can be read in two ways, both readings are returned. */
export function clausesOf(words: readonly Word[]): Clause[] {
  const clauses: Clause[] = [];
  // The clauses that a further list item would belong to.
  let open: Clause[] = [];
  for (const segment of segmentsOf(words)) {
    const [previous] = open;
    const sharing = !segment.fresh && open.every(isBare) && !segment.words[0]?.code ? open : [];
    const verb = !previous || segment.fresh || sharing.length > 0 || opensWithVerb(segment, previous);
    if (verb !== true) {
      // In "accept contracts or terms of service", "of service" is not about contracts, so a copy without it is kept.
      const trailing = slotsOf(segment.words)[1]?.role;
      if (trailing === 'of' || (trailing && verb === 'perhaps')) clauses.push(...open.map(copyOf));
      for (const clause of open) extend(clause, segment.words);
    }
    if (verb === false) continue;
    const clause = clauseOf(segment.words, verb === 'perhaps');
    resolvePronoun(clause, previous);
    clauses.push(clause);
    // In "delete or overwrite data", both verbs have the object.
    for (const bare of sharing) {
      bare.slots = clauseOf(segment.words, false).slots;
      bare.words.push(...segment.words.slice(1));
    }
    open = verb === true ? [...sharing, clause].slice(-8) : [...open.filter(({ guessed }) => !guessed), clause];
  }
  return clauses;
}
