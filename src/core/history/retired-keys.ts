import type { Repository } from '../../git/repository.ts';
import { revList } from '../../git/revisions.ts';
import { approvalsIn, readSignatures, readStatement } from '../approval/records.ts';
import type { Snapshot } from '../approval/snapshot.ts';
import type { SnapshotReader } from '../approval/snapshot-reader.ts';
import { SIGNERS_PATH } from '../policy/layout.ts';

async function hasSigned(reader: SnapshotReader, { tree }: Snapshot, fingerprint: string): Promise<boolean> {
  for (const [id, folder] of await approvalsIn(tree)) {
    const reading = await readStatement(id, folder, reader);
    const signatures = reading.statement ? await readSignatures(folder, reading.bytes, reader) : [];
    if (signatures.some(({ key }) => key?.fingerprint === fingerprint)) return true;
  }
  return false;
}

/**
 * Whether a key was an approver's and then stopped being one, as of the trusted commit. Removing the whole policy
 * retires nobody. Approvals are kept for good, so they tell even where history is shallow or has been rewritten.
 */
export async function isRetired(
  repo: Repository,
  reader: SnapshotReader,
  commit: string | null,
  trusted: Snapshot,
  fingerprint: string,
): Promise<boolean> {
  if (commit === null) return false;
  if (trusted.policy && (await hasSigned(reader, trusted, fingerprint))) return true;
  let absentLater = false;
  for (const edit of revList(repo, '--first-parent', commit, '--', `:(top)${SIGNERS_PATH}`)) {
    const tree = (await repo.objects.commit(edit))?.tree;
    const policy = tree && (await reader.read(tree)).policy;
    if (policy?.approvers.some(({ key }) => key.fingerprint === fingerprint)) return absentLater;
    if (policy) absentLater = true;
  }
  return false;
}
