import { posix } from 'node:path';
import { EVERY, isGlob, STAR, UNKNOWN } from '../marks.ts';
import { changeFolder } from '../programs/builtins.ts';
import { landings, place, readWhole } from '../programs/copies.ts';
import { removeRegistryKey } from '../windows/programs.ts';
import { type Cmdlet, type Cmdlets, filesOf, located, namedPaths, PATHS, type Use } from './cmdlet.ts';
import { filtered } from './listings.ts';
import { derived, textOf, type Value } from './values.ts';

const TEXT_OPTIONS = 'force nonewline encoding= passthru asbytestream';
const contentOf = (value: Value | undefined): string => (value ? `${textOf(value, '\n')}\n` : UNKNOWN);
const isFiltered = ({ given }: Use): boolean => ['include', 'filter', 'exclude'].some((name) => given.has(name));

/** The paths, narrowed by `-Include`, `-Filter` and `-Exclude`. */
function chosen(use: Use): string[] {
  return filesOf(use).flatMap((path) => {
    if (isFiltered(use) && posix.basename(path) === STAR) return filtered(use, posix.dirname(path));
    return isFiltered(use) && !isGlob(path) && use.call.isFolder(path) ? filtered(use, path) : [path];
  });
}

function remove(use: Use): void {
  const { call, given } = use;
  const recursive = given.has('recurse');
  for (const path of namedPaths(use)) if (recursive) removeRegistryKey(call, path);
  for (const path of [...chosen(use), ...textOf(given.rest, '\0').split('\0').filter(Boolean)]) {
    if (recursive || path.includes(EVERY)) call.erase(located(call, path));
    else call.remove(located(call, path), false);
  }
}

const writes = (append: boolean): Cmdlet => [
  `${PATHS} value* ${TEXT_OPTIONS}`,
  (use) => {
    const value = use.given.value('value');
    for (const path of namedPaths(use, false))
      if (/^env:/i.test(path)) use.host.set(path.toLowerCase().replace(/[\\/]/, ''), value ?? use.input ?? []);
    for (const path of filesOf(use, value !== undefined)) use.call.write(path, contentOf(value ?? use.input), append);
  },
];

/** `Out-File` and its kind. `shows` says that the input goes on down the pipe. */
const saves = (isText: boolean, shows = false): Cmdlet => [
  `path|filepath* literalpath|lp= append ${TEXT_OPTIONS} inputobject= width= variable= noclobber notypeinformation delimiter=`,
  (use) => {
    const value = use.given.value('inputobject') ?? use.input;
    for (const path of filesOf(use, false))
      use.call.write(path, contentOf(isText ? value : undefined), use.given.has('append'));
    return shows ? value : [];
  },
];

const transfers = (moves: boolean): Cmdlet => [
  `recurse force ${PATHS} destination* filter= passthru container`,
  (use) => {
    const { call, given } = use;
    const destination = located(call, given.text('destination') ?? '.');
    for (const [source, target] of landings(call, chosen(use), destination, false)) {
      if (moves) call.remove(source, true);
      else readWhole(call, source);
      place(call, source, target);
    }
  },
];

function create(use: Use, usual: string): Value {
  const { call, given } = use;
  const [type, name, value] = [
    (given.text('itemtype') ?? usual).toLowerCase(),
    given.text('name'),
    given.value('value'),
  ];
  const folders = namedPaths(use, false).length > 0 ? filesOf(use, false) : ['.'];
  const paths = folders.map((path) => (name === undefined ? path : `${path}/${name}`));
  for (const path of paths) {
    const target = located(call, textOf(value));
    if (type.startsWith('d')) call.makeFolder(path);
    else if (!/^[sjh]/.test(type)) call.write(path, contentOf(value ?? use.input ?? []));
    else call.touch('link', path);
    // A hard link is the file itself, under a name that no rule knows.
    if (type.startsWith('h')) call.touch('write', target);
    if (/^[sj]/.test(type)) call.files.assumeLink(call.resolve(path), call.resolve(target));
  }
  return paths;
}

const PROPERTIES = `${PATHS} force name* value* aclobject=`;
const NEW_ITEM = 'path* force name= itemtype|type= value|target=';

export const FILE_CMDLETS: Cmdlets = {
  'remove-item ri rm rmdir rd del erase': [`recurse force ${PATHS} filter= stream=`, remove],
  'set-content set-item si': writes(false),
  'add-content ac': writes(true),
  'out-file': saves(true),
  'tee-object tee': saves(true, true),
  'export-csv epcsv export-clixml start-transcript': saves(false),
  'clear-content clc set-acl set-itemproperty sp': [
    PROPERTIES,
    (use) => {
      for (const path of filesOf(use)) use.call.write(path);
    },
  ],
  'unblock-file': [PROPERTIES, () => []],
  'copy-item cpi cp copy': transfers(false),
  'move-item mi mv move': transfers(true),
  'rename-item rni ren': [
    `force ${PATHS} newname* passthru`,
    (use) => {
      const { call, given } = use;
      const name = given.value('newname')?.find((item) => typeof item === 'string') ?? UNKNOWN;
      for (const path of filesOf(use)) {
        call.remove(path, call.isFolder(path));
        call.write(`${posix.dirname(path)}/${posix.basename(located(call, name))}`);
      }
    },
  ],
  'new-item ni': [NEW_ITEM, (use) => create(use, 'file')],
  'mkdir md': [NEW_ITEM, (use) => create(use, 'directory')],
  'get-content gc cat type import-csv ipcsv import-clixml format-hex fhx': [
    `${PATHS} raw totalcount|head|first= tail|last= encoding= wait force delimiter= readcount= asbytestream`,
    (use) => filesOf(use).map((path) => use.call.read(path, path.includes(EVERY) ? 'read-tree' : 'read')),
  ],
  'select-string sls': [
    `pattern* ${PATHS} simplematch casesensitive list quiet raw notmatch allmatches context= encoding= inputobject=`,
    (use) => {
      // Piped text is searched as text. Only a listing is opened.
      const piped = filesOf(use).filter((path) => /^[^\s]+$/.test(path) && path.includes('/'));
      const paths = namedPaths(use, false).length > 0 ? filesOf(use) : piped;
      return derived(
        use.input,
        paths.map((path) => use.call.read(path)),
      );
    },
  ],
  'compress-archive': [
    `${PATHS} destinationpath* force update compressionlevel=`,
    (use) => {
      for (const path of filesOf(use)) readWhole(use.call, path);
      use.call.write(located(use.call, use.given.text('destinationpath') ?? ''));
    },
  ],
  'expand-archive': [
    `${PATHS} destinationpath* force passthru`,
    ({ call, given }) => {
      const folder = given.text('destinationpath');
      if (folder) call.touch('write', `${located(call, folder)}/${UNKNOWN}`);
    },
  ],
  'set-location sl cd chdir push-location pushd': [
    `${PATHS} passthru stackname=`,
    (use) => {
      const { call } = use;
      if (call.name.startsWith('push')) call.scope.folderStack.push(call.scope.cwd);
      const [path = call.name.startsWith('push') ? '.' : call.files.home] = filesOf(use);
      changeFolder(call, path === '-' ? (call.scope.get('OLDPWD')?.[0] ?? UNKNOWN) : path);
    },
  ],
  'pop-location popd': ['', ({ call }) => void changeFolder(call, call.scope.folderStack.pop() ?? call.scope.cwd)],
  'get-location gl pwd': ['', ({ call }) => [call.scope.cwd]],
  'new-temporaryfile': ['', ({ host }) => [`${textOf(host.get('env:temp'))}/${UNKNOWN}`]],
};
