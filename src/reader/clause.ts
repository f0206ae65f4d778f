// One thing that a sentence rules out: where its words end, and what is asked for in its place.

import { maskCode } from '../boundaries/bullet.ts';
import { findInProse } from './prose.ts';

export type Strength = 'never' | 'ask' | 'remind';

export interface Clause {
  strength: Strength;
  /** What is ruled out, from its verb to its exceptions: "use `x` outside tests". The verb may be missing. */
  action: string;
  /** A limit that stands before it: "In tests". */
  condition: string;
  /** What to do instead. */
  wanted: string;
  /** All that stands before it in its sentence. */
  before: string;
  /** It may only describe, as in "strict mode, no `any`", so that only a well-known rule counts. */
  isRemark?: boolean;
  /** It is the second half of a choice: "rather than opening a PR". */
  isContrast?: boolean;
}

const END =
  /;|[→✅]|(?:\s--?\s|\s?[—–]\s?)(?!\s*(?:unless|except))|:(?! `)\s|(?<=`| it):\s|,? (?:because|since|so|as (?:it|they|this|these|that)|which|even (?:if|when|for|in|though)|to (?:avoid|prevent|keep|ensure)|(?<!or )otherwise)\b|,? (?:and|but) (?:always|use|prefer|instead|only|must|address|fix|sort|keep|ensure|make sure|follow|leave|let)\b|, (?:making|keeping|unlike|as (?:these|the))\b|(?<=`) (?=(?:instead )?use `)/giu;
const ADVICE_VERB = String.raw`(?:use|prefers?|run|edit|always|instead|regenerate|update|modify|change|create|go|let|call|import|write|work|open|clean|keep|stick|rely|throw|return|wrap|manually|used(?= the \`)|try to|put|place|pass|add|ask|fix|follow|make sure|check)\b`;
/** After a comma, a subject and its verb start a reason: ", the CI will do it". */
const REASON = String.raw`(?<=, )(?:the |our |your |a )?(?:(?!or |and |nor )[\w-]+ ){1,2}(?:will|won't|is|are|does|doesn't|has|handles|takes|breaks|causes)\b`;
const ADVICE_START = new RegExp(
  String.raw`(?:, | \()(?:(?:just|only|then|please) )?(?:${ADVICE_VERB}|${REASON}|it\b|they\b|see\b|we\b|I(?:'ll| will)\b|this (?:is|will|can|causes|breaks|takes)\b|that's\b)`,
  'gi',
);
const ADVICE = new RegExp(
  String.raw`^\W*(?:(?:and|but|just|only|then|please) )*${ADVICE_VERB}|\binstead\b(?! of)`,
  'i',
);
export const WANTS =
  /(?:^|[;:,—–] ?| --? |\b(?:always|only|and|please|we|must(?: be)?|should(?: be)?) )(?:commit|used?|written|placed|prefer|favou?r|catch|raise|target|put|place|run|import|call|write|work|obtain|install|edit|modify|update|go through|stick|log|throw|return|create|stage|add|access|get)\b|(?:^|: )`[^`]+`[\s,(]*$|^(?:[\w-]+ ){1,2}(?:uses?|must use|should use) `|^uses \S+\W*$|^use `_+` from `|\b(?:go|goes|run|runs) (?:through|via) (?:the )?`|^use this\b|\bis (?:used|built (?:via|with) `_+`)\W*$|\b(?:wrap (?:\w+ ){0,2}with|fix (?:\w+ ){0,2}(?:findings|warnings|errors))/i;
const CONDITION =
  /(?:^|: )(?:(?:likewise|also|similarly),? )?((?:in|for|when|whenever|if|while|on|during|inside|within|outside|under|after|once|unless|without)\b(?:[^,:]*(?=[,:])|(?<=in) tests\b))/di;
const ALL_BUT = /\s(?:with |using |via )?(?:anything|any(?: \w+){1,2}) (?:but|other than|except|besides) /i;

/** Where the action that starts the text ends. */
function endOfAction(text: string, isList: boolean): number {
  const masked = maskCode(text);
  const hasObject = (end: number): boolean => /`|\w \w/.test(masked.slice(0, end));
  // In "Never: commit logs, edit `dist/`" and in "Don't tag, edit `a`, or push", the verb starts a further item.
  const isItem = (at: number): boolean =>
    /^, (?:run|edit|update|modify|change|create|open|clean|keep|rely|throw|return|wrap|manually|put|place|pass|add|ask|fix|follow|check)\b(?!.*\binstead\b)/i.test(
      masked.slice(at),
    ) &&
    (isList || /^,[^;—]*, or /.test(masked.slice(at)));
  const ends = [
    // In "Don't commit: notes, logs", the objects follow the colon.
    [...masked.matchAll(END)].find(
      ({ 0: end, index }) =>
        index > 0 && (!end.startsWith(':') || hasObject(index) || /^: use /i.test(masked.slice(index))),
    )?.index,
    [...masked.matchAll(ADVICE_START)].find(({ index }) => hasObject(index) && !isItem(index))?.index,
  ];
  let depth = 0;
  for (const { 0: bracket, index } of masked.matchAll(/[()]/g)) {
    depth += bracket === '(' ? 1 : -1;
    if (depth < 0) ends.push(index);
  }
  return Math.min(text.length, ...ends.filter((end) => end !== undefined));
}

const trimmed = (text: string): string =>
  text.replace(/^[\s:,]+|(?:[\s,.!(:—–-]|\b(?:and|but|or|(?<=, )you)\b)+$/g, '');

export function lastPart(text: string): string {
  const start = [...maskCode(trimmed(text)).matchAll(/[;:—–]\s?|\s--?\s/g)].at(-1);
  return trimmed(start ? trimmed(text).slice(start.index + start[0].length) : text);
}

export function conditionOf(before: string): string {
  const [, place] =
    /^((?:\w+ )?tests|`[\w./-]+\/`|`[a-z]+(?:-[a-z]+)+`(?= is [\w-]+:))(?: is [\w-]+)?: /i.exec(before) ?? [];
  const [, language] = /^(typescript|javascript|python|rust|go|java|kotlin|swift|ruby|php): /i.exec(before) ?? [];
  if (place ?? language) return `in ${place ?? language}`;
  const range = findInProse(before, CONDITION)?.indices?.[1];
  return range ? before.slice(...range) : '';
}

export const PREFERS = /^\W*(?:always )?(?:use|prefer) `([^`]+)`/i;

export const isAdvice = (text: string): boolean => ADVICE.test(maskCode(text));

/** The clause whose action starts `text`. */
export function clauseOf(strength: Strength, text: string, before = '', isList = false): Clause {
  const end = endOfAction(text, isList);
  const [action, after] = [trimmed(text.slice(0, end)), text.slice(end)];
  const earlier = WANTS.test(maskCode(lastPart(before))) ? lastPart(before) : '';
  const wanted = isAdvice(after) || /^[→✅]/u.test(after) ? after : earlier;
  const clause = { strength, action, condition: conditionOf(before), wanted, before };
  const but = findInProse(action, ALL_BUT);
  return but ? { ...clause, action: '', wanted: `Only use ${action.slice(but.index + but[0].length)}` } : clause;
}
