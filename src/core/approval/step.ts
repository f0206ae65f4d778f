import type { Tree } from '../../git/tree.ts';
import { APPROVALS_DIR, POLICY_DIR, RECORD_ID } from '../policy/layout.ts';
import { judgeApproval, type NewApproval, type Trust } from './authority.ts';
import type { Signed } from './merged-path.ts';
import type { Problem } from './problem.ts';
import { changedRecords, lostApprovalFiles, strayRecords } from './records.ts';
import { replayProblems } from './replay.ts';
import { type RuleChange, ruleChanges, type Snapshot } from './snapshot.ts';
import type { SnapshotReader } from './snapshot-reader.ts';

export interface StepApproval extends NewApproval {
  superseded: boolean;
}

/** The verdict on a move from a trusted tree to a new one. */
export interface Step {
  trusted: Snapshot;
  next: Snapshot;
  passed: boolean;
  changes: RuleChange[];
  /** The approvals with a new id. */
  approvals: StepApproval[];
  problems: Problem[];
}

/** Rule 1: approvals are append-only, which is what makes each one single-use. */
export async function removalProblems(trusted: Tree, next: Tree): Promise<Problem[]> {
  const lost = await lostApprovalFiles(trusted, next);
  return lost.map((path) => ({
    code: 'approval-removed',
    path,
    message: `${path} was deleted or altered, and approvals are kept for good`,
  }));
}

/** Rule 2, for every approval with a new id. Only one that meets it, or a trusted one, can supersede another. */
async function newApprovals(
  reader: SnapshotReader,
  trusted: Snapshot,
  next: Snapshot,
  trust: Trust,
): Promise<StepApproval[]> {
  const changed = await changedRecords(APPROVALS_DIR, trusted.tree, next.tree);
  const fresh = changed.flatMap(([id, before, folder]) =>
    !before && folder && RECORD_ID.test(id) ? [[id, folder] as const] : [],
  );
  if (fresh.length === 0) return [];
  const policies = { trusted: trusted.policy, next: next.policy };
  const [earlier, ...approvals] = await Promise.all([
    reader.supersededIn(trusted.tree),
    ...fresh.map((approval) => judgeApproval(approval, policies, trust, reader)),
  ]);
  const listed = new Set(
    approvals.flatMap(({ statement, problem }) => (statement && !problem ? statement.supersedes : [])),
  );
  return approvals.map((approval) => ({
    ...approval,
    superseded: earlier.has(approval.id) || listed.has(approval.id),
  }));
}

/** The approvals that meet rule 2, and are not superseded. */
export function inForce(approvals: readonly StepApproval[]): Signed[] {
  return approvals.flatMap(({ id, statement, problem, superseded }) =>
    statement && !problem && !superseded ? { id, statement } : [],
  );
}

/** What the new tree brings that no signature can excuse. */
async function broughtProblems(trusted: Snapshot, next: Snapshot): Promise<Problem[]> {
  const known = new Set(trusted.problems.map(({ message }) => message));
  return [
    ...next.problems.filter(({ message }) => !known.has(message)),
    ...(await strayRecords(trusted.tree, next.tree)),
  ];
}

/** The step check, which the gate, the push hooks and the verifier share. Throws if the trusted tree has a fault. */
export async function checkStep(
  reader: SnapshotReader,
  trusted: Snapshot,
  next: Snapshot,
  trust: Trust = {},
): Promise<Step> {
  if (trusted.fault) throw trusted.fault;
  if (next.fault) {
    const { message, next: fix = 'Correct it.' } = next.fault;
    return {
      trusted,
      next,
      passed: false,
      changes: [],
      approvals: [],
      problems: [{ code: 'bad-policy', path: POLICY_DIR, message, next: fix }],
    };
  }
  const approvals = await newApprovals(reader, trusted, next, trust);
  const live = approvals.filter(({ superseded }) => !superseded);
  const problems = [
    ...(await broughtProblems(trusted, next)),
    ...(await removalProblems(trusted.tree, next.tree)),
    ...live.flatMap(({ problem }) => problem ?? []),
    ...(await replayProblems(reader, trusted, next, inForce(approvals))),
  ];
  return {
    trusted,
    next,
    passed: problems.length === 0,
    changes: await ruleChanges(trusted, next),
    approvals,
    problems,
  };
}
