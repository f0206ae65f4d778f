import { stemmer } from 'stemmer';
import { DETERMINERS, FILLERS, IRREGULAR, OPPOSITES, PARTICLES, ROLES } from './english.ts';

export interface Word {
  /** As written, in lower case. Punctuation that ends a phrase is a word too: `,` or `;`. */
  text: string;
  stem: string;
  /** A finer stem, which keeps "product" from "production" and "custom" from "customer". */
  noun: string;
  /** It stands in a code span. */
  code: boolean;
  /** It is a number with a currency. */
  money?: boolean;
}

// Scripts that put no space between words are compared a character at a time.
const TOKEN =
  /`|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\d+(?:[.,]\d+)+[a-z]*|\d+(?![\p{L}\p{N}])|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}])+|[,()]|[;\n]|[.!?](?=\s|$)|&&/gu;

const MONEY = /(?<=\p{Sc} ?)\d|\d[\d.,]*\w? ?(?:\p{Sc}(?!\d)|(?:dollars?|euros?|pounds?|usd|eur|gbp)\b)/uy;

/** One spelling for the ways to type the same words. */
function normalize(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\p{M}\p{Cf}]/gu, '')
    .toLowerCase()
    .replace(/[’‘ʼ]/g, "'")
    .replace(/\b(?:can't|cannot|won't)/g, 'will not')
    .replace(/n't\b/g, ' not')
    .replace(/(?<=\p{L})'(?:s|re|ve|ll|d|m)\b/gu, '')
    .replace(/\b(?:e\.g|i\.e)\.,?/g, '')
    .replace(/\b(e|re|pre|un|non|de|co)-(?=\p{L})/gu, '$1')
    .replace(/(?<=\d)\+(?!\d)|(?<=\d(?: \w{1,8})?) (?:or|and) (?:more|higher|above|over|up)\b/g, ' plus')
    .replace(/ & |\band\/or\b/g, ' or ');
}

export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  let code = false;
  const plain = normalize(text);
  for (const { 0: token, index } of plain.matchAll(TOKEN)) {
    if (token === '`') code = !code;
    else if (/[\p{L}\p{N}]/u.test(token)) {
      const base = IRREGULAR.get(token) ?? token;
      const stem = stemmer(base);
      const noun = stem + (/(ion|er|al)(?:s|ed|ing)?$/.exec(base)?.[1] ?? '');
      MONEY.lastIndex = index;
      words.push({ text: token, stem, noun, code, money: MONEY.test(plain) });
    } else if (!code) {
      const mark = ',()'.includes(token) ? ',' : ';';
      words.push({ text: mark, stem: mark, noun: mark, code });
    }
  }
  return words;
}

/** False for grammar: articles, prepositions, conjunctions and punctuation. */
export function isContent({ text, code }: Word): boolean {
  if (code) return true;
  const grammar = [DETERMINERS, FILLERS, ROLES, PARTICLES].some((words) => words.has(text));
  return !grammar && !/^(?:[,;]|and|or|nor|but|then|not)$/.test(text);
}

export function stemsOf(words: Iterable<string>): ReadonlySet<string> {
  return new Set([...words].map((word) => stemmer(word)));
}

const OPPOSED = new Set(
  OPPOSITES.map((pair) => pair.map((word) => stemmer(word))).flatMap(([a, b]) => [`${a} ${b}`, `${b} ${a}`]),
);

/** True for a word such as "external", which says only which side of a line something is on. */
export function hasOpposite({ text }: Word): boolean {
  return OPPOSITES.some((pair) => pair.includes(text));
}

/** "open" and "close", "lock" and "unlock". */
export function areOpposite(a: Word, b: Word): boolean {
  const negates = (word: Word, base: Word): boolean =>
    stemmer(/^(?:un|non|dis|de)(.{3,})/.exec(word.text)?.[1] ?? '') === base.stem;
  return OPPOSED.has(`${a.stem} ${b.stem}`) || negates(a, b) || negates(b, a);
}

/** The stems of a text's words, without its grammar. */
export const stemsIn = (text: string): string[] =>
  wordsOf(text)
    .filter(isContent)
    .map(({ stem }) => stem);
