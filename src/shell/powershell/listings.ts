import { posix } from 'node:path';
import type { Call } from '../call.ts';
import { asGlob, EVERY, isGlob, STAR, UNKNOWN } from '../marks.ts';
import { fits } from '../wildcard.ts';
import { type Cmdlets, filesOf, namedPaths, PATHS, PROVIDER_PATH, type Use } from './cmdlet.ts';
import { isBlock, textOf, textsOf, type Value } from './values.ts';

// A listing is one path that stands for all of its entries: `src/*` for a folder, `src/**` for a whole tree.

/** What a search for these names finds in a folder: a pattern for each, and the rule files that it would meet. */
export function entriesNamed(call: Call, folder: string, names: readonly string[], isDeep: boolean): string[] {
  const patterns = names.map(asGlob);
  if (patterns.some((pattern) => pattern === STAR || pattern === `${STAR}.${STAR}`))
    return [`${folder}/${isDeep ? EVERY : STAR}`];
  const met = call.files
    .ruleFilesIn(call.resolve(folder))
    .filter((file) => isDeep || !file.includes('/'))
    .filter((file) => patterns.some((pattern) => fits(pattern.toLowerCase(), posix.basename(file).toLowerCase())));
  return [...patterns, ...met].map((name) => `${folder}/${name}`);
}

/** The paths that a cmdlet's `-Include`, `-Filter` and `-Exclude` leave of what is in a folder. */
export function filtered({ call, given }: Use, folder: string): string[] {
  const names = [...given.texts('filter'), ...given.texts('include')];
  const [excluded, isDeep] = [given.texts('exclude').map(asGlob), given.has('recurse')];
  if (names.length === 0 && excluded.length === 0) return entriesNamed(call, folder, ['*'], isDeep);
  const found =
    names.length > 0
      ? entriesNamed(call, folder, names, isDeep)
      : call.files.list(call.files.realPath(call.resolve(folder))).map((name) => `${folder}/${name}`);
  return found.filter((path) => !excluded.some((name) => fits(name.toLowerCase(), posix.basename(path).toLowerCase())));
}

function children(use: Use): Value {
  const { call, given } = use;
  if (namedPaths(use).some((path) => PROVIDER_PATH.test(path))) return [UNKNOWN];
  const paths = filesOf(use);
  return (paths.length > 0 ? paths : ['.']).flatMap((path) => {
    call.touch('name', path);
    const [folder, name] = [posix.dirname(path), posix.basename(path)];
    if (name === STAR) return filtered(use, folder);
    if (isGlob(name)) return [path, ...entriesNamed(call, folder, [name], given.has('recurse'))];
    return call.files.kindOf(call.resolve(path)) === 'file' ? [path] : filtered(use, path);
  });
}

/** The names that a condition asks for, as wildcards. None if it asks for something else, or rules names out. */
function namesAskedFor(condition: string): string[] {
  const tests =
    /\b(name|fullname|basename|extension)\s+-[ic]?(eq|like|match|in)\s+((?:[@(\s,]*(?:'[^']*'|"[^"]*"))+|[^\s)]+)/gi;
  return [...condition.slice(0, 2000).matchAll(tests)].flatMap(([, property = '', operator = '', values = '']) =>
    (values.match(/[^'"@(,\s|]+/g) ?? []).map((value) => {
      const name = operator.toLowerCase() === 'match' ? `*${value.replace(/[\\^$()]/g, '')}*` : value;
      const lower = property.toLowerCase();
      return lower === 'extension' ? `*${name}` : lower === 'basename' ? `${name}.*` : name.replace(/.*[\\/]/, '');
    }),
  );
}

/** A filter leaves some entries of a listing: those that it names, or else ones that are not known. */
function narrowed(call: Call, input: Value, condition = ''): Value {
  const names = namesAskedFor(condition).filter((name) => name !== '*');
  return input.flatMap((item): Value => {
    if (typeof item !== 'string' || !/\/[\uE003\uE004]$/.test(item)) return [item];
    const folder = item.slice(0, -2);
    return names.length > 0 ? entriesNamed(call, folder, names, item.endsWith(EVERY)) : [`${folder}/${UNKNOWN}`];
  });
}

export const LISTINGS: Cmdlets = {
  'get-childitem gci dir ls': [
    `recurse|s force file|af directory|ad hidden|ah name ${PATHS} filter* depth= attributes= followsymlink`,
    children,
  ],
  'get-item gi resolve-path rvpa convert-path cvpa': [
    `force relative ${PATHS}`,
    (use) => {
      for (const path of filesOf(use)) use.call.touch('name', path);
      return filesOf(use);
    },
  ],
  'where-object where ?': [
    '',
    ({ call, given, input = [], host }) => {
      for (const block of given.rest.filter(isBlock)) host.runBlock(block, input);
      return narrowed(call, input, call.args.join(' '));
    },
  ],
  'select-object select': [
    'property* expandproperty= first= last= skip= skiplast= index= unique excludeproperty=',
    ({ call, given, input = [] }) =>
      ['first', 'last', 'index'].some((name) => given.has(name)) ? narrowed(call, input) : input,
  ],
  'join-path': [
    'path* childpath* additionalchildpath= resolve',
    (use) => {
      const more = textsOf([...(use.given.value('additionalchildpath') ?? []), ...use.given.rest]);
      return namedPaths(use).flatMap((path) =>
        use.given.texts('childpath').map((child) => [path, child, ...more].join('/')),
      );
    },
  ],
  'split-path': [
    `${PATHS} parent leaf leafbase extension`,
    (use) => {
      const path = textOf(filesOf(use).slice(0, 1));
      if (use.given.has('leafbase') || use.given.has('extension')) return [UNKNOWN];
      return [use.given.has('leaf') ? posix.basename(path) : path === UNKNOWN ? path : posix.dirname(path)];
    },
  ],
};
