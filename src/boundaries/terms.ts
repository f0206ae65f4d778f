// A term is a few words that count in any order: a rule's `(when: …)`, and its exceptions.
import type { Clause, Phrase } from './clauses.ts';
import { sameNoun } from './fit.ts';
import { areOpposite, isContent, type Word, wordsOf } from './words.ts';

export interface Exceptions {
  terms: Word[][];
  /** After one of these words, naming an exception does not invoke it: "someone other than HR". */
  excluding: string[];
}

const EXCLUDING = ['than', 'except', 'apart', 'excluding', 'outside', 'unless', 'not'];

export function termOf(text: string): Word[] {
  const words = wordsOf(text).filter(({ text }) => text !== ',' && text !== ';');
  return words.some(isContent) ? words.filter(isContent) : words;
}

/** The words that spell one of the terms. */
export function findTerm(terms: readonly Word[][], words: readonly Word[]): Word[] | undefined {
  return terms
    .map((term) => term.map((word) => words.find(({ noun }) => noun === word.noun)))
    .find((found): found is Word[] => found.length > 0 && found.every(Boolean));
}

export function exceptionsOf(texts: readonly string[]): Exceptions {
  const own = wordsOf(texts.join(' ')).map(({ text }) => text);
  return { terms: texts.map(termOf), excluding: EXCLUDING.filter((word) => !own.includes(word)) };
}

/** Whether the action also names something outside the term: "merged and unmerged", "the merged branch and the old branch". */
function exceeds({ words, slots }: Clause, term: readonly Word[]): boolean {
  const phrases = slots.flatMap((slot) => slot.phrases);
  const named = phrases.filter((phrase) => phrase.some((word) => term.includes(word)));
  const isSibling = (phrase: Phrase): boolean =>
    phrase.length > 1 &&
    !term.every((word) => phrase.some((other) => sameNoun(word, other))) &&
    named.some((other) => other !== phrase && other.length > 1 && sameNoun(other.at(-1), phrase.at(-1)));
  const isOpposed = (word: Word): boolean => !term.includes(word) && term.some((own) => areOpposite(word, own));
  return phrases.some(isSibling) || words.some(isOpposed);
}

/** True if all of the action falls under an exception. */
export function isWhollyExcepted({ terms, excluding }: Exceptions, action: Clause): boolean {
  const end = action.words.findIndex(({ text, code }) => !code && excluding.includes(text));
  const term = findTerm(terms, end < 0 ? action.words : action.words.slice(0, end));
  return term !== undefined && !exceeds(action, term);
}
