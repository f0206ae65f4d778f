// How a sentence bears on a call: it bans it, or it bans something like it.

import { isContent, wordsOf } from '../../boundaries/words.ts';
import type { CallCase } from '../../review/call-case.ts';
import { areRivals } from './command-shapes.ts';
import { namesFile } from './file-shapes.ts';
import { type Lesson, spansIn } from './lesson.ts';
import type { Sentence } from './sentences.ts';
import { programOf, type Shape } from './shape.ts';
import { topicOfCommand } from './topics.ts';

const PLAIN_VERB = /^(?:us|run|edit|them|it|directli|manual|hand|ever)$/;

const stemsIn = (text: string): string[] =>
  wordsOf(text.replaceAll('`', ''))
    .filter(isContent)
    .map(({ stem }) => stem);

/** Whether a ban in plain words says what the account and the call say. */
export function isSpokenOf({ ban }: Sentence, call: CallCase, lesson: Lesson, shape: Shape): boolean {
  const { subject, text: added = '' } = call;
  const told = new Set(stemsIn(`${lesson.blame} ${subject} ${added}`.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')));
  const banned = stemsIn(ban).filter((stem) => !PLAIN_VERB.test(stem));
  const isVague = shape.topic.vague?.test(ban) && shape.conditions.path;
  return (
    !ban.includes('`') &&
    !isVague &&
    banned.length >= 2 &&
    banned.filter((stem) => told.has(stem)).length >= 0.75 * banned.length
  );
}

/** Whether the sentence bans the shape, in words that the reader made no check of. */
export function covers({ ban, plain }: Sentence, call: CallCase, shape: Shape): boolean {
  const { path, command, after, text } = shape.conditions;
  const spans = spansIn(plain);
  if (after)
    return (
      spans.includes(after[0] ?? '') &&
      /\bbefore\b/i.test(plain) &&
      stemsIn(plain).includes(stemsIn(command?.[0] ?? '').at(-1) ?? '')
    );
  const [needed] = shape.span ? [] : (shape.conditions.unless ?? []);
  if (command && needed) {
    const isDuty = /\b(?:always|must|only|all)\b|^\W*(?:use|pass)\b/i.test(plain);
    return isDuty && spans.some((span) => span === needed || span.startsWith(`${needed} <`));
  }
  if (text) return spansIn(ban).some((span) => span.startsWith(text[0] ?? '\0'));
  if (path) {
    const isBanned =
      shape.verb === 'read'
        ? /\bread/i.test(ban)
        : /^\W*(?:\w+ly |hand-)?(?:edit|modif|chang|touch|updat|delet|remov|creat|add)/i.test(ban);
    const named = /^\W*\S+ (?:it|them|th\w+(?: \w+)?)\b|^\W*\S+(?: (?:by hand|\w+ly))?\W*$/.test(ban)
      ? spans
      : spansIn(ban);
    return isBanned && named.some((span) => namesFile(span, call.subject));
  }
  const [program = '', ...rest] = (command?.[0] ?? '').split(' ');
  const wanted = stemsIn(
    (/^(?:git|gh)$/.test(program) || rest.some((word) => word.startsWith('--')) ? rest : [program, ...rest]).join(' '),
  );
  const banned = stemsIn(ban);
  // A longer ban is about something more particular that only shares these words.
  const isAbout =
    wanted.length > 0 && wanted.every((stem) => banned.includes(stem)) && banned.length <= wanted.length + 3;
  if (isAbout && shape.span && !spansIn(ban).some((span) => span !== shape.span && span.startsWith(shape.span ?? '')))
    return true;
  const chosen = /^\W*(?:[\w ]+: )?(?:always |only |we )*use (?:only )?`?([\w-]+)`?(?: |$|\W)/i.exec(plain)?.[1];
  // A sentence that lists the tools which it rules out, and not this one, is too narrow.
  const isListing = spansIn(ban).some((span) => areRivals(program, span));
  return rest.length === 0 && areRivals(program, chosen ?? '') && !isListing;
}

/** The code span of a ban that the shape is a sibling of. */
export function kinIn(
  { ban, wanted, later }: Sentence,
  lesson: Lesson,
  { span = '', topic, conditions }: Shape,
): string | undefined {
  const parent = (path: string): string => path.replace(/[^/]*\/?$/, '');
  const head = (command: string): string => command.split(' ').slice(0, -1).join(' ');
  const isKin = (other: string): boolean => {
    // What follows a ban on code explains that code, and no other.
    if (conditions.text) return !later && other.split(/[.:-]/)[0] === span.split(/[.:-]/)[0];
    if (conditions.path)
      return !/\s/.test(other) && (topic.kin?.test(other) || (parent(other) !== '' && parent(other) === parent(span)));
    const isSameTool = programOf(other) === programOf(span);
    if (topic.kin?.test(other) && topic.kin.test(span))
      return isSameTool || areRivals(programOf(other), programOf(span));
    const isAlike = topicOfCommand(other) === topic && programOf(span) !== 'git';
    return isAlike && isSameTool && head(span) === head(other) && head(span) !== '';
  };
  const named = spansIn(lesson.blame);
  const [advised] = spansIn(lesson.advice);
  const isSameAdvice = advised !== undefined && spansIn(`${wanted} ${later}`)[0] === advised;
  const others = spansIn(ban).filter((other) => other !== span);
  return (
    others.findLast(isKin) ??
    others.find(
      (other) => (named.includes(other) || isSameAdvice) && (Boolean(conditions.command) || !/\s/.test(other)),
    )
  );
}
