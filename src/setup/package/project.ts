import { spawnSync } from 'node:child_process';
import { join, posix, relative } from 'node:path';
import { HOST_PLATFORM } from '../../base/platform.ts';
import { findProgram } from '../../base/programs.ts';
import { splitFields } from '../../git/names.ts';
import type { Repository } from '../../git/repository.ts';
import { slashed, type WorkTreeEdits } from '../edit/file-edits.ts';
import { JsonFile } from '../edit/json-file.ts';

/** `berry` is Yarn 2 and later. */
export type Manager = 'npm' | 'pnpm' | 'yarn' | 'berry' | 'bun';

/** The JavaScript project that carries ruleseal to every clone. Its paths start at the root of the repository. */
export interface Project {
  folder: string;
  manifest: string;
  manager: Manager;
}

const SECTIONS = ['devDependencies', 'dependencies', 'optionalDependencies'];

const MANAGERS: Record<Manager, { install: [string, ...string[]]; lockfiles: string[] }> = {
  pnpm: { install: ['pnpm', 'install', '--no-frozen-lockfile'], lockfiles: ['pnpm-lock.yaml'] },
  yarn: { install: ['yarn', 'install'], lockfiles: ['yarn.lock'] },
  berry: { install: ['yarn', 'install', '--no-immutable'], lockfiles: ['yarn.lock'] },
  bun: { install: ['bun', 'install'], lockfiles: ['bun.lock', 'bun.lockb'] },
  npm: { install: ['npm', 'install'], lockfiles: ['package-lock.json', 'npm-shrinkwrap.json'] },
};

export function declaredSpecifier(
  manifest: JsonFile,
  name = 'ruleseal',
): { section: string; specifier: string } | null {
  const section = SECTIONS.find((candidate) => typeof manifest.get([candidate, name]) === 'string');
  return section ? { section, specifier: String(manifest.get([section, name])) } : null;
}

function managerOf(draft: WorkTreeEdits, folder: string, manifest: JsonFile): Manager {
  const has = (name: string): boolean => draft.exists(posix.join(folder, name));
  const [, declared, major] = /^(npm|pnpm|yarn|bun)@(\d+)/.exec(String(manifest.get(['packageManager']))) ?? [];
  const locked = Object.entries(MANAGERS).find(([, { lockfiles }]) => lockfiles.some(has))?.[0];
  const configured = has('pnpm-workspace.yaml') ? 'pnpm' : has('.yarnrc.yml') ? 'yarn' : 'npm';
  const manager = (declared ?? locked ?? configured) as Manager;
  if (manager !== 'yarn') return manager;
  const berry = has('.yarnrc.yml') || draft.read(posix.join(folder, 'yarn.lock'))?.includes('__metadata:');
  return (major ? Number(major) > 1 : berry) ? 'berry' : 'yarn';
}

/** The outermost package.json from `cwd` up; failing that, the one that has ruleseal, or the only one a level down. */
export function findProject(repo: Repository, draft: WorkTreeEdits, cwd: string): Project | null {
  const names = slashed(relative(repo.root, cwd)).split('/');
  const above = ['.', ...names.map((_, index) => names.slice(0, index + 1).join('/'))];
  const listing = ['ls-files', '-z', '-co', '--exclude-standard', '--', ':(glob)**/package.json', ':!*node_modules/*'];
  let path = above.map((folder) => posix.join(folder, 'package.json')).find(draft.exists);
  if (!path) {
    const all = splitFields(repo.run(listing).stdout).filter(draft.exists);
    const shallow = all.filter((file) => file.split('/').length === 2 && !file.startsWith('.'));
    path = all.find((file) => /"ruleseal"\s*:/.test(draft.read(file) ?? '')) ?? (shallow[1] ? undefined : shallow[0]);
  }
  if (!path) return null;
  const folder = posix.dirname(path);
  return { folder, manifest: path, manager: managerOf(draft, folder, new JsonFile(path, draft.read(path))) };
}

export function installCommand({ manager }: Project): string {
  return MANAGERS[manager].install.slice(0, 2).join(' ');
}

export function lockfilesOf({ folder, manager }: Project): string[] {
  return MANAGERS[manager].lockfiles.map((name) => posix.join(folder, name));
}

/** Runs the project's package manager: its install, unless other arguments are given. */
export function runManager(root: string, project: Project, args?: string[]): { ok: boolean; output: string } {
  const [program, ...install] = MANAGERS[project.manager].install;
  // Under npx, these variables would make the package manager work on npx's folder and command.
  const inherited = /^npm_(?:command|package_|lifecycle_|config_(?:package|call|local_prefix|user_agent)$)/i;
  // On Windows a package manager is a batch file, which only cmd can start.
  const shell = HOST_PLATFORM.name === 'win32';
  const file = shell ? findProgram(program, { endings: ['.exe', '.cmd'] }) : program;
  if (!file) return { ok: false, output: `${program} could not be started.` };
  const quoted = (word: string): string => (shell ? `"${word}"` : word);
  const child = spawnSync(quoted(file), (args ?? install).map(quoted), {
    cwd: join(root, project.folder),
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name))),
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Number.POSITIVE_INFINITY,
    shell,
  });
  const output = child.error ? `${program} could not be started.` : child.stdout + child.stderr;
  return { ok: child.status === 0, output: output.trim() };
}
