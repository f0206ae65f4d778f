// The edit for a rule that is too wide: an exception in its sentence, and in its check.

import { posix } from 'node:path';
import { cutAt } from '../../boundaries/bullet.ts';
import type { Check } from '../../checks/check.ts';
import type { StoredCheck } from '../../clone/checks.ts';
import { quoteTheSame } from '../../offers/offers.ts';
import type { CallCase } from '../../review/call-case.ts';
import { NamedCommand } from '../../shell/named-command.ts';
import type { Edit } from '../trial.ts';
import { headOf } from './culprit.ts';
import { namesFile, patternOf } from './file-shapes.ts';
import { type Lesson, spansIn } from './lesson.ts';
import { reworded, type Sentence, sentencesOf, withEnding, withMember } from './sentences.ts';
import { code } from './shape.ts';
import { stepsOf } from './steps.ts';
import { exampleOf, type Workbench } from './workbench.ts';

interface Exception {
  span: string;
  /** The word before the span in the sentence. */
  preposition: string;
  conditions: Pick<Check, 'unless' | 'except'>;
}

const HARMLESS = /^--(?:dry-run|check|list|force-with-lease|no-run|collect-only|abort|continue)$/;

function* commandExceptions({ subject }: CallCase, check: Check, quoted: readonly string[]): Generator<Exception> {
  const isStopped = (call: Parameters<NamedCommand['matches']>[0]): boolean =>
    check.command?.some((text) => new NamedCommand(text).matches(call)) ?? false;
  const call = stepsOf(subject).commands.find(isStopped);
  if (!call) return;
  const banned = new Set(check.command?.flatMap((text) => text.split(' ')));
  const own = call.args.map((arg) => arg.replace(/^(--[\w-]+)=.*/, '$1')).filter((arg) => !banned.has(arg));
  const options = own.filter((arg) => arg.startsWith('-'));
  const head = headOf(call);
  const next = call.args[call.args.indexOf(head.at(-1) ?? '') + 1] ?? '';
  const longer = head.every((word) => banned.has(word)) && /^[a-z][\w:-]*$/.test(next) ? [...head, next] : head;
  const spans = [
    ...options.filter((option) => HARMLESS.test(option) || quoted.includes(option)),
    ...quoted.filter((span) => span.includes(' ') && span !== subject && new NamedCommand(span).matches(call)),
    longer.join(' '),
    ...options,
  ];
  for (const span of new Set(spans)) {
    const conditions = { unless: [...(check.unless ?? []), span] };
    yield { span, preposition: span.startsWith('-') ? 'with ' : '', conditions };
  }
}

function* fileExceptions({ subject }: CallCase, check: Check, quoted: readonly string[]): Generator<Exception> {
  const folder = check.path || !subject.includes('/') ? [] : [`${posix.dirname(subject)}/`];
  const named = quoted.filter((span) => namesFile(span, subject)).sort((a, b) => a.length - b.length);
  for (const span of new Set([...named, ...folder, subject])) {
    const conditions = { except: [...(check.except ?? []), patternOf(span)] };
    yield { span, preposition: check.path ? '' : 'in ', conditions };
  }
}

/** Edits that would let the call through the check that stops it. The check's own examples must still hold. */
export async function* loosenings(
  bench: Workbench,
  call: CallCase,
  { blame, reason }: Lesson,
  { check, path }: StoredCheck,
): AsyncGenerator<Edit> {
  const source = bench.sources.find(({ file }) => file.path === check.source);
  const sentences = sentencesOf(source?.file.text ?? '').filter(({ text }) => quoteTheSame(text, check.rule));
  const copies = sentences.filter(({ text }) => text.length >= check.rule.length - 1);
  // The same words may stand in several items, each about its own subject.
  const isAboutCall = ({ earlier }: Sentence): boolean =>
    spansIn(earlier).some((span) => namesFile(span, call.subject) || call.subject.startsWith(span));
  const sentence = copies.find(isAboutCall) ?? copies[0];
  if (!source || !sentence) return;
  const quoted = spansIn(`${blame} ${reason}`);
  const cited = `${source.file.path}:${sentence.line} ("${sentence.text}")`;
  const others = bench.stored.filter(
    (one) =>
      copies.length === 1 && one.path !== path && one.check.source === check.source && one.check.rule === check.rule,
  );
  const exceptions = call.verb === 'run' && check.command ? commandExceptions : fileExceptions;
  for (const { span, preposition, conditions } of exceptions(call, check, quoted)) {
    const excepted = /\bexcept [^`]*`([^`]+)`/.exec(sentence.text)?.[1];
    const [ban = ''] = cutAt(sentence.ban, /;| — /);
    const last = spansIn(ban).at(-1);
    const isAllowed = spansIn(sentence.text).includes(span);
    const longer = excepted
      ? withMember(sentence.text, excepted, span)
      : withEnding(
          sentence.text,
          last ? code(last) : ban.replace(/\W+$/, '').slice(-12),
          `${preposition && /\bunless\b/.test(ban) ? ', or' : ', except'} ${preposition}${code(span)}`,
        );
    const rule = isAllowed ? sentence.text : (longer ?? '');
    const text = isAllowed ? source.file.text : reworded(source.file.text, sentence, rule);
    if (!text) continue;
    const passes = [...check.passes, exampleOf(call, check)];
    const files = [await bench.checkFile(source, text, { ...check, ...conditions, rule, passes }, path)];
    for (const other of isAllowed ? [] : others)
      files.push(await bench.checkFile(source, text, { ...other.check, rule }, other.path));
    const checks = files.filter((file) => file !== undefined);
    const diagnosis = isAllowed
      ? `The rule is right, and its check is too wide: ${cited} allows ${code(span)}. The patch edits only the check.`
      : `The rule is there, and is too wide: ${cited} also stops ${code(span)}. The patch edits that sentence and its check.`;
    if (checks.length === files.length)
      yield { spec: bench.specOf(source.file), text, checks, cause: 'wide', diagnosis };
  }
}
