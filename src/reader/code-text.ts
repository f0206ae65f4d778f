// Checks on the lines that a call adds.

import { codeSpansOf } from '../boundaries/bullet.ts';
import type { Example } from '../checks/check.ts';
import { type Draft, orNone, type Subject, toneOf } from './draft.ts';
import { importSign, namedImportSign } from './imports.ts';
import { DOCS, type Limits, scopeOfHeading, TESTS } from './limits.ts';
import { isPath } from './names.ts';
import { escapeRegex } from './prose.ts';
import type { Sign } from './sign.ts';
import { LIBRARY } from './vocabulary.ts';

const COMMIT_TYPE = /^(?:feat|fix|chore|docs|refactor|test|ci|perf|build|style)(?::|\(.*\):|(?<=feat|fix|chore)\()/;
const KNOWN_LIBRARY = new RegExp(`^${LIBRARY}$`);
const MODULE = /^(?:@[\w.-]+\/)?[a-z][\w-]*(?:[/.:]{1,2}[\w-]+)*$/;
const COMMENT =
  /^(?:#\s|\/\/|\/\*|<!--)|^@ts-|^(?:eslint|biome|oxlint|prettier)-|^(?:noqa|nolint|TODO|FIXME|XXX|HACK)\b|^(?:type|pyright|pragma): /;
/** Code that no English sentence and no ordinary name holds by chance. */
const DISTINCT =
  /\w(?:\.|::|->)[\w*$]|^__\w|\w::$|[a-z][A-Z]|[A-Z]{2}[a-z]|[a-z0-9]_[a-z]|^[A-Z][A-Z_]{2,}$|[\w\]][([<!]|^[@#!.:<][\w[]|\w \(|^[a-z]+ [\w*{=]|\w-\w+-\w|^\w+:$|\w\{\}|\w:[\d/]/;
/** Calls that every program is full of. A rule that names one means it for one kind of object. */
const COMMON_CALL =
  /^\.?(?:on|get|set|map|filter|find|push|add|run|output|new|len|str|int|use|log|error|call|join|split|format|string|update|create|delete|save|read|write|open|close|main|init|test|it|describe)\($/i;
/** Functions whose names are English words. Only a call counts, and not a method of the same name. */
const PLAIN_CALL =
  /^(?:fetch|exec|spawn|alert|confirm|prompt|exit|die|dd|dump|env|printf|sprintf|strcpy|malloc|getattr|setattr|hasattr|isinstance|cast|input|atob|btoa)(?:\(\))?$/;
const COMMON_NAME =
  /^(?:String|Error|Object|Array|Map|Set|List|Result|Option|Type|Text|Button|View|Equal|Margin|None|True|False|Some|Self|Vec|API|URL|JSON|HTTP|SQL|PATH)$/;

/** The part of a code sample that every use of it holds: `Optional[` for `Optional[str]`. */
function stemOf(code: string, wanted: readonly string[]): string {
  const sample = code.replace(/\s*(?:\.\.\.|…).*/, '');
  const [callee = ''] = /^[\w$.:@!-]+[([<]/.exec(sample) ?? [];
  const inner = sample.slice(callee.length).replace(/[)\]>;]+$/, '');
  const isSample =
    !/^dyn |^impl /.test(inner) &&
    /^(?:[a-z]\w*|[A-Z]|Any|["'].*["'])?(?:, ?\w+)*$/.test(inner) &&
    !/^(?:true|false|null|nil|self)$/.test(inner);
  const isShared = wanted.some((other) => other.includes(callee));
  if (callee && isSample && !isShared) return callee;
  if (callee && !inner) return sample;
  return sample.replace(/^<(\w+) ?\/?>$/, '<$1').replace(/(?<=\w \(\w+)\)$|(?<=^except \w+):$|(?<=:)\)$/, '');
}

function signOf(code: string, words: string, wanted: readonly string[]): Sign | undefined {
  const isGoPackage =
    /^[a-z]+\/[a-z]+$/.test(code) && wanted.some((other) => /^\w+\.\w+\/|^[a-z]+\/[a-z\d/]+$/.test(other));
  const saysImport =
    isGoPackage || /\b(?:import\w*|depend\w*|librar(?:y|ies)|packages?|crates?|modules?)\b/i.test(words);
  const [, imported] = /^import (?:\.\.\.|…) from ['"]([^'"]+)/.exec(code) ?? [];
  if (imported) return importSign(imported, true);
  const [, names, module = ''] = /^import \{ ?([\w, ]+?) ?\} from ['"]([^'"]+)/.exec(code) ?? [];
  if (names) return namedImportSign(names.split(/, ?/), module);
  // What follows the gap is the point of `try { … } catch`, and `feat:` belongs to commit messages.
  if (
    /(?:\.\.\.|…).*\w|^(?:if|for|while) .*(?:\.\.\.|…)|^[a-z]+_\*$/.test(code) ||
    COMMIT_TYPE.test(code) ||
    /^(?!from |import |use )(?:.*\b\w+ \w+ \w+ \w)/.test(code)
  )
    return undefined;
  if (
    KNOWN_LIBRARY.test(code) ||
    (MODULE.test(code) &&
      (saysImport || /^@|^node:/.test(code)) &&
      !COMMENT.test(code) &&
      (!code.startsWith('@') || code.includes('/')))
  )
    return importSign(
      code,
      wanted.some((other) => other.startsWith(`${code}/`)) || /entry point|root|barrel/.test(words),
    );
  const inComments = COMMENT.test(code);
  if (PLAIN_CALL.test(code) && !wanted.includes(code)) {
    const name = code.replace('()', '');
    return { regex: [String.raw`(?:^|[^\w.:>$])${name}\(`], stops: `${name}(x)`, passes: `client.${name}(x)` };
  }
  if (
    /^(?:List|Dict|Set|Tuple|Type|Optional|Union)$/.test(code) &&
    wanted.some((other) => /^(?:list|dict|set|tuple|type)\b|\|/.test(other))
  )
    return { text: [`${code}[`], stops: `${code}[int]` };
  if (
    (isPath(code) && !inComments) ||
    /^["'$]|^-|^_(?!_\w)|(?<!_)[_-]$|\b(?:foo|bar|xxx)|\$\{| = .*[a-z]\(/i.test(code)
  )
    return undefined;
  if (/^[\w.:-]{4,}\*$/.test(code))
    return { regex: [String.raw`\b${escapeRegex(code.slice(0, -1))}\w`], stops: `${code.slice(0, -1)}x` };
  // A one-word argument is an option, and the rule is about that option.
  const [, call, option] = /^([\w.]{6,})\(['"]([a-z]{4,})['"]\)$/.exec(code) ?? [];
  if (call) return { regex: [String.raw`${escapeRegex(call)}\(['"]${option}['"]`], stops: code, passes: `${call}()` };
  const stem = stemOf(code, wanted);
  // A plain name counts when the sentence names its like: `text-primary`, not `text-white`.
  const isType = /^[A-Z][a-z]{2,}$|^[a-z]+-[a-z0-9]+$/.test(stem) && wanted.length > 0;
  if (
    stem.length < 3 ||
    stem.length > 40 ||
    COMMON_CALL.test(stem) ||
    COMMON_NAME.test(stem) ||
    /\w\*|<\w+>./.test(stem)
  )
    return undefined;
  if (!inComments && !isType && !DISTINCT.test(stem)) return undefined;
  return { text: [stem], inComments, stops: code };
}

/** A text check for the signs, within the clause's limits. */
export function textDraft(signs: readonly Sign[], limits: Limits, { clause, passage, layout }: Subject): Draft[] {
  const [first] = signs;
  if (!first || limits.unseen === 'place') return [];
  const all = (key: 'text' | 'regex' | 'unless_regex' | 'in' | 'except'): string[] =>
    signs.flatMap((sign) => sign[key] ?? []);
  if (limits.messages.length > 0) {
    const example = `${messageCall(limits)} '${first.stops.replaceAll("'", '')}'`;
    return [
      {
        ...toneOf(clause, limits),
        ...onMessages(limits),
        text: orNone(all('text')),
        regex: orNone(all('regex')),
        stops: [example],
      },
    ];
  }
  const wanted = codeSpansOf(clause.wanted);
  const heading = limits.except.length > 0 ? [] : scopeOfHeading(passage.heading, layout);
  const places = limits.in.length > 0 ? limits.in : heading === TESTS || !first.in ? heading : [];
  const files = places.length > 0 ? places : all('in');
  // The file that offers the alternative is built on what the others must not use.
  const makers = wanted
    .filter(isPath)
    .flatMap((path) => layout.patternOf(path) ?? [])
    .filter((path) => !path.includes('*.'));
  const isOneLanguage = files.length > 0 && files.every((pattern) => /\*\.[\w{]/.test(pattern));
  const except = [
    ...limits.except,
    ...all('except').filter((pattern) => !places.some((place) => place === pattern || /test|spec|scripts/.test(place))),
    ...makers,
    ...(isOneLanguage ? [] : [DOCS]),
  ];
  const holds = (span: string): boolean => all('text').some((text) => span.includes(text));
  const unless = wanted
    .filter((span) => holds(span) && !signs.some(({ stops }) => stops.includes(span)))
    .map((span) => span.replace(/\(.*/, (call) => (holds(span.slice(0, -call.length)) ? '' : call)));
  const near =
    first.passes ??
    (first.text ? wanted.find((span) => !isPath(span) && (!holds(span) || unless.includes(span))) : undefined);
  const elsewhere: Example[] = files.includes(DOCS)
    ? [{ edit: 'src/example.c', text: first.stops }]
    : [{ edit: except.includes(TESTS[0] ?? '') ? 'tests/example' : 'notes.md', text: first.stops }];
  return [
    {
      ...toneOf(clause, limits),
      text: orNone(all('text')),
      regex: orNone(all('regex')),
      skip_comments: signs.some(({ inComments }) => inComments) || files.includes(DOCS) ? undefined : true,
      in: orNone(files),
      except: orNone(except),
      unless: orNone(unless),
      unless_regex: orNone(all('unless_regex')),
      stops: signs.map(({ stops }) => stops),
      passes: [...(near ? [near] : []), ...elsewhere],
    },
  ];
}

/** `words` are those around the code in its clause. */
export function codeDraft(items: readonly string[], words: string, limits: Limits, subject: Subject): Draft[] {
  const wanted = codeSpansOf(subject.clause.wanted);
  // Code that is ruled out for one purpose has other uses, unless the sentence names what replaces it,
  // or the code is one function of one module.
  if (limits.unseen && wanted.length === 0 && !items.every((code) => /^\w+(?:\.|::)\w/.test(code))) return [];
  return textDraft(
    items.flatMap((code) => signOf(code, words, wanted) ?? []),
    limits,
    subject,
  );
}

export const WRITES_MESSAGE = { commit: ['git commit'], pr: ['gh pr create', 'gh pr edit'] };

const messageCall = ({ messages }: Limits): string =>
  messages[0] === 'commit' ? 'git commit -m' : 'gh pr create --title';

function onMessages(limits: Limits): Pick<Draft, 'command' | 'passes'> {
  return {
    command: limits.messages.flatMap((kind) => WRITES_MESSAGE[kind]),
    passes: [`${messageCall(limits)} 'Mend the parser'`],
  };
}

/** "No `feat:` in commit messages." */
export function messageDraft(items: readonly string[], limits: Limits, subject: Subject): Draft[] {
  const text = items
    .map((item) => item.replace(/\s*(?:<|\.\.\.|…).*/, ''))
    .filter((item) => item.length > 2 && !item.includes("'") && !isPath(item));
  return textDraft(
    text.map((one) => ({ text: [one], stops: `${one} x` })),
    limits,
    subject,
  );
}
