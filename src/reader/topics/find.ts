import { type Draft, limitsAfter, type Subject } from '../draft.ts';
import { LIMIT, singleActions } from '../lists.ts';
import { isPath } from '../names.ts';
import { plainerActions } from '../plainer.ts';
import { findInProse, withoutTicks } from '../prose.ts';
import { ITEM_START } from '../vocabulary.ts';
import { CHECKER_TOPICS } from './checkers.ts';
import { CODE_TOPICS } from './code.ts';
import { DEPENDENCY_TOPICS } from './dependencies.ts';
import { FILE_TOPICS } from './files.ts';
import { GIT_TOPICS } from './git.ts';
import { OPERATION_TOPICS } from './operations.ts';
import { RUNNING_TOPICS } from './running.ts';
import { SECRET_TOPICS } from './secrets.ts';
import { SHELL_TOPICS } from './shell.ts';
import { WEB_TOPICS } from './web.ts';
import { WRITING_TOPICS } from './writing.ts';

const ADVERBS =
  '(?:(?:ever|directly|manually|automatically|proactively|autonomously|silently|accidentally|unilaterally|simply|just|try to|attempt to|auto)[ -])*';
/** Where two topics match the same words, the earlier one has them. */
const TOPICS = [
  SECRET_TOPICS,
  GIT_TOPICS,
  SHELL_TOPICS,
  DEPENDENCY_TOPICS,
  RUNNING_TOPICS,
  OPERATION_TOPICS,
  FILE_TOPICS,
  WEB_TOPICS,
  CODE_TOPICS,
  WRITING_TOPICS,
  CHECKER_TOPICS,
]
  .flat()
  .map(({ says, core = '', drafts }) => ({
    core: new RegExp(core, 'i'),
    pattern: new RegExp(String.raw`(?<=${ITEM_START})${ADVERBS}(?:${says})(?![\w-]|[./]\w+[./])`, 'i'),
    drafts,
  }));
/** A later item of a list counts only if the list starts with something that a rule can forbid by itself. */
const NOT_A_LIST =
  /^(?:forget|hesitate|worry|assume|need|rely|expect|claim|say|state|suggest|mention|document|describe|flag|report|remove|delete|replace|change|confuse|treat|skip (?!.*hooks?)|be |have |want|let|ask|wait|stop|leave (?:work|the)|chain|combine|mix|cancel|invent)/i;

interface Match {
  topic: (typeof TOPICS)[number];
  words: string;
  drafts: Draft[];
}

/** The index in `text` of the character that is at `index` once the backticks are gone. */
function indexWithTicks(text: string, index: number): number {
  let at = 0;
  for (let seen = 0; seen < index; at++) if (text[at] !== '`') seen++;
  return at;
}

function matchesIn(action: string, subject: Subject): Match[] {
  const plain = withoutTicks(action);
  const limitAt = findInProse(action, LIMIT)?.index ?? action.length;
  const ranges: Array<[number, number]> = [];
  return TOPICS.flatMap((topic) => {
    const found = topic.core.test(plain) && topic.pattern.exec(plain);
    if (!found) return [];
    const [words] = found;
    const [start, end] = [indexWithTicks(action, found.index), indexWithTicks(action, found.index + words.length)];
    const isInSpan = (at: number): boolean => action.slice(0, at).split('`').length % 2 === 0;
    const isCut = isInSpan(start) || (isInSpan(end) && action[end] !== '`');
    const isPastLimit =
      start > limitAt &&
      (!/(?:,| or) $/.test(action.slice(0, start)) ||
        // In "in code, logs or commits", the last word is one more place.
        (/^ (?:in|for|to|by) /i.test(action.slice(limitAt)) && /^(?:\w+s|enum)$/i.test(words)) ||
        /^ (?:when|if|that|which|unless|except|without)/i.test(action.slice(limitAt)));
    // "On every commit/push" is a time, and a lone `push` in a list of code is code.
    const isOther =
      /\b(?:every|each) (?:\w+(?:\/|,? or |, ))+$/i.test(action.slice(0, start)) ||
      (start > 0 &&
        /^(?:push|commit|merge|stage|pull|tag)$/.test(words) &&
        isInSpan(start + 1) &&
        !/\bgit\b/i.test(plain));
    if (isCut || isOther || isPastLimit || (start > 0 && NOT_A_LIST.test(plain))) return [];
    // "Create issues or PRs" is two topics, the one inside the other.
    if (ranges.some(([from, to]) => start < to && end > from) && !/^\w+ (?:an? |github )*issues?$/i.test(words))
      return [];
    ranges.push([start, end]);
    const limits = limitsAfter(action.slice(end + Number(isInSpan(end))), subject);
    return { topic, words, drafts: topic.drafts(limits, subject, words) };
  });
}

interface Found {
  drafts: Draft[];
  /** Whether a common rule has read a code span, if only to stay silent. */
  isTaken(span: string): boolean;
  isDrafted(span: string): boolean;
}

/** The drafts for the common rules in a clause. */
export function topicDrafts(subject: Subject): Found {
  const { action } = subject.clause;
  const matches = matchesIn(action, subject);
  // Which words the items of a list share, and which are idle, is a guess. So what is found only this way reminds.
  for (const match of [...singleActions(action), ...plainerActions(action)].flatMap((single) =>
    matchesIn(single, subject),
  )) {
    if (match.drafts.length === 0 || matches.some(({ topic, drafts }) => topic === match.topic && drafts.length > 0))
      continue;
    const drafts = match.drafts.map((one): Draft => (one.strength === 'never' ? { ...one, strength: 'remind' } : one));
    matches.push({ ...match, drafts });
  }
  return {
    drafts: matches.flatMap(({ drafts }) => drafts),
    isDrafted: (span) => matches.some(({ words, drafts }) => words.includes(span) && drafts.length > 0),
    isTaken: (span) =>
      matches.some(({ words, drafts }) => words.includes(span) && (drafts.length > 0 || !isPath(span))),
  };
}
