import { type Draft, limitsAfter, type Subject } from '../draft.ts';
import { findInProse, withoutTicks } from '../prose.ts';
import { ITEM_START } from '../vocabulary.ts';
import { CODE_TOPICS } from './code.ts';
import { FILE_TOPICS } from './files.ts';
import { GIT_TOPICS } from './git.ts';
import { TOOL_TOPICS } from './tools.ts';

const ADVERBS =
  '(?:(?:ever|directly|manually|automatically|proactively|autonomously|just|try to|attempt to|auto)[ -])*';
const TOPICS = [...GIT_TOPICS, ...TOOL_TOPICS, ...FILE_TOPICS, ...CODE_TOPICS].map(({ says, drafts }) => ({
  pattern: new RegExp(String.raw`(?<=${ITEM_START})${ADVERBS}(?:${says})(?![\w-]|[./]\w+[./])`, 'i'),
  drafts,
}));
/** A later item of a list counts only if the list starts with something that a rule can forbid by itself. */
const NOT_A_LIST =
  /^(?:forget|hesitate|worry|assume|need|rely|expect|claim|say|state|suggest|mention|document|describe|flag|report|remove|delete|replace|change|confuse|treat|skip (?!.*hooks?)|be |have |want|let|ask|wait|stop|leave (?:work|the))/i;
const LIMIT = / (?:unless|except|without|when|if|that|which|for|to|in|before|after|until|by)\b/i;

/** The index in `text` of the character that is at `index` once the backticks are gone. */
function indexWithTicks(text: string, index: number): number {
  let at = 0;
  for (let seen = 0; seen < index; at++) if (text[at] !== '`') seen++;
  return at;
}

/** The drafts for the common rules in a clause, and a test of whether one of them covers a code span. */
export function topicDrafts(subject: Subject): { drafts: Draft[]; isTaken: (span: string) => boolean } {
  const { action } = subject.clause;
  const plain = withoutTicks(action);
  const limitAt = findInProse(action, LIMIT)?.index ?? action.length;
  const taken: string[] = [];
  const ranges: Array<[number, number]> = [];
  const drafts = TOPICS.flatMap(({ pattern, drafts }) => {
    const found = pattern.exec(plain);
    if (!found) return [];
    const [start, end] = [found.index, found.index + found[0].length].map((index) => indexWithTicks(action, index)) as [
      number,
      number,
    ];
    const isInSpan = (at: number): boolean => action.slice(0, at).split('`').length % 2 === 0;
    const isCut = isInSpan(start) || (isInSpan(end) && action[end] !== '`');
    const isPastLimit =
      start > limitAt &&
      (!/(?:,| or) $/.test(action.slice(0, start)) ||
        /^ (?:when|if|that|which|unless|except|without)/i.test(action.slice(limitAt)));
    if (isCut || isPastLimit || (start > 0 && NOT_A_LIST.test(plain))) return [];
    // "Create issues or PRs" is two topics, the one inside the other.
    if (ranges.some(([from, to]) => start < to && end > from) && !/^\w+ (?:an? |github )*issues?$/i.test(found[0]))
      return [];
    const made = drafts(limitsAfter(action.slice(end + Number(isInSpan(end))), subject), subject, found[0]);
    ranges.push([start, end]);
    taken.push(found[0]);
    return made;
  });
  return { drafts, isTaken: (span) => taken.some((words) => words.includes(span)) };
}
