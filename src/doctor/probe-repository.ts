import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { anchorPaths } from '../anchor/paths.ts';
import { withTemporaryFolder } from '../base/files.ts';
import { Repository } from '../git/repository.ts';
import { runGit } from '../git/run.ts';
import { appendedTo } from '../setup/hook-files.ts';

/** A rule file under every policy, which no repository has. */
export const PROBE_RULE_FILE = '.ruleseal/doctor-probe.md';
/** Writing an index runs a hook, and may leave a shared index behind. */
export const NO_TRACES = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.splitIndex=false'];

const COPIED = ['hooks', 'bin', 'current', 'node', 'runtimes', 'caches'] as const;

/** Added to a program's environment, these keep it from the real repository and from the user's hooks. */
export function isolation(): Record<string, string | undefined> {
  const inherited = Object.keys(process.env).filter((name) => name.startsWith('GIT_') && name !== 'GIT_EXEC_PATH');
  const unset = Object.fromEntries(inherited.map((name) => [name, undefined]));
  // Git for Windows knows /dev/null, and not the name that Node has for it.
  return { ...unset, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', NO_COLOR: '1' };
}

/**
 * Runs a job in a throwaway repository that is at the same commit, and has a copy of the clone's installed hooks,
 * runtime and caches, faults and all. A probe there can't write to the clone or start one of the user's own hooks.
 */
export function withProbeRepository<T>(repo: Repository, commit: string, job: (probeRepo: Repository) => T): T {
  return withTemporaryFolder((folder) => {
    const env = isolation();
    runGit(['init', '-q', '--template=', `--object-format=${repo.objectFormat}`], { cwd: folder, env });
    const gitDir = join(folder, '.git');
    mkdirSync(join(gitDir, 'objects/info'), { recursive: true });
    writeFileSync(join(gitDir, 'objects/info/alternates'), `${join(repo.commonDir, 'objects')}\n`);
    if (existsSync(join(repo.commonDir, 'shallow'))) cpSync(join(repo.commonDir, 'shallow'), join(gitDir, 'shallow'));
    const [real, copy] = [anchorPaths(repo.commonDir), anchorPaths(gitDir)];
    for (const part of COPIED) {
      if (existsSync(real[part])) cpSync(real[part], copy[part], { recursive: true, dereference: true });
    }
    for (const name of existsSync(copy.hooks) ? readdirSync(copy.hooks, { withFileTypes: true }) : []) {
      // Lines that another tool appended to a hook are the user's own, and must not run.
      const path = join(copy.hooks, name.name);
      const content = name.isFile() ? readFileSync(path) : null;
      if (content) truncateSync(path, content.length - appendedTo(content).length);
    }
    const probeRepo = new Repository(folder, env);
    probeRepo.run(['update-ref', '--no-deref', 'HEAD', commit]);
    probeRepo.run(['config', 'core.hooksPath', copy.hooks]);
    return job(probeRepo);
  });
}
