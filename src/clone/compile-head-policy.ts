import { dirname } from 'node:path';
import { specRulesOf } from '../boundaries/code-spans.ts';
import { type Checkout, headStamp, OBJECT_ID } from '../git/checkout.ts';
import { Repository } from '../git/repository.ts';
import { Clone } from './clone.ts';
import { BASELINE_POLICY, type GuardPolicy, keepPolicy } from './head-policy.ts';
import { readBoundaries } from './specs.ts';

/** Opens exactly this checkout, whatever the agent's environment points git at. */
function open({ workTree }: Checkout): Repository {
  return new Repository(workTree, {
    GIT_DIR: undefined,
    GIT_COMMON_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_OBJECT_DIRECTORY: undefined,
    GIT_CEILING_DIRECTORIES: dirname(workTree),
  });
}

/** Reads HEAD's policy through git, and caches it. With no policy that is the baseline; a broken one throws. */
export async function compilePolicy(checkout: Checkout): Promise<GuardPolicy> {
  const stamp = headStamp(checkout);
  const clone = new Clone(open(checkout));
  try {
    const { commit, snapshot } = await clone.head();
    if (snapshot.fault) throw snapshot.fault;
    let policy = BASELINE_POLICY;
    if (snapshot.policy) {
      const { rules } = await readBoundaries(clone.reader, snapshot);
      policy = {
        config: snapshot.policy.config,
        source: snapshot.policy.configPath,
        reached: snapshot.policy.paths.reached,
        ruleFiles: [...snapshot.files.keys()],
        specRules: specRulesOf(rules),
      };
    }
    // HEAD may have moved since the stamp was read.
    if (stamp && stamp === (OBJECT_ID.test(stamp) ? commit : headStamp(checkout))) keepPolicy(checkout, stamp, policy);
    return policy;
  } finally {
    clone.repo.objects.close();
  }
}
