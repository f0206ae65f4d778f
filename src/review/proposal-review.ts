import { createHash } from 'node:crypto';
import { codeOf, messageOf, RulesealError } from '../base/errors.ts';
import { signedIn } from '../core/approval/signed.ts';
import { isVersion2, ruleChanges, stateAt } from '../core/approval/snapshot.ts';
import { type Change, parseStatement, type Statement } from '../core/approval/statement.ts';
import { isRecordPath, PROPOSAL_FILE } from '../core/policy/layout.ts';
import { checkUsable } from '../gate/policy-faults.ts';
import type { FileEdit } from '../git/index-tree.ts';
import type { ApprovalContext } from './approval-context.ts';
import { draftStatement, type Outcome, type Signed, signedFiles, stageApproval } from './approve.ts';
import { type CriticEvidence, criticEvidence } from './critic-evidence.ts';
import { withCurrentCases } from './critic-patch.ts';
import { mergePatch } from './merged-patch.ts';
import { applyPatch, type Move, makePatch, movesOf, patchId, sideOf } from './patch.ts';
import { basesThatPass, type Plan, plansFor } from './plan.ts';
import { formatProposal } from './proposal-format.ts';
import { type Proposal, proposalEdits } from './proposal-store.ts';
import { proposalFiles } from './proposals.ts';
import { areTrueChanges } from './signed-edits.ts';
import { chooseSigner, missingWith, type Signer, type SignerOptions, signersOf } from './signer.ts';
import { stage } from './staging.ts';
import { editedPaths } from './work-tree.ts';

/** What a proposal would do, worked out from the result of applying it to the index. */
export interface Examined {
  proposal: Proposal;
  moves: Move[];
  /** The reviewer has changed the proposed files. */
  isEdited: boolean;
  /** The ways to approve it, best first. Empty if it cannot be applied. */
  plans: Plan[];
  /** The statement that approvers have signed so far, if it says exactly what `plans[0]` does. */
  started: (Signed & { parsed: Statement }) | null;
  evidence: CriticEvidence | null;
  /** Why it cannot be approved, each as a clause. */
  refusals: string[];
}

const CONTENT_FAULTS = ['conflict', 'format', 'limit', 'config', 'refused'];

async function movesIn({ clone, pending }: ApprovalContext, proposal: Proposal): Promise<Move[]> {
  const { critic } = proposal.record;
  const patch = critic ? await withCurrentCases(clone, critic, proposal.patch, pending.staged) : proposal.patch;
  const { tree } = pending.head.snapshot;
  const start = { tree, edits: pending.edits };
  const edits = isVersion2(pending.staged.policy)
    ? await mergePatch(clone.repo, start, pending.staged, patch)
    : applyPatch(clone.repo, start, patch);
  // A staged edit that the patch undoes is no longer among the differences from HEAD.
  const undone = pending.edits.map(async ([path]): Promise<FileEdit> => [path, await tree.file(path)]);
  return movesOf(pending.staged.tree, [...(await Promise.all(undone)), ...edits]);
}

/** The signed statement and its plan, if the statement is exactly what some plan would have approvers sign. */
async function resumeWith(context: ApprovalContext, proposal: Proposal, signed: Signed, plans: readonly Plan[]) {
  const parsed = parseStatement(signed.statement);
  for (const candidate of plans) {
    if (!(await areTrueChanges(context, candidate, parsed.changes, proposal.patch))) continue;
    // Edits that were signed for another version must give just what the reviewer is shown.
    const isShown = ({ path, from, to }: Change): boolean =>
      from === stateAt(candidate.base.snapshot, path) && to === stateAt(candidate.next, path);
    if (!parsed.changes.every(isShown) && (await context.simulate(candidate.base, candidate.next, parsed)).length > 0)
      continue;
    const passesFrom = await basesThatPass(context, candidate.next, parsed, context.bases);
    const plan = { ...candidate, supersedes: parsed.supersedes, passesFrom };
    const policy = passesFrom.at(-1)?.snapshot.policy ?? plan.next.policy;
    if (policy?.config.repo === parsed.repo && signersOf(plan, signed.keys).length > 0)
      return { plan, started: { ...signed, parsed } };
  }
  return null;
}

async function resume(context: ApprovalContext, proposal: Proposal, plans: readonly Plan[]) {
  for (const signed of signedIn(proposal.files, context.pending.staged.policy)) {
    const resumed = await resumeWith(context, proposal, signed, plans);
    if (resumed) return resumed;
  }
  return null;
}

async function assess(context: ApprovalContext, examined: Examined): Promise<Examined> {
  const { proposal, moves, isEdited } = examined;
  const refuse = (cause: string): Examined => ({ ...examined, refusals: [cause] });
  const before = context.pending.staged;
  const after = await context.edit(before, sideOf(moves, 'to'));
  await checkUsable(context.clone, after, [before]);
  // Only rule files are shown and signed, so nothing else may ride along.
  const other = moves.find(({ path }) => isRecordPath(path) || (!before.files.has(path) && !after.files.has(path)));
  if (other) return refuse(`it also changes ${other.path}, which is not a rule file`);
  const plans = await plansFor(context, after, { onTop: true });
  const resumed = isEdited ? null : await resume(context, proposal, plans);
  if (!resumed && (await ruleChanges(before, after)).length === 0)
    return refuse('it no longer applies (it would change nothing)');
  if (plans.length === 0) throw await context.whyRefused(after);
  const { critic } = proposal.record;
  const evidence = critic ? await criticEvidence(context.clone, critic, before, after) : null;
  return {
    ...examined,
    plans: resumed ? [resumed.plan] : plans,
    started: resumed?.started ?? null,
    evidence,
    refusals: evidence?.refusals ?? [],
  };
}

/** Tries a proposal out in memory. `edited` stands in for its patch, once the reviewer has changed the files. */
export async function examine(context: ApprovalContext, proposal: Proposal, edited?: Move[]): Promise<Examined> {
  const isEdited = edited !== undefined;
  const blank: Examined = { proposal, moves: [], isEdited, plans: [], started: null, evidence: null, refusals: [] };
  try {
    blank.moves = edited ?? (await movesIn(context, proposal));
    return await assess(context, blank);
  } catch (error) {
    if (!CONTENT_FAULTS.includes(codeOf(error) ?? '')) throw error;
    return { ...blank, refusals: [messageOf(error).replace(/\.$/, '')] };
  }
}

/** What stands in the way in this clone, and is no fault of the proposal; null if nothing does. */
async function obstacleTo(context: ApprovalContext, { moves }: Examined): Promise<string | null> {
  if (!(await context.gate(context.pending.staged)).step.passed)
    return 'Another rule change is staged, with no approval. Approve or unstage it first.';
  const [edited] = editedPaths(context.clone.repo, moves);
  return edited ? `${edited} has unstaged edits, which approving would overwrite. Stash or discard them first.` : null;
}

/** How the proposal can be approved from here: by a signer, or with the signatures that it has. Or why it cannot. */
export type Offer =
  { plan: Plan; signer: Signer } | { plan: Plan; signed: Signed } | { plan: Plan | undefined; obstacle: RulesealError };

export async function offerFor(context: ApprovalContext, examined: Examined, options: SignerOptions): Promise<Offer> {
  const { plans, started, refusals } = examined;
  const [plan] = plans;
  if (!plan || refusals.length > 0) return { plan, obstacle: new RulesealError('refused', 'Nothing was signed.') };
  const obstacle = await obstacleTo(context, examined);
  if (obstacle) return { plan, obstacle: new RulesealError('conflict', obstacle) };
  if (started && missingWith(context, plan, started.keys).length === 0) return { plan, signed: started };
  try {
    const signer = chooseSigner(context, plans, options, started?.keys);
    return { plan: signer.plan, signer };
  } catch (error) {
    if (error instanceof RulesealError) return { plan, obstacle: error };
    throw error;
  }
}

/** What makes every clone draft the same statement for a proposal. */
export function proposalSeed({ record }: Proposal): { nonce: string; time: number } {
  const nonce = createHash('sha256').update(formatProposal(record)).digest('hex').slice(0, 32);
  return { nonce, time: Math.min(Date.parse(record.created), Date.now()) };
}

/**
 * The statement for the signer to sign. Where more signatures will be needed, it depends only on the proposal and the
 * rules, so that approvers who sign at once in separate clones sign the same bytes.
 */
export async function statementFor(
  context: ApprovalContext,
  { proposal, started }: Examined,
  { plan, key }: Signer,
  reason: string,
): Promise<Signed> {
  if (started) return started;
  if (missingWith(context, plan, [key.publicKey]).length === 0) return draftStatement(context, plan, reason);
  return draftStatement(context, plan, reason, proposalSeed(proposal));
}

/** With enough signatures, applies the proposal and makes it an approval. With too few, adds them to the proposal. */
export async function conclude(
  context: ApprovalContext,
  examined: Examined,
  plan: Plan,
  signed: Signed,
): Promise<Outcome> {
  const { clone, pending } = context;
  const { proposal, moves, isEdited } = examined;
  const removal = await proposalEdits(clone.repo, pending.staged.tree, proposal.id);
  const missing = missingWith(context, plan, signed.keys);
  if (missing.length === 0) return stageApproval(context, plan, signed, [...sideOf(moves, 'to'), ...removal]);

  const patch = isEdited ? makePatch(clone.repo, moves) : proposal.patch;
  const id = isEdited ? patchId(patch) : proposal.id;
  const { rejected, ...record } = proposal.record;
  const files = new Map([...proposalFiles(record, patch), ...signedFiles(signed)]);
  const description = proposal.files.get(PROPOSAL_FILE);
  if (description && !rejected) files.set(PROPOSAL_FILE, description);
  const edits = [...removal, ...(await proposalEdits(clone.repo, pending.staged.tree, id, files))];
  return { id, missing, kept: await stage(clone, pending, edits) };
}
