import { BASELINE_SOURCE } from '../base/decision.ts';
import { RulesealError } from '../base/errors.ts';
import { compileCheck } from '../checks/compile.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import { ProtectedPaths } from '../core/policy/protected-paths.ts';
import { findReached } from '../core/policy/reach.ts';
import { RuleFileFinder } from '../core/policy/rule-file-finder.ts';
import { type Checkout, gitVariables, headStamp, OBJECT_ID } from '../git/checkout.ts';
import type { BlobSource } from '../git/objects.ts';
import { Repository } from '../git/repository.ts';
import { specRulesOf } from '../reader/boundaries.ts';
import { readChecks } from './checks.ts';
import { Clone } from './clone.ts';
import { readConfig } from './config.ts';
import { BASELINE_POLICY, type HeadPolicy, keepPolicy } from './policy-cache.ts';
import { signedRules } from './signed-head.ts';
import { boundariesOf, readSpecs } from './specs.ts';

async function readRules(blobs: BlobSource, snapshot: Snapshot): Promise<Partial<HeadPolicy>> {
  try {
    const specs = await readSpecs(blobs, snapshot);
    const { rules } = await boundariesOf(specs);
    const checks = (await readChecks(blobs, snapshot)).map(({ name, check }) => compileCheck(name, check));
    return { specFiles: specs.map(({ path }) => path), specRules: specRulesOf(rules), checks };
  } catch (error) {
    if (!(error instanceof RulesealError) || error.code === 'git') throw error;
    return { rulesFault: error.message };
  }
}

export async function policyOf(blobs: BlobSource, snapshot: Snapshot): Promise<HeadPolicy> {
  const { fault, policy, files, tree } = snapshot;
  if (fault) throw fault;
  if (policy) {
    const { configPath: source, paths } = policy;
    const config = await readConfig(blobs, snapshot);
    const rules = await readRules(blobs, snapshot);
    return { ...BASELINE_POLICY, config, source, reached: paths.reached, ruleFiles: [...files.keys()], ...rules };
  }
  // With no policy, the baseline still covers what its files link to and import.
  const baseline = new ProtectedPaths(BASELINE_POLICY.config, BASELINE_SOURCE);
  const { reaches } = await findReached(tree, await new RuleFileFinder(baseline).of(tree), baseline, blobs);
  return { ...BASELINE_POLICY, reached: reaches };
}

/** Reads HEAD's policy through git, and caches it. A broken config throws. */
export async function compilePolicy(checkout: Checkout, path?: string): Promise<HeadPolicy> {
  const stamp = headStamp(checkout);
  const clone = new Clone(new Repository(checkout.workTree, gitVariables(checkout, path)));
  try {
    const head = await clone.head();
    const { commit, snapshot } = head;
    const signed = await signedRules(clone, head);
    const policy = { ...(await policyOf(clone.reader, signed)), commit };
    if (signed !== snapshot) {
      // Agents read what the unsigned text imports, so that is guarded too.
      policy.reached = [...policy.reached, ...(snapshot.policy?.paths.reached ?? [])];
      policy.ruleFiles = [...new Set([...policy.ruleFiles, ...snapshot.files.keys()])];
    }
    // HEAD may have moved since the stamp was read.
    if (stamp && stamp === (OBJECT_ID.test(stamp) ? commit : headStamp(checkout))) keepPolicy(checkout, stamp, policy);
    return policy;
  } finally {
    clone.repo.objects.close();
  }
}
