import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { codeOf } from '../base/errors.ts';
import { Repository } from './repository.ts';

/** These choose a repository, or a part of one. Git sets some of them for every hook and alias. */
const VARIABLES = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_COMMON_DIR',
  'GIT_INDEX_FILE',
  'GIT_OBJECT_DIRECTORY',
  'GIT_ALTERNATE_OBJECT_DIRECTORIES',
  'GIT_QUARANTINE_PATH',
  'GIT_SHALLOW_FILE',
  'GIT_NAMESPACE',
  'GIT_CONFIG',
];

const without = (names: readonly string[]) => Object.fromEntries(names.map((name) => [name, undefined]));
const real = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));
const holds = (folder: string, path: string): boolean => `${real(path)}${sep}`.startsWith(`${real(folder)}${sep}`);

function repositoryOrNull(...args: ConstructorParameters<typeof Repository>): Repository | null {
  try {
    return new Repository(...args);
  } catch (error) {
    if (codeOf(error) === 'no-repository') return null;
    throw error;
  }
}

/** For `--server`, which says that this folder is the repository. Git 3 uses a bare one only when it is named. */
export function openServerRepository(): Repository {
  const isGitFolder = !process.env.GIT_DIR && ['HEAD', 'objects', 'refs'].every((name) => existsSync(name));
  const isBare = isGitFolder && basename(process.cwd()) !== '.git';
  return new Repository(process.cwd(), isBare ? { GIT_DIR: process.cwd() } : {});
}

/** An index that lies in a git folder is that repository's. Any other belongs to the repository that git would open. */
function ownsVariables(repo: Repository): boolean {
  const { GIT_INDEX_FILE: index, GIT_COMMON_DIR: commonDir, GIT_OBJECT_DIRECTORY: objects } = process.env;
  if ([commonDir, objects].some((folder) => folder && !holds(repo.commonDir, folder))) return false;
  if (index && existsSync(join(dirname(index), 'HEAD'))) return real(dirname(index)) === real(repo.gitDir);
  return repositoryOrNull()?.gitDir === repo.gitDir;
}

/**
 * The repository that holds `cwd`. Git's variables count only if they belong to it, so a hook of one repository can ask
 * about another, and still gets its own temporary index. With no `cwd`, it is the repository that git would open.
 */
export function openRepository(cwd?: string): Repository {
  if (cwd === undefined || VARIABLES.every((name) => !process.env[name])) return new Repository(cwd);
  const found = repositoryOrNull(cwd, without(VARIABLES));
  // With GIT_DIR alone, git would take `cwd` for the top of the working tree.
  if (found) return ownsVariables(found) ? new Repository(cwd, without(['GIT_DIR', 'GIT_WORK_TREE'])) : found;
  const { GIT_DIR: gitDir, GIT_WORK_TREE: workTree } = process.env;
  return new Repository(cwd, gitDir && workTree && holds(workTree, cwd) ? {} : without(VARIABLES));
}

/** Opens the repository afresh for one job, so that a long-running caller always sees the newest commit. */
export async function withRepository<T>(cwd: string | undefined, job: (repo: Repository) => Promise<T>): Promise<T> {
  const repo = openRepository(cwd);
  try {
    return await job(repo);
  } finally {
    repo.objects.close();
  }
}
