// The built-in reader. It prefers silence to a wrong check.

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import { type Check, LISTED } from '../checks/check.ts';
import { type Clause, PREFERS } from './clause.ts';
import type { Draft } from './draft.ts';
import { labelOf } from './labels.ts';
import { Layout } from './layout.ts';
import { onlyRuledOut } from './leftovers.ts';
import { calleeOf } from './names.ts';
import { besideOpenPaths, MAX_OPEN_PATHS, openPathsOf } from './open-paths.ts';
import { clausesIn, sentenceOf } from './passage-clauses.ts';
import { draftsOf } from './passage-drafts.ts';
import { MAX_SENTENCE, type Passage, passagesOf } from './passages.ts';
import type { Directive, InstructionFile, Project, Reading } from './reading.ts';
import { commandsToRun, distinctCommands, indexByWord, withoutOutranked } from './recommended.ts';
import { sentencesIn } from './sentence.ts';
import { wrongCodeReader } from './wrong-code.ts';

const HAS_OWN_VERDICT = /\b(?:never|not|no|avoid|instead)\b|n't|[❌🚫⛔✗✅]/iu;
const DUTY = /\b(?:must|always|never|should|required)\b|^(?:use|prefer|keep|run|only|ensure|make sure)\b/i;
const POINTS_BACK = /^(?:[\w'-]+ ){1,5}(?:it|them|this|these|those|by hand|manually|directly)\b[^`]{0,40}(?:$|[;:,—])/i;

function checkOf({ strength, outranks, isImplied, ...draft }: Draft, rule: string, source: string): Check {
  const check = {
    rule,
    source,
    verdict: strength === 'never' ? 'NEVER' : 'ASK_FIRST',
    reminder: strength === 'remind' || undefined,
    ...draft,
  };
  return Object.fromEntries(Object.entries(check).filter(([, value]) => value !== undefined)) as unknown as Check;
}

function fitted(draft: Draft, { isInExample, label, plain }: Passage): Draft {
  if (isInExample) return { ...draft, strength: 'remind' };
  const isListed = label?.kind === 'forbids' && label.strength !== 'ask' && !HAS_OWN_VERDICT.test(maskCode(plain));
  return isListed
    ? { ...draft, instead: `${LISTED} ${draft.instead ?? 'Find another way, or tell the user.'}` }
    : draft;
}

function isDirective(passage: Passage, clauses: readonly Clause[]): boolean {
  const sentence = sentenceOf(passage);
  if (passage.isHeading || passage.command || passage.isInExample || (sentence.endsWith(':') && labelOf(sentence)))
    return false;
  return clauses.some(({ isRemark }) => !isRemark) || (!sentence.endsWith(':') && DUTY.test(maskCode(sentence)));
}

/** "Do not modify it." says nothing by itself, so it is quoted with the sentence before, which names the thing. */
function quoteOf(passage: Passage, previous: Passage | undefined, holds: (sentence: string) => boolean): string {
  const { text, plain, earlier } = passage;
  const pointsBack = previous && previous.plain === earlier.at(-1) && previous.text !== text && POINTS_BACK.test(plain);
  const both = `${previous?.text} ${text}`;
  return pointsBack && both.length <= MAX_SENTENCE && holds(both) ? both : text;
}

/** Finds the directives of an instruction file, and drafts checks for those that a program can enforce. */
export function readInstructionFile({ path, text, folder }: InstructionFile, project: Project): Reading {
  const passages = passagesOf(text).map((passage) => ({ passage, clauses: clausesIn(passage) }));
  const listed = distinctCommands(passages.flatMap(({ passage, clauses }) => commandsToRun(passage, clauses)));
  const free = passages.filter(
    ({ passage, clauses }) => clauses.every(({ isRemark }) => isRemark) && passage.label?.kind !== 'forbids',
  );
  const endorsed = new Set(free.flatMap(({ passage }) => codeSpansOf(passage.plain).map(calleeOf)));
  const preferred = new Set(
    passages.flatMap(({ clauses }) =>
      clauses.flatMap(({ wanted, before }) => (PREFERS.exec(wanted) ?? PREFERS.exec(before))?.[1] ?? []),
    ),
  );
  const words = new Set(text.toLowerCase().match(/\w+(?:[.-]\w+)*/g));
  const file = {
    layout: new Layout(project, folder),
    recommended: indexByWord(listed),
    endorsed,
    preferred,
    words,
    isOnlyRuledOut: onlyRuledOut(text),
  };
  const open = passages
    .flatMap(({ passage, clauses }) => openPathsOf(passage, clauses, file.layout))
    .slice(0, MAX_OPEN_PATHS);
  const wrongCodeDrafts = wrongCodeReader(
    text,
    passages.map(({ passage }) => passage),
  );
  const read = passages.map(({ passage, clauses }) => ({
    passage,
    clauses,
    drafts: passage.wrongCode ? wrongCodeDrafts(passage.wrongCode) : draftsOf(passage, clauses, file),
  }));
  const statesOrder = read.some(({ drafts }) => drafts.some(({ after, isImplied }) => after && !isImplied));
  const directives: Directive[] = [];
  const holds = sentencesIn(text);
  for (const [index, { passage, clauses, drafts }] of read.entries()) {
    if (drafts.length === 0 && !isDirective(passage, clauses)) continue;
    const before = read[index - 1];
    const rule =
      drafts.length > 0 && before?.drafts.length === 0 ? quoteOf(passage, before.passage, holds) : passage.text;
    const checks = [...new Map(drafts.map((draft) => [JSON.stringify(draft), draft])).values()]
      .filter(({ isImplied }) => !(isImplied && statesOrder))
      .flatMap((draft) => besideOpenPaths(draft, passage, open))
      .filter((draft) => !(draft.in && file.layout.lacksLanguages(draft.in)))
      .map((draft) => checkOf(fitted(draft, passage), rule, path));
    const last = directives.at(-1);
    // The sentences of a table row share its text.
    if (last?.line === passage.line && last.text === rule) last.checks.push(...checks);
    else directives.push({ text: rule, line: passage.line, checks });
  }
  return {
    directives,
    recommended: withoutOutranked(
      listed,
      read.flatMap(({ drafts }) => drafts),
    ),
  };
}

/** The checks for one sentence or bullet by itself, as if it stood in `source`. They have not been tested yet. */
export function readSentence(sentence: string, source: string, project: Project = { paths: [] }): Check[] {
  const { directives } = readInstructionFile({ path: source, text: sentence, folder: '' }, project);
  return directives.flatMap(({ checks }) => checks);
}
