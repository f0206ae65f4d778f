import { codeOf } from '../base/errors.ts';
import { isVersion2, type Snapshot } from '../core/approval/snapshot.ts';
import { configuredTrust } from '../core/history/fingerprints.ts';
import { type CommitSnapshot, Verifier } from '../core/history/verifier.ts';
import { walk } from '../core/history/walk.ts';
import type { Clone } from './clone.ts';

/**
 * The rules that bind an agent at `head`. Under version 2 a branch may hold unsigned text, so they are those of its
 * last commit before the first change that is still unsigned.
 */
export async function signedRules(clone: Clone, { commit, snapshot }: CommitSnapshot): Promise<Snapshot> {
  if (!commit || !snapshot.policy) return snapshot;
  const base = await clone.upstream([commit], { branch: snapshot.policy.config.default_branch });
  if (!base || base.commit === commit || !isVersion2(base.snapshot.policy)) return snapshot;
  if ((await clone.verifier.step(base, snapshot)).passed) return snapshot;
  const verifier = new Verifier(clone.repo, { keys: configuredTrust(clone.repo) });
  try {
    const refused = (await walk(verifier, base.commit, commit, { audit: false })).find(({ passed }) => !passed);
    return refused ? (await clone.verifier.at(refused.from)).snapshot : snapshot;
  } catch (error) {
    // A shallow clone may lack the commits in between.
    if (codeOf(error) !== 'history') throw error;
    return base.snapshot;
  }
}
