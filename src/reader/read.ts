// The built-in reader. It prefers silence to a wrong check.

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import type { Check } from '../checks/check.ts';
import { affixDrafts } from './affixes.ts';
import { bannedWordDrafts } from './banned-words.ts';
import { type Clause, clauseOf, clausesOf, isAdvice } from './clauses.ts';
import { conventionDrafts } from './conventions.ts';
import { type Draft, limitsAfter, type Subject, type Surroundings } from './draft.ts';
import { dutyDrafts } from './duties.ts';
import { generatedDrafts, listedDrafts, pointingDrafts, submoduleDrafts } from './generated.ts';
import { bannedHabits } from './habits/find.ts';
import { forbids, labelOf } from './labels.ts';
import { layerDrafts } from './layers.ts';
import { Layout } from './layout.ts';
import { libraryDrafts } from './libraries.ts';
import { namedDrafts } from './named.ts';
import { calleeOf, isCommand, isPath } from './names.ts';
import { orderDrafts } from './order.ts';
import { type Passage, passagesOf } from './passages.ts';
import { placementDrafts } from './placement.ts';
import type { Directive, InstructionFile, Project, Reading } from './reading.ts';
import { commandsToRun, distinctCommands, indexByWord, withoutOutranked } from './recommended.ts';
import { reworded } from './rewording.ts';
import { topicDrafts } from './topics/find.ts';
import { EDIT } from './vocabulary.ts';
import { rawToolDrafts } from './wrappers.ts';

const DUTY = /\b(?:must|always|never|should|required)\b|^(?:use|prefer|keep|run|only|ensure|make sure)\b/i;
const EDITS = new RegExp(`^${EDIT} `, 'i');
const CROSS = /^[❌🚫⛔✗]\s*/u;
const ORNAMENT = /^(?:[^\p{L}`]|(?:important|critical|note|warning|rule|tip|remember)s?\s*[:!)—-])+/iu;

const POINTER =
  /^(?:(?:stage|add) or (?=commit))?(run|execute|use|call|import|commit)(?: or (?:stage|push|share|publish))?(?: (?:it|them|this(?: command| script| file)?|(?:changes to )?that file))?(?=$| (?:directly|yourself|manually|automatically|unless|without|in new code)\b)/i;

const PREFERS = /^\W*(?:always )?(?:use|prefer) `([^`]+)`/i;
const TO_IT = /^((?:commit|push|force[- ]push)(?: or \w+)?)(?:(?: directly)? (?:(?:to|on) it|there)\b| directly$)/i;

const sentenceOf = ({ plain }: Passage): string => plain.replace(ORNAMENT, '');

function clausesIn(passage: Passage): Clause[] {
  const sentence = reworded(sentenceOf(passage));
  if (sentence.endsWith('?')) return [];
  const label = CROSS.test(passage.plain) ? forbids('never') : passage.label;
  const own = clausesOf(sentence);
  const first = own.find(({ isRemark }) => !isRemark);
  // An item with a "never" of its own does not take the label's.
  const isListed =
    label?.kind === 'forbids' &&
    !(first && /^[^`]*: $/.test(first.before)) &&
    !(first && !/[`]|\w \w+ \w/.test(first.before) && !first.wanted.startsWith(first.before.trim() || '\0'));
  // Under "Don't edit:", an item may say what to do instead.
  const isAside =
    label?.kind === 'forbids' && label.verb !== '' && /^(?:regenerate|run|use|see|to|instead)\b/i.test(sentence);
  if (!isListed || isAside) return own.map((clause) => withAdvice(clause, passage));
  const named = label.verb ? sentence.replace(/(?<=^`[^`]+`) (?:is|are) .*/, '') : sentence;
  const item = label.strength === 'ask' ? named.replace(/^(?:before|when) (?=\w+ing )/i, '') : named;
  const listed = clauseOf(label.strength, `${label.verb} ${item}`.trim());
  // In "Never: use `a` instead of `b`", it is `a` that is ruled out.
  const [action = '', wanted] = listed.action.split(/ (?:instead of|rather than) /);
  const clause = { ...listed, action: action + label.limit, wanted: wanted ? `Use ${wanted}` : listed.wanted };
  return [withAdvice(clause, passage)];
}

/** What to do instead may stand in the next sentence, or in the one before. */
function withAdvice(clause: Clause, { later, earlier }: Passage): Clause {
  const before = earlier.at(-1) ?? '';
  const advice = [isAdvice(later) ? later : '', PREFERS.test(before.replace(ORNAMENT, '')) ? before : ''].find(
    (sentence) => sentence && clausesOf(sentence).every(({ isRemark }) => isRemark),
  );
  return !clause.wanted && advice ? { ...clause, wanted: advice } : clause;
}

/** In "`npm start`: never run this yourself", the clause is about the span before it. */
function withNamedObject(subject: Subject): Subject {
  const { clause, passage } = subject;
  const [pointer, verb = ''] = POINTER.exec(clause.action) ?? [];
  const [entry] = /^`[^`]+`(?=:| [—–-] )/.exec(passage.earlier[0] ?? '') ?? [];
  const nearest = /\w/.test(clause.before) ? clause.before : (passage.earlier.at(-1) ?? '');
  const about = entry && !nearest.includes('`') ? entry : nearest;
  const [branch] = /\b(?:main|master|trunk|develop)\b(?=`| branch| is)/.exec(about) ?? [];
  // "Don't push directly" is about the main branch, even where it goes unnamed.
  const target =
    branch ?? (/directly$/.test(clause.action) && !clause.wanted.includes('`') ? 'the default branch' : '');
  if (target && TO_IT.test(clause.action))
    return { ...subject, clause: { ...clause, action: clause.action.replace(TO_IT, `$1 to ${target}`) } };
  // In "`lib/`: output of `bob`; do not commit", it is about the entry.
  const [named, ...others] = codeSpansOf(/^`[^`]+\/`(?=:| [—–-] )/.exec(about)?.[0] ?? about);
  if (!pointer || !named || others.length > 0 || PREFERS.test(about)) return subject;
  const isSubject = /^(?:the )?`/i.test(about);
  const fits = /^commit/i.test(verb)
    ? isPath(named)
    : isCommand(named) || (isSubject && !/^(?:run|execute)/i.test(verb));
  if (!fits) return subject;
  const action = `${isCommand(named) ? 'run' : verb} \`${named}\`${clause.action.slice(pointer.length)}`;
  return { ...subject, clause: { ...clause, action, wanted: '' } };
}

function clauseDrafts(subject: Subject): Draft[] {
  if (!subject.clause.action) return dutyDrafts(subject.clause.wanted.replace(/\W*$/, '`'), subject, subject.passage);
  if (limitsAfter('', subject).isHopeless) return [];
  const { drafts, isTaken } = topicDrafts(subject);
  drafts.push(...bannedWordDrafts(subject), ...affixDrafts(subject), ...libraryDrafts(subject));
  if (subject.clause.isRemark)
    return [...drafts, ...bannedHabits(subject, drafts)].filter(({ regex, branch }) => branch ?? regex);
  const pointed = pointingDrafts(subject);
  drafts.push(...(pointed.length > 0 ? pointed : namedDrafts(subject, isTaken)));
  return [...drafts, ...bannedHabits(subject, drafts), ...(drafts.length > 0 ? [] : rawToolDrafts(subject))];
}

/** In a list such as "single quotes, no semicolons", each item is a rule of its own. */
function overlap(one: Draft, other: Draft, isList: boolean): boolean {
  if (isList && one.regex && other.regex && !one.command) return one.regex[0] === other.regex[0];
  if (!one.command || !other.command) return !one.command && !other.command && !one.path;
  const programs = one.command.map((command) => command.split(' ')[0]);
  return other.command.some((command) => programs.includes(command.split(' ')[0]));
}

function draftsOf(passage: Passage, clauses: readonly Clause[], file: Surroundings): Draft[] {
  const sentence = sentenceOf(passage);
  // "Never commit" over a list is about the list.
  const own = passage.isHeading || passage.plain.endsWith(':') ? labelOf(sentence) : undefined;
  if (own?.kind === 'forbids' && own.verb) return [];
  const layers = layerDrafts(sentence);
  if (layers.length > 0) return layers;
  const stated = clauses.flatMap((clause) => clauseDrafts(withNamedObject({ ...file, clause, passage })));
  const order = orderDrafts(passage, file);
  if (order.length > 0) return [...order, ...stated.filter(({ command }) => command?.[0] !== order[0]?.command?.[0])];
  if (passage.label?.kind === 'forbids') return stated;
  // A duty beside a prohibition is often the same rule, said the other way round.
  const isList = clauses.every(({ isRemark }) => isRemark);
  const duties = dutyDrafts(sentence, file, passage).filter(
    (duty) => !stated.some((one) => overlap(one, duty, isList)),
  );
  const named = stated.flatMap(({ path }) => path ?? []);
  const called = generatedDrafts(passage, file);
  const isBanned = clauses.some(({ action }) => EDITS.test(action));
  const generated = (called.length > 0 ? called : listedDrafts(passage, isBanned, file)).filter(
    ({ path }) => !path?.some((one) => named.includes(one)),
  );
  const placed = stated.length > 0 ? [] : [...submoduleDrafts(passage, file), ...placementDrafts(sentence, file)];
  return [...stated, ...generated, ...placed, ...duties, ...conventionDrafts(sentence, passage)];
}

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

function isDirective(passage: Passage, clauses: readonly Clause[]): boolean {
  const sentence = sentenceOf(passage);
  if (passage.isHeading || passage.command || (sentence.endsWith(':') && labelOf(sentence))) return false;
  return clauses.some(({ isRemark }) => !isRemark) || (!sentence.endsWith(':') && DUTY.test(maskCode(sentence)));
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
  const file = { layout: new Layout(project, folder), recommended: indexByWord(listed), endorsed, preferred, words };
  const read = passages.map((one) => ({ ...one, drafts: draftsOf(one.passage, one.clauses, file) }));
  const statesOrder = read.some(({ drafts }) => drafts.some(({ after, isImplied }) => after && !isImplied));
  const directives: Directive[] = [];
  for (const { passage, clauses, drafts } of read) {
    if (drafts.length === 0 && !isDirective(passage, clauses)) continue;
    const checks = [...new Map(drafts.map((draft) => [JSON.stringify(draft), draft])).values()]
      .filter(({ isImplied }) => !(isImplied && statesOrder))
      .filter((draft) => !(draft.in && file.layout.lacksLanguages(draft.in)))
      .map((draft) => checkOf(draft, passage.text, path));
    const last = directives.at(-1);
    // The sentences of a table row share its text.
    if (last?.line === passage.line && last.text === passage.text) last.checks.push(...checks);
    else directives.push({ text: passage.text, line: passage.line, checks });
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
