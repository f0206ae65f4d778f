// The edit for a rule that is too wide: an exception in its sentence, and in its check.

import { posix } from 'node:path';
import { codeSpansOf, cutAt } from '../../boundaries/bullet.ts';
import type { Check } from '../../checks/check.ts';
import type { StoredCheck } from '../../clone/checks.ts';
import { quoteTheSame } from '../../offers/likeness.ts';
import { escapeRegex } from '../../reader/prose.ts';
import type { CallCase } from '../../review/call-case.ts';
import { NamedCommand } from '../../shell/named-command.ts';
import type { Edit } from '../trial.ts';
import { headOf } from './culprit.ts';
import { type Lesson, tellingWords } from './lesson.ts';
import { isTestFile, namesFile, patternOf, shortName, testsLike } from './path-names.ts';
import { reworded, withEnding, withMember, withTwinEnding } from './sentence-edits.ts';
import { type Sentence, sentencesOf } from './sentences.ts';
import { code } from './shape.ts';
import { stepsOf } from './steps.ts';
import { exampleOf, stops, type Workbench } from './workbench.ts';

interface Exception {
  span: string;
  /** The word before the span in the sentence. */
  preposition: string;
  /** What the sentence calls it, if not by the span. */
  words?: string;
  conditions: Pick<Check, 'unless' | 'except'>;
}

const HARMLESS = /^--(?:dry-run|check|list|force-with-lease|no-run|collect-only|abort|continue)$/;
/** It does none of what a rule about the command could mean, so no sentence needs to say so. */
const IDLE = /^--(?:abort|help|version)$| (?:version|help)$/;

function* commandExceptions({ subject }: CallCase, check: Check, account: string): Generator<Exception> {
  const quoted = codeSpansOf(account);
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
  // `python -m` runs any module.
  const module = call.args[0] === '-m' && call.name.startsWith('python') ? [`-m ${call.args[1]}`] : [];
  const spans = [
    ...module,
    ...options.filter((option) => HARMLESS.test(option) || account.split(/[^\w-]+/).includes(option)),
    ...quoted.filter((span) => span.includes(' ') && span !== subject && new NamedCommand(span).matches(call)),
    ...(longer.every((word) => banned.has(word)) ? [] : [longer.join(' ')]),
    ...options,
    ...(call.words.length <= 5 ? [call.words.join(' ')] : []),
  ];
  for (const span of new Set(spans)) {
    const conditions = { unless: [...(check.unless ?? []), span] };
    yield { span, preposition: span.startsWith('-') ? 'with ' : '', conditions };
  }
}

function* fileExceptions(
  { subject }: CallCase,
  check: Check,
  account: string,
  paths: readonly string[],
): Generator<Exception> {
  const exception = (span: string): Exception => ({
    span,
    preposition: check.path ? '' : 'in ',
    conditions: { except: [...(check.except ?? []), patternOf(span)] },
  });
  const named = codeSpansOf(account).filter((span) => namesFile(span, subject));
  yield* named.sort((a, b) => a.length - b.length).map(exception);
  if (!check.path && isTestFile(subject) && /\b(?:test|spec)s?\b/i.test(account))
    yield { ...exception(testsLike(subject, `*${posix.extname(subject)}`)), words: 'tests' };
  // A folder that the account speaks of is meant whole.
  const told = tellingWords(account);
  const folders = subject.split('/').slice(0, -1);
  const depth = check.path
    ? 0
    : folders.findLastIndex((name) => [...tellingWords(name)].some((one) => told.has(one))) + 1;
  if (depth > 0) yield exception(`${folders.slice(0, depth).join('/')}/`);
  if (!check.path && folders.length > 0 && !/\b(?:this|that|the) (?:one|file|module|class)\b/i.test(account))
    yield exception(`${folders.join('/')}/`);
  yield { ...exception(subject), words: code(shortName(subject, paths)) };
}

/** Edits that would let the call through the check that stops it. The check's own examples must still hold. */
export async function* loosenings(
  bench: Workbench,
  call: CallCase,
  { account }: Lesson,
  { check, path }: StoredCheck,
): AsyncGenerator<Edit> {
  const source = bench.sources.find(({ file }) => file.path === check.source);
  const sentences = sentencesOf(source?.file.text ?? '').filter(({ text }) => quoteTheSame(text, check.rule));
  const copies = sentences.filter(({ text }) => text.length >= check.rule.length - 1);
  // The same words may stand in several items, each about its own subject.
  const isAboutCall = ({ earlier }: Sentence): boolean =>
    codeSpansOf(earlier).some((span) => namesFile(span, call.subject) || call.subject.startsWith(span));
  const isCalled = (span: string): boolean => `${call.subject} ${call.text ?? ''}`.includes(span.replace(/\(\)$/, ''));
  const sentence = copies.find(isAboutCall) ?? copies.find(({ ban }) => codeSpansOf(ban).some(isCalled)) ?? copies[0];
  if (!source || !sentence) return;
  const cited = `${source.file.path}:${sentence.line} ("${sentence.text}")`;
  const others = bench.stored.filter(
    (one) =>
      copies.length === 1 && one.path !== path && one.check.source === check.source && one.check.rule === check.rule,
  );
  const exceptions = call.verb === 'run' && check.command ? commandExceptions : fileExceptions;
  for (const { span, preposition, conditions, words = code(span) } of exceptions(
    call,
    check,
    account,
    bench.project.paths,
  )) {
    const excepted = /\bexcept [^`]*`([^`]+)`/.exec(sentence.text)?.[1];
    const [ban = ''] = cutAt(sentence.ban, /;| — |,? (?:and )?(?:do not|don't|never) /);
    const last = codeSpansOf(ban).at(-1);
    const isAllowed =
      codeSpansOf(sentence.text).includes(span) ||
      IDLE.test(span) ||
      (words === 'tests' && /\b(?:production|non-test|(?:outside|except)(?: \w+)? tests?)\b/i.test(sentence.text));
    // An option belongs to one command of a list, and not to the last.
    const own =
      check.command &&
      codeSpansOf(ban)
        .slice(0, /` (?:without|unless) /.test(ban) ? undefined : -1)
        .find(isCalled);
    // A remark in brackets stays with the name before it.
    const holder = check.path ? codeSpansOf(ban).find((one) => namesFile(one, call.subject)) : last;
    const remark = holder && new RegExp(`${escapeRegex(code(holder))} \\([^()]*\\)`).exec(sentence.text)?.[0];
    const ending = `, except ${preposition}${words}`;
    const remarked =
      remark &&
      !excepted &&
      !own &&
      sentence.text.replace(remark, () => (check.path ? `${remark.slice(0, -1)}${ending})` : remark + ending));
    const longer = remarked
      ? remarked
      : own && sentence.text.includes(code(own))
        ? sentence.text.replace(code(own), (name) => `${name} (except ${preposition}${words})`)
        : excepted && words === code(span)
          ? withMember(sentence.text, excepted, span)
          : withEnding(
              sentence.text,
              last ? code(last) : ban.replace(/\W+$/, '').slice(-12),
              `${preposition && /\bunless\b/.test(ban) ? ', or' : ', except'} ${preposition}${words}`,
            );
    const rule = isAllowed ? sentence.text : (longer ?? '');
    const text = isAllowed ? source.file.text : reworded(source.file.text, sentence, rule);
    if (!text) continue;
    const passes = [...check.passes, exampleOf(call, check)];
    const files = [await bench.checkFile(source, text, { ...check, ...conditions, rule, passes }, path)];
    for (const other of isAllowed ? [] : others)
      files.push(await bench.checkFile(source, text, { ...other.check, rule }, other.path));
    // Another sentence may say the same, and its check would still stop the call.
    for (const twin of bench.stored) {
      if (twin.check.source !== check.source || twin.path === path || !(await stops(twin.check, call))) continue;
      const lifted = (conditions.except ?? conditions.unless ?? []).slice(-1);
      const key = conditions.except ? 'except' : 'unless';
      const next = { ...twin.check, [key]: [...(twin.check[key] ?? []), ...lifted] };
      const file = await bench.checkFile(source, text, others.includes(twin) ? { ...next, rule } : next, twin.path);
      const at = files.findIndex((one) => one?.path === twin.path);
      files.splice(at < 0 ? files.length : at, 1, file);
    }
    const checks = files.filter((file) => file !== undefined);
    const diagnosis = isAllowed
      ? `The rule is right, and its check is too wide: ${cited} is not about ${words}. The patch edits only the check.`
      : `The rule is there, and is too wide: ${cited} also stops ${words}. The patch edits that sentence and its check.`;
    if (checks.length < files.length) continue;
    const isQuoted = (twin: string): boolean => bench.stored.some((one) => quoteTheSame(one.check.rule, twin));
    const both = isAllowed ? undefined : withTwinEnding(text, ban, `, except ${preposition}${words}`, isQuoted);
    for (const one of both ? [both, text] : [text])
      yield { spec: bench.specOf(source.file), text: one, checks, cause: 'wide', diagnosis };
  }
}
