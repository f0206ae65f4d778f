import { invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { visible } from '../../base/text.ts';
import { PATCH_FILE, PROPOSALS_DIR } from '../../core/policy/layout.ts';
import { diffRules } from '../../diff/rule-diff.ts';
import type { ApprovalContext } from '../../review/approval-context.ts';
import { proposalsElsewhere } from '../../review/other-branches.ts';
import { isSettled, type Plan } from '../../review/plan.ts';
import { type Examined, examine } from '../../review/proposal-review.ts';
import { listProposals } from '../../review/proposals.ts';
import { missingWith, signersOf } from '../../review/signer.ts';
import { EXIT, type Report } from '../command.ts';
import { diffData } from './diff-view.ts';
import { describePlan } from './signing-prompt.ts';
import { describeMissing, fields, paragraphs, shortId, wayTo } from './wording.ts';

function standing(context: ApprovalContext, { proposal, plans: [plan], started, refusals }: Examined) {
  const signers = plan && started ? signersOf(plan, started.keys) : [];
  const missing = plan && started ? missingWith(context, plan, started.keys) : [];
  const open = refusals.length > 0 ? 'refused' : started && missing.length === 0 ? 'signed' : 'waiting';
  return { status: proposal.record.rejected ? 'rejected' : open, signers, missing };
}

/** A proposal as `--json` prints it. */
export function proposalData(context: ApprovalContext, examined: Examined): object {
  const { proposal, plans, evidence, refusals, started } = examined;
  const { created, author, reason, critic, rejected = null } = proposal.record;
  const { status, signers } = standing(context, examined);
  return {
    ...{
      id: proposal.id,
      status,
      created,
      author,
      reason: started?.parsed.reason ?? reason,
      signers,
      refusals,
      rejected,
    },
    paths: plans[0]?.changes.map(({ path }) => path) ?? [],
    critic: critic ? { ...critic, evidence: evidence?.data ?? null } : null,
  };
}

export async function diffsData({ clone }: ApprovalContext, plan: Plan | undefined): Promise<object[]> {
  return plan ? (await diffRules(plan.base.snapshot, plan.next, clone.reader, plan.changes)).map(diffData) : [];
}

function criticRows({ proposal, evidence }: Examined, plan: Plan | undefined): Array<[string, string]> {
  const { critic } = proposal.record;
  if (!critic) {
    // Leaving out the critic's field makes an ordinary proposal, whatever its reason says, and the reviewer must know.
    const specs = plan?.base.snapshot.policy?.config.spec ?? [];
    const isSpec = plan?.changes.some(({ path, protection }) => specs.includes(path) || specs.includes(protection.by));
    return isSpec ? [['checks', "none: the critic's size cap and case replay were not applied to this proposal"]] : [];
  }
  return [
    ['miss', critic.miss],
    ['diagnosis', `${critic.diagnosis} (${critic.backend})`],
    ...(evidence?.lines ?? []).map((line, index): [string, string] => [index === 0 ? 'checked' : '', line]),
  ];
}

/** A proposal in full. What it says of itself comes first, and what was computed from it last. */
export async function describeProposal(
  context: ApprovalContext,
  examined: Examined,
  plan: Plan | undefined,
  colours: Colours,
): Promise<string> {
  const { proposal, started, refusals, isEdited } = examined;
  const { created, author, reason, rejected } = proposal.record;
  const { signers, missing } = standing(context, examined);
  const isStale = !started && [...proposal.files.keys()].some((name) => name.endsWith('.sig'));
  const rows = fields([
    ['from', `${author} (as the proposal says), ${created.slice(0, 10)}`],
    ['reason', started?.parsed.reason ?? reason],
    ['rejected', rejected && `by ${rejected.by}, ${rejected.at.slice(0, 10)}: ${rejected.reason}`],
    ['signed', signers.length > 0 && `by ${signers.join(', ')}; ${describeMissing(missing) || 'that is enough'}`],
    ['signed', isStale && 'its signatures are not for this change, and do not count'],
    ...criticRows(examined, plan),
  ]);
  return paragraphs(
    `${colours.bold(`Proposal ${shortId(proposal.id)}${isEdited ? ', as edited' : ''}`)}\n${rows}`,
    plan && (await describePlan(context, plan, colours)),
    refusals.map((cause) => `${colours.red('✖')} It cannot be approved: ${visible(cause)}.`).join('\n'),
    refusals.some((cause) => cause.startsWith('it no longer applies')) &&
      `  What it asked for is in ${PROPOSALS_DIR}/${proposal.id}/${PATCH_FILE}.\n  Reject it. If the change is still wanted, make it on today's text, and propose or approve that.`,
  );
}

/** What waits; with `all`, what was rejected too. */
export async function listReport(context: ApprovalContext, all: boolean, colours: Colours): Promise<Report> {
  const { clone, pending } = context;
  const entries: Array<{ text: string; data: object }> = [];
  const proposals = await listProposals(clone, pending.staged.tree);
  for (const proposal of proposals) {
    const { id } = proposal;
    if (!proposal.record) {
      const text = `${colours.bold(shortId(id))}  cannot be read: ${visible(proposal.fault)}`;
      entries.push({ text, data: { id, status: 'broken', refusals: [proposal.fault] } });
      continue;
    }
    const { author, created, reason, rejected, critic } = proposal.record;
    if (rejected && !all) continue;
    const examined = await examine(context, proposal);
    const { signers, missing } = standing(context, examined);
    const rows = fields([
      ['from', `${author}${critic ? ', by the critic' : ''}, ${created.slice(0, 10)}`],
      ['files', examined.plans[0]?.changes.map(({ path }) => path).join(', ')],
      ['signed', signers.length > 0 && `by ${signers.join(', ')}; ${describeMissing(missing) || 'that is enough'}`],
      ['rejected', rejected?.reason],
      ['problem', examined.refusals[0]],
    ]);
    const text = `${colours.bold(shortId(id))}  ${visible(reason.slice(0, 200))}\n${rows}`;
    entries.push({ text, data: proposalData(context, examined) });
  }
  const next = `To read one: ${invocation(clone.repo.commonDir)} review ID`;
  const others = await proposalsElsewhere(
    clone.repo,
    proposals.map(({ id }) => id),
  );
  const texts = [
    ...entries.map(({ text }) => text),
    ...others.map((other) => {
      const rows = fields([
        ['branch', other.branch],
        ['first', wayTo(other)],
      ]);
      return `${colours.bold(shortId(other.id))}  ${visible(other.reason.slice(0, 200))}\n${rows}`;
    }),
  ];
  const elsewhere = others.map(({ id, reason, branch }) => ({ id, reason, branch }));
  const unsigned =
    !(await isSettled(context, pending.staged)) &&
    `This branch has a rule change that is not approved. To read and sign it: ${invocation(clone.repo.commonDir)} approve`;
  return {
    exitCode: EXIT.passed,
    text: paragraphs(...texts, texts.length > 0 ? next : 'No proposal is waiting.', unsigned),
    data: { proposals: entries.map(({ data }) => data), elsewhere },
  };
}
