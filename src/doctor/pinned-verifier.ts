import type { Clone } from '../clone/clone.ts';
import { isVersion2, type Snapshot } from '../core/approval/snapshot.ts';
import { findDefaultBranch, trackedRemote } from '../git/branches.ts';
import { JOB_PATHS } from '../setup/ci/forge.ts';
import { forgeWithOldVerifier } from '../setup/ci/pinned-verifier.ts';

/** The default branch as last fetched, whose job judges every change. With no remote, the clone's own. */
export async function landedRules(clone: Clone, { policy }: Snapshot): Promise<Snapshot | undefined> {
  const name = policy?.config.default_branch;
  const branch = await findDefaultBranch(clone.repo, trackedRemote(clone.repo, name), name);
  return branch ? (await clone.base(branch.tip))?.snapshot : undefined;
}

/** Says so if `rules` need version 2, and the verifier that will judge them is older. */
export async function oldVerifierNote(
  clone: Clone,
  rules: Snapshot,
  command: string,
): Promise<{ message: string; next: string } | null> {
  if (!isVersion2(rules.policy)) return null;
  const landed = await landedRules(clone, rules);
  for (const snapshot of landed ? [rules, landed] : [rules]) {
    const forge = await forgeWithOldVerifier(clone.reader, snapshot);
    if (!forge) continue;
    const where = snapshot === rules ? '' : ' on the default branch';
    return {
      message: `The config says version 2, and ${JOB_PATHS[forge]}${where} pins an older verifier, which refuses that.`,
      next: `Land the new pin first, under version 1: \`${command} init --ci ${forge}\`. Then run \`${command} init\` for the settings.`,
    };
  }
  return null;
}
