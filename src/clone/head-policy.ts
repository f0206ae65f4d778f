import { AnchorCache } from '../anchor/cache.ts';
import type { SpecRule } from '../boundaries/code-spans.ts';
import { DEFAULTS } from '../core/policy/config/defaults.ts';
import type { Config } from '../core/policy/config/types.ts';
import { CONFIG_PATH } from '../core/policy/layout.ts';
import type { Reach } from '../core/policy/protected-paths.ts';
import { type Checkout, headStamp } from '../git/checkout.ts';

/** All that the tool guard needs from one commit, as plain JSON. */
export interface GuardPolicy {
  config: Pick<Config, 'protect' | 'exempt' | 'spec' | 'guardrails' | 'agents'>;
  source: string;
  reached: readonly Reach[];
  ruleFiles: readonly string[];
  specRules: readonly SpecRule[];
}

export const BASELINE_POLICY: GuardPolicy = {
  config: DEFAULTS,
  source: CONFIG_PATH,
  reached: [],
  ruleFiles: [],
  specRules: [],
};

// A stamp always goes to the same one of a few files, so the cache is bounded and needs no sweeping.
const SLOTS = 32;

function slotOf(stamp: string): string {
  return `guard-${Buffer.from(stamp).reduce((sum, byte) => (sum * 31 + byte) % 65_521, 0) % SLOTS}`;
}

/** HEAD's policy, if it has been compiled before. */
export function recallPolicy(checkout: Checkout): GuardPolicy | undefined {
  const stamp = headStamp(checkout);
  if (stamp === null) return undefined;
  const kept = new AnchorCache(checkout.commonDir).get<{ stamp: string; policy: GuardPolicy }>(slotOf(stamp));
  return kept?.stamp === stamp ? kept.policy : undefined;
}

export function keepPolicy(checkout: Checkout, stamp: string, policy: GuardPolicy): void {
  new AnchorCache(checkout.commonDir).set(slotOf(stamp), { stamp, policy });
}
