// Checks on the lines that a call adds.

import { codeSpansOf } from '../boundaries/bullet.ts';
import type { Example } from '../checks/check.ts';
import { signOf } from './code-signs.ts';
import { type Draft, orNone, type Subject, toneOf } from './draft.ts';
import { DOCS, LANGUAGES, type Limits, scopeOfHeading, TESTS } from './limits.ts';
import { messageDraft } from './messages.ts';
import { calleeOf, isPath } from './names.ts';
import type { Sign } from './sign.ts';
import { FIRM } from './vocabulary.ts';

/** A text check for the signs, within the clause's limits. */
export function textDraft(signs: readonly Sign[], limits: Limits, subject: Subject): Draft[] {
  const { clause, passage, layout } = subject;
  const [first] = signs;
  const isUnsure =
    limits.isNarrow ||
    (clause.isContrast && limits.in.length === 0) ||
    clause.strength === 'remind' ||
    signs.some(({ isCommon }) => isCommon);
  // In "Edge code must not use `a`", the rule is for a part of the project that no path is known for.
  const isForOthers = /^in (?!the |all |new |our |non-)[\w-]+ code$/i.test(clause.condition) && limits.in.length === 0;
  if (!first || (limits.unseen === 'place' && (isUnsure || isForOthers))) return [];
  const all = (key: 'text' | 'regex' | 'unless_regex' | 'in' | 'except'): string[] =>
    signs.flatMap((sign) => sign[key] ?? []);
  if (limits.messages.length > 0) {
    return [
      messageDraft(signs, limits, clause),
      ...(limits.isInFilesToo ? textDraft(signs, { ...limits, messages: [] }, subject) : []),
    ];
  }
  const wanted = codeSpansOf(clause.wanted);
  const heading = limits.except.length > 0 ? [] : scopeOfHeading(passage.heading, layout);
  const places = limits.in.length > 0 ? limits.in : heading === TESTS || !first.in ? heading : [];
  const files = places.length > 0 ? places : all('in');
  // The file that offers the alternative is built on what the others must not use.
  const makers = wanted
    .filter((span) => isPath(span) && !clause.condition.includes(span))
    .flatMap((path) => layout.patternOf(path) ?? [])
    .filter((path) => !/\*\.|^~/.test(path) && !places.includes(path));
  const isOneLanguage = files.length > 0 && files.every((pattern) => /\*\.[\w{]/.test(pattern));
  const isAboutProse = first.inComments && /\b(?:docs|documentation|prose|markdown)\b/i.test(clause.before);
  const except = [
    ...limits.except,
    ...all('except').filter((pattern) => !places.some((place) => place === pattern || /test|spec|scripts/.test(place))),
    ...makers,
    ...(isOneLanguage || isAboutProse || signs.every(({ inProse }) => inProse) ? [] : [DOCS]),
  ];
  const holds = (span: string): boolean => all('text').some((text) => span.includes(text));
  const unless = wanted
    .filter((span) => holds(span) && !signs.some(({ stops }) => stops.includes(span)))
    .map((span) => span.replace(/\(.*/, (call) => (holds(span.slice(0, -call.length)) ? '' : call)));
  // `asyncio.sleep()` is asked for in place of `sleep`.
  const namesakes = wanted.filter((span) => span.includes(`.${calleeOf(first.stops)}(`));
  const allowed = [...namesakes, ...limits.allowed].map(calleeOf).filter((name) => !first.stops.includes(name));
  const near =
    first.passes ??
    (first.text ? wanted.find((span) => !isPath(span) && (!holds(span) || unless.includes(span))) : undefined);
  // An edit inside a Rust test may not show that it is in one.
  const mayBeTest = files.includes(LANGUAGES.rust) && except.includes(TESTS[0] ?? '');
  // "Use `a` instead of `b`" is often about one use of `b` that goes unsaid.
  const isChoice = clause.isContrast && !FIRM.test(passage.plain);
  const elsewhere: Example[] =
    first.inProse || isAboutProse
      ? []
      : files.includes(DOCS)
        ? [{ edit: 'src/example.c', text: first.stops }]
        : [{ edit: except.includes(TESTS[0] ?? '') ? 'tests/example' : 'notes.md', text: first.stops }];
  return [
    {
      ...toneOf(clause, mayBeTest || isChoice ? { ...limits, strength: 'remind' } : limits),
      text: orNone(all('text')),
      regex: orNone(all('regex')),
      skip_comments: signs.some(({ inComments }) => inComments) || files.includes(DOCS) ? undefined : true,
      in: orNone(files),
      except: orNone(except),
      unless: orNone([...unless, ...allowed]),
      unless_regex: orNone(all('unless_regex')),
      stops: signs.map(({ stops }) => stops),
      passes: [...(near ? [near] : []), ...elsewhere],
    },
  ];
}

/** In a rule about some files, a plain name may be one of the project's folders. A folder that it lacks means nothing. */
function asOwnPackage(code: string, limits: Limits, { layout }: Subject): string[] {
  const [, name, slash] = /^([a-z]+)(\/)?$/.exec(code) ?? [];
  if (!name) return [code];
  const isScoped = limits.in.length + limits.except.length > 0;
  if ((slash || isScoped) && layout.mayHaveFolder(name, slash !== undefined)) return [`${name}/`];
  return slash ? [] : [code];
}

/** The same sentence or the next asks for it, or the file asks for a member of it. */
function isUsedElsewhere(code: string, { clause, passage, preferred }: Subject): boolean {
  const [before = '', after] = passage.later.split(`use \`${code}\``);
  const isAsked =
    (/^use /i.test(clause.before) && clause.before.startsWith(`\`${code}\``, 4)) ||
    (after !== undefined && /\b(?:still|continues? to|must|should) $/.test(before));
  return isAsked || (code.includes('.') && [...preferred].some((other) => other.startsWith(`${code}.`)));
}

/** `words` are those around the code in its clause. */
export function codeDraft(items: readonly string[], words: string, limits: Limits, subject: Subject): Draft[] {
  const otherForms = codeSpansOf(subject.clause.before).filter((span) =>
    items.some((item) => item !== span && calleeOf(item) === calleeOf(span)),
  );
  const wanted = [...codeSpansOf(subject.clause.wanted), ...otherForms];
  // In "Catch `a`, never `b`", the verb stands in the first half.
  const around = /^catch\b/i.test(subject.clause.before) ? `catch ${words}` : words;
  // Under a limit that no check can see, a keyword and code that the file uses elsewhere are mostly right.
  const isUnplaced = limits.unseen !== undefined && limits.in.length === 0;
  const isImport = /\bimport/i.test(words);
  const signs = items
    .filter((code) => !(isUnplaced && !code.startsWith('#[') && subject.endorsed.has(calleeOf(code))))
    // Code that the file asks for elsewhere is ruled out only in some cases.
    .filter((code) => limits.in.length + limits.except.length > 0 || !subject.preferred.has(code))
    .filter((code) => !isUsedElsewhere(code, subject))
    .flatMap((code) => (isImport ? asOwnPackage(code, limits, subject) : code))
    .flatMap((code) => signOf(code, around, wanted) ?? [])
    .filter(({ isCommon, regex }) => !(isUnplaced && isCommon && regex));
  // Code that is to be avoided for one purpose has other uses, unless the sentence names what replaces it,
  // or the code is one function of one module.
  const isUnsure = limits.isNarrow || subject.clause.strength === 'remind' || signs.some(({ isCommon }) => isCommon);
  const isOneFunction = !limits.isNarrow && items.every((code) => /^\w+(?:\.|::)\w/.test(code));
  if (limits.unseen && isUnsure && wanted.length === 0 && !isOneFunction) return [];
  // A part of the project may import from itself.
  const homes = isImport ? items.flatMap((code) => /^[@~]\/([\w-]+)\/\*$/.exec(code)?.[1] ?? []) : [];
  const own = { ...limits, except: [...limits.except, ...homes.map((name) => `**/${name}`)] };
  // A check has one list of files and one strength.
  const keyOf = (sign: Sign): string => `${sign.in}${sign.isLoose}`;
  const groups = [...new Set(signs.map(keyOf))].map((key) => signs.filter((sign) => keyOf(sign) === key));
  return groups.flatMap((group) =>
    textDraft(group, group[0]?.isLoose ? { ...own, strength: own.strength ?? 'remind' } : own, subject),
  );
}
