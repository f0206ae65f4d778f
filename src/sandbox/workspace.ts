import { AnchorCache } from '../anchor/cache.ts';
import { BASELINE_SOURCE } from '../base/decision.ts';
import { DEFAULTS } from '../core/policy/config/defaults.ts';
import type { Config } from '../core/policy/config/types.ts';
import { ProtectedPaths, type Reach } from '../core/policy/protected-paths.ts';
import { type Checkout, findCheckout, headStamp } from '../git/checkout.ts';

/** All that the sandbox needs from one commit, as plain JSON. */
export interface HeadPolicy {
  /** Null before the first commit, and outside a repository. */
  commit: string | null;
  config: Omit<Config, 'repo'>;
  /** The path of the config file, or `baseline`. */
  source: string;
  reached: readonly Reach[];
  ruleFiles: readonly string[];
}

/** The folder that a command works in, and the policy that holds there. */
export interface Workspace extends HeadPolicy {
  /** The top of the working tree; outside a repository, the current folder. */
  root: string;
  checkout: Checkout | null;
  paths: ProtectedPaths;
}

const CACHE_NAME = 'sandbox';
const NO_POLICY: HeadPolicy = { commit: null, config: DEFAULTS, source: BASELINE_SOURCE, reached: [], ruleFiles: [] };

async function policyOf(checkout: Checkout, path: string): Promise<HeadPolicy> {
  const cache = new AnchorCache(checkout.commonDir);
  const stamp = headStamp(checkout);
  const kept = cache.get<{ stamp: string; policy: HeadPolicy }>(CACHE_NAME);
  if (kept && kept.stamp === stamp) return kept.policy;
  const { readHeadPolicy } = await import('./head.ts');
  const policy = await readHeadPolicy(checkout, path);
  if (stamp !== null && stamp === headStamp(checkout)) cache.set(CACHE_NAME, { stamp, policy });
  return policy;
}

/** Reads the policy from HEAD, with the baseline where there is none. Throws if it is broken. `path` finds git. */
export async function openWorkspace(cwd: string, path: string): Promise<Workspace> {
  const checkout = findCheckout(cwd);
  const policy = checkout ? await policyOf(checkout, path) : NO_POLICY;
  const paths = new ProtectedPaths(policy.config, policy.source, policy.reached);
  return { ...policy, root: checkout?.workTree ?? cwd, checkout, paths };
}
