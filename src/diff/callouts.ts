import { count, visible } from '../base/text.ts';
import type { Row } from './lines.ts';
import { hasUnseen, type Range, type Text } from './text.ts';

/** Something in a change that its approver could easily miss. The message is safe to print. */
export interface Callout {
  code:
    | 'rule-removed'
    | 'rule-softened'
    | 'rule-reworded'
    | 'hidden-character'
    | 'hidden-comment'
    | 'lookalike'
    | 'approvers'
    | 'policy'
    | 'unprotected'
    | 'not-shown';
  message: string;
}

/** One side of a comparison. */
export interface Side extends Text {
  comments: Range[][];
}

const BINDING =
  /\b(?:never|must(?: not)?|ask[ _-]first|ask before|always|do not|don['’]t|forbidden|shall(?: not)?)\b/gi;
const HEDGE = /\b(?:unless|except|may|should|usually|normally|generally|prefer|avoid|try to|if possible|optional)\b/gi;
const HEADING = /^ {0,3}#{1,6}\s|^\s*(?:[-*+]\s+)?\*\*[^*]+\*\*:?\s*$|^\S[^.]{0,30}:\s*$/;
const LOOKALIKE = /\p{sc=Latin}[\p{sc=Cyrillic}\p{sc=Greek}]|\p{sc=Cyrillic}\p{sc=Latin}/u;
const MAX_QUOTED_RULES = 10;
const MAX_QUOTE = 120;

const wordsIn = (text: string, pattern: RegExp): string[] => text.toLowerCase().match(pattern) ?? [];

interface RuleLine {
  /** The line as it is rendered: no comments, and no difference of spacing. */
  text: string;
  /** The binding words in it, and in the heading that it stands under. */
  force: string[];
}

function ruleLinesOf({ lines, comments }: Side): RuleLine[] {
  let inherited: string[] = [];
  return lines.map((line, index) => {
    const cuts = [0, ...(comments[index] ?? []).flat(), line.length];
    const shown = cuts.map((cut, at) => (at % 2 ? '' : line.slice(cut, cuts[at + 1]))).join('');
    const text = shown.trim().replace(/\s+/g, ' ');
    const own = wordsIn(text, BINDING);
    if (!HEADING.test(shown)) return { text, force: text ? [...inherited, ...own] : [] };
    inherited = own;
    return { text, force: own };
  });
}

export function quote(text: string): string {
  return `"${visible(text.length > MAX_QUOTE ? `${text.slice(0, MAX_QUOTE)}…` : text)}"`;
}

/** Binding lines that are gone or weaker. A line that only moved is not one, unless it left its "Never" heading. */
export function ruleCallouts(rows: readonly Row[], before: Side, after: Side): Callout[] {
  const [old, fresh] = [ruleLinesOf(before), ruleLinesOf(after)];
  const keyOf = ({ text, force }: RuleLine): string => `${force} ${text}`;
  const kept = new Set(fresh.map(keyOf));
  const byText = new Map(fresh.map((statement) => [statement.text, statement]));
  const callouts = rows.flatMap((row): Callout[] => {
    const was = old[row.from ?? -1];
    if (!was || was.force.length === 0 || kept.has(keyOf(was))) return [];
    const now = fresh[row.to ?? row.partner?.to ?? -1] ?? byText.get(was.text);
    if (!now?.text) return [{ code: 'rule-removed', message: `removes the rule ${quote(was.text)}` }];
    const weaker =
      was.force.some((word) => !now.force.includes(word)) ||
      wordsIn(now.text, HEDGE).length > wordsIn(was.text, HEDGE).length;
    if (weaker) return [{ code: 'rule-softened', message: `softens the rule ${quote(was.text)}` }];
    return now.text === was.text ? [] : [{ code: 'rule-reworded', message: `rewords the rule ${quote(was.text)}` }];
  });
  if (callouts.length <= MAX_QUOTED_RULES) return callouts;
  const message = `removes or changes ${count(callouts.length - MAX_QUOTED_RULES, 'more rule')}`;
  return [...callouts.slice(0, MAX_QUOTED_RULES), { code: 'rule-removed', message }];
}

/** What the changed lines of a text hide. */
export function hiddenCallouts(rows: readonly Row[], after: Side): Callout[] {
  const added = rows.flatMap(({ from, to }) => (from === null && to !== null ? [to] : []));
  const where = (code: Callout['code'], what: string, test: (index: number) => boolean): Callout[] => {
    const numbers = added.filter(test).map((index) => index + 1);
    const list = `${numbers.slice(0, 8).join(', ')}${numbers.length > 8 ? ', …' : ''}`;
    return numbers.length > 0
      ? [{ code, message: `adds ${what}, on line${numbers.length > 1 ? 's' : ''} ${list}` }]
      : [];
  };
  return [
    ...where('hidden-character', 'characters that cannot be seen', (index) => hasUnseen(after.lines[index] ?? '')),
    ...where('hidden-comment', 'a comment that agents read and previews hide', (index) => !!after.comments[index]?.[0]),
    ...where('lookalike', 'a word that mixes alphabets', (index) => LOOKALIKE.test(after.lines[index] ?? '')),
  ];
}
