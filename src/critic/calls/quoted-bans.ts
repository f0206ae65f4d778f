// Shapes that a sentence supplies itself: its ban quotes code or an argument that the call has.

import { codeSpansOf } from '../../boundaries/bullet.ts';
import { hasLiteral } from '../../checks/literal.ts';
import type { CallCase } from '../../review/call-case.ts';
import { type Lesson, tellingWords } from './lesson.ts';
import type { Sentence } from './sentences.ts';
import type { Shape } from './shape.ts';
import { codeShape } from './text-shapes.ts';

/** What an example of code has before its first string, placeholder or argument. */
export const fixedPart = (span: string): string =>
  span
    .replace(/(?<=\w\()(?!\w+::)[\w'"].*|\(\)$/, (all) => (all === '()' ? '(' : ''))
    .replace(/ ?(?:['"…]|\.\.\.).*/, '');

/** The part of a sentence after its first "never", for a ban that has no clause of its own. */
const negatedIn = (plain: string): string => /\b(?:never|do not|don't|must not) ([^;—]*)/i.exec(plain)?.[1] ?? '';

export function quotedShape(
  { ban, plain }: Sentence,
  call: CallCase,
  lesson: Lesson,
  shape: Shape | undefined,
): Shape | undefined {
  if (call.text) {
    const { text } = call;
    const piece = codeSpansOf(ban)
      .map(fixedPart)
      .find((one) => one.length > 3 && hasLiteral(text, one));
    // Where the account blames other code of the line, this is there by chance.
    const isBlamed =
      !shape || [...tellingWords(ban)].some((word) => tellingWords(`${lesson.blame} ${shape.span}`).has(word));
    return piece && isBlamed && /\W/.test(piece) ? codeShape(piece, call, lesson) : undefined;
  }
  const [example] = shape?.conditions.command && shape.span ? shape.stops : [];
  if (!shape || typeof example !== 'string') return undefined;
  const own = example.split(' ').filter((word) => !shape.span?.split(' ').includes(word));
  const argument = codeSpansOf(negatedIn(plain)).find((span) => /^\w[\w-]*[:=]\S+$/.test(span) && own.includes(span));
  const conditions = { ...shape.conditions, argument: [argument ?? ''] };
  return argument ? { ...shape, conditions, stops: [example], passes: [shape.span ?? ''] } : undefined;
}
