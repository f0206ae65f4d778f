import { BASELINE_SOURCE } from '../base/decision.ts';
import { Clone } from '../clone/clone.ts';
import { checkStep } from '../core/approval/step.ts';
import { DEFAULTS } from '../core/policy/config/defaults.ts';
import { ProtectedPaths } from '../core/policy/protected-paths.ts';
import { findReached } from '../core/policy/reach.ts';
import { RuleFileFinder } from '../core/policy/rule-file-finder.ts';
import type { Checkout } from '../git/checkout.ts';
import { Repository } from '../git/repository.ts';
import { Tree } from '../git/tree.ts';
import { gitVariables } from './programs.ts';

async function withClone<T>(checkout: Checkout, path: string, use: (clone: Clone) => Promise<T>): Promise<T> {
  const clone = new Clone(new Repository(checkout.workTree, gitVariables(checkout, path)));
  try {
    return await use(clone);
  } finally {
    clone.repo.objects.close();
  }
}

/** Throws if HEAD's policy is broken. Without one, the baseline's links and imports are followed all the same. */
export function readHeadPolicy(checkout: Checkout, path: string) {
  return withClone(checkout, path, async (clone) => {
    const { commit, snapshot } = await clone.head();
    const { fault, policy, files, tree } = snapshot;
    if (fault) throw fault;
    if (policy) {
      const { config, configPath: source, paths } = policy;
      return { commit, config, source, reached: paths.reached, ruleFiles: [...files.keys()] };
    }
    const baseline = new ProtectedPaths(DEFAULTS, BASELINE_SOURCE);
    const { reaches } = await findReached(tree, await new RuleFileFinder(baseline).of(tree), baseline, clone.reader);
    return { commit, config: DEFAULTS, source: BASELINE_SOURCE, reached: reaches, ruleFiles: [] };
  });
}

/** Why the move of HEAD from a commit would not pass. The next run takes its policy from where it now stands. */
export function unapprovedSince(commit: string | null, checkout: Checkout, path: string): Promise<string[]> {
  return withClone(checkout, path, async (clone) => {
    const now = await clone.head();
    if (now.commit === commit) return [];
    const then = (commit && (await clone.base(commit))?.snapshot) || (await clone.reader.read(Tree.empty));
    const { problems } = await checkStep(clone.reader, then, now.snapshot);
    return problems.map(({ message }) => message);
  });
}
