// How near a call is to what a sentence already bans.

import { posix } from 'node:path';
import { codeSpansOf } from '../../boundaries/bullet.ts';
import type { Conditions } from '../../checks/check.ts';
import { hasLiteral } from '../../checks/literal.ts';
import { isCommand, isFlag } from '../../reader/names.ts';
import { withoutTicks } from '../../reader/prose.ts';
import type { CallCase } from '../../review/call-case.ts';
import { type Lesson, tellingWords } from './lesson.ts';
import { areRivals } from './rivals.ts';
import { PLAIN_FILE } from './sentence-edits.ts';
import type { Sentence } from './sentences.ts';
import { code, programOf, type Shape } from './shape.ts';
import { GENERATED, OTHER_COMMAND, topicOfCommand } from './topics.ts';

export interface Kin {
  /** The banned code span that is most like the call. */
  span: string;
  score: number;
  /** The account names it. */
  isNamed: boolean;
}

/** From this score on, the call belongs in the sentence. */
export const SIBLING = 3;
/** From this one on, a new rule belongs beside it. */
export const NEIGHBOUR = 2;

export const ALSO =
  /\b(?:too\b(?! \w)|also|as well|same|just as|as \w+ as|no better|like\b|only (?:nam|mention|list|cover|say|ban)s?|(?:get|got|work\w*) a?round|sibling|counterpart|equivalent|another (?:spelling|way|form)|worse than)/i;
const CHANGING = /^\W*(?:\w+ly |hand-)?(?:edit|modif|chang|touch|updat|delet|remov|creat|writ)/i;

const LIMIT = / (?:where|while|unless|when|in|outside|from|with\w*|for|because|except) .*/;

export const keyOf = ({ path, command }: Conditions): 'path' | 'command' | 'text' =>
  path ? 'path' : command ? 'command' : 'text';

/** A name without what a pattern or a call adds to it. */
export const bare = (text: string): string => text.replace(/^[*/.]+|^# ?|[*/()]+$/g, '');

const isPath = (span: string): boolean => /^[\w.*/{},@-]+$/.test(span) && /[./]|^[A-Z]+$|file$/.test(span);
/** What people call a piece of code: `Optional` for `Optional[str]`. */
const headOf = (span: string): string => bare(span.replace(/(?<=\w)[[(<].*/, '')) || span;
const parentOf = (path: string): string => path.replace(/[^/]*\/?$/, '');

/** The code spans that a sentence bans, of the shape's kind. `checks` are those that enforce it, or could. */
export function membersOf(
  { ban, plain, earlier, isGenerated }: Sentence,
  checks: readonly Conditions[],
  { conditions, verb }: Shape,
): string[] {
  const key = keyOf(conditions);
  const held = checks.filter((check) => keyOf(check) === key).flatMap((check) => check[key] ?? []);
  const subject = key === 'path' ? (/^\W*`[^`]+`/.exec(earlier)?.[0] ?? '') : '';
  const enforced = codeSpansOf(`${subject} ${plain}`).filter((span) => held.some((one) => bare(one) === bare(span)));
  const examples = ban && !ban.includes('`') ? /^[^`;]*(\((?:e\.g\.|such as|like)[^)]*\))/.exec(plain)?.[1] : '';
  const isOfKind = (span: string): boolean =>
    key === 'path'
      ? isPath(span) && (verb === 'read' ? /\bread/i : CHANGING).test(ban)
      : key === 'command' || !(isFlag(span) || (isCommand(span) && span.includes(' ')));
  const listed = key === 'path' && isGenerated ? codeSpansOf(plain).slice(0, 1).filter(isPath) : [];
  // What follows the names is a limit or a reason, and what it quotes is not banned.
  const names =
    /^[^`]*`[^`]+`(?:(?:(?! (?:where|while|unless|when|in|outside|from|with\w*|for|because|except|to|or (?:modify|edit|change)) )[^`])*`[^`]+`)*/.exec(
      ban,
    )?.[0];
  const unquoted =
    key === 'path' && !ban.includes('`') ? (ban.replace(LIMIT, '').match(new RegExp(PLAIN_FILE, 'g')) ?? []) : [];
  const banned = [...codeSpansOf(names ?? examples ?? ''), ...unquoted].filter(isOfKind);
  return [...[...new Set([...enforced, ...listed])].filter((span) => !banned.includes(span)), ...banned];
}

/** What pieces of code have in common that one rule would list: a namespace, or the form of a macro or a method. */
function familyOf(span: string): string {
  if (/^(?:# |\/\/|@ts-|eslint-)/.test(span)) return 'comment';
  if (/^\w+!/.test(span)) return /^(?:e?print|dbg)/.test(span) ? 'print!' : '!';
  return /^[@#.]?\[?\w*(?=[.:_-]\W?\w)|^\./.exec(span)?.[0] ?? span;
}

function codeLikeness(other: string, span: string, isExplained: boolean): number {
  const partsOf = (name: string): string[] =>
    name.match(/[A-Z]?[a-z]{3,}|[A-Z]{3,}/g)?.map((part) => part.toLowerCase()) ?? [];
  const [theirs, ours] = [partsOf(other), partsOf(span)];
  const endOf = (name: string): string | undefined => /(?:_[a-z]+|(?<=[a-z])[A-Z][a-z]+)(?=\W*$)/.exec(name)?.[0];
  const isFamily = familyOf(other) === familyOf(span) || (endOf(span) !== undefined && endOf(span) === endOf(other));
  if (isFamily) return isExplained ? NEIGHBOUR : SIBLING;
  return ours.some((part) => theirs.some((one) => one.includes(part) || part.includes(one))) ? 1.5 : 0;
}

function pathLikeness(other: string, path: string, { span = '', topic }: Shape): number {
  const stem = (name: string): string => posix.basename(name).replace(/(?<=.)\..*/, '');
  const isBeside = parentOf(other) !== '' && [parentOf(span), parentOf(path)].includes(parentOf(other));
  if (topic.kin?.test(other) || isBeside || (stem(other) === stem(path) && !other.endsWith('/'))) return SIBLING;
  if (parentOf(other) !== '' && path.startsWith(parentOf(other))) return 1.5;
  return Number(posix.extname(other) !== '' && posix.extname(other) === posix.extname(path));
}

function commandLikeness(other: string, { span = '', topic }: Shape): number {
  const [theirs, ours] = [other.split(' '), span.split(' ')];
  const isSameTool = theirs[0] === ours[0];
  const isRival = areRivals(programOf(other), programOf(span));
  if (topic.kin?.test(other) && topic.kin.test(span) && (isSameTool || isRival)) return SIBLING;
  if (!isSameTool) return isRival || (topicOfCommand(other) === topic && isCommand(other)) ? 1 : 0;
  const isSameFlag = /^--/.test(ours.at(-1) ?? '') && theirs.at(-1) === ours.at(-1);
  const isSameHead = ours.length > 1 && theirs.slice(0, -1).join() === ours.slice(0, -1).join();
  const isSameTopic = topic !== OTHER_COMMAND && topicOfCommand(other) === topic;
  if (isSameFlag || (isSameHead && isSameTopic && (ours[0] !== 'git' || ours.length > 2))) return SIBLING;
  return theirs[1] === ours[1] ? NEIGHBOUR : 1.5;
}

/** People say "the README" for `README.md`. */
function isCalledByTitle(other: string, path: string, account: string): boolean {
  const title = /^([A-Z]{4,})\.\w+$/.exec(other)?.[1];
  return title !== undefined && !path.includes(title) && new RegExp(`\\b${title}\\b`, 'i').test(account);
}

/** The member of a ban that the call is most like, by its form and by what the account says. */
export function kinIn(
  sentence: Sentence,
  members: readonly string[],
  { subject, text = '' }: CallCase,
  lesson: Lesson,
  shape: Shape,
): Kin | undefined {
  const { ban, plain, wanted, later, earlier, isGenerated } = sentence;
  const { span = '', conditions } = shape;
  const key = keyOf(conditions);
  // What the account asks for is not banned, though it may stand in the same row of a table.
  const asked = withoutTicks(lesson.advice).split(' ').slice(1).join(' ');
  const others = members.filter((other) => other !== span && other !== asked);
  const [advised] = codeSpansOf(lesson.advice);
  const isRunnerAdvised = codeSpansOf(`${earlier} ${wanted} ${later}`).some(
    (one) => advised !== undefined && programOf(one) === programOf(advised) && programOf(one) !== programOf(span),
  );
  const likeness = (other: string): number => {
    // "Never import `A` or `B` from `c`" is about what else comes from `c`.
    const origin = / from `([^`]+)`/.exec(ban)?.[1];
    if (key === 'text' && origin && origin !== span && text.split(/[^\w./@-]+/).includes(origin)) return SIBLING;
    // What follows a ban on one piece of code explains that code, and no other.
    if (key === 'text') return codeLikeness(other, span, later !== '' && others.length === 1);
    if (key === 'path') {
      const isOfList = isGenerated && shape.topic === GENERATED;
      const isSameForm = other.endsWith('/') === span.endsWith('/');
      const isSameReason = shape.topic === GENERATED && /generated|overwrit/i.test(plain);
      return (
        (isOfList ? SIBLING : pathLikeness(other, subject, shape)) +
        (isSameForm ? 0.1 : 0) +
        (isSameReason ? 0.5 : 0) +
        (other.split('/')[0] === span.split('/')[0] ? 0.2 : 0)
      );
    }
    // "Use `make`. Never run `a` or `b` directly" is about all that the runner does.
    const isRunners =
      programOf(other) === programOf(span) ? other.includes(' ') : others.length > 1 && /\bdirectly\b/.test(ban);
    return isRunnerAdvised && isRunners ? SIBLING : commandLikeness(other, shape);
  };
  const isNamed = (other: string): boolean =>
    other !== advised &&
    (codeSpansOf(lesson.account).includes(other) ||
      (key === 'command' &&
        areRivals(other, programOf(span)) &&
        ALSO.test(lesson.account) &&
        lesson.account.split(/[^\w-]+/).includes(other)) ||
      (key === 'path' && isCalledByTitle(other, subject, lesson.account)) ||
      (key === 'text' && !span.includes(headOf(other)) && hasLiteral(lesson.compared, headOf(other))) ||
      (/\W|.[A-Z]/.test(other) &&
        other.length > 4 &&
        !span.includes(other) &&
        lesson.account.includes(other.replace(/\(\)$/, ''))));
  const prose = (text: string): string => text.replace(/`[^`]*`/g, '');
  const told = tellingWords(prose(lesson.account));
  const shared = [...tellingWords(prose(`${plain} ${later}`))].filter((word) => told.has(word)).length;
  const isSameAdvice =
    (advised !== undefined && codeSpansOf(`${wanted} ${later}`)[0] === advised) || members.includes(asked);
  const common = Math.min(2, 0.8 * shared) + 1.5 * Number(ALSO.test(lesson.account)) + SIBLING * Number(isSameAdvice);
  return others
    .map((other) => ({
      span: other,
      isNamed: isNamed(other),
      score: likeness(other) + 5 * Number(isNamed(other)) + common,
    }))
    .toReversed()
    .toSorted((a, b) => b.score - a.score)[0];
}

/** A file, named as broadly as its kin is: by its name alone, its ending, or the folder that is beside the kin. */
export function namedLike(kin: string, path: string, span: string, { account }: Lesson): string {
  const parent = parentOf(kin);
  if (!kin.includes('/') && !kin.includes('*')) {
    const isSameName = posix.parse(kin).name === posix.parse(path).name;
    return isSameName && span === path ? posix.basename(path) : span;
  }
  const folder = kin.replace(/\/\*+$/, '/');
  const own = path.startsWith(parentOf(folder)) && /^[^/]+\//.exec(path.slice(parentOf(folder).length))?.[0];
  // A folder at the root holds much else, unless the account speaks of it.
  const isSpoken = [...tellingWords(own || '')].some((word) => tellingWords(account).has(word));
  if (folder.endsWith('/') && own && (isSpoken || parentOf(folder) !== '') && !span.endsWith('/'))
    return `${parentOf(folder)}${own}${kin.slice(folder.length)}`;
  const ending = /(?:[._][a-z]+)?\.\w+$/.exec(path)?.[0];
  const isByEnding = /^\*[._]\w+\.\w+$/.test(kin.slice(parent.length)) && /^[._]\w+\./.test(ending ?? '');
  return isByEnding && span === path && path.startsWith(parent.replace('**/', '')) ? `${parent}*${ending}` : span;
}

/** Beside a package manager that is banned whole, its rival is banned whole too. */
export function asWholeTool(kin: string, shape: Shape): Shape {
  const tool = /^(\S+) (?:add|install|i)$/.exec(shape.span ?? '')?.[1];
  if (!tool || kin.endsWith('x') || !areRivals(kin, tool)) return shape;
  return { ...shape, span: tool, object: code(tool), conditions: { command: [tool] } };
}

/** Whether the sentence says what its one name is, which would be untrue of a second: "`a/` (it's a submodule)". */
export const isDefined = ({ plain, later }: Sentence, kin: string): boolean =>
  codeSpansOf(plain)[0] === kin &&
  /^[^`]*?\b(?:it|this|that|which)(?:'s| is) (?:an?|the|our) /i.test(`${plain.split(code(kin))[1]} ${later}`);
