import { posix } from 'node:path';
import { foldPath } from '../../core/policy/fold.ts';
import { CONFIG_PATHS, isWithin } from '../../core/policy/layout.ts';
import type { Disk } from './disk.ts';

const HELD_WORKTREE = /^(.*\/\.(?:claude|gemini)\/worktrees\/[^/]+)(?:\/|$)/;

/** A path as one checkout sees it. */
export interface Place {
  root: string;
  /** Empty for the root itself. */
  relative: string;
}

/** The path from a folder, in the path's own spelling; undefined if it lies outside. Case is ignored. */
export function relativeTo(folder: string, path: string): string | undefined {
  if (folder === '/') return path.slice(1);
  if (isWithin(path, folder)) return path.slice(folder.length + 1);
  if (!isWithin(foldPath(path), foldPath(folder))) return undefined;
  return path.split('/').slice(folder.split('/').length).join('/');
}

/**
 * The checkouts whose rules apply to a path: the workspace, a repository nested in it, and any other checkout that has
 * a policy. A worktree that an agent keeps under its own folder hides the checkout around it.
 */
export function placesOf(path: string, workspace: string, disk: Disk): Place[] {
  const inWorkspace = relativeTo(workspace, path) !== undefined;
  const held = HELD_WORKTREE.exec(path)?.[1];
  const places: Place[] = [];
  for (let root = path; ; root = posix.dirname(root)) {
    const isWorkspace = inWorkspace && relativeTo(workspace, root) === '';
    const isCheckout = (): boolean =>
      disk.stat(`${root}/.git`) !== undefined &&
      (inWorkspace || CONFIG_PATHS.some((name) => disk.stat(`${root}/${name}`)));
    if (isWorkspace || root === held || isCheckout()) places.push({ root, relative: relativeTo(root, path) ?? '' });
    if (isWorkspace || root === held || root === '/') return places;
  }
}
