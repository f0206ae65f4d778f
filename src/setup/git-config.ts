// The lines that make a clone's config files include the anchor's settings. They are edited as text, since
// `git config` cannot choose where in a file a line goes, and the last setting wins.
import { existsSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { INCLUDED, includeComesLast } from '../anchor/git-settings.ts';
import { RulesealError } from '../base/errors.ts';
import { readIfPresent, writeAtomic } from '../base/files.ts';

const LOCK_TRIES = 80;
const CORE_NOTE = "\t# A core.hooksPath in this section runs after ruleseal's hooks.\n";
const OUR_LINE = String.raw`[ \t]*(?:path ?= ?(?:\S*/)?${INCLUDED}|${CORE_NOTE.trim()})\r?(?:\n|$)`;

export const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;
export const globEscaped = (path: string): string => path.replace(/[*?[\\]/g, '\\$&');

const includeIf = (pattern: string, path: string): string =>
  `[includeIf ${quoted(`gitdir:${pattern}`)}]\n\tpath = ${path}\n`;

/** The text without ruleseal's lines, and without the sections that held nothing else. */
export function withoutIncludes(config: string): string {
  return config
    .replace(new RegExp(String.raw`^\[(?:include.*|core)\]\r?\n${OUR_LINE}(?=\[|(?![^]))`, 'gm'), '')
    .replace(new RegExp(`^${OUR_LINE}`, 'gm'), '');
}

/** Git adds a key to an existing section. So each of `sections` is made now, before the include that must come last. */
function ending(config: string, sections: ReadonlyArray<[present: RegExp, text: string]>, include: string): string {
  if (config.includes(include) && includeComesLast(config)) return config;
  const own = withoutIncludes(config).replace(/[^\n]$/, '$&\n');
  return own + sections.map(([present, text]) => (present.test(own) ? '' : text)).join('') + include;
}

const CORE: [RegExp, string] = [/^\s*\[core\]/im, `[core]\n${CORE_NOTE}`];

/** The config that all worktrees share. `git config include.path …` replaces the first include, and leaves the last. */
export function sharedConfig(config: string): string {
  const plain: [RegExp, string] = [/^\s*\[include\]/im, `[include]\n\tpath = ${INCLUDED}\n`];
  return ending(config, [CORE, plain], includeIf('**', INCLUDED));
}

/**
 * A worktree's own config, which overrides the shared one. `git worktree add` copies it to the new worktree, where
 * the path to the anchor differs; so the main worktree's has both paths, each with its condition.
 */
export function worktreeConfig(config: string, commonDir: string, isMain: boolean): string {
  const main = includeIf(`**/${globEscaped(Buffer.from(basename(commonDir)).toString('latin1'))}`, INCLUDED);
  return ending(config, [CORE], (isMain ? main : '') + includeIf('**/worktrees/*', `../../${INCLUDED}`));
}

/**
 * Edits a git config file in one step, and removes it if that leaves it empty. Returns whether it changed. It waits for
 * git's lock and does not take it: a lock that a killed install left behind would stop every later `git config`.
 */
export function editConfig(path: string, edit: (config: string) => string): boolean {
  const file = existsSync(path) ? realpathSync(path) : path;
  // Latin-1 keeps every byte of a file in any encoding.
  const read = (): string => readIfPresent(file)?.toString('latin1') ?? '';
  const draft = `${file}.${process.pid}.tmp`;
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    const before = read();
    const after = edit(before);
    if (after === before) return false;
    writeAtomic(draft, Buffer.from(after, 'latin1'), { mode: statSync(file, { throwIfNoEntry: false })?.mode });
    if (!existsSync(`${file}.lock`) && read() === before) {
      renameSync(draft, file);
      if (after === '') rmSync(file, { force: true });
      return true;
    }
    rmSync(draft);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
  }
  throw new RulesealError('conflict', `${file}.lock exists.`, 'If no git command is running, delete it.');
}
