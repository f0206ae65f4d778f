// The settings, in the project and on this machine, with which an agent leaves a registered guard out.
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { isGuardCommand } from '../agents/hook-command.ts';
import { isFields } from '../agents/protocol/event.ts';
import { RulesealError } from '../base/errors.ts';
import { readIfPresent } from '../base/files.ts';
import type { Runtime } from '../core/policy/config/guardrails.ts';
import type { Repository } from '../git/repository.ts';
import { REGISTRATIONS } from '../setup/agents/runtimes.ts';
import { JsonFile } from '../setup/edit/json-file.ts';

export interface OffSwitch {
  cause: string;
  fix: string;
}

/** The personal settings files that can switch every hook off. They are not committed, so no approval covers them. */
export const LOCAL_SETTINGS = ['.claude/settings.local.json', '.github/copilot/settings.local.json'] as const;

const MANAGED_CLAUDE = ['/etc/claude-code', '/Library/Application Support/ClaudeCode'].map(
  (folder) => `${folder}/managed-settings.json`,
);

function userFile(variable: string, folder: string, name: string): string {
  return join(process.env[variable] || join(homedir(), folder), name);
}

/** Settings files by their path from the root, or by an absolute one. One that doesn't parse throws `config`. */
class Settings {
  readonly repo: Repository;

  constructor(repo: Repository) {
    this.repo = repo;
  }

  text(file: string): string | null {
    return readIfPresent(resolve(this.repo.root, file))?.toString() ?? null;
  }

  get(file: string, keys: string[]): unknown {
    if (!file.endsWith('.toml')) return new JsonFile(file, this.text(file)).get(keys);
    let value: unknown;
    try {
      value = parseToml(this.text(file) ?? '');
    } catch {
      // The parser's own message quotes the file, which may hold a token.
      throw new RulesealError('config', `${file}: not valid TOML.`);
    }
    return keys.reduce((fields, key) => (isFields(fields) ? fields[key] : undefined), value);
  }

  /** Reports the first of the files that has the setting, if it has the value that turns hooks off. */
  switchedOff(files: readonly string[], keys: string[], off: boolean): OffSwitch[] {
    const file = files.find((candidate) => this.get(candidate, keys) !== undefined);
    if (file === undefined || this.get(file, keys) !== off) return [];
    const name = keys.join('.');
    return [{ cause: `${name} is ${off} in ${file}, so the hook is skipped`, fix: `Take ${name} out of that file.` }];
  }
}

function claude(settings: Settings): OffSwitch[] {
  const user = userFile('CLAUDE_CONFIG_DIR', '.claude', 'settings.json');
  const files = [...MANAGED_CLAUDE, LOCAL_SETTINGS[0], '.claude/settings.json', user];
  return [
    ...settings.switchedOff(files, ['disableAllHooks'], true),
    ...settings.switchedOff(MANAGED_CLAUDE, ['allowManagedHooksOnly'], true),
  ];
}

function codex(settings: Settings): OffSwitch[] {
  const user = userFile('CODEX_HOME', '.codex', 'config.toml');
  const found = settings.switchedOff(['.codex/config.toml', user], ['features', 'hooks'], false);
  // With no config, Codex is not in use on this machine. A linked worktree has the trust of its main one.
  if (settings.text(user) === null) return found;
  const folders = [settings.repo.root, dirname(settings.repo.commonDir)];
  const levels = folders.map((folder) => settings.get(user, ['projects', folder, 'trust_level']));
  if (levels.find((level) => level !== undefined) === 'trusted') return found;
  const cause = `${user} does not trust this project, so the hook is skipped`;
  return [...found, { cause, fix: 'Start Codex here, trust the project, and approve its hooks in /hooks.' }];
}

function gemini(settings: Settings): OffSwitch[] {
  const files = ['/etc/gemini-cli/settings.json', '.gemini/settings.json', join(homedir(), '.gemini/settings.json')];
  const listed = files.filter((file) => {
    const names = settings.get(file, ['hooksConfig', 'disabled']);
    return Array.isArray(names) && names.some((name) => name === 'ruleseal' || isGuardCommand(name));
  });
  return [
    ...settings.switchedOff(files, ['hooksConfig', 'enabled'], false),
    ...listed.map((file) => ({
      cause: `hooksConfig.disabled in ${file} lists the guard`,
      fix: 'Take it off that list.',
    })),
  ];
}

function copilot(settings: Settings): OffSwitch[] {
  const files = [
    ...LOCAL_SETTINGS,
    '.github/copilot/settings.json',
    '.claude/settings.json',
    REGISTRATIONS.copilot.hooks.path,
    userFile('COPILOT_HOME', '.copilot', 'settings.json'),
  ];
  const folder = dirname(REGISTRATIONS.copilot.hooks.path);
  return [
    ...files.flatMap((file) => settings.switchedOff([file], ['disableAllHooks'], true)),
    ...settings.switchedOff(['.vscode/settings.json'], ['chat.hookFilesLocations', folder], false),
  ];
}

function muse(settings: Settings): OffSwitch[] {
  const user = join(homedir(), '.config/muse/settings.json');
  if (settings.text(user) === null || settings.get(user, ['schema_version']) === 1) return [];
  return [{ cause: `${user} lacks "schema_version": 1, so it does not start`, fix: 'Add that setting.' }];
}

const READERS: Partial<Record<Runtime, (settings: Settings) => OffSwitch[]>> = { claude, codex, gemini, copilot, muse };

/** What would keep this runtime from running the project's hooks, as far as files show it. */
export function offSwitches(runtime: Runtime, repo: Repository): OffSwitch[] {
  return READERS[runtime]?.(new Settings(repo)) ?? [];
}
