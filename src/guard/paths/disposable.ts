import { isWithin } from '../../core/policy/layout.ts';
import { HOME_CACHES, SYSTEM_CACHES, TEMPORARY_FOLDERS } from '../sensitive-paths.ts';

const CACHE_NAME =
  /\/(?:[._]?caches?|[\w.]+[_-]cache|_cacache|__pycache__|node_modules|\.venv|\.next|\.turbo)(?:\/|$)|\.(?:ds_store|pyc)$/;

const under = (folders: readonly string[], path: string): boolean =>
  folders.some((folder) => isWithin(path, folder.toLowerCase()));

/** Whether a path is in a temporary folder. A home folder that is itself in one is not temporary. Paths are folded. */
export function isTemporary(path: string, home: string, ownTemporary: string): boolean {
  const folders = [
    ...TEMPORARY_FOLDERS,
    ownTemporary,
    `${home}/tmp`,
    `${home}/.tmp`,
    `${home}/temp`,
    `${home}/appdata/local/temp`,
  ];
  const usable = isWithin(path, home) ? folders.filter((folder) => !isWithin(home, folder)) : folders;
  return under(usable, path) || under(usable, path.replace(/^\/private(?=\/)/, ''));
}

/** Whether a path is in a cache, which its tool fills again. Paths are folded. */
export function isCache(path: string, home: string): boolean {
  if (!isWithin(path, home)) return under(SYSTEM_CACHES, path) || CACHE_NAME.test(path);
  return under(HOME_CACHES, path.slice(home.length + 1)) || CACHE_NAME.test(path.slice(home.length));
}
