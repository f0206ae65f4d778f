import { AnchorCache } from '../anchor/cache.ts';
import { BASELINE_SOURCE } from '../base/decision.ts';
import type { SpecRule } from '../boundaries/spec-rule.ts';
import type { CompiledCheck } from '../checks/compile.ts';
import { DEFAULTS } from '../core/policy/config/defaults.ts';
import type { Config } from '../core/policy/config/types.ts';
import type { Reach } from '../core/policy/protected-paths.ts';
import { type Checkout, headStamp } from '../git/checkout.ts';

/** All that the tool guard, the sandbox and the scan need from one commit, as plain JSON. */
export interface HeadPolicy {
  /** Null before the first commit, and outside a repository. */
  commit: string | null;
  config: Omit<Config, 'repo'>;
  /** The path of the config file, or `baseline`. */
  source: string;
  reached: readonly Reach[];
  ruleFiles: readonly string[];
  /** Where the specs' text is, behind any links. */
  specFiles: readonly string[];
  specRules: readonly SpecRule[];
  checks: readonly CompiledCheck[];
  /** Why the rules for tool calls cannot be read. Only the guard needs those, so only the guard refuses. */
  rulesFault?: string;
}

export const BASELINE_POLICY: HeadPolicy = {
  commit: null,
  config: DEFAULTS,
  source: BASELINE_SOURCE,
  reached: [],
  ruleFiles: [],
  specFiles: [],
  specRules: [],
  checks: [],
};

// Each worktree keeps its last policy in one of a few files, so the cache is bounded and needs no sweeping.
const SLOTS = 32;

function slotOf({ gitDir }: Checkout): string {
  return `head-${Buffer.from(gitDir).reduce((sum, byte) => (sum * 31 + byte) % 65_521, 0) % SLOTS}`;
}

/** `stamp` is the `headStamp` that the policy was read at. */
export function keepPolicy(checkout: Checkout, stamp: string, policy: HeadPolicy): void {
  new AnchorCache(checkout.commonDir).set(slotOf(checkout), { stamp, policy });
}

export interface GitAccess {
  /** The PATH on which git is found. Default: this process's. */
  path?: string;
  /** Milliseconds after which git is given up on. */
  timeout?: number;
}

/** HEAD's policy if it needs no compiling: HEAD has not moved, or the move changed nothing that a policy is read from. */
export async function recallPolicy(checkout: Checkout, access: GitAccess = {}): Promise<HeadPolicy | undefined> {
  const stamp = headStamp(checkout);
  const kept = new AnchorCache(checkout.commonDir).get<{ stamp: string; policy: HeadPolicy }>(slotOf(checkout));
  if (stamp === null || !kept?.policy) return undefined;
  if (kept.stamp === stamp) return kept.policy;
  const { carryOver } = await import('./carry-over.ts');
  const policy = carryOver(kept.policy, checkout, stamp, access);
  if (policy && stamp === headStamp(checkout)) keepPolicy(checkout, stamp, policy);
  return policy;
}
