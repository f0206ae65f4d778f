// The files in the anchor's hooks folder. hooks/dispatch notices when they need attention; this code attends to them.
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { placeFile } from '../anchor/bundle-copy.ts';
import { anchorPaths } from '../anchor/paths.ts';
import { bundleDir } from '../base/bundle.ts';
import { readIfPresent, writeAtomic } from '../base/files.ts';
import { KNOWN_PATHS } from '../core/policy/baseline.ts';
import { isWithin } from '../core/policy/layout.ts';
import type { Repository } from '../git/repository.ts';
import { slashed } from './edit/file-edits.ts';
import { type HooksFolders, hasOwnCommands } from './hooks-path.ts';

export const GATE_HOOKS = ['prepare-commit-msg', 'pre-applypatch', 'post-rewrite', 'pre-push'];

/** post-index-change watches the folder, and pre-rebase can come before any write of the index. */
export const STANDING_HOOKS = [...GATE_HOOKS, 'post-index-change', 'pre-rebase'];

/** Attached only once the user has them, since each one costs git a process. */
export const OPTIONAL_HOOKS =
  `pre-commit commit-msg post-commit pre-merge-commit post-merge post-checkout applypatch-msg
  post-applypatch pre-auto-gc reference-transaction sendemail-validate pre-receive update proc-receive post-receive
  post-update push-to-checkout p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit`.split(/\s+/);

/** A hook that another tool wrote into the anchor, and where it is now. */
export interface MovedHook {
  name: string;
  folder: string;
}

export function isDispatcher(content: Buffer | null): boolean {
  return content?.toString().startsWith('#!/bin/sh\n# ruleseal\n') ?? false;
}

export function isExecutable(path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : null;
  return stats?.isFile() === true && (process.platform === 'win32' || (stats.mode & 0o111) !== 0);
}

/** The hooks in a folder that do something: husky's wrappers count only with a script behind them. */
export function hooksIn(folder: string): string[] {
  return [...STANDING_HOOKS, ...OPTIONAL_HOOKS].filter((name) => {
    if (!isExecutable(join(folder, name))) return false;
    const wrapper =
      existsSync(join(folder, 'h')) && /^.*\n\. ".*\/h"\s*$/.test(readFileSync(join(folder, name), 'utf8'));
    return !wrapper || hasOwnCommands(join(folder, '..', name));
  });
}

const isThere = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;
const unusedName = (path: string): string => (isThere(path) ? unusedName(`${path}.old`) : path);
const fileAt = (path: string): Buffer | null =>
  existsSync(path) && statSync(path).isFile() ? readIfPresent(path) : null;

/** The user's hooks folder, unless other repositories may share it. */
function privateFolder(repo: Repository, { folder }: HooksFolders['own']): string {
  const inside = [repo.commonDir, repo.workTree].some((root) => root && isWithin(slashed(folder), slashed(root)));
  return inside && existsSync(folder) ? folder : join(repo.commonDir, 'hooks');
}

/**
 * lefthook and Git LFS install into whichever folder git names, which is now the anchor's. This copies their files to
 * where they would have gone without ruleseal, keeping whatever was there under another name.
 */
export function rescueForeignHooks(repo: Repository, own: HooksFolders['own']): MovedHook[] {
  const anchor = anchorPaths(repo.commonDir);
  const folder = privateFolder(repo, own);
  return (existsSync(anchor.hooks) ? readdirSync(anchor.hooks) : []).flatMap((name) => {
    const [source, target] = [join(anchor.hooks, name), join(folder, name)];
    const content = fileAt(source);
    if (!isThere(source) || content?.length === 0 || isDispatcher(content)) return [];
    if (content && fileAt(target)?.equals(content)) return [{ name, folder }];
    if (isThere(target)) renameSync(target, unusedName(target));
    if (content && lstatSync(source).isFile()) writeAtomic(target, content, { mode: statSync(source).mode });
    else cpSync(source, target, { recursive: true, verbatimSymlinks: !existsSync(source) });
    return [{ name, folder }];
  });
}

/** Where lefthook may write over the gate, the dispatcher checks once more before a ref moves. */
function usesLefthook({ workTree }: Repository): boolean {
  const configs = KNOWN_PATHS.filter((path) => /lefthook.*\./.test(path));
  return workTree !== null && configs.some((path) => existsSync(join(workTree, path)));
}

/** Makes the anchor's hooks folder hold the dispatcher under each name that is needed, and nothing else. */
export function writeHookFiles(repo: Repository, ownFolder: string): boolean {
  const anchor = anchorPaths(repo.commonDir);
  const dispatcher = readFileSync(join(bundleDir, 'hooks', 'dispatch'));
  const present = existsSync(anchor.hooks) ? readdirSync(anchor.hooks) : [];
  // A hook stays attached when the user's is gone: another branch or worktree may have it.
  const names = new Set([
    ...STANDING_HOOKS,
    ...hooksIn(ownFolder),
    ...(usesLefthook(repo) ? ['reference-transaction'] : []),
    ...present.filter((name) => OPTIONAL_HOOKS.includes(name)),
  ]);
  const written = [...names].filter((name) => placeFile(anchor, join(anchor.hooks, name), dispatcher, true));
  const extra = present.filter((name) => !names.has(name));
  for (const name of extra) rmSync(join(anchor.hooks, name), { recursive: true, force: true });
  return written.length + extra.length > 0;
}
