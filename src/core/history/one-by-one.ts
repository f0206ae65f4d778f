import { isAncestor } from '../../git/revisions.ts';
import { isVersion2 } from '../approval/snapshot.ts';
import { isUnplaced, type VerifiedStep } from './verification.ts';
import type { CommitSnapshot, Verifier } from './verifier.ts';
import { walk } from './walk.ts';

/**
 * The steps of a branch that builds on `base`, in place of its net step, if only they pass. Example: `develop` merged
 * two approvals of one file, and a third then signed the merged file as a whole.
 */
export async function oneByOne(
  verifier: Verifier,
  base: CommitSnapshot,
  net: VerifiedStep,
): Promise<VerifiedStep[] | null> {
  if (!base.commit || !isVersion2(base.snapshot.policy) || !isUnplaced(net)) return null;
  if (!isAncestor(verifier.repo, base.commit, net.commit)) return null;
  const steps = await walk(verifier, base.commit, net.commit, { audit: false });
  return steps.every(({ passed }) => passed) ? steps : null;
}
