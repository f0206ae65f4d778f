import { maskCode } from '../boundaries/bullet.ts';
import { EXTENSION, LIBRARY, PLAIN_PROGRAM, SUBCOMMAND } from './vocabulary.ts';

/** The first match outside code spans. Its groups have their code blanked, so take text from its indexes. */
export const findInProse = (text: string, pattern: RegExp): RegExpExecArray | null => pattern.exec(maskCode(text));

/** Splits at the matches outside code spans. The pattern is global. */
export function splitInProse(text: string, pattern: RegExp): string[] {
  const breaks = [...maskCode(text).matchAll(pattern)];
  const starts = [0, ...breaks.map(({ 0: gap, index }) => index + gap.length)];
  return starts.map((start, at) => text.slice(start, breaks[at]?.index));
}

export const withoutTicks = (text: string): string => text.replaceAll('`', '');

const inProse = (text: string, change: (prose: string) => string): string =>
  text
    .split('`')
    .map((piece, index) => (index % 2 === 0 ? change(piece) : piece))
    .join('`');

/** Libraries whose names are words too: "unless the user requests it". */
const ALSO_ENGLISH = '(?:requests|express|moment|underscore|pickle|testify|anyhow|classnames)';
/** "npm/yarn" is two names, and no path. */
const PAIRED = String.raw`(?:${PLAIN_PROGRAM}|${LIBRARY}|useMemo|useCallback|[hgs]\w\wattr|go\.(?:mod|sum|work))`;
const PAIR = new RegExp(String.raw`(?<![\w./@-])(${PAIRED})/(?=${PAIRED}(?![\w./-]))`, 'g');
const BARE_CODE = new RegExp(
  String.raw`(?<![\w./@*:-])(?:${[
    String.raw`(?:git|npm|pnpm|yarn|bun|cargo|docker|pip3?|go|terraform|kubectl) ${SUBCOMMAND}(?! (?:messages?|hooks?|history))(?: --?[a-zA-Z][\w-]*)*`,
    'rm -rf',
    '(?:pnpm|yarn|bun) (?:run )?(?:dev|start|lint)',
    String.raw`(?:[a-z]{3,}|[A-Z]\w+)(?:\.[A-Z][a-z]\w+)+`,
    String.raw`(?<=\b(?:[nN]ot|[nN][oO]|[nN]ever(?: use)?|not use|n't use|instead of|[aA]void) )(?:(?!camelCase|reStruct)[a-z]{2,}(?:[A-Z][a-z]+)+|FIXME|[A-Z][a-z]+(?:[A-Z][a-z]+)*(?:Builder|Manager|Exception|Util))`,
    String.raw`[a-z][\w.-]*(?:/[\w.-]+)+\*`,
    'use(?:Memo|Callback|Effect|LayoutEffect|Context)',
    String.raw`(?:new )?[a-zA-Z]\w+(?:\.\w+)*\(\)`,
    String.raw`--[a-z][\w-]+`,
    String.raw`console\.\w+(?:\(\))?`,
    String.raw`(?:os|fmt|System|Thread|time|datetime|Date|Math|JSON)(?:\.[a-zA-Z]\w+)+(?:\(\))?`,
    String.raw`(?!(?:Node|Next|Vue|Nuxt|Three|Moment)\.js)[\w.*/-]*[\w*]\.${EXTENSION}`,
    String.raw`\.env(?:\.\w+)?|\.git(?:ignore|attributes|modules)|\.editorconfig|node_modules|noqa|(?<=(?:remove|delete|edit|modify|change|to|,|or) (?:the )?)(?:LICENSE|NOTICE|CODEOWNERS|README(?= unless| without))`,
    String.raw`/?(?:src|packages|apps|crates|internal|pkg)/[\w.-]*\w(?:/[\w.-]*\w)*|/[\w-]+(?:/[\w-]+)*/\*`,
    String.raw`[\w.-]+(?:/[\w.-]+)*/(?=[\s,.)]|$)`,
    `@ts-[a-z-]+`,
    String.raw`@[A-Z][a-z]+[A-Z]\w+|(?<=\b(?:use|no|or) )@(?:[A-Z][a-z]+|author)|\.[a-z]\w+\(\)`,
    '(?:has|get|set)attr',
    String.raw`(?:org|com|java|javax)(?:\.[a-z]\w+){2,}`,
    'eslint-disable(?:-next-line|-line)?',
    '(?:Docker|Make|Jenkins|Pip|Gem)file',
    '(?<=[rR]un )[a-z]+_[a-z_]+',
    '(?<=(?:[uU]se|[rR]un|[cC]all|[iI]nvoke) )(?:cargo|eslint|prettier|biome|ruff|black|node|make|cmake|go)(?= directly)',
    String.raw`(?:\w+::)+\w+\*?`,
    String.raw`(?<=\b(?:instead of|over|like) )(?:org\.\w+|[A-Z][a-z]+(?:[A-Z][a-z]+)+(?<!Script|Hub|Lab))(?=[,.)]|$| \()`,
    PLAIN_PROGRAM,
    String.raw`(?!${ALSO_ENGLISH}\b)${LIBRARY}`,
    String.raw`(?<=\b(?:[uU]se|import|not|never|instead of|over|depend on) )${ALSO_ENGLISH}(?=[,.;)]|$| or | library| package)`,
  ].join('|')})(?![\w-]|\.\w)`,
  'g',
);

/** `git add/commit` and `console.log/warn` each name two things. */
const SHARED_START = /`(git |(?:npm|pnpm|yarn|swift|cargo|go|dotnet) |console\.)([a-z]+(?:\/[a-z]+)+)`/g;

/** A sentence without its markup, and with backticks around the code that its writer left bare. */
export function plainOf(markdown: string): string {
  const text = markdown
    .replace(/[\u2010\u2011]/g, '-')
    .replace(/\\`([^`\\]+)\\`/g, '`$1`')
    .replace(/(?<=\w-) (?=edit)/g, '')
    .replace(/(?<=\w`):s\b/g, 's')
    .replaceAll('(..)', '(...)')
    .replace(/``+ ?(.+?) ?``+/g, (_, code: string) => `\`${code.replaceAll('`', "'")}\``)
    // Elixir names a function with its arity: `IO.inspect/2`.
    .replace(/(?<=`[A-Z][\w.]*\.[a-z_]+[!?]?)\/\d(?=`)/g, '')
    // `history.pushState/replaceState` names two members of one object.
    .replace(/`((?:\w+\.)+)([a-z]+[A-Z]\w+|[A-Z]\w+)\/(\w+)`/g, '`$1$2`, `$1$3`')
    .replace(SHARED_START, (_, start: string, ends: string) => `\`${start}${ends.replaceAll('/', `\`, \`${start}`)}\``);
  return inProse(text.replace(/ \(`[—–]`\)/g, ''), (prose) =>
    prose
      .replace(
        /\]\([^)]*\)|\]\[\w*\]|\[[ x]\] |\[!\w+\]|\[(?![\w ]+\]["”])|<\/?\w+>|\*\*|(?<!\w)__|__(?!\w)|\uFE0F|\\(?=[*_])/g,
        '',
      )
      .replace(/(?<![\w/.])([*_])(\w[^*_]*)\1(?!\w)/g, '$2')
      .replaceAll('’', "'")
      .replace(
        /\b(?:NPM|PNPM|UV|Yarn|Poetry|Lodash|Axios|Zod|jQuery|Mockito|Lombok|Jest|Bun|Moment(?!\.)|PowerMock|RuboCop|RSpec|Redux|Enzyme|Sinon|Mocha|Guava|Hamcrest|Conda|Pipenv|Testify)\b/g,
        (name) => name.toLowerCase(),
      )
      .replace(
        /(?<=\b(?:not|instead of|(?:not|never) use) )(?:eslint|prettier|ESLint|Prettier|Black|Webpack|MkDocs|Make)(?=[).,]|$| or )|(?<=, not )make(?=\W*$)/g,
        (name) => `\`${name.toLowerCase()}\``,
      )
      .replace(/ ?\((?:—|["“]—["”])\)/g, '')
      .replace(/["“]—["”]/g, 'em dashes')
      .replace(/"([a-z:]+)"(?=(?: or "[a-z:]+")? (?:command|script)s?\b)/g, '`$1`')
      .replace(/(?<!cargo )\bclippy(?= directly)/gi, 'cargo clippy')
      .replace(/\bCMake(?= directly)/g, 'cmake')
      .replace(PAIR, '$1 or ')
      .replace(BARE_CODE, '`$&`')
      .replace(/\\?["'](`[^`]+`)\\?["']/g, '$1'),
  ).trim();
}

const BREAK =
  /(?<=[.!?][*_)"”]{0,3})(?<!\b(?:e\.?g|i\.?e|etc|vs|cf|incl)\.) (?:(?![a-z)])|(?<=(?:[a-z.]{4}[a-z]|`)\. )(?<!approx\. )(?=[a-z]))|(?<=`\.) (?=`)| (?=[❌🚫⛔].*\w)(?<=\w.{0,3} )| (?=\*\*[A-Z][\w' ]{1,30}(?::\*\*|\*\*:))(?<=[\w`)] )|(?<= [•·]) /gu;

/** The sentences of a text on one line, each with its offset. One also starts at each of the `known` offsets. */
export function splitSentences(text: string, known: readonly number[] = []): Array<{ text: string; offset: number }> {
  const found = [...maskCode(text).matchAll(BREAK)].map(({ index }) => index + 1);
  const starts = [...new Set([0, ...found, ...known])].sort((one, other) => one - other);
  return starts.map((offset, index) => ({ text: text.slice(offset, starts[index + 1]).trim(), offset }));
}

/** A part of a sentence as a sentence of its own. */
export function asSentence(words: string): string {
  const text = words.replace(/^[\s,;:(—–→✅-]+|[\s,;:(—–.!-]+$|,? (?:and|but)\s*$/gu, '');
  const closed = text.includes('(') ? text : text.replace(/\)$/, '');
  return `${closed.charAt(0).toUpperCase()}${closed.slice(1)}.`;
}

export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
