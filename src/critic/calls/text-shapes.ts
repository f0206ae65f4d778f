// From the text that an edit added to the code that a rule would ban.

import { posix } from 'node:path';
import { codeSpansOf } from '../../boundaries/bullet.ts';
import type { Conditions } from '../../checks/check.ts';
import { hasLiteral } from '../../checks/literal.ts';
import { escapeRegex } from '../../reader/prose.ts';
import type { CallCase } from '../../review/call-case.ts';
import { type Idiom, idiomIn } from './idioms.ts';
import type { Lesson } from './lesson.ts';
import { folderIn, isTestFile, testsLike } from './path-names.ts';
import { code, type Shape } from './shape.ts';
import { codeTopic, otherPath } from './topics.ts';

/** The extensions that the files of one language have. */
const LANGUAGES = ['ts,tsx', 'js,jsx,mjs,cjs', 'c,h', 'cpp,cc,hpp,h', 'kt,kts'];

/** What is left over from debugging has no place in any folder. */
const DEBUGGER =
  /^(?:binding\.(?:irb|pry)|byebug|debugger|breakpoint|i?pdb\.set_trace|dbg!|todo!|var_dump|dd|FIXME|\w*\.only)(?!\w)/;
/** Tests may panic, and start a context. */
const PANICS = /^\.?(?:unwrap|expect)\($|^panic[!(]|^context\.(?:Background|TODO)/;
/** Code that people complain of without naming it: "it silenced the linter". */
const NOTORIOUS =
  /@ts-(?:ignore|nocheck|expect-error)|(?:eslint|swiftlint|rubocop|pylint)[-: ]+disable|biome-ignore|(?:type|pyright): ignore|\bnoqa\b|\/\/ ?nolint|#\[(?:allow\([\w:]+\)\]|ignore\]?)|#pragma warning disable|@Suppress\w*|@(?:Disabled|Ignore)\b|\bas any\b|\b\w+\.(?:only|skip)\(|mark\.(?:skip|xfail)|console\.\w+|System\.out\.print\w*|printStackTrace|\.unwrap\(|\bdebugger\b|!important|dangerouslySetInnerHTML|\binnerHTML\b|shell=True|binding\.(?:irb|pry)|\bbyebug\b|\bi?pdb\.set_trace|interface\{\}|\b(?:TODO|FIXME)\b/;
const IMPORTED =
  /^\s*(?:import .*from |(?:const|let) .*require\()['"]([^'"]+)|^\s*(?:import|from|use|using) (?:static )?"?([\w.:/-]*\w)/m;
const OUTSIDE_TESTS =
  /\b(?:(?:outside|except in|except for|only in|(?:fine|ok|okay|allowed) in)(?: of)?(?: \w+)? tests?|(?:production|prod|library|non-test|runtime) (?:code|paths)|in the library)\b/i;
const TEST_FOLDERS = '**/{test,tests,Tests,spec,__tests__}/**';
/** How each language names a test that lies among its code. */
const TEST_NAMES: Record<string, string> = {
  '.go': '**/*_test.go',
  '.rs': '**/{tests,*_test,*_tests}.rs',
  '.py': '**/{test_*,*_test,conftest}.py',
  '.rb': '**/*_{spec,test}.rb',
};

export const importedIn = (text: string): string | undefined => IMPORTED.exec(text)?.slice(1).find(Boolean);

/** The pattern for the names of the files in this file's language. */
export function namesInLanguage(path: string): string {
  const extension = posix.extname(path);
  const language = LANGUAGES.find((list) => list.split(',').includes(extension.slice(1)));
  return `*${language ? `.{${language}}` : extension}`;
}

/** A call is looked for without its closing bracket. */
export const pieceOf = (span: string): string =>
  span.replace(/\((?:\.\.\.)?\)\]?$/, '(').replace(/(?<=<dyn)(?: \.\.\.)?>$/, '');

/** The code of `text` that the words quote: in backticks, or else as a word that is a name there. */
export function quotedIn(words: string, text: string): string[] {
  const spans = codeSpansOf(words).filter((span) => text.includes(pieceOf(span)));
  if (spans.length > 0) return spans;
  const bare = words.replace(/`[^`]*`/g, '').match(/@?\w+(?:(?:\.|::|-|: (?=ignore))\w+)*(?:!|\(\))?/g) ?? [];
  const named = bare.flatMap((word) => {
    if (/^\w+$/.test(word) && hasLiteral(text, `${word}!(`)) return [`${word}!`];
    if (/^[A-Z][a-z]+$/.test(word) && text.includes(`${word}[`)) return [word];
    if (/[a-z][A-Z]|[A-Z]{3}|[_.:!@(-]/.test(word)) return hasLiteral(text, pieceOf(word)) ? [word] : [];
    const [call] = /^\w{3,}$/.test(word)
      ? (new RegExp(String.raw`(?:\b[A-Za-z]+(?:\.|::)|\.|\b)${word}\(`).exec(text) ?? [])
      : [];
    // A method is the same on any variable, but a function belongs to its module.
    return call ? [`${call.replace(/^(?!(?:time|os|fmt|log|console|window|asyncio|sys)\.)[a-z]\w*(?=\.)/, '')})`] : [];
  });
  return [...new Set(named)];
}

/** The code at fault where the account quotes none: a known vice, what is imported, or a keyword that it says. */
function guessedIn(blame: string, text: string): string[] {
  const told: string[] = blame.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  const parts = importedIn(text)?.split('.') ?? [];
  // The account names the library, and the line one thing of it.
  const imported =
    parts.slice(0, parts.findIndex((part) => told.includes(part.toLowerCase())) + 1 || undefined).join('.') ||
    undefined;
  const keyword = /\b(?:goto|unsafe|lateinit|enum|eval|var)\b/.exec(text)?.[0];
  const calls = text.match(/(?<![\w.])[A-Za-z][\w.:]*!?(?=\()/g) ?? [];
  const call = calls.find((one) => told.some((word) => one.toLowerCase().split(/\W/).at(-1)?.startsWith(word)));
  // A function may be passed on, and not called.
  const member = text.match(/\w+\.\w+/g)?.find((one) => told.includes(one.toLowerCase().replace(/.*\./, '')));
  const said =
    /^\s*(assert|global|lateinit)\b/.exec(text)?.[1] ??
    blame.match(/(?<!\w)\.[A-Za-z]\w+/g)?.find((one) => text.includes(one));
  // "Same as `current_user`" points at `current_account`.
  const stems = blame.match(/\b(?:\w+::)+|\b[A-Za-z]{3,}[._](?=\w)/g) ?? [];
  const alike = text
    .match(/\w+(?:::\w+)+|\w+_\w+|[\w.]+/g)
    ?.find((name) => stems.some((stem) => name.startsWith(stem)));
  const guess =
    alike ??
    NOTORIOUS.exec(text)?.[0] ??
    imported ??
    (told.includes(keyword ?? '') ? keyword : undefined) ??
    call ??
    said ??
    member ??
    /(?<=^\s*)@[A-Z]\w+/.exec(text)?.[0] ??
    (calls.length === 1 ? calls[0] : /\b[A-Z]\w+(?=[[<])|(?<=^\s*)[A-Z]\w+(?=\.)/.exec(text)?.[0]);
  // A method is the same on any variable.
  return guess ? [guess.replace(/\($/, '()').replace(/^(?:app|page|self|this|client|driver)(?=\.\w+$)/, '')] : [];
}

/** Where a ban on code holds, as far as the words limit it, and the limit as a sentence says it. */
export function placeIn(words: string, path: string): { place: string; conditions: Pick<Conditions, 'in' | 'except'> } {
  const extension = posix.extname(path);
  const name = namesInLanguage(path);
  if (isTestFile(path) && /\b(?:test|spec)s?\b/i.test(words) && !/\btests or\b/.test(words))
    return { place: ' in tests', conditions: { in: [testsLike(path, name)] } };
  if (OUTSIDE_TESTS.test(words) && !isTestFile(path))
    return {
      place: ' outside tests',
      conditions: {
        in: [`**/${name}`],
        except: [
          TEST_FOLDERS,
          TEST_NAMES[extension] ??
            (/^\.[cm]?[jt]sx?$/.test(extension) ? '**/*.{test,spec}.*' : `**/*{Test,Tests,_test}${extension}`),
        ],
      },
    };
  const limits = [...words.matchAll(/\b(?:in|inside|under|from) (?:an? |the |our )?(\S+)/gi)].map(([, one]) => one);
  const folder = folderIn(limits.join(' '), path);
  // A source set has the same name in every module.
  const set = /\/([a-z]+Main\/)$/.exec(folder ?? '')?.[1];
  if (set) return { place: ` in ${code(set)}`, conditions: { in: [`**/${set}**/${name}`] } };
  return { place: folder ? ` in ${code(folder)}` : '', conditions: { in: [`${folder ?? ''}**/${name}`] } };
}

export function codeShape(span: string, { subject, text = '' }: CallCase, { account, advice }: Lesson): Shape {
  const piece = pieceOf(span);
  const isDebugger = DEBUGGER.test(piece);
  const words = isDebugger && !piece.startsWith('.only') ? '' : `${account}${isTestFile(subject) ? ' test' : ''}`;
  const { place, conditions } = placeIn(PANICS.test(piece) && !isTestFile(subject) ? 'outside tests' : words, subject);
  const line = text.split('\n').find((one) => one.includes(piece)) ?? piece;
  const isComment = /^\s*(?:\/\/|#|\/?\*)/.test(line) || /(?:\/\/|# ).*$/.exec(line)?.[0].includes(piece);
  const name = span.replace(/\($/, '()');
  const topic = codeTopic(subject, line);
  const isImported = IMPORTED.exec(line)
    ?.slice(1)
    .some((one) => one?.startsWith(piece));
  return {
    verb: isDebugger ? 'leave' : isImported ? 'import' : 'use',
    object: `${code(name)}${isDebugger ? place || ' in the code' : place}`,
    span: name,
    topic: place === ' in tests' ? { ...otherPath(subject), meant: topic.meant } : topic,
    conditions: { text: [piece], ...conditions, skip_comments: isComment ? undefined : true },
    stops: [{ edit: subject, text: line.trim() }],
    passes: [
      ...codeSpansOf(advice).map((wanted) => ({ edit: subject, text: wanted })),
      { edit: 'README.md', text: piece },
    ],
  };
}

function idiomShape({ words, regex }: Idiom, call: CallCase, lesson: Lesson): Shape {
  const line = call.text?.split('\n').find((one) => new RegExp(regex).test(one)) ?? '';
  const shape = codeShape(line.trim(), call, lesson);
  return {
    ...shape,
    verb: 'use',
    object: shape.object.replace(code(shape.span ?? ''), () => words),
    span: /^`([^`]+)`$/.exec(words)?.[1],
    conditions: { ...shape.conditions, text: undefined, regex: [regex] },
    stops: [{ edit: call.subject, text: line }],
  };
}

/** People leave out the mark that starts a directive, and `.only` is the same after `it` and `describe`. */
function inFull(span: string, text: string): string {
  const module = new RegExp(
    String.raw`\b(?:time|os|asyncio|sys|datetime|React|window)\.(?=${escapeRegex(span)}\b)`,
  ).exec(text)?.[0];
  if (module) return module + span;
  const attribute = /^\s*(#!?\[\w+)\(/.exec(text)?.[1];
  if (attribute?.endsWith(`[${span.replace('()', '')}`)) return `${attribute}(...)]`;
  // A plain word is at fault only where it is called.
  if (/^[a-z]+$/.test(span) && text.includes(`${span}(`)) return `${span}()`;
  const mark =
    /^(?=\w).*(?:ignore|noqa|nocheck|error)/.test(span) && ['@', '# '].find((one) => text.includes(one + span));
  return `${mark || ''}${span}`.replace(/^(?:it|test|describe)(?=\.(?:only|skip)\b)/, '');
}

/** A shape for each piece of the added text that the account is about. */
export function textShapes(call: CallCase, lesson: Lesson): Shape[] {
  const { text = '' } = call;
  const { account, blame, advice } = lesson;
  const idiom = idiomIn(text, account);
  if (idiom && codeSpansOf(blame).every((span) => !text.includes(span) || idiom.words.includes(span)))
    return [idiomShape(idiom, call, lesson)];
  const spans = [
    quotedIn(blame, text),
    quotedIn(account.replace(advice, ''), text),
    guessedIn(`${blame} ${lesson.compared}`, text),
  ];
  return (spans.find((some) => some.length > 0) ?? []).map((span) => codeShape(inFull(span, text), call, lesson));
}
