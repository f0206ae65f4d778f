import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import { DEFAULT_ACCESS, type FileAccess } from '../checks/check.ts';
import { type Draft, orNone, type Subject, toneOf } from './draft.ts';
import type { Layout } from './layout.ts';
import type { Limits } from './limits.ts';
import { fixedWords, isCommand, isPath } from './names.ts';

const LANGUAGE = /[<{](?:lang|language|locale)[>}]/;
export const OCCASION =
  /\b(?:outside(?: of)?|except (?:during|for|in)) (?:the |an? )?(?:\w+ )?(?:releases?|regeneration)\b|\b(?:that are|once|after) (?:\w+ ){0,3}(?:already|merged|applied|committed|released)\b/i;
export const TRANSLATIONS = [
  '**/{locale,locales,_locales,i18n,l10n,translations}/**/*.{json,yml,yaml,po,ftl,xlf,arb}',
  // Folders of these names also hold other things, so the name of a language must follow.
  '**/{lang,messages}/{??,??[-_]*}{,/**/*}.{json,yml,yaml,po,ftl,xlf,arb}',
  '**/locales/{??,??[-_]??}.{ts,js}',
  '**/values-*/strings.xml',
  '**/*.lproj/*.strings',
];
/** What stands among the translations and is none: the English source, the settings of their tools, and a test's input. */
export const UNTRANSLATED = [
  '**/{en,en[-_.]*,*[._]en.*,Base.lproj}',
  '**/{locale,locales,i18n,l10n,translations}/{config,*.config,index,package,project,schema,tsconfig*}.*',
  '**/{fixtures,__fixtures__,testdata}',
];
const PRINTS = /^(?:git cliff|(?:python3?|node|ruby) \S+\.\w+)(?: |$)/;
const BUILT = /(?:^|\/)(?:dist|build|target|out|coverage|_*generated_*|gen)$|[._](?:gen|generated|pb)\.[\w*]+$/;
const INSTALLED =
  /(?:^|\/)(?:node_modules|\.?venv|__pycache__|\.(?:next|nuxt|svelte-kit|turbo|gradle|dart_tool|tox|cache|\w+_cache))$/;
/** Some projects commit these, and others install them. */
const MAY_BE_INSTALLED = /(?:^|\/)(vendor|Pods)$/;
const BY_HAND = /generat|\b(?:by hand|hand-edit|manual|directly|artifacts?|build output)/i;

/** A rule about the existing migrations leaves the agent free to mend the one that it has just written. */
export const isAboutHistory = (action: string): boolean =>
  /\b(?:existing|applied|merged|released|published|committed|shipped|past|old|previous|earlier)\b/i.test(
    maskCode(action),
  ) && /migrat/i.test(action);

const isBelow = (path: string, folder: string): boolean =>
  path.replace(/^\.\/|\/$/g, '').startsWith(`${folder.replace(/^\.\/|\/[.*]*$/g, '')}/`);

/** Whether a build or an install makes this folder again. */
function isRemade(pattern: string, layout: Layout): boolean {
  const [, name] = MAY_BE_INSTALLED.exec(pattern) ?? [];
  return name ? !layout.mayHaveFolder(name, true) : BUILT.test(pattern) || INSTALLED.test(pattern);
}

/** A file that the pattern covers. */
export function sampleOf(pattern: string): string {
  const path = pattern
    .replace(/\{([^,}]*)[^}]*\}/g, '$1')
    .replaceAll('**/', '')
    .replace(/\*+/g, 'example');
  return /\.[^/]*$|(?:^|\/)[A-Z]\w*$/.test(path) ? path : `${path}/example`;
}

/** The command that makes a file, if the words name one. */
function generatorIn(words: string): string | undefined {
  if (!/generat|\b(?:from|via|by|run)\b/i.test(maskCode(words))) return undefined;
  return codeSpansOf(words).find((span) => isCommand(span) && span.includes(' ') && !/ (?:sync|install)$/.test(span));
}

/** "Run `make types`.", if the words name the command that makes a file. */
export function regenerationIn(words: string): string | undefined {
  const command = generatorIn(words);
  return command && `Change its source, and run \`${command}\`.`;
}

/** The conditions and examples of a check on these patterns. */
export function onPaths(
  path: string[],
  access: readonly FileAccess[],
  except: readonly string[] = [],
): Omit<Draft, 'strength'> {
  const sample = sampleOf(path[0] ?? '');
  const excepted = except.filter((pattern) => !path.includes(pattern));
  const other = (['delete', 'edit', 'read'] as const).find((one) => !access.includes(one));
  return {
    path,
    access: access.join() === DEFAULT_ACCESS.join() ? undefined : [...access],
    except: orNone(excepted),
    stops: [sample],
    passes: [
      ...excepted.slice(0, 1).map(sampleOf),
      other && other !== 'delete' ? { [other]: sample } : access.includes('read') ? 'other' : { read: sample },
    ],
  };
}

export function pathDraft(
  names: readonly string[],
  access: readonly FileAccess[],
  limits: Limits,
  subject: Subject,
): Draft[] {
  const { clause, passage, layout, recommended } = subject;
  // "`*.json` files in `locales/`"
  const [folder] = limits.in.length === 1 && !/\.[^/]*$/.test(limits.in[0] ?? '') ? limits.in : [];
  const isDirect = /\bdirectly (?:in|under|inside) `/.test(clause.action) && !access.includes('edit');
  const patterns = names
    .flatMap((name) => layout.patternOf(name) ?? [])
    .map((pattern) =>
      folder && folder !== pattern && pattern.startsWith('**/')
        ? `${folder}/${isDirect ? pattern.slice('**/'.length) : pattern}`
        : pattern,
    );
  // A rule that holds on most occasions gives a reminder. One about a part of a file gives nothing.
  const isPartial = (limits.unseen === 'place' && !OCCASION.test(clause.action)) || /` to use /.test(clause.action);
  if (patterns.length === 0 || access.length === 0 || isPartial || (limits.in.length > 0 && !folder)) return [];
  const words = [...passage.earlier, passage.plain, passage.later].join(' ');
  // Removing a generated file is part of making it again, and a folder of records may still get new ones.
  const sparedFor = (pattern: string): FileAccess | undefined => {
    if (!access.includes('edit')) return undefined;
    if (/\b(?:existing|applied|merged|released)\b/i.test(clause.action)) return 'create';
    const isMade = BY_HAND.test(maskCode(words)) || isRemade(pattern, layout);
    return isMade && !/\bor (?:delete|remove)\b/i.test(clause.action) ? 'delete' : undefined;
  };
  const sources = codeSpansOf(clause.wanted)
    .filter(isPath)
    .flatMap((name) => layout.patternOf(name) ?? []);
  const inside = sources.filter((source) =>
    patterns.some(
      (pattern) =>
        source.startsWith(`${pattern.replace('**/', '')}/`) || source.endsWith(pattern.replace('**/*.', '.')),
    ),
  );
  const examples = patterns.some((pattern) => /\.env.*\*/.test(pattern)) ? ['**/.env*.{example,sample,template}'] : [];
  // The file may itself tell the agent to clear a cache in there.
  const isInside = (arg = ''): boolean => names.some((name) => isBelow(arg, name));
  const cleanups = (recommended.get('rm') ?? [])
    .filter(([program, ...args]) => program === 'rm' && args.some((arg) => isInside(arg)))
    .map((command) => command.join(' '));
  // Or to build into it.
  const builds = (recommended.get('-o') ?? [])
    .filter((words) => isInside(words[words.indexOf('-o') + 1]))
    .map((words) => words.slice(0, 2).join(' '));
  // The program that the advice names may write through a redirection.
  const generators = /\b(?:re)?generate\b/i.test(clause.wanted)
    ? codeSpansOf(clause.wanted).filter((span) => /^[a-z][\w-]*gen(?:erat\w+)?$|^(?:mockery|sqlc|protoc)$/.test(span))
    : [];
  const remakes = generatorIn(words) ?? '';
  if (PRINTS.test(remakes)) generators.push(fixedWords(remakes).slice(0, 2).join(' '));
  // Translations are made from the English files, which stay open.
  const english = names.flatMap((name) =>
    LANGUAGE.test(name) ? (layout.patternOf(name.replace(LANGUAGE, 'en')) ?? []) : [],
  );
  if (/\bnon-english|\bother (?:locale|language|translation)/i.test(clause.action)) english.push(...UNTRANSLATED);
  // "Standalone changes" and "large edits" leave other changes allowed.
  const isSome = /^mak\w+ (?!any|manual|direct)\w+ (?:changes|edits)/i.test(clause.action);
  const tone = toneOf(clause, isSome ? { ...limits, strength: 'remind' } : limits);
  return [...new Set(patterns.map(sparedFor))].map((spared) => ({
    ...tone,
    instead: tone.instead ?? regenerationIn(words),
    ...onPaths(
      [...new Set(patterns)].filter((pattern) => sparedFor(pattern) === spared),
      access.filter((one) => one !== spared),
      [...limits.except, ...inside, ...examples, ...english],
    ),
    committed: (access.includes('edit') && isAboutHistory(clause.action)) || undefined,
    unless: orNone([...cleanups, ...builds, ...generators]),
  }));
}
