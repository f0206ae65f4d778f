import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin, POLICY_DIR } from '../core/policy/layout.ts';
import type { Repository } from '../git/repository.ts';
import { redactSecrets } from '../secrets/redact.ts';
import { ignoredFiles } from './hidden-files.ts';
import type { InitPlan } from './init-plan.ts';
import { type Installation, installHooks } from './install.ts';
import { repinArguments } from './package/npm-pin.ts';
import { installCommand, lockfilesOf, type Project, runManager } from './package/project.ts';

/** Stages the files that git doesn't ignore. The policy is staged even if ignored, since it works only once committed. */
function stage(repo: Repository, paths: readonly string[]): void {
  const ignored = ignoredFiles(repo, paths);
  const wanted = paths.filter((path) => isWithin(path, POLICY_DIR) || !ignored.includes(path));
  const present = wanted.filter((path) => existsSync(join(repo.root, path)));
  const removed = wanted.filter((path) => !present.includes(path));
  if (present.length > 0) repo.run(['--literal-pathspecs', 'add', '--force', '--sparse', '--', ...present]);
  if (removed.length > 0) repo.run(['update-index', '--force-remove', '--', ...removed]);
}

/** Attaches the gate, writes the plan and stages it. After a kill at any point, running `init` again finishes the job. */
export function applyInit(repo: Repository, plan: InitPlan): Installation {
  const installation = installHooks(repo);
  plan.draft.apply();
  stage(repo, plan.paths);
  return installation;
}

/** Whether the plan leaves the project's dependencies or its lockfile behind its package.json. */
export function needsPackages(repo: Repository, { project, changes, draft }: InitPlan): boolean {
  if (!project) return false;
  const locked = lockfilesOf(project).some((path) => draft.read(path)?.includes('ruleseal'));
  return !locked || changes.some(({ path }) => path === project.manifest) || !!repinArguments(repo.root, project);
}

/** Runs the project's install and stages its lockfile, without which `npm ci` would fail. Returns why it failed, if so. */
export function installPackages(repo: Repository, project: Project): string | null {
  const repin = repinArguments(repo.root, project);
  // An install that names a package runs no `prepare`, so the plain one still follows.
  const first = repin && runManager(repo.root, project, repin);
  const { ok, output } = first?.ok === false ? first : runManager(repo.root, project);
  if (!ok) {
    const tail = redactSecrets(output.replace(/(\/\/)[^\s/]*@/g, '$1'))
      .text.split('\n')
      .slice(-12);
    return `\`${installCommand(project)}\` failed:\n${tail.map((line) => `    ${line}`).join('\n')}`;
  }
  const lockfiles = lockfilesOf(project).filter((path) => existsSync(join(repo.root, path)));
  stage(repo, [project.manifest, ...lockfiles]);
  return null;
}
