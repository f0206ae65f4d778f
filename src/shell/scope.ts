import type { Function as FunctionNode } from 'unbash';
import type { Budget } from './budget.ts';
import type { Files } from './files.ts';
import { UNKNOWN } from './marks.ts';

/** Where a command runs. Paths mean nothing on another host, and the baseline nothing in a container. */
export type Realm = 'local' | 'remote' | 'container';

/** What one shell process knows. */
export class Scope {
  cwd: string;
  realm: Realm = 'local';
  /** `$0`, `$1` and so on. */
  parameters: string[] = [UNKNOWN, UNKNOWN];
  /** A plain variable is an array of one. */
  variables = new Map<string, string[]>();
  exported = new Set<string>();
  functions = new Map<string, FunctionNode>();
  aliases = new Map<string, string>();
  folderStack: string[] = [];
  /** It has met `exit` or the like, so what follows a branch doesn't start from here. */
  left = false;
  /** A file that a test has found to be missing, in the branch that depends on the test. */
  missing: string | undefined;
  /** `git switch --orphan` has just left git with no tracked file. */
  tracksNothing = false;

  /** A backslash separates names, and `C:` starts a path: on Windows, and anywhere under PowerShell or cmd. */
  readsWindowsPaths = false;

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  /** The shell that an agent's command starts in. */
  static initial(cwd: string, { home, workspace, platform }: Files): Scope {
    const scope = new Scope(cwd);
    scope.readsWindowsPaths = platform.name === 'win32';
    const temporary = scope.readsWindowsPaths ? `${home}/AppData/Local/Temp` : '/tmp';
    const known = {
      HOME: home,
      USER: home.slice(home.lastIndexOf('/') + 1),
      LOGNAME: home.slice(home.lastIndexOf('/') + 1),
      SHELL: '/bin/sh',
      BASH: '/bin/bash',
      EDITOR: 'vi',
      IFS: ' \t\n',
      TMPDIR: '/tmp',
      XDG_CONFIG_HOME: `${home}/.config`,
      XDG_DATA_HOME: `${home}/.local/share`,
      XDG_CACHE_HOME: `${home}/.cache`,
      ZDOTDIR: home,
      CODEX_HOME: `${home}/.codex`,
      CLAUDE_CONFIG_DIR: `${home}/.claude`,
      CLAUDE_PROJECT_DIR: workspace,
      GEMINI_PROJECT_DIR: workspace,
      GITHUB_WORKSPACE: workspace,
      USERPROFILE: home,
      USERNAME: home.slice(home.lastIndexOf('/') + 1),
      HOMEDRIVE: '',
      HOMEPATH: home,
      APPDATA: `${home}/AppData/Roaming`,
      LOCALAPPDATA: `${home}/AppData/Local`,
      TEMP: temporary,
      TMP: temporary,
      SYSTEMDRIVE: '/C:',
      SYSTEMROOT: '/C:/Windows',
      WINDIR: '/C:/Windows',
      PROGRAMFILES: '/C:/Program Files',
      PROGRAMDATA: '/C:/ProgramData',
      COMSPEC: 'cmd',
    };
    for (const [name, value] of Object.entries(known)) scope.set(name, value);
    return scope;
  }

  /** The elements of a variable or a special parameter; undefined if the command has not said what it holds. */
  get(name: string): string[] | undefined {
    if (name === 'PWD') return [this.cwd];
    if (name === '@' || name === '*') return this.parameters.slice(1);
    if (!/^\d+$/.test(name)) return this.variables.get(name);
    const value = this.parameters[Number(name)];
    return value === undefined ? (this.parameters.at(-1) === UNKNOWN ? undefined : []) : [value];
  }

  set(name: string, value: string): void {
    this.variables.set(name, [value]);
  }

  export(name: string, value: string): void {
    this.set(name, value);
    this.exported.add(name);
  }

  /** What the command has put into the environment. */
  environment(): Map<string, string> {
    return new Map([...this.exported].map((name) => [name, this.get(name)?.[0] ?? UNKNOWN]));
  }

  fork(budget: Budget): Scope {
    const { variables, exported, functions, aliases, folderStack } = this;
    budget.spend((variables.size + exported.size + functions.size + aliases.size + folderStack.length) / 8);
    return Object.assign(new Scope(this.cwd), this, {
      variables: new Map(variables),
      exported: new Set(exported),
      functions: new Map(functions),
      aliases: new Map(aliases),
      folderStack: [...folderStack],
      left: false,
    });
  }

  /** Whether a later command could see a difference between this scope and a fork of it. */
  differsFrom(other: Scope): boolean {
    return this.cwd !== other.cwd || [...this.variables].some(([name, value]) => other.variables.get(name) !== value);
  }
}
