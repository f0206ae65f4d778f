import { requirementsFor, shortfalls } from '../approval/quorum.ts';
import type { Snapshot } from '../approval/snapshot.ts';
import { changesPolicy, signedIds, type VerifiedStep } from './verification.ts';
import type { Verifier } from './verifier.ts';

/**
 * Whether the steps in `replacement`, which also lead to `next`, may take the place of the step `passed`. They may if
 * they keep all of its approvals in force, and it left the config and the approvers alone. Otherwise `next` is judged
 * from the commit of `passed`, and three conditions must hold. In the examples, `passed` leads from A to B, and the
 * replacement from A to C.
 */
export async function mayOverrule(
  verifier: Verifier,
  passed: VerifiedStep,
  replacement: readonly VerifiedStep[],
  next: Snapshot,
): Promise<boolean> {
  const live = signedIds(replacement);
  const dropped = passed.approvals.filter(({ id, status }) => status === 'signed' && !live.has(id));
  if (dropped.length === 0 && !changesPolicy(passed)) return true;

  const { trusted, problems, approvals } = await verifier.step(await verifier.at(passed.commit), next);
  // 1. C keeps the files of B's approvals. If C could delete one, it could be used a second time.
  if (!trusted.policy || problems.some(({ code }) => code === 'approval-removed')) return false;
  // 2. C's approvals hold under B's policy too. If B removes an approver, that person cannot sign C from A.
  if (approvals.some(({ id, problem }) => problem && live.has(id))) return false;
  const { config } = trusted.policy;
  // 3. Whoever supersedes an approval of B could have signed its paths. One signer cannot undo what needed two.
  return dropped.every(({ id, paths }) =>
    approvals.some(
      ({ statement, problem, signers }) =>
        !problem &&
        statement?.supersedes.includes(id) &&
        shortfalls(requirementsFor(config, paths), signers).length === 0,
    ),
  );
}
