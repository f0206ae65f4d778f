// The files in the anchor's hooks folder. hooks/dispatch notices when they need attention; this code attends to them.

import { isUtf8 } from 'node:buffer';
import {
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { placeFile } from '../anchor/bundle-copy.ts';
import { GATE_HOOKS } from '../anchor/gate-watch.ts';
import { anchorPaths } from '../anchor/paths.ts';
import { bundleDir } from '../base/bundle.ts';
import { readIfPresent, writeAtomic } from '../base/files.ts';
import { isExecutable } from '../base/programs.ts';
import { KNOWN_PATHS } from '../core/policy/baseline.ts';
import { isWithin } from '../core/policy/layout.ts';
import type { Repository } from '../git/repository.ts';
import { slashed } from './edit/file-edits.ts';
import { type HooksFolders, hasOwnCommands } from './hooks-path.ts';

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

const HEADER = '#!/bin/sh\n# ruleseal\n';
/** The dispatcher's last line, and that of release 0.1. */
const LAST_LINE = /^(?:# end of ruleseal|exit "\$status")\n/m;
/** How a compiled program starts on Linux, macOS and Windows. */
const PROGRAM = /^(?:7f454c46|cffaedfe|cafebabe|4d5a)/;

export function isDispatcher(content: Buffer | null): boolean {
  return content?.toString().startsWith(HEADER) ?? false;
}

/** The lines that another tool has appended to a dispatcher. */
export function appendedTo(content: Buffer | null): Buffer {
  const end = content && isDispatcher(content) ? LAST_LINE.exec(content.toString('latin1')) : null;
  return content && end ? content.subarray(end.index + end[0].length) : Buffer.alloc(0);
}

/** What a crash leaves in place of a hook: nothing, the start of the dispatcher, or bytes that are no program. */
function isDebris(content: Buffer): boolean {
  if (HEADER.startsWith(content.toString())) return true;
  const isScript = content.toString('latin1', 0, 2) === '#!' || (isUtf8(content) && !content.includes(0));
  return !isScript && !PROGRAM.test(content.toString('hex', 0, 4));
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

/** The user's hooks folder, unless it is outside this clone, by its name or through a link. Others may share that one. */
function privateFolder(repo: Repository, { folder }: HooksFolders['own']): string {
  const real = existsSync(folder) ? slashed(realpathSync(folder)) : null;
  const within = (root: string | null): boolean => real !== null && root !== null && isWithin(real, slashed(root));
  const isPrivate = [repo.commonDir, repo.workTree].some(within) && !within(anchorPaths(repo.commonDir).root);
  return isPrivate ? folder : join(repo.commonDir, 'hooks');
}

/** An installer has put a link to the project's own hooks in place of the folder. The link moves to `.git/hooks`. */
function rescueLinkedFolder(repo: Repository): MovedHook[] {
  const { hooks } = anchorPaths(repo.commonDir);
  if (!lstatSync(hooks, { throwIfNoEntry: false })?.isSymbolicLink()) return [];
  const folder = join(repo.commonDir, 'hooks');
  const target = existsSync(hooks) ? realpathSync(hooks) : null;
  if (target && !(existsSync(folder) && realpathSync(folder) === target)) {
    if (isThere(folder)) renameSync(folder, unusedName(folder));
    symlinkSync(target, folder, 'junction');
  }
  rmSync(hooks);
  return hooksIn(folder).map((name) => ({ name, folder }));
}

/**
 * Some installers rename the hook that they find, such as to `pre-push.legacy`, and call it from their own. They found
 * the dispatcher; without ruleseal they would have found the user's hook, so that one gets the name.
 */
function setAside(anchorHooks: string, folder: string, name: string, wrapper: Buffer | null): void {
  const target = join(folder, name);
  const renamed = readdirSync(anchorHooks).find(
    (other) => other !== name && other.startsWith(name) && isDispatcher(fileAt(join(anchorHooks, other))),
  );
  const isRenamed = renamed !== undefined && !OPTIONAL_HOOKS.includes(renamed) && !isThere(join(folder, renamed));
  if (isThere(target)) renameSync(target, isRenamed ? join(folder, renamed) : unusedName(target));
  else if (isRenamed && wrapper?.includes(renamed.slice(name.length)))
    writeAtomic(join(folder, renamed), '#!/bin/sh\n', { mode: 0o755 });
}

/**
 * lefthook and Git LFS install into whichever folder git names, which is now the anchor's. This copies their files to
 * where they would have gone without ruleseal, keeping whatever was there under another name.
 */
export function rescueForeignHooks(repo: Repository, own: HooksFolders['own']): MovedHook[] {
  const linked = rescueLinkedFolder(repo);
  const { hooks } = anchorPaths(repo.commonDir);
  if (!existsSync(hooks)) return linked;
  const folder = privateFolder(repo, own);
  return readdirSync(hooks).flatMap((name) => {
    const [source, target] = [join(hooks, name), join(folder, name)];
    const content = fileAt(source);
    const isHook = [...STANDING_HOOKS, ...OPTIONAL_HOOKS].includes(name);
    if (!isThere(source) || isDispatcher(content) || (content && isHook && isDebris(content))) return [];
    if (content && fileAt(target)?.equals(content)) return [{ name, folder }];
    setAside(hooks, folder, name, content);
    if (content && lstatSync(source).isFile()) writeAtomic(target, content, { mode: statSync(source).mode });
    else cpSync(source, target, { recursive: true, verbatimSymlinks: !existsSync(source) });
    return [{ name, folder }];
  });
}

/** Before the anchor is removed: moves the lines that tools appended to its hooks into the user's own hooks. */
export function rescueAppendedLines(repo: Repository, own: HooksFolders['own']): void {
  const { hooks } = anchorPaths(repo.commonDir);
  const folder = privateFolder(repo, own);
  for (const name of [...STANDING_HOOKS, ...OPTIONAL_HOOKS]) {
    const lines = appendedTo(fileAt(join(hooks, name)));
    const present = fileAt(join(folder, name));
    if (lines.length === 0 || present?.includes(lines)) continue;
    // Shell lines would break a hook in another language, so there they are only kept beside it.
    const isShell = present === null || /^#!.*sh\b/.test(present.toString());
    const start = present && isShell ? Buffer.concat([present, Buffer.from('\n')]) : Buffer.from('#!/bin/sh\n');
    const target = join(folder, name);
    writeAtomic(isShell ? target : unusedName(`${target}.appended`), Buffer.concat([start, lines]), { mode: 0o755 });
  }
}

/** Where lefthook may write over the gate, the dispatcher checks once more before a ref moves. */
function usesLefthook({ workTree }: Repository): boolean {
  const configs = KNOWN_PATHS.filter((path) => /lefthook.*\./.test(path));
  return workTree !== null && configs.some((path) => existsSync(join(workTree, path)));
}

/** Makes the anchor's hooks folder hold the dispatcher under each name that is needed. Appended lines are kept. */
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
  const written = [...names]
    .map((name) => join(anchor.hooks, name))
    .filter((path) => placeFile(anchor, path, Buffer.concat([dispatcher, appendedTo(fileAt(path))]), true));
  const extra = present.filter((name) => !names.has(name));
  for (const name of extra) rmSync(join(anchor.hooks, name), { recursive: true, force: true });
  return written.length + extra.length > 0;
}
