// ruleseal is rarely on PATH, so a message that says "run `ruleseal approve`" would not work as typed. Errors, warnings,
// JSON and the guard's refusals pass through `asTyped` when they are printed. A report's own text quotes users' files, so
// it is not rewritten: its code calls `invocation` or `asTyped` itself.
import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { bundleDir } from '../base/bundle.ts';
import { shellQuote } from '../base/text.ts';
import { findCheckout, textOf } from '../git/checkout.ts';
import { anchorPaths } from './paths.ts';

/** A command after a backtick, a colon or "run". Text in double quotes is the user's, and matches first so that it is kept. */
const COMMAND = /"[^"\n]*"|(?<=`|: |\b[Rr]un )(git )?ruleseal (--help|--version|[a-z]+(?: --fix)?)\b/g;
const NAMES =
  /^(?:--|(?:init|(?:un)?install|doctor|audit|status|check|approve|approvers|propose|review|page|verify|log|scan|explain|run|hook|enforce|boundary|critic|mcp|help|completions)\b)/;
/** A clone's own copy may be what needs the repair. */
const REPAIRS = /^(?:install|doctor --fix)$/;

/** Package managers and hooks add folders to PATH that the person's own shell lacks. */
function isOnPath(): boolean {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.some(
    (folder) => folder && !/node_modules|[\\/]xfs-\w+$/.test(folder) && existsSync(join(folder, 'ruleseal')),
  );
}

function hasAlias(commonDir: string): boolean {
  const { root, launcher } = anchorPaths(commonDir);
  const mentions = (file: string, text: string): boolean => textOf(file)?.includes(text) === true;
  return (
    existsSync(launcher) &&
    mentions(join(commonDir, 'config'), 'ruleseal/gitconfig') &&
    mentions(join(root, 'gitconfig'), '[alias]')
  );
}

/** Git and package managers change folder before they start ruleseal, and then only an absolute path is sure to work. */
function typedPath(path: string): string {
  const { GIT_PREFIX, INIT_CWD = process.cwd() } = process.env;
  const near = relative(process.cwd(), path);
  const isNear = !GIT_PREFIX && INIT_CWD === process.cwd() && !near.startsWith('..') && !isAbsolute(near);
  return shellQuote((isNear ? near : path).replaceAll(sep, '/'));
}

/** `npx SOURCE`, for a package in npx's cache. Undefined for a source with a login, or one that a registry would answer. */
function npxCommand(holder: string): string | undefined {
  const source = /"ruleseal": *"([^"\\]+)"/.exec(textOf(join(holder, 'package.json')) ?? '')?.[1] ?? '';
  if (source.startsWith('file:')) return `npx ${shellQuote(`file:${resolve(holder, source.slice('file:'.length))}`)}`;
  return /^(?!npm:)[\w+]+:(?:\/\/git@)?[^@?]+$/.test(source) ? `npx ${shellQuote(source)}` : undefined;
}

/** The git folder whose anchor holds the copy that is running, if one does. */
export function ownCommonDir(): string | undefined {
  const commonDir = dirname(dirname(dirname(bundleDir)));
  return anchorPaths(commonDir).runtimes === dirname(bundleDir) ? commonDir : undefined;
}

/** Starts the copy that is running. It is never `npx ruleseal` or `bunx ruleseal`, which could fetch the package by name. */
function thisCopy(): string {
  const commonDir = ownCommonDir();
  if (commonDir) return hasAlias(commonDir) ? 'git ruleseal' : typedPath(anchorPaths(commonDir).launcher);
  const [holder = '', inside] = bundleDir.split(`${sep}node_modules${sep}`);
  // Yarn's Plug'n'Play keeps a package in an archive, or in a folder that has no bin.
  if (holder.endsWith('.zip') || holder.includes(`${sep}.yarn${sep}`)) return 'yarn ruleseal';
  const bin = join(holder, 'node_modules', '.bin', 'ruleseal');
  if (inside === undefined || !existsSync(bin)) return `node ${typedPath(join(bundleDir, 'ruleseal.cjs'))}`;
  return (holder.includes(`${sep}_npx${sep}`) && npxCommand(holder)) || typedPath(bin);
}

/** What to type to run ruleseal in this clone. The git alias that `install` adds works in every worktree and folder. */
export function invocation(commonDir: string | undefined = findCheckout(process.cwd())?.commonDir): string {
  if (isOnPath()) return 'ruleseal';
  return commonDir && hasAlias(commonDir) ? 'git ruleseal' : thisCopy();
}

/** ruleseal's own message, with each `ruleseal …` command as it must be typed here. */
export function asTyped(message: string): string {
  return message.replace(COMMAND, (found: string, git: string | undefined, command: string | undefined) => {
    if (!command || !NAMES.test(command)) return found;
    const program = !git && REPAIRS.test(command) && !isOnPath() ? thisCopy() : invocation();
    if (git && program === 'ruleseal') return found;
    // Git keeps `--help` for itself when it comes first.
    return `${program} ${program === 'git ruleseal' && command === '--help' ? 'help' : command}`;
  });
}
