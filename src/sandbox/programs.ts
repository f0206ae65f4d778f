import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SandboxError } from './failure.ts';
import { ancestorsOf, isInside, resolveLinks, statsOf } from './paths.ts';

const SYSTEM_FOLDERS = ['/usr/bin', '/bin'];

export function pathFolders(env: NodeJS.ProcessEnv): string[] {
  return env.PATH?.split(':') ?? SYSTEM_FOLDERS;
}

/** The file that a shell in `cwd` would run for this name. */
export function findProgram(name: string, cwd: string, env: NodeJS.ProcessEnv): string | undefined {
  const candidates = name.includes('/') ? [name] : pathFolders(env).map((folder) => join(folder, name));
  return candidates
    .map((path) => resolve(cwd, path))
    .find((path) => {
      try {
        if (!existsSync(path)) return false;
        accessSync(path, constants.X_OK);
        return statSync(path).isFile();
      } catch {
        return false;
      }
    });
}

/**
 * A PATH for what ruleseal itself runs outside the sandbox. `npx` puts a folder of the workspace first on PATH, and a
 * sandboxed command can leave a `git` there.
 */
export function trustedPath(cwd: string, writable: readonly string[], env: NodeJS.ProcessEnv): string {
  const workspace = [cwd, ...ancestorsOf(cwd)].find((folder) => statsOf(join(folder, '.git'))) ?? cwd;
  const isTrusted = (folder: string): boolean =>
    folder.startsWith('/') && ![workspace, ...writable].some((root) => isInside(resolveLinks(folder).real, root));
  return [...pathFolders(env).filter(isTrusted), ...SYSTEM_FOLDERS].join(':');
}

/** The real path of a program that the sandbox rests on. Throws if a sandboxed command could have replaced it. */
function outOfReach(name: string, found: string, writable: readonly string[]): string {
  const { real, links } = resolveLinks(found);
  for (const path of [real, ...links]) {
    const root = writable.find((folder) => isInside(path, folder));
    if (root === undefined) continue;
    throw new SandboxError(
      'helper-writable',
      `${name} ${path === real ? 'resolves to' : 'is reached through'} ${path}, under the writable root ${root}, where the command could replace it.`,
      `Put a ${name} from outside ${root} first on PATH, or make less writable.`,
    );
  }
  return real;
}

/** The real path of bubblewrap. Throws if there is none, or if a sandboxed command could have replaced it. */
export function findBubblewrap(cwd: string, env: NodeJS.ProcessEnv, writable: readonly string[]): string {
  const found = findProgram('bwrap', cwd, env);
  if (found) return outOfReach('bwrap', found, writable);
  throw new SandboxError(
    'bwrap-missing',
    'bubblewrap (bwrap) is not on PATH.',
    'Install your system’s `bubblewrap` package, as with `apt install bubblewrap`.',
  );
}

/** The same for Perl. The system's own comes first: a version manager's stand-in would not work without its variables. */
export function findPerl(path: string, writable: readonly string[], systemFolders = SYSTEM_FOLDERS): string {
  const found = findProgram('perl', '/', { PATH: [...systemFolders, path].join(':') });
  if (found) return outOfReach('perl', found, writable);
  throw new SandboxError('perl-missing', 'perl is not on PATH.', 'Install your system’s `perl` package.');
}
