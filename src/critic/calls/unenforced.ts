// The edits for a rule that is there, and that nothing enforces: only a check.

import { codeSpansOf } from '../../boundaries/bullet.ts';
import { kindOf } from '../../checks/check.ts';
import { conditionsOf, quoteTheSame } from '../../offers/likeness.ts';
import { asSentence } from '../../reader/prose.ts';
import { rankByWords } from '../rank.ts';
import type { Edit } from '../trial.ts';
import { diagnosisOfCheck } from './check-alone.ts';
import type { Cited, Drafting, Found } from './drafting.ts';
import { fitted } from './fit.ts';
import { membersOf } from './kin.ts';
import { narrowed } from './narrowed.ts';
import { overlooked } from './overlooked.ts';
import { namesFile, patternOf } from './path-names.ts';
import { quotedShape } from './quoted-bans.ts';
import { covers, folderBannedIn, isSpokenOf } from './relation.ts';
import { isLiftedOnRequest } from './sentences.ts';
import type { Shape } from './shape.ts';
import { pieceOf } from './text-shapes.ts';
import { type Draft, exampleOf, stops } from './workbench.ts';

const MAX_TRIED = 3;
const UNCONDITIONAL = /\b(?:always|must|never|do not|don't)\b/i;
const HEDGED = /\b(?:unless|except|without|prefer\w*|avoid|if|outside|until|for|to)\b/i;

/** The sentence bans the command on some branches or files, and the draft would stop it on all. */
function isWiderThan(found: Cited, draft: Draft, miss: Drafting): boolean {
  const isLimited = ({ branch, argument }: Draft): boolean => Boolean(branch ?? argument);
  const own = [...miss.readFor(found), ...miss.storedFor(found).map(({ check }) => check)].filter(({ command }) =>
    command?.some((one) => draft.command?.includes(one)),
  );
  return own.length > 0 && own.every(isLimited) && !isLimited(draft) && !draft.regex && !draft.text;
}

async function unenforced(miss: Drafting, found: Cited, draft: Draft): Promise<Edit[]> {
  if (isWiderThan(found, draft, miss)) return [];
  const { source } = found;
  const isSoft = draft.verdict === 'NEVER' && !miss.call.expect && isLiftedOnRequest(found.text, miss.sentences);
  const check = isSoft ? { ...draft, ...miss.tone({ strength: 'remind' }) } : draft;
  const file = await miss.bench.checkFile(source, source.file.text, check);
  const spec = miss.bench.specOf(source.file);
  return file ? [{ spec, text: spec.text, checks: [file], ...diagnosisOfCheck(miss.bench, found) }] : [];
}

/** The built-in reader's checks that stop the call, for what the account blames in it. */
async function* readChecks(miss: Drafting, isWanted: (sentence: string) => boolean): AsyncGenerator<Edit> {
  const { blame, advice } = miss.lesson;
  const skipped = miss.shapes[0]?.conditions.after?.[0];
  const known = new Set(miss.bench.stored.map(({ check }) => conditionsOf(check)));
  const [example] = miss.shapes[0]?.conditions.command ? miss.shapes[0].stops : [];
  const culprit = typeof example === 'string' ? { ...miss.call, subject: example } : miss.call;
  const found = [];
  for (const source of miss.bench.sources)
    for (const { text, line, checks } of source.reading.directives)
      for (const check of isWanted(text) ? checks : []) {
        const placed = { ...check, folder: source.file.folder || undefined };
        if (known.has(conditionsOf(placed)) || !(await stops(placed, miss.call))) continue;
        // Of the steps that a sentence asks for, the one that was skipped.
        if (skipped && !check.after?.some((one) => skipped.includes(one) || one.includes(skipped))) continue;
        const call = (await stops(placed, culprit)) ? culprit : miss.call;
        // A check on a command's wording, such as a commit's message, may stop the call by chance.
        const isByChance = call !== culprit || Boolean(check.command && check.unless_regex);
        const shared = rankByWords([{ text }], blame)[0]?.words.length ?? 0;
        if (!isByChance || !blame.trim() || shared > Number(call === culprit))
          found.push({ source, text, line, check, call });
      }
  const [option] = miss.shapes[0]?.span?.match(/--[\w-]+/) ?? [];
  const names = ({ text }: { text: string }): number =>
    Number(text.includes(miss.call.subject)) + Number(option !== undefined && text.includes(option));
  const ranked = [...rankByWords(found, blame), ...found].sort(
    (a, b) => names(b) - names(a) || Number(a.check.reminder ?? false) - Number(b.check.reminder ?? false),
  );
  for (const { check: read, call, ...sentence } of ranked.slice(0, MAX_TRIED)) {
    const { file } = sentence.source;
    const paths = [...miss.bench.project.paths, call.subject];
    const check = file.folder ? read : narrowed(await fitted(read, `${file.text} ${call.subject}`, paths), call, paths);
    // The reader only reminds of a duty that it has to guess at. A person has now said that this call breaks it.
    const isConfirmed = check.reminder && !check.after && UNCONDITIONAL.test(check.rule) && !HEDGED.test(check.rule);
    const isFirmer = call.expect ? call.expect !== check.verdict : isConfirmed;
    const tone = isFirmer ? { ...miss.tone({ strength: 'never' }), reminder: undefined } : {};
    // The reader's stock advice knows less than a person who names the command.
    const isStock =
      check.instead?.startsWith('Change its source') && (advice.includes('`') || /read-only/.test(check.rule));
    const instead = (isStock ? undefined : check.instead) ?? (advice && !check.after ? asSentence(advice) : undefined);
    const isQuotable =
      ((call.verb !== 'run' || call.subject.length <= 100) && !file.folder && !check.after) || check.stops.length === 0;
    const own = isQuotable ? [exampleOf(call, check)] : [];
    // A real call says more than the reader's stand-in.
    const kept = check.stops.filter(
      (one) => own.length === 0 || (kindOf(check) !== 'text' && !/example|^\S+$/.test(String(one))),
    );
    const passes = [...codeSpansOf(advice).filter(() => check.command), ...check.passes];
    yield* await unenforced(miss, sentence, {
      ...check,
      ...tone,
      instead,
      stops: [...new Set([...own, ...kept])],
      passes,
    });
  }
}

async function* builtChecks(miss: Drafting): AsyncGenerator<Edit> {
  for (const shape of miss.shapes.slice(0, 2))
    for (const found of miss.sentences.filter((one) => covers(one, miss.call, shape)).slice(0, MAX_TRIED)) {
      const span =
        shape.conditions.path &&
        (codeSpansOf(found.plain).find((one) => namesFile(one, miss.call.subject)) ??
          folderBannedIn(found.ban, miss.call.subject));
      const path = span ? { path: [patternOf(/[*/]$|\.\w+$/.test(span) ? span : `${span}/`)] } : {};
      const draft = { ...miss.draft(shape, found), ...path };
      // The check is for the whole list that names the call.
      const key = shape.conditions.command ? 'command' : 'text';
      const members = path.path || shape.conditions.path ? [] : membersOf(found, [], shape).map(pieceOf);
      const isListed = members.length > 1 && draft[key]?.some((one) => members.includes(one));
      const whole = isListed ? await unenforced(miss, found, { ...draft, [key]: members }) : [];
      yield* whole.length > 0 ? whole : await unenforced(miss, found, draft);
    }
}

export async function* checksAlone(miss: Drafting): AsyncGenerator<Edit> {
  const [shape] = miss.shapes;
  const isEnforced = ({ text }: Found): boolean =>
    miss.bench.stored.some(
      ({ check }) => quoteTheSame(check.rule, text) && Boolean(check.command) === Boolean(shape?.conditions.command),
    );
  const spoken = miss.sentences.filter(
    (found) => shape && isSpokenOf(found, miss.call, miss.lesson, shape) && !isEnforced(found),
  );
  // A sentence that names the very call says more than one that speaks of it.
  const given = new Set(miss.call.subject.split(' '));
  const isNamed = (span: string): boolean =>
    span.includes(' ') ? span.split(' ').every((word) => given.has(word)) : namesFile(span, miss.call.subject);
  const isWanted = (text: string): boolean =>
    spoken.length === 0 || spoken.some((found) => found.text === text) || codeSpansOf(text).some(isNamed);
  // A sentence that names the fault says more than one whose check also stops the call.
  const naming = miss.sentences.filter(
    (found) => shape && covers(found, miss.call, shape) && codeSpansOf(found.ban).includes(shape.span ?? ''),
  );
  if (naming.length > 0) {
    yield* readChecks(miss, (text) => naming.some((found) => found.text === text));
    yield* builtChecks(miss);
  }
  yield* readChecks(miss, isWanted);
  yield* builtChecks(miss);
  for (const found of miss.sentences) {
    const quoted = quotedShape(found, miss.call, miss.lesson, shape);
    if (quoted) yield* await unenforced(miss, found, miss.draft(quoted, found));
  }
  for (const { found, shape: own } of overlooked(miss)) {
    const strength = found.strength ?? (/\b(?:avoid|prefer)/i.test(found.plain) ? 'remind' : 'never');
    yield* await unenforced(miss, found, miss.draft(own, { ...found, strength }));
  }
  for (const found of shape ? spoken.slice(0, MAX_TRIED) : [])
    yield* await unenforced(miss, found, miss.draft(shape as Shape, found));
  if (spoken.length > 0) yield* readChecks(miss, () => true);
}
