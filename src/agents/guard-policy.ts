import { AnchorCache } from '../gate/memory.ts';
import { DEFAULTS } from '../policy/config/defaults.ts';
import type { Config } from '../policy/config/types.ts';
import { CONFIG_PATH } from '../policy/layout.ts';
import type { Reach } from '../policy/protected-paths.ts';
import { type Checkout, headStamp } from './checkout.ts';
import type { SpecRule } from './scene.ts';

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
  const kept = new AnchorCache(checkout.commonDir).recall<{ stamp: string; policy: GuardPolicy }>(slotOf(stamp));
  return kept?.stamp === stamp ? kept.policy : undefined;
}

export function keepPolicy(checkout: Checkout, stamp: string, policy: GuardPolicy): void {
  new AnchorCache(checkout.commonDir).keep(slotOf(stamp), { stamp, policy });
}
