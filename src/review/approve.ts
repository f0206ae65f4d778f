import { randomBytes } from 'node:crypto';
import { RulesealError } from '../base/errors.ts';
import type { Shortfall } from '../core/approval/quorum.ts';
import type { Signed } from '../core/approval/signed.ts';
import { FORMAT_1, FORMAT_2 } from '../core/approval/statement.ts';
import { formatStatement, statementId } from '../core/approval/statement-bytes.ts';
import { APPROVALS_DIR, STATEMENT_FILE } from '../core/policy/layout.ts';
import { MAX_STATEMENT_BYTES } from '../core/policy/limits.ts';
import { signatureFileName } from '../core/ssh/allowed-signers.ts';
import type { FileEdit } from '../git/index-tree.ts';
import { type KeyOptions, signWith } from '../signing/sign.ts';
import { type ApprovalContext, refusal } from './approval-context.ts';
import { isSettled, type Plan, planFromRevision, plansFor } from './plan.ts';
import { checkReason } from './proposal-format.ts';
import { folderEdits, proposalEdits } from './proposal-store.ts';
import { newRecord, proposalFiles } from './proposals.ts';
import { unstagedRest } from './remedy.ts';
import { type SetAside, setAside } from './set-aside.ts';
import { missingWith, type Signer } from './signer.ts';
import { stage } from './staging.ts';
import { findWithdrawn, planWithdrawal, type Withdrawn } from './withdrawal.ts';

export type { Signed };

/** What became of a signature. */
export interface Outcome {
  /** The approval's id; while signatures are missing, that of the proposal in which it waits. */
  id: string;
  missing: Shortfall[];
  /** Files whose working copies have edits of their own, and were left as they are. */
  kept: string[];
}

export interface ApprovalRequest {
  /** Approve the net change since the merge base with this revision. */
  base?: string;
  /** The ids of unmerged approvals to withdraw, instead of approving a change. */
  withdraw?: readonly string[];
}

/** What there is to sign. `repair`: the rules are as they were signed, and only the staged approvals need putting right. */
export type Prepared =
  { kind: 'nothing' } | { kind: 'repair'; plan: Plan } | { kind: 'sign'; plans: Plan[]; withdrawn: Withdrawn[] };

/** Works out what `approve` would do. It changes and prints nothing, and throws if no signature can help. */
export async function prepareApproval(
  context: ApprovalContext,
  { base, withdraw = [] }: ApprovalRequest = {},
): Promise<Prepared> {
  if (base && withdraw.length > 0) throw new RulesealError('usage', '--withdraw cannot be combined with --base.');
  const { staged } = context.pending;
  if (!staged.policy && context.bases.every(({ snapshot }) => !snapshot.policy))
    throw new RulesealError('no-policy', 'This repository has no ruleseal policy.', 'Run `ruleseal init`.');
  if (withdraw.length > 0) {
    const withdrawn: Withdrawn[] = [];
    for (const prefix of withdraw) withdrawn.push(await findWithdrawn(context, prefix));
    const ids = [...new Set(withdrawn.map(({ id }) => id))].sort();
    return { kind: 'sign', plans: [await planWithdrawal(context, ids)], withdrawn };
  }

  const fromBase = base ? await planFromRevision(context, base) : null;
  if (base ? !fromBase : await isSettled(context, staged)) return { kind: 'nothing' };
  // A repair would remove an approval whose files are only unstaged, and the signature would be lost.
  const judged = await context.gate(staged);
  const isHalfStaged = !judged.step.passed && judged.step.problems.every(({ code }) => code === 'partly-committed');
  if (isHalfStaged && (await unstagedRest(context.clone, context.pending, judged))) return { kind: 'nothing' };
  const plans = fromBase ? [fromBase] : await plansFor(context, staged);
  for (const plan of plans) {
    if (plan.changes.length === 0 && plan.repairs.length > 0 && (await isSettled(context, plan.next)))
      return { kind: 'repair', plan };
  }
  const useful = plans.filter(({ changes, supersedes }) => changes.length + supersedes.length > 0);
  if (useful.length === 0) throw await context.whyRefused(staged);
  return { kind: 'sign', plans: useful, withdrawn: [] };
}

/** The statement for a plan, not yet signed. With a `seed`, every clone that has the same rules writes the same bytes. */
export async function draftStatement(
  context: ApprovalContext,
  plan: Plan,
  reason: string,
  seed = { nonce: randomBytes(16).toString('hex'), time: Date.now() },
): Promise<Signed> {
  const policy = plan.passesFrom.at(-1)?.snapshot.policy ?? plan.next.policy;
  const statement = formatStatement({
    type: context.allowsVersion2(plan.next) ? FORMAT_2 : FORMAT_1,
    repo: policy?.config.repo ?? '',
    created: await context.timeAfter(plan.next, plan.supersedes, seed.time),
    nonce: seed.nonce,
    reason: checkReason(reason),
    supersedes: plan.supersedes,
    requires: plan.requires,
    changes: plan.changes,
  });
  if (statement.length > MAX_STATEMENT_BYTES)
    throw new RulesealError('limit', 'The change has too many paths for one approval.', 'Approve it in parts.');
  return { statement, signatures: new Map(), keys: [] };
}

export function addSignature(context: ApprovalContext, signed: Signed, signer: Signer, options: KeyOptions): Signed {
  return withSignature(signed, signer, signWith(context.clone.repo, signer.key, signed.statement, options));
}

export function withSignature(signed: Signed, signer: Signer, signature: Buffer): Signed {
  // Two names can come to one file name, and a file system may ignore case.
  const taken = [...signed.signatures.keys()].map((name) => name.toLowerCase());
  let file = signatureFileName(signer.name);
  for (let copy = 2; taken.includes(file.toLowerCase()); copy++) file = signatureFileName(`${copy}-${signer.name}`);
  const signatures = new Map([...signed.signatures, [file, signature]]);
  return { statement: signed.statement, signatures, keys: [...signed.keys, signer.key.publicKey] };
}

export function signedFiles({ statement, signatures }: Signed): Map<string, Buffer> {
  return new Map([[STATEMENT_FILE, statement], ...signatures]);
}

/** Stages a fully signed approval, and `edits` with it, once the gate's own check has passed the result. */
export async function stageApproval(
  context: ApprovalContext,
  plan: Plan,
  signed: Signed,
  edits: readonly FileEdit[] = [],
): Promise<Outcome> {
  const { clone, pending } = context;
  const id = statementId(signed.statement);
  const all = [...edits, ...plan.repairs, ...folderEdits(clone.repo, `${APPROVALS_DIR}/${id}`, signedFiles(signed))];
  const [problem] = (await context.gate(await context.edit(pending.staged, all))).step.problems;
  if (problem) {
    const next = problem.next ?? ([...clone.verifier.warnings].join(' ') || undefined);
    throw refusal('The approval was not staged, because the commit would still be refused', { ...problem, next });
  }
  return { id, missing: [], kept: await stage(clone, pending, all) };
}

/** What must leave the index for the commit to pass while the statement waits; null if this one signature is enough. */
export async function prepareWait(context: ApprovalContext, { plan, key }: Signer): Promise<SetAside | null> {
  return missingWith(context, plan, [key.publicKey]).length > 0 ? setAside(context, plan.next) : null;
}

/** Stages a statement that has too few signatures as a proposal, and moves its rule change in with it. */
export async function stageWaiting(
  context: ApprovalContext,
  plan: Plan,
  signed: Signed,
  { aside, reason }: { aside: SetAside; reason: string },
): Promise<Outcome> {
  const { clone, pending } = context;
  const id = statementId(signed.statement);
  const files = new Map([...proposalFiles(newRecord(clone.repo, reason), aside.patch), ...signedFiles(signed)]);
  const edits = [...plan.repairs, ...aside.edits, ...(await proposalEdits(clone.repo, aside.rest.tree, id, files))];
  return { id, missing: missingWith(context, plan, signed.keys), kept: await stage(clone, pending, edits) };
}
