import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { RUNTIMES, type Runtime } from '../core/policy/config/guardrails.ts';
import type { Repository } from '../git/repository.ts';
import { REGISTRATIONS } from '../setup/agents/runtimes.ts';
import { checkOutCommand, forceAddCommand, ignoredFiles, leftOutFiles } from '../setup/hidden-files.ts';
import { type Check, fail, notSetUp } from './check.ts';

/**
 * Reports the agents whose hook settings git ignores, or a sparse checkout leaves out. `absent` are those whose settings
 * are not in the working tree for that reason, so that there is no hook to test.
 */
export function checkHiddenSettings(
  repo: Repository,
  detected: readonly Runtime[],
  ruleseal: string,
): { checks: Check[]; absent: Runtime[] } {
  const paths = RUNTIMES.map((runtime) => REGISTRATIONS[runtime].hooks.path);
  const [leftOut, ignored] = [leftOutFiles(repo, paths), ignoredFiles(repo, paths)];
  const checks: Check[] = [];
  const absent: Runtime[] = [];
  for (const runtime of RUNTIMES) {
    const {
      title,
      hooks: { path },
    } = REGISTRATIONS[runtime];
    const id = `guard.${runtime}`;
    const share = `\`${forceAddCommand(repo, [path])}\`, and have that approved.`;
    if (leftOut.includes(path)) {
      absent.push(runtime);
      const message = `${title} runs without the guard here: the sparse checkout leaves out ${path}.`;
      checks.push(fail(id, message, `Run \`${checkOutCommand(repo, [path])}\`.`));
    } else if (ignored.includes(path) && existsSync(join(repo.root, path))) {
      checks.push(
        notSetUp(
          `${id}.shared`,
          `Git ignores ${path}, so ${title} runs without the guard in every other clone.`,
          `Run ${share}`,
        ),
      );
    } else if (ignored.includes(path) && (detected.includes(runtime) || detected.length === 0)) {
      absent.push(runtime);
      const message = `${title} does not run the guard. Git ignores ${path}, so no clone gets it from a commit.`;
      checks.push(
        notSetUp(id, message, `Run \`${ruleseal} init --agents ${runtime}\`. To share it, then run ${share}`),
      );
    }
  }
  return { checks, absent };
}
