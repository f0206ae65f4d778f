import type { Clone } from '../clone/clone.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import type { Step } from '../core/approval/step.ts';
import { configuredTrust } from '../core/history/fingerprints.ts';
import type { CommitSnapshot } from '../core/history/verifier.ts';
import { withNewFaults } from './policy-faults.ts';

/**
 * The verifier's step check, as the gate and `approve` use it. The clone's `ruleseal.trust` counts, and the new tree's
 * policy must be usable. `others` are further trees that `next` builds on.
 */
export async function judgeStep(
  clone: Clone,
  from: CommitSnapshot,
  next: Snapshot,
  others: readonly Snapshot[] = [],
): Promise<Step> {
  const step = await clone.verifier.step(from, next);
  // Reading the setting starts git, and it can only help an approval that lacks signatures.
  const keys = step.approvals.some(({ missing }) => missing.length > 0) ? configuredTrust(clone.repo) : [];
  return withNewFaults(clone, keys.length > 0 ? await clone.verifier.step(from, next, keys) : step, others);
}
