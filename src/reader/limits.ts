// Reads the words that limit a rule: "in tests", "except `vendor/`", "unless the user asks".

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import type { Strength } from './clause.ts';
import type { Layout } from './layout.ts';
import { isExcuse, isPath } from './names.ts';
import { withoutTicks } from './prose.ts';
import { anyOf } from './vocabulary.ts';

export type Message = 'commit' | 'pr' | 'comment' | 'issue';

export interface Limits {
  /** What the limits make of the rule's strength, if anything. */
  strength?: Strength;
  /** It may be done when a person agrees. */
  byConsent: boolean;
  in: string[];
  except: string[];
  /** Flags that make a command right. */
  flags: string[];
  /** Code that stays allowed: `console.error`, in a rule against the console. */
  allowed: string[];
  /** It is about these messages, and not about files. */
  messages: Message[];
  /** The words after the object that are no limit: a noun ("scripts"), or further items of a list ("or push"). */
  rest: string;
  /** A limit that no check can see: a purpose ("for parsing"), or a place ("in hot paths"), which is narrower. */
  unseen?: 'purpose' | 'place';
  /** The unseen limit leaves most uses allowed ("inside loops", "outside the parser"), so even a reminder is wrong. */
  isNarrow?: boolean;
  /** What stands around the rule excuses calls that no check can tell from the others, so it gives none. */
  isHopeless?: boolean;
  /** It names files beside messages: "in source or commits". */
  isInFilesToo?: boolean;
}

export const TESTS = [
  '**/{test,tests,__tests__,spec,e2e}',
  '**/*{.test,.spec,_test,_spec}.*',
  '**/{test_*,tests.rs,conftest.py}',
];
export const NOT_SHIPPED = [...TESTS, '**/{scripts,examples,benches,benchmarks}'];
/** What a project has beside its library code. */
const PROGRAMS = '**/{main.rs,build.rs,main.go,__main__.py,bin,cmd}';
export const DOCS = '**/*.{md,mdx,rst,txt}';
export const LANGUAGES = {
  typescript: '**/*.{ts,tsx,mts,cts,vue,svelte}',
  javascript: '**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}',
  python: '**/*.{py,pyi}',
  rust: '**/*.rs',
  go: '**/*.go',
  java: '**/*.{java,kt}',
  kotlin: '**/*.{kt,kts}',
  swift: '**/*.swift',
  ruby: '**/*.rb',
  css: '**/*.{css,scss}',
  c: '**/*.{c,h,cc,cpp,cxx,hpp,hh,m,mm}',
  csharp: '**/*.cs',
  php: '**/*.php',
};

const CONSENT =
  /\b(?:(?<ask>without|until|before)|unless|if not|except (?:when|if|on|with)) (?:[\w'/-]+,? ){0,10}?(?:ask|request|instruct(?:ed|ions?|s)?\b|told|tells?\b|approv|permission|permitted|confirm|consent|discuss|authoriz|sign-off|consult|go-ahead|direct(?:ed|ion)|say(?:s|ing)?\b|checking with|agree|prompted|coordinat|wants?\b|specifie[sd]|(?:human|maintainer|team) review|review(?:ed)?\b|raising).*/i;
const EXCEPTION =
  /\(?\b(?:except(?: for)?|other than|apart from|excluding|but not|outside(?: of)?|(?:allowed|ok|okay|fine)(?: only)?(?= in)|unless|without)\b.*/i;
const SOFTENER =
  /\b(?:(?:where|when|whenever|wherever|if)(?: at all)? (?:possible|practical|feasible|applicable|appropriate|you can).*|(?:if|when) (?:an?|there is an?) (?:\w+ )?alternative.*|by default|as (?:much|far) as possible|(?:during|for) (?:local |normal |regular )?(?:development|iteration)(?=\W*$)|while (?:iterating|developing)|generally|lightly|casually|routinely|blindly|unnecessarily)\b/i;
const PLACE =
  /(?:^|\s)\(?(?:in|inside(?: of)?|within|under|into|throughout|across|from(?= (?:the )?(?:`|production|library|tests|staging))|to(?= (?:the |a |any |your |new )?(?:commit|PR|pull request|tests?\b|(?:source )?(?:files|code)\b))) /i;
const IS_TESTS = /^(?:[\w-]+ ){0,2}?(?:tests?|specs?|testing)(?: (?:files?|code|suites?|cases?))?\b/i;
const IS_SHIPPED =
  /^(?:production|prod|library|lib|non-test|business|application|app|runtime|shipped|implementation|source|src)\b/i;
const IS_ANYWHERE =
  /^packages\W*$|^(?:(?:new(?: or| and)?|edited|changed|committed|final|our|your|this|any|all|entire|whole|existing|normal|regular|checked-in|submitted|shell|bash) )*(?:bash\W*$|code|prose|commands|codebase|repo|repository|project|monorepo|workspace(?! (?:director|folder|package))|files?|general|favou?r|place|any case|context|circumstances|responses|(?:Next\.js|React|Vue) (?:projects|apps)|sessions?|environment|type annotations|type hints|subprocess calls|annotations|types|signatures|imports)\b/i;
const FOLDER = new RegExp(
  `^${anyOf('components controllers models views services routes migrations scripts frontend backend server client core examples handlers')}$`,
);
const AND_ITS_CONTENTS =
  /,? (?:or|and) (?:its contents|(?:any(?:thing)?|the|all)(?: \w+)? (?:with)?(?:in|inside|under) (?:it|them))\b/i;
/** Parts of a file, and moments. A rule that holds only there leaves the ordinary use alone. */
const NARROW = new RegExp(
  String.raw`\`|\b${anyOf(`
    loops? hot functions? methods? constructors? bod(?:y|ies) render\\w* callbacks? closures? transactions? blocks? level
    same both alone twice parallel$ background concurrently together between that which whose already another sections? fields? signatures?
    parameters? arguments? names? variables? time until after before`)}\b`,
  'i',
);
/** One kind of file among its like, which no name tells from the others: "server components". */
const SOME_FILES = /\w (?:components?|files?|modules|classes|packages|routes|pages|views|handlers)\W*$/i;
const NO_FOLDER = new RegExp(
  `^${anyOf('code paths? files? modules? packages? layers? the and or app src lib main use new for any api')}$`,
);
/** Words after an object that only stress the rule. */
const STRESS = new RegExp(
  String.raw`\b(?:by hand|in place$|with a string literal|as (?:an? )?placeholders?|at all(?: costs| times)?|at once|on (?:the \w+'s|my|our|their) behalf|(?:by|of) your own \w+|(?:lying )?around$|behind$|at any (?:point|time)|for any (?:reason|purpose)(?: whatsoever)?|by any means|by (?:you|an agent|agents)|on (?:this|my|the user's) (?:machine|computer)|from scratch|on (?:your|its) own|(?:or|and) (?:any )?(?:similar|others?|the like)\b.*|(?:main )?entry point|on the host|(?:on|in|against|to) (?:the |this |our )?(?:[\w-]+ )?(?:GitHub(?: repo\w*)?|repo\w*)|in any (?:form|way)|for the user|in (?:the|your) PR$|after (?:a|the|your) task is \w+|when (?:creating|opening) (?:an? )?(?:PRs?|pull requests?)|during your \w+|at the moment|for now|for (?:any |all )?new (?:code|changes|work)|going forward|from now on|as an? (?:AI )?agent|(?:to|on|in) (?:git|version control|source control)|via \x60_+\x60$|on behalf of (?:the |a )?\w+|from (?:(?:your|an?) (?:own |local |developer |dev )?(?:machine|laptop)|the (?:command line|terminal|shell))|of any kind|under any circumstances|and (?:friends|similar)|as an? type|${anyOf(`
    directly manually yourself anywhere everywhere ever again locally here etc automatically autonomously proactively
    first inline allowed either too please now anymore globally exclusively`)})\b`,
  'gi',
);
/** Words after an object that say what it is. */
const KIND = new RegExp(
  String.raw`\b${anyOf(`
    files? director(?:y|ies) subdirectories folders? commands? invocations? scripts? flags? options? types? keyword variants? properties
    statements? calls? functions? methods? macros? module library package crate binary executable class(?:es)? syntax api attributes?
    annotations? decorators? comments? directives? blocks? casts? assertions? imports? usage operator hooks? helpers?
    modifier tags? elements? contents? tool cli clauses? patterns? components? constructors? variables? utilities rules?
    sections? checklists? triggers? events? changes branch(?:es)? code errors warnings prefix(?:es)? trailers? lines?
    generated assets artifacts ones declarations? footers? modules buckets? lock-?files? tree facade suffix extension loops? barrel arguments? sweeps? runs? entries style pragmas? operations? fields? filter props? configs? namespace framework interface`)}\b`,
  'gi',
);

function languageIn(words: string): string | undefined {
  const name =
    /\b(?:typescript|javascript|python|rust|java|kotlin|swift|ruby|css)\b/i.exec(words)?.[0] ??
    /\b(?:Go|PHP)\b|\bC(?=(?:\+\+)? (?:code|files|sources))/.exec(words)?.[0];
  return name && LANGUAGES[name.toLowerCase() as keyof typeof LANGUAGES];
}

const pathsIn = (words: string, layout: Layout): string[] =>
  codeSpansOf(words)
    .filter((span) => (isPath(span) || (span.startsWith('.') && layout.has(span))) && !/^[@~]/.test(span))
    .flatMap((path) => layout.patternOf(path) ?? []);

/** The folders that are named like the words of a place: `Views` for "in view code". */
function foldersIn(words: string, layout: Layout): string[] {
  const names =
    withoutTicks(words)
      .toLowerCase()
      .match(/[a-z]{2,}/g) ?? [];
  const pairs = names.slice(1).map((name, index) => `${names[index]}${name}`);
  return [...names, ...pairs].filter((name) => !NO_FOLDER.test(name)).flatMap((name) => layout.foldersLike(name));
}

function readVaguePlace(words: string, limits: Limits, layout: Layout): void {
  const isOutside = /^non-/i.test(words);
  const isNarrow = NARROW.test(words);
  const folders = isNarrow || words.split(' ').length > 4 ? [] : foldersIn(words, layout);
  if (folders.length === 0) {
    limits.unseen = 'place';
    limits.isNarrow ||= isNarrow || isOutside || SOME_FILES.test(words);
    return;
  }
  limits[isOutside ? 'except' : 'in'].push(...folders);
  limits.strength ??= 'remind';
}

function readPlace(text: string, limits: Limits, layout: Layout): void {
  const words = text.replace(/^(?:the|an?|any|all|your|our) /i, '');
  const [plain, paths] = [withoutTicks(words), pathsIn(words, layout)];
  const language = languageIn(plain);
  const [, name = ''] =
    /^(?:@[\w-]+\/)?([\w-]+)(?: (?:code|package|crate|module|layer|files|app|directory|folder))?[\s).,]*$/.exec(
      plain,
    ) ?? [];
  if (/\bcommits?\b|^(?:the )?message body/i.test(plain)) limits.messages.push('commit');
  if (/\b(?:PRs?|pull requests?)\b(?! (?:review )?comments)/i.test(plain)) limits.messages.push('pr');
  if (/\b(?:PR|pull request|issue|review) comments\b/i.test(plain)) limits.messages.push('comment');
  limits.isInFilesToo = /\b(?:source|code|files|docs|documentation)\b(?=,| or | and |\W*$)/i.test(plain);
  if (limits.messages.length > 0) return;
  if (paths.length > 0) {
    limits.in.push(...paths);
    if (/^(?:production|non-test) /i.test(plain)) limits.except.push(...TESTS);
  } else if (/^tests? (?:or|and) (?:production|source)|^(?:production|source)(?: code)? (?:or|and) tests?/i.test(plain))
    return;
  else if (/^(?:public )?header(?:s| files)\b/i.test(plain)) limits.in.push('**/*.{h,hh,hpp}');
  else if (/^(?:CI|(?:CI |GitHub (?:Actions )?)?workflows?)(?: (?:commands|steps|files|jobs))?\W*$/.test(plain)) {
    limits.in.push('.github/workflows');
    limits.strength ??= 'remind';
  } else if (IS_SHIPPED.test(plain)) limits.except.push(...NOT_SHIPPED, ...(/^lib/i.test(plain) ? [PROGRAMS] : []));
  else if (/^(?:e2e|end-to-end|playwright|cypress) (?:tests?|specs?)/i.test(plain))
    limits.in.push('**/*{e2e,playwright,cypress}*', '**/*.spec.*');
  else if (/^integration tests?/i.test(plain)) limits.in.push('**/*integration*');
  else if (IS_TESTS.test(plain)) {
    limits.in.push(...TESTS);
    // "In server tests" is about some of the tests.
    if (!/^(?:(?:unit|new|vitest|jest|python|go|rust|async|automated) )?(?:test|spec)/i.test(plain))
      limits.unseen = 'place';
  } else if (language && plain.split(' ').length <= 3) limits.in.push(language);
  else if (/^(?:docs|documentation|markdown)\b/i.test(plain)) limits.in.push(DOCS);
  else if (IS_ANYWHERE.test(plain) && !/\b(?:that|which|where|with)\b/.test(plain)) return;
  else if (
    name &&
    layout.mayHaveFolder(
      name.toLowerCase(),
      FOLDER.test(name) || /^[A-Z][a-z]{3,}$|^[a-z]+-(?:lib|core|api|cli|sdk)$/.test(name),
    )
  ) {
    limits.in.push(`**/${name.toLowerCase()}`, ...layout.foldersLike(name));
    // The tests of such a folder are in one of the same name.
    if (/^(?:models|controllers|views|services)$/.test(name)) limits.except.push(...TESTS);
  } else if (name && / (?:package|crate)\W*$/.test(plain) && layout.mayHaveFolder(name.toLowerCase(), true))
    limits.in.push(`**/${name.toLowerCase()}`);
  else if (words.startsWith('`') && layout.foldersLike(name).length > 0) limits.in.push(...layout.foldersLike(name));
  else readVaguePlace(words, limits, layout);
}

export function readException(words: string, limits: Limits, layout: Layout): void {
  const paths = pathsIn(words, layout);
  const flags = codeSpansOf(words).filter(isExcuse);
  // "Without updating the docs" asks for a second step, which no check can see. Nor can it see a comment on another line.
  if (
    /^without\b/i.test(words) &&
    flags.length === 0 &&
    !/^(?!.*comment).*(?:justif|reason|explain|explanat)|\bneed|regenerating|cause|argument|\bargs|filter|path|target/i.test(
      words,
    )
  ) {
    Object.assign(limits, { unseen: 'place', isNarrow: true });
    return;
  }
  if (/\bconfig(?:uration)? (?:files?|director|folder)/i.test(words)) paths.push('**/*config*');
  if (/\bbench(?:es|marks?)\b/i.test(words)) paths.push('**/bench{,es,mark,marks}');
  // A module is named without its extension.
  paths.push(...codeSpansOf(words).flatMap((span) => (/^\w+$/.test(span) ? layout.filesOf(span) : [])));
  const isTests = /\b(?:tests?|testing|specs)\b/i.test(maskCode(words));
  limits.except.push(...paths, ...(isTests ? TESTS : []), ...(/\bscripts\b/.test(words) ? ['**/scripts'] : []));
  limits.flags.push(...flags);
  limits.allowed.push(...codeSpansOf(words).filter((span) => /^\w+\.\w+(?:\(\))?$/.test(span) && !isPath(span)));
  const isSeen = paths.length + flags.length > 0 || isTests;
  if (!isSeen || /\b(?:when|if|unless)\b/i.test(maskCode(words))) limits.strength ??= 'remind';
  // "Outside the parser" is a wide exception, and nothing says where it lies.
  if (isSeen || !/^\(?outside/i.test(words)) return;
  const folders = foldersIn(words, layout);
  if (/\bmain\b/.test(words)) folders.push('**/{main.*,cmd}');
  limits.except.push(...folders);
  if (folders.length === 0) Object.assign(limits, { unseen: 'place', isNarrow: true });
}

function readPhrase(phrase: string, limits: Limits, layout: Layout): void {
  // In "in provider code (`pkg/provider/`)", the path says it better.
  let text = phrase.replace(AND_ITS_CONTENTS, '').replace(/\b(in|under) [\w -]{1,30} \((`[\w./-]+\/`)\)/i, '$1 $2');
  const take = (pattern: RegExp): string | undefined => {
    const found = pattern.exec(maskCode(text));
    if (!found) return undefined;
    const taken = text.slice(found.index, found.index + found[0].length);
    text = text.slice(0, found.index) + text.slice(found.index + found[0].length);
    return taken;
  };
  take(/^(?: like| such as|:) `_+`(?:,?(?: or| and)? `_+`)*/);
  const consent = take(CONSENT);
  if (consent) {
    limits.byConsent = true;
    const needsAnswer =
      /^(?:without|until|before)/i.test(consent) && !/\b(?:being|instruct|request|direct)/i.test(consent);
    limits.strength = needsAnswer ? 'ask' : 'remind';
  }
  const exception = take(EXCEPTION);
  if (exception) readException(exception, limits, layout);
  if (take(SOFTENER)) limits.strength ??= 'remind';
  if (take(/ on the (?:release|production) path/i)) limits.except.push(...NOT_SHIPPED);
  take(/\s?\([^)]*\)?/);
  const place = take(new RegExp(`${PLACE.source}.*`, 'i'))?.replace(PLACE, '');
  const purpose = place && / (?:for|to|when|as|if) .*/.exec(maskCode(place));
  if (place) readPlace(place.slice(0, purpose ? purpose.index : undefined), limits, layout);
  const unstressed = maskCode(text).replace(STRESS, '').trim();
  const rest = unstressed
    .replace(KIND, '')
    .trim()
    .replace(/^, (?=(?:for|when)\b)/, '');
  limits.rest += unstressed;
  // What follows a comma or an "or" is another item of the list.
  const isItem =
    /^(?:[,/+)]|(?:or|and|nor)\b)/.test(rest) &&
    !/\b(?:for|when|if|while|that|(?<!, +|comment )on|during|as|you|to [a-z]+ (?:an?|the))\b/.test(rest);
  if (!purpose && (isItem || !/[\w`]/.test(rest))) return;
  const language = /^for (?:\w+ ){1,2}$/i.test(`${rest} `) && languageIn(rest);
  if (language) limits.in.push(language);
  else if (/^(?:for|when writing) (?:all |any )?(?:unit |new )?tests\W*$/i.test(rest)) limits.in.push(...TESTS);
  else {
    limits.unseen ??=
      purpose || /^(?:for|to|when|whenever|where|just|as(?![\w ]* names)|only|merely|simply|solely)\b/i.test(rest)
        ? 'purpose'
        : 'place';
    limits.isNarrow ||=
      (NARROW.test(/^on /.test(rest) ? unstressed : rest) &&
        !/^(?:(?:just|only|merely|simply|solely) )?(?:when|whenever|to|for)\b/i.test(rest)) ||
      /^(?:if|with|while)\b|^as .*\bbackground\b|\bwhen (?!\w+ing\b|possible|you\b)/i.test(rest);
  }
}

/** The limits in the words before a rule and in those after its object. */
export function limitsOf(phrases: readonly string[], layout: Layout): Limits {
  const limits: Limits = { byConsent: false, in: [], except: [], flags: [], allowed: [], messages: [], rest: '' };
  for (const phrase of phrases) readPhrase(phrase, limits, layout);
  return limits;
}

/** The files that a heading such as "Testing" or "Python" is about. */
export function scopeOfHeading(heading: string, layout: Layout): string[] {
  const folders = pathsIn(heading, layout).filter((path) => !/\.\w+$/.test(path));
  if (folders.length > 0) return folders;
  if (/^\W*(?:(?:writing|unit) )?test(?:s|ing)?(?: (?:guidelines|conventions|rules|patterns|style))?$/i.test(heading))
    return TESTS;
  const language = heading.split(' ').length <= 3 && !/\band\b|[&/]/.test(heading) && languageIn(heading);
  return language ? [language] : [];
}
