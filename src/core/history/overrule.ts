import { requirementsFor, shortfalls } from '../approval/quorum.ts';
import type { Snapshot } from '../approval/snapshot.ts';
import { changesPolicy, signedIds, type VerifiedStep } from './verification.ts';
import type { Verifier } from './verifier.ts';

/**
 * Whether `replacement`, another way to reach `next`, may take the place of a step that passed. Going round a step
 * must not escape it: its approvals are kept, whoever it removed cannot sign, and only those who could have signed it
 * can supersede it.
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
  if (!trusted.policy || problems.some(({ code }) => code === 'approval-removed')) return false;
  if (approvals.some(({ id, problem }) => problem && live.has(id))) return false;
  const { config } = trusted.policy;
  return dropped.every(({ id, paths }) =>
    approvals.some(
      ({ statement, problem, signers }) =>
        !problem &&
        statement?.supersedes.includes(id) &&
        shortfalls(requirementsFor(config, paths), signers).length === 0,
    ),
  );
}
