import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
// The package's entry point is not used: making an explorer there runs `.config/config.js` of the working folder.
import { ExplorerSync } from 'cosmiconfig/dist/ExplorerSync.js';
import { readDocument } from '../core/policy/config/document.ts';
import { findCheckout } from '../git/checkout.ts';
import { type Settings, settingsSchema } from './schema.ts';

const NAMES = ['config.yaml', 'config.yml', 'config.json'];

export interface Personal {
  settings: Settings;
  warnings: string[];
}

function settingsFolder(): string {
  const { XDG_CONFIG_HOME = '' } = process.env;
  return join(isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : resolve(homedir(), '.config'), 'ruleseal');
}

const withParents = (path: string): string[] =>
  dirname(path) === path ? [path] : [path, ...withParents(dirname(path))];

/** Whether the file, or a link on the way to it, is in a worktree or the git folder of the repository at `cwd`. */
function isInRepository(file: string, cwd: string): boolean {
  const own = findCheckout(cwd);
  if (!own) return false;
  const commonDir = realpathSync.native(own.commonDir);
  return [...withParents(file), ...withParents(realpathSync.native(file)).slice(1)].some((path) => {
    const real = realpathSync.native(path);
    if ([own.workTree, commonDir].some((folder) => `${real}${sep}`.startsWith(`${folder}${sep}`))) return true;
    const other = path === file ? undefined : findCheckout(real)?.commonDir;
    return other !== undefined && existsSync(other) && realpathSync.native(other) === commonDir;
  });
}

/** The user's own settings. A file that the repository at `cwd` could have supplied is left out, with a warning. */
export function readPersonal(cwd = process.cwd()): Personal {
  const folder = settingsFolder();
  const present = NAMES.map((name) => join(folder, name)).filter((file) => existsSync(file));
  const planted = present.find((file) => isInRepository(file, cwd));
  if (planted)
    return { settings: {}, warnings: [`${planted} is inside this repository, so it is not read as your settings.`] };
  // The schema knows no `$import`, so no other file is ever opened.
  const load = (file: string): Settings => readDocument(settingsSchema, readFileSync(file), file).config;
  const explorer = new ExplorerSync({
    moduleName: 'ruleseal',
    searchPlaces: NAMES,
    searchStrategy: 'none',
    loaders: { '.yaml': load, '.yml': load, '.json': load },
    transform: (result) => result,
    ignoreEmptySearchPlaces: true,
    cache: false,
    metaConfigFilePath: null,
    mergeImportArrays: false,
    mergeSearchPlaces: false,
  });
  return { settings: explorer.search(folder)?.config ?? {}, warnings: [] };
}
