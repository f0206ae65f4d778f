import { existsSync, lstatSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../core/policy/layout.ts';
import { decodePath, encodePath } from '../git/names.ts';

const MAX_LINK_HOPS = 40;

/** Where an absolute path leads, whether or not anything is there. */
export interface Resolved {
  /** The path with no link in it. */
  real: string;
  /** The links that were followed. */
  links: string[];
  stats: Stats | null;
}

/** A path as the file system takes it, also where it isn't UTF-8. */
export function onDisk(path: string): string | Buffer {
  return /[\udc80-\udcff]/.test(path) ? encodePath(path) : path;
}

/** Null for a path that is missing or out of this user's reach. */
export function statsOf(path: string): Stats | null {
  try {
    return lstatSync(onDisk(path), { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

export function linkTarget(path: string): string {
  return decodePath(readlinkSync(encodePath(path), 'buffer'));
}

function followLinks(path: string): Resolved {
  const links: string[] = [];
  const names = path.split('/');
  let real = '/';
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const next = join(real, name);
    if (next === real || links.length >= MAX_LINK_HOPS || !statsOf(next)?.isSymbolicLink()) {
      real = next;
      continue;
    }
    const target = linkTarget(next);
    links.push(next);
    names.unshift(...target.split('/'));
    if (target.startsWith('/')) real = '/';
  }
  const stats = statsOf(real);
  return { real, links, stats: stats?.isSymbolicLink() ? null : stats };
}

/** Most paths have no link on their way, which one call can tell. */
export function resolveLinks(path: string): Resolved {
  const stats = statsOf(path);
  let present = path;
  for (let found = stats; !found && present.length > 1; found = statsOf(present)) present = parentOf(present);
  const isPlain = !/\/\.{0,2}(\/|$)/.test(path) && existsSync(present) && realpathSync.native(present) === present;
  return isPlain ? { real: path, links: [], stats } : followLinks(path);
}

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/')) || '/';
}

/** True for an absolute path that is the folder, or below it. */
export function isInside(path: string, folder: string): boolean {
  return folder === '/' || isWithin(path, folder);
}

/** The folders above an absolute path, nearest first. */
export function ancestorsOf(path: string): string[] {
  const folders: string[] = [];
  for (let folder = path; folder !== '/'; folders.push(folder)) folder = parentOf(folder);
  return folders;
}
