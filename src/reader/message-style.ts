// What a message must not hold, where the sentence or its heading is about commits, pull requests or comments.

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import type { Clause } from './clause.ts';
import { COMMIT_TYPE } from './code-signs.ts';
import { type Draft, limitsAfter, type Subject } from './draft.ts';
import type { Message } from './limits.ts';
import { EMOJI } from './lines.ts';
import { ENDS_WITH_PERIOD, messageDraft, messageSigns } from './messages.ts';
import { isCommand, isFlag } from './names.ts';
import { escapeRegex, withoutTicks } from './prose.ts';
import type { Sign } from './sign.ts';

const PR = '(?:PRs?|pull[- ]requests?)';
/** How a sentence names each kind of message, and how a heading does. */
const KINDS: Array<[Message, inSentence: RegExp, inHeading?: RegExp]> = [
  [
    'commit',
    /\bcommit(?:(?: or | and |\/)\w+)? (?:messages?|subjects?|titles?|bod(?:y|ies)|descriptions?|trailers?)|(?:\bin (?:the |a )?|, |\/|\b(?:or|and) )commits\b/i,
    /\bcommit(?:s|ting)?\b(?! hooks?| checks?)(?<!pre-commit|before commit\w*)/i,
  ],
  [
    'pr',
    new RegExp(
      String.raw`\b${PR}(?:/\w+)? (?:titles?|descriptions?|bod(?:y|ies)|text|names?)|(?:names for|all other|in (?:the )?|commits(?:/|,? or |,? and |, )) ?${PR}\b(?! reviews?)|^${PR}: .*\btitles`,
      'i',
    ),
    new RegExp(String.raw`\b${PR}\b(?! reviews?| checklist)(?<!(?:before|reviewing) [\w ]*)`, 'i'),
  ],
  [
    'comment',
    new RegExp(String.raw`\b(?:${PR}|issue|github|review) (?:comments?|communication|replies)`, 'i'),
    /\bcommenting\b|\b(?:github|issue|PR) comments/i,
  ],
  ['issue', /\bissue (?:titles?|bod(?:y|ies))/i],
];

const TYPES = '(?:feat|fix|chore|docs?|refactor|test|ci|perf|build|style)';
const holding = (regex: string, stops: string): Sign => ({ regex: [regex], stops });

/** Things that a rule names in words, and what a message with one looks like. */
const THINGS: Array<[says: RegExp, sign: Sign]> = [
  [/\b(?:e|git)mojis?\b/i, holding(EMOJI, 'Done 🎉')],
  [/\bem[- ]?dash/i, holding('—', 'One — two')],
  [/\\n\b/, holding(String.raw`\\n`, String.raw`One\nTwo`)],
  [/\b(?:local|absolute) (?:\w+ )?paths/i, holding(String.raw`/(?:Users|home)/\w+/`, 'See /home/kim/a')],
  [/\bBREAKING[ -]CHANGE\b/, holding('BREAKING[ -]CHANGE', 'BREAKING CHANGE: a')],
  [
    /\bco-?author/i,
    holding('(?i)co-authored-by:.*(?:claude|anthropic|copilot|codex|openai|cursor|gemini)', 'Co-Authored-By: Claude'),
  ],
  [
    /(?<!(?:exhaustive|long) )\b(?:task|check) ?(?:lists?|boxes)\b(?! items?| in\b)/i,
    holding(String.raw`- \[[ x]\] `, 'Done: - [x] a'),
  ],
];

/** These are about the first line alone. */
const IN_SUBJECT: Array<[says: RegExp, sign: Sign]> = [
  [
    /^(?:use |add |include )?(?:an? |any )?(?:conventional[- ]commits? )?\W?scopes?\b(?! creep)/i,
    holding(String.raw`^${TYPES}\(`, 'fix(ui): a'),
  ],
  [
    /^(?:use |add )?(?:an? |any )?(?:type |conventional[- ]commit )?prefix(?:es)?(?=$| \(| like| such as| in | for )|^prefix an? \w+ title$|^(?:branch or )?commit message prefixes\b|^"feat:".* prefixes$/i,
    holding(String.raw`^${TYPES}(?:\([^)]*\))?!?: `, 'fix: a'),
  ],
  [
    /\b(?:tool|agent|AI) (?:\w+ ){0,2}(?:labels|tags|prefix)/i,
    holding(String.raw`(?i)^\[(?:codex|claude|copilot|agent|AI)\]`, '[codex] a'),
  ],
  [
    /\b(?:end\b.* with (?:a )?|trailing |ending )(?:period|full stop|punctuation)|\bperiod at the end/i,
    holding(ENDS_WITH_PERIOD, 'Mend it.'),
  ],
  [/\b(?:issue|PR|ticket) (?:numbers?|references?)\b.*\b(?:titles?|subject)/i, holding(String.raw`#\d`, 'Mend #1')],
  [/\bbackticks\b/i, holding('`', 'Mend `it`')],
];

const SAYS =
  /^(?:(?:use|add|include|write|say|put|append|mention|prefix|start|begin|end|open|sign|leave|insert|have|contain)\w* |["“`]|(?:an? |any )?(?:[\w/-]+ ){1,2}(?:like|such as) )/i;
const NAMES_EXAMPLES = /(?:\blike|such as|e\.g\.,?|\()$/i;
const QUOTED = /["“]([^"“”]{3,60})["”]/g;

const IS_SAMPLE =
  /^use "\w+"$|\b(?:vague|generic|meaningless|just|only|past tense|(?:titles|messages|subjects) like)\b|^"\w+" (?:the|their|your|an?) /i;

function kindsOf({ passage, clause }: Subject): Message[] {
  const namedIn = (words: string): typeof KINDS => KINDS.filter(([, inSentence]) => inSentence.test(maskCode(words)));
  const isEverywhere = /\b(?:anywhere|everywhere)$/.test(clause.action);
  const own = namedIn(clause.action.replace(/\b(?:except|but not|other than)\b.*/i, ''));
  const named = own.length > 0 ? own : namedIn(isEverywhere ? passage.plain : clause.before);
  // Under such a heading there are rules for code too.
  const isAboutFiles =
    /\b(?:code|files?|headers|docs|documentation|changelog|changesets?|comments|branch\w*|labels?|refactors|chores)\b/i.test(
      maskCode(passage.plain).replace(/["“].*["”]/, ''),
    );
  const headed = isAboutFiles ? [] : KINDS.filter(([, , inHeading]) => inHeading?.test(passage.section));
  return (named.length > 0 ? named : headed).map(([kind]) => kind);
}

/** The words that a rule quotes. A rule against vague words, or about the whole message, quotes only samples. */
function quotedSigns(action: string, { isContrast }: Clause): Sign[] {
  if (isContrast || !SAYS.test(action) || IS_SAMPLE.test(action)) return [];
  const phrases = [...action.matchAll(QUOTED)].map(([, words = '']) =>
    withoutTicks(words).replace(/[\s,.…]+$|^#+ /g, ''),
  );
  const isSection = /\b(?:sections?|head(?:ing|er)s?)\b/i.test(action);
  const spans = codeSpansOf(action)
    .filter((span) => /^#+ \w/.test(span))
    .map((span) => span.replace(/^#+ /, ''));
  const lead = action.slice(0, action.search(/["“]/)).trim();
  const isDirect = lead.split(' ').length <= 3 || NAMES_EXAMPLES.test(lead);
  return [...(isDirect ? phrases : []), ...spans]
    .filter(
      (words) => !COMMIT_TYPE.test(words) && !isCommand(words) && !isFlag(words) && !/['<[]|#\w|\b[BXY]\b/.test(words),
    )
    .filter((words) => isSection || words.length > 5 || /^[A-Z]+$/.test(words))
    .map((words) =>
      isSection || spans.includes(words)
        ? holding(String.raw`(?i)(?:#|\*\*) ?${escapeRegex(words)}`, `## ${words}`)
        : holding(String.raw`(?i)\b${escapeRegex(words)}`, words),
    );
}

/** `others` are the clause's drafts so far. */
export function messageStyleDrafts(subject: Subject, others: readonly Draft[]): Draft[] {
  const { clause } = subject;
  const messages = kindsOf(subject);
  if (messages.length === 0 || others.some(({ command }) => /^git commit$|^gh (?:pr|issue)/.test(command?.[0] ?? '')))
    return [];
  if (/^(?:forget|omit|skip|remove|delete|drop|strip|leave out|check|tick|rely|assume)\b/i.test(clause.action))
    return [];
  const limits = { ...limitsAfter('', subject), messages, strength: 'remind' as const };
  const [action = ''] = clause.action.split(/\b(?:unless|except|without)\b/);
  const trailers = codeSpansOf(action).filter((span) => /^[A-Z][a-z]+(?:-[A-Za-z]+)+:$/.test(span));
  const named = (things: typeof THINGS): Sign[] =>
    things.flatMap(([says, sign]) => (says.test(withoutTicks(action)) ? sign : []));
  const things = named(THINGS);
  const inSubject = /\b(?:bod(?:y|ies)|bullets?)\b/i.test(action) ? [] : named(IN_SUBJECT);
  const signs =
    things.length + inSubject.length > 0 ? things : [...quotedSigns(action, clause), ...messageSigns(trailers)];
  return [
    ...(signs.length > 0 ? [messageDraft(signs, limits, clause)] : []),
    ...inSubject.map((sign): Draft => ({ ...messageDraft([sign], limits, clause), part: 'subject' })),
  ];
}
