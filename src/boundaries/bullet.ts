import { isStricter } from '../base/decision.ts';
import { readFollowUp } from './follow-up.ts';
import { type Reading, readVerdict, withConsent } from './lead-in.ts';
import type { Boundary } from './rule.ts';

export type Statement = Pick<
  Boundary,
  'verdict' | 'text' | 'body' | 'terms' | 'exceptions' | 'includes' | 'alsoStops' | 'codeSpans'
>;

/** A sub-heading, a paragraph or a parent bullet that gives its verdict to the bullets below it. */
export interface Label extends Reading {
  text: string;
}

export const CODE_SPAN = /`([^`]+)`/g;
export const SUFFIX = /\s*\(\s*(when|except)\s*:([^()]*)\)/gi;
/** The words after which a rule says what it does not cover. */
export const EXCEPTION =
  /\b(?:unless|except(?: for| when| if)?|other than|apart from|excluding|but not|without|outside(?: of)?(?= (?:the )?`))(?= )/i;

const SENTENCE_BREAK =
  /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|;\s+|,?\s+(?:but|and)\s+(?=never\b|do not\b|don't\b|ask (?:first|before)\b)/gi;
const ADVICE =
  /\s+(?:[–—]|--?)\s+|—|,?\s+\(?(?:because|since|so that|instead of|rather than|in favou?r of|even (?:if|when|though|for|to|in)|no matter)\b|(?:[,:]\s+|\s+\()(?:use|prefer|always|as (?:it|they|this)|it|they|see)\s|(?:[,:]\s+|\s+\()(?=[^,:(]*\binstead\b(?! of))/i;

/** The text with the inside of its code spans blanked, so that an index into one is an index into the other. */
export function maskCode(text: string): string {
  return text.replace(CODE_SPAN, (span) => `\`${'_'.repeat(span.length - 2)}\``);
}

/** The parts of the text before and after the first match outside code. */
export function cutAt(text: string, pattern: RegExp): [before: string, after: string] {
  const found = pattern.exec(maskCode(text));
  return found ? [text.slice(0, found.index), text.slice(found.index + found[0].length)] : [text, ''];
}

function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { index, 0: gap } of maskCode(text).matchAll(SENTENCE_BREAK)) {
    sentences.push(text.slice(start, index));
    start = index + gap.length;
  }
  return [...sentences, text.slice(start)].filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}

/** In "Never: push to main; edit the lockfile", a semicolon separates items, unless advice follows it. */
function joinItems(text: string): string {
  const [label, items] = cutAt(text, /:\s/);
  if (!items || readVerdict(label)?.body !== '') return text;
  const masked = maskCode(text);
  return text.replace(/;(?=\s)/g, (semicolon, index: number) => {
    const next = masked.slice(index + 1).split(/[;.]/)[0] ?? '';
    const apart = masked[index] !== semicolon || ADVICE.test(`,${next}`) || readVerdict(next) !== null;
    return apart ? semicolon : ',';
  });
}

/** The verdict of a sentence that may open with a topic, as in "Secrets: never commit them". */
function readSentence(sentence: string): Reading | null {
  const [topic, rest] = cutAt(sentence, /:\s+|\s+[–—-]\s+/);
  const direct = readVerdict(sentence);
  const inner = rest && topic.split(' ').length <= 5 ? readVerdict(rest) : null;
  if (!inner?.body || (direct && !isStricter(inner.verdict, direct.verdict))) return direct;
  const name = readVerdict(topic)?.body ?? topic;
  return { verdict: inner.verdict, body: inner.body.replace(/\b(?:them|it|these|those)\b/i, () => name) };
}

function inherit(label: Label, sentence: string): Reading {
  const body = sentence.replace(/[\s.!,;]+$/, '');
  return { verdict: label.verdict, body: label.body ? `${label.body} ${body}` : body };
}

function suffixTerms(text: string, name: 'when' | 'except'): string[] {
  return [...text.matchAll(SUFFIX)]
    .flatMap(([, key = '', list = '']) => (key.toLowerCase() === name ? list.split(/[,;]/) : []))
    .flatMap((term) => term.replace(/^[\s"'“”‘’]+|[\s"'“”‘’]+$/g, '') || []);
}

export function codeSpansOf(text: string): string[] {
  return [...text.matchAll(CODE_SPAN)].map(([, code = '']) => code);
}

/** A label, if the text announces a verdict for what follows. */
export function readLabel(text: string): Label | null {
  const reading = readSentence(sentencesOf(text.replaceAll('’', "'")).at(-1) ?? text);
  if (!reading) return null;
  const body = reading.body.replace(
    /\b(?:do )?(?:any of )?(?:these|the following|this)\b.*|\(.*\)|^(?:actions?|things|list)$/i,
    '',
  );
  return { verdict: reading.verdict, body: body.trim(), text: text.replace(/\s*:$/, '') };
}

/** A permission is read narrowly, so a later sentence can only take something out of it. */
function addFollowUp(rule: Statement | undefined, sentence: string): void {
  const found = rule && readFollowUp(sentence);
  if (!found) return;
  if (found.kind === 'exceptions') rule.exceptions = [...rule.exceptions, ...found.text.split(/,? (?:or|and) |, /)];
  else if (rule.verdict !== 'ALLOW') rule[found.kind] = [...(rule[found.kind] ?? []), found.text];
}

/** The rules that one bullet states: usually one, and none if it gives no verdict. */
export function readBullet(text: string, label: Label | null): Statement[] {
  const exceptions = suffixTerms(text, 'except');
  const excepted = exceptions.flatMap(codeSpansOf);
  const sentences = sentencesOf(
    joinItems(text)
      .replace(SUFFIX, '')
      .replace(/(?<=\p{L})[’‘ʼ´](?=\p{L})/gu, "'")
      .trim(),
  );
  const statements: Statement[] = [];
  sentences.forEach((sentence, index) => {
    let own = readSentence(sentence);
    // In "Never. Push to main." and "Deploys. Ask first." the verdict and the action are a sentence apart.
    if (own && !own.body)
      own = { ...own, body: statements.length > 0 ? '' : (sentences[index - 1] ?? sentences[index + 1] ?? '') };
    const inherited = index === 0 && label && (!own || isStricter(label.verdict, own.verdict));
    const reading = inherited ? inherit(label, sentence) : own;
    if (!reading) addFollowUp(statements.at(-1), sentence);
    if (!reading?.body) return;
    const settled = withConsent(reading);
    const [body] = cutAt(settled.body, ADVICE);
    statements.push({
      verdict: settled.verdict,
      text: inherited ? `${label.text}: ${text}` : text,
      body,
      terms: statements.length === 0 ? suffixTerms(text, 'when') : [],
      exceptions,
      codeSpans: codeSpansOf(cutAt(body, EXCEPTION)[0]).filter((code) => !excepted.includes(code)),
    });
    // Advice after a dash is a sentence of its own.
    const advice = settled.body.slice(body.length);
    if (/^\s*[–—-]/.test(advice)) addFollowUp(statements.at(-1), advice);
  });
  return statements;
}
