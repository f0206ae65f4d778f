// How git is pointed at the anchor. The clone's config gains one `include` line, after its own [core] section: so the
// user's core.hooksPath stays where it is, for chaining and for uninstall, and setting it again changes nothing.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { placeFile } from '../anchor/bundle-copy.ts';
import { anchorPaths } from '../anchor/paths.ts';
import { messageOf, RulesealError } from '../base/errors.ts';
import type { Repository } from '../git/repository.ts';
import { slashed } from './edit/file-edits.ts';

/** Git adds a key to the section of that name if there is one, and an existing [include] may stand before [core]. */
const INCLUDE_KEYS = ['include.path', 'includeIf.gitdir:**.path'] as const;
const INCLUDED = 'ruleseal/gitconfig';
const INCLUDED_PATTERN = `(^|/)${INCLUDED}$`;

/** What `init` adds to a husky script. hooks/dispatch knows it too. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: shell syntax
export const HUSKY_LINE = '. "${0%/*}/ruleseal.sh"';

const ALIAS = '!"$(git rev-parse --git-common-dir)/ruleseal/bin/git-alias"';

export interface HooksSetting {
  /** As git uses it: a relative path starts at the top of the working tree. */
  value: string;
  /** `system`, `global`, `local`, `worktree` or `command`. */
  scope: string;
}

const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;
const isOurs = ({ value }: HooksSetting): boolean => /(^|\/)ruleseal\/hooks$/.test(value);

/** Git doesn't wait for its config's lock, which another install may hold for a moment. */
function config(repo: Repository, args: string[], accept = [0], tries = 40): string {
  try {
    return repo.text(['config', ...args], { accept, env: { GIT_CONFIG: undefined } });
  } catch (error) {
    if (tries === 0 || !/could not lock.*File exists/.test(messageOf(error))) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
    return config(repo, args, accept, tries - 1);
  }
}

/** Every core.hooksPath that is set, the one that wins last. */
function hooksSettings(repo: Repository): HooksSetting[] {
  const fields = config(repo, ['-z', '--show-scope', '--type=path', '--get-all', 'core.hooksPath'], [0, 1]).split('\0');
  return fields.flatMap((scope, index) =>
    index % 2 === 0 && scope ? [{ scope, value: fields[index + 1] ?? '' }] : [],
  );
}

export interface HooksFolders {
  /** The folder that git runs hooks from here, and the setting that says so. */
  active: { folder: string; setting: HooksSetting | null };
  /** The folder that git would use without ruleseal, which the anchor's hooks chain to. */
  own: { folder: string; setting: HooksSetting | null };
  /** The user's core.hooksPath. It differs from `own` while it names a husky with no scripts but ruleseal's. */
  configured: HooksSetting | null;
}

/** Whether a husky script does anything but call ruleseal. */
export function hasOwnCommands(script: string): boolean {
  if (!statSync(script, { throwIfNoEntry: false })?.isFile()) return false;
  const lines = readFileSync(script, 'utf8').split('\n');
  return lines
    .map((line) => line.replace(/^[ \t]+|[ \t]+$/g, ''))
    .some((line) => line && !line.startsWith('#') && line !== HUSKY_LINE);
}

/** The husky that `init` brings must not displace the hooks that a clone had. */
function isIdleHusky(folder: string): boolean {
  if (basename(folder) !== '_') return false;
  const scripts = dirname(folder);
  const names = existsSync(scripts) ? readdirSync(scripts) : [];
  return !names.some((name) => !name.includes('.') && hasOwnCommands(join(scripts, name)));
}

export function hooksFolders(repo: Repository): HooksFolders {
  const settings = hooksSettings(repo);
  const locate = (setting: HooksSetting | undefined) => ({
    folder: setting ? resolve(repo.workTree ?? repo.gitDir, setting.value) : join(repo.commonDir, 'hooks'),
    setting: setting ?? null,
  });
  const own = settings.filter((setting) => setting.value && setting.scope !== 'command' && !isOurs(setting));
  const last = locate(own.at(-1));
  return {
    active: locate(settings.at(-1)),
    own: isIdleHusky(last.folder) ? locate(own.at(-2)) : last,
    configured: last.setting,
  };
}

function mainWorkTree(repo: Repository): string {
  if (basename(repo.commonDir) === '.git') return resolve(repo.commonDir, '..');
  if (repo.workTree && repo.gitDir === repo.commonDir) return repo.workTree;
  return resolve(repo.commonDir, config(repo, ['-f', join(repo.commonDir, 'config'), 'core.worktree'], [0, 1]));
}

/**
 * An absolute hooks path turns the gate off once the repository is moved, copied or mounted elsewhere, and a relative
 * one fails in linked worktrees. So each place where the repository has been seen gets an absolute path, which applies
 * only there; anywhere else the relative one applies, and the first hook to run adds the new place.
 */
function writeSettings(repo: Repository): boolean {
  const anchor = anchorPaths(repo.commonDir);
  const places = join(anchor.root, 'places');
  const here = slashed(repo.commonDir);
  const name = createHash('sha256').update(here).digest('hex').slice(0, 16);
  const added = placeFile(
    anchor,
    join(places, name),
    `# ${here}\n[core]\n\thooksPath = ${quoted(slashed(anchor.hooks))}\n`,
  );

  const lines = [
    '# Written by `ruleseal install`; `ruleseal uninstall` takes it out.',
    `[alias]\n\truleseal = ${quoted(ALIAS)}`,
    `[core]\n\thooksPath = ${quoted(slashed(relative(mainWorkTree(repo), anchor.hooks)))}`,
  ];
  for (const file of readdirSync(places).sort()) {
    const place = /^# (.+)/.exec(readFileSync(join(places, file), 'utf8'))?.[1]?.replace(/[*?[\\]/g, '\\$&');
    for (const pattern of place ? [place, `${place}/worktrees/`] : []) {
      lines.push(`[includeIf ${quoted(`gitdir:${pattern}`)}]\n\tpath = places/${file}`);
    }
  }
  return placeFile(anchor, join(repo.commonDir, INCLUDED), `${lines.join('\n')}\n`) || added;
}

function removeInclude(repo: Repository, file: string): boolean {
  if (!existsSync(file) || !readFileSync(file, 'utf8').includes(INCLUDED)) return false;
  for (const key of INCLUDE_KEYS) config(repo, ['-f', file, '--unset-all', key, INCLUDED_PATTERN], [0, 5]);
  return true;
}

/** Makes git run the anchor's hooks, and adds the `git ruleseal` alias. Returns whether anything changed. */
export function pointGitAtAnchor(repo: Repository): boolean {
  let changed = writeSettings(repo);
  const include = (file: string, key: string): void => {
    const path = slashed(relative(dirname(file), join(repo.commonDir, INCLUDED)));
    config(repo, ['-f', file, '--replace-all', key, path, INCLUDED_PATTERN]);
    changed = true;
  };
  const rival = (): HooksSetting | undefined => {
    const winner = hooksSettings(repo).findLast(({ scope }) => scope !== 'command');
    return winner && isOurs(winner) ? undefined : winner;
  };
  const shared = join(repo.commonDir, 'config');
  if (!hooksSettings(repo).some((setting) => setting.scope === 'local' && isOurs(setting)))
    include(shared, INCLUDE_KEYS[0]);
  let setting = rival();
  if (setting) {
    const file = setting.scope === 'worktree' ? join(repo.gitDir, 'config.worktree') : shared;
    removeInclude(repo, file);
    include(file, INCLUDE_KEYS[1]);
    setting = rival();
  }
  if (!setting) return changed;
  throw new RulesealError(
    'conflict',
    `The hooks are not attached: a ${setting.scope} git setting keeps core.hooksPath at ${setting.value}.`,
    `In ${shared}, move the include of ${INCLUDED} to the end.`,
  );
}

/** Undoes `pointGitAtAnchor` in every worktree. Returns whether there was anything to undo. */
export function releaseGit(repo: Repository): boolean {
  const worktrees = join(repo.commonDir, 'worktrees');
  const linked = existsSync(worktrees) ? readdirSync(worktrees).map((name) => join(worktrees, name)) : [];
  const separate = [repo.commonDir, ...linked].map((folder) => join(folder, 'config.worktree'));
  return [...separate, join(repo.commonDir, 'config')].map((file) => removeInclude(repo, file)).includes(true);
}

/** Clears the core.hooksPath that husky set, so that git uses the earlier hooks again. */
export function releaseHusky(repo: Repository): void {
  config(repo, ['--local', '--unset-all', 'core.hooksPath', '/_$'], [0, 5]);
}
