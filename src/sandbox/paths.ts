import { type BigIntStats, lstatSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodePath, encodePath } from '../git/names.ts';
import { isWithin } from '../policy/layout.ts';

const MAX_LINK_HOPS = 40;

/** Where an absolute path leads, whether or not anything is there. */
export interface Resolved {
  /** The path with no link in it. */
  real: string;
  /** The links that were followed. */
  links: string[];
  stats: BigIntStats | null;
}

/** Null for a path that is missing or out of this user's reach. */
export function statsOf(path: string): BigIntStats | null {
  try {
    return lstatSync(encodePath(path), { bigint: true, throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

export function linkTarget(path: string): string {
  return decodePath(readlinkSync(encodePath(path), 'buffer'));
}

export function resolveLinks(path: string): Resolved {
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

/** True for an absolute path that is the folder, or below it. */
export function isInside(path: string, folder: string): boolean {
  return folder === '/' || isWithin(path, folder);
}

/** The folders above an absolute path, nearest first. */
export function ancestorsOf(path: string): string[] {
  const folders: string[] = [];
  for (let folder = path; folder !== '/'; folders.push(folder)) folder = dirname(folder);
  return folders;
}
