import { posix } from 'node:path';
import { isWithin } from '../core/policy/layout.ts';
import type { Files } from './files.ts';

const SYSTEM_FOLDER =
  /^\/(?:(?:private\/)?(?:etc|var)|s?bin|boot|dev|lib(?:32|64)?|opt|proc|root|srv|sys|usr(?:\/(?:s?bin|lib(?:64)?|local|share))?|var\/lib|(?:home|users)(?:\/[^/]+)?|system|library|applications)$/i;
const WINDOWS_FOLDER =
  /^\/[a-z]:(?:\/(?:windows(?:\/(?:system32|syswow64))?|program files(?: \(x86\))?|programdata|users(?:\/[^/]+)?))?$/i;
// A last name of `*`, `.*`, `*.*`, `.[!.]*`, `.??*` or EVERY.
const ALL_ENTRIES = /\/(?:\uE003|\.?(?:\uE006[!^]\.\uE007|\uE005{1,3})?\uE004{1,2}|\uE004\.\uE004)\/?$/;

/** The folder that the path empties or is: `~` for `~/*`. The path itself is followed only if it ends in a slash. */
export function folderEmptiedBy(path: string, files: Files): string {
  let folder = path;
  for (let level = 0; level < 3; level++) folder = folder.replace(ALL_ENTRIES, '/');
  if (/\/\.{0,2}$/.test(folder)) return files.realPath(folder);
  return posix.join(files.realPath(posix.dirname(folder)), posix.basename(folder));
}

export const namesAllEntries = (path: string): boolean => ALL_ENTRIES.test(path);

/** The root, a system folder, a home folder, or a folder above the user's home. */
export function isVital(folder: string, { home, workspace }: Files): boolean {
  if (folder === '/' || folder.toLowerCase() === home.toLowerCase()) return true;
  // A home in a temporary folder doesn't make that folder vital.
  if (isWithin(home, folder)) return !/^(?:\/private)?(?:\/var)?\/tmp$/.test(folder);
  return folder !== workspace && (SYSTEM_FOLDER.test(folder) || WINDOWS_FOLDER.test(folder));
}
