// An approval that was committed from the review page with too few signatures. Further ones join it where it is.
import { approvalsIn, childrenOf, readStatement } from '../core/approval/records.ts';
import { replayProblems } from '../core/approval/replay.ts';
import type { Signed } from '../core/approval/signed.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import type { SnapshotReader } from '../core/approval/snapshot-reader.ts';
import { parseStatement } from '../core/approval/statement.ts';
import { statementId } from '../core/approval/statement-bytes.ts';
import { inForce, type Step } from '../core/approval/step.ts';
import { APPROVALS_DIR } from '../core/policy/layout.ts';
import { formatSignatureFile, readSignatureFile } from '../core/ssh/signature-file.ts';
import type { ApprovalContext } from './approval-context.ts';
import type { Outcome } from './approve.ts';
import type { Plan } from './plan.ts';
import { folderEdits } from './proposal-store.ts';
import { areTrueChanges } from './signed-edits.ts';
import { missingWith } from './signer.ts';
import { stage } from './staging.ts';

export interface Unfinished {
  id: string;
  reason: string;
  plan: Plan;
  /** Its `signatures` only reserve the names of the files that are there. */
  signed: Signed;
}

/** True if the step to `next` would pass once this statement had its signatures, and had withdrawn what it supersedes. */
export async function wouldPass(reader: SnapshotReader, step: Step, next: Snapshot, bytes: Buffer): Promise<boolean> {
  const [statement, id] = [parseStatement(bytes), statementId(bytes)];
  const others = step.approvals.filter(
    (one) => one.id !== id && !one.superseded && !statement.supersedes.includes(one.id),
  );
  if (others.some(({ problem }) => problem) || statement.repo !== step.trusted.policy?.config.repo) return false;
  return (await replayProblems(reader, step.trusted, next, [...inForce(others), { id, statement }])).length === 0;
}

/** The step's approval that an approver has signed, and that lacks only further signatures. */
export async function unfinishedIn(reader: SnapshotReader, step: Step) {
  const folders = await approvalsIn(step.next.tree);
  for (const { id, problem, superseded, signers } of step.approvals) {
    const folder = problem && !superseded && signers.length > 0 ? folders.get(id) : undefined;
    const reading = folder && (await readStatement(id, folder, reader));
    if (reading?.statement && (await wouldPass(reader, step, step.next, reading.bytes)))
      return { id, folder, ...reading, keys: signers.map(({ key }) => key) };
  }
  return null;
}

/** The branch's unfinished approval, if it covers exactly what the branch changes. */
export async function findUnfinished(context: ApprovalContext): Promise<Unfinished | null> {
  const { upstream: base, pending, clone } = context;
  const next = pending.staged;
  if (!base || !context.allowsVersion2(next)) return null;
  const step = await context.step(base, next);
  const found = await unfinishedIn(clone.reader, step);
  if (!found || !(await context.gate(next)).step.passed) return null;
  const { id, folder, bytes, keys } = found;
  const { changes, supersedes, requires, reason } = found.statement;
  const plan: Plan = { base, changes: step.changes, supersedes, requires, repairs: [], next, passesFrom: [base] };
  if (!(await areTrueChanges(context, plan, changes, Buffer.alloc(0)))) return null;
  const signatures = new Map([...(await childrenOf(folder)).keys()].map((name) => [name, Buffer.alloc(0)]));
  return { id, reason, plan, signed: { statement: bytes, signatures, keys } };
}

/** Stages the signatures that `signed` has gained. */
export async function stageFurther(
  context: ApprovalContext,
  { id, plan, signed: before }: Unfinished,
  signed: Signed,
): Promise<Outcome> {
  const { clone, pending } = context;
  const files = [...signed.signatures]
    .filter(([name]) => !before.signatures.has(name))
    .map(
      ([name, file]) =>
        [name, Buffer.from(formatSignatureFile({ ...readSignatureFile(file), statement: signed.statement }))] as const,
    );
  const kept = await stage(clone, pending, folderEdits(clone.repo, `${APPROVALS_DIR}/${id}`, new Map(files)));
  return { id, missing: missingWith(context, plan, signed.keys), kept };
}
