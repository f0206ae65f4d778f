import { isDeepStrictEqual } from 'node:util';
import { invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { codeOf, messageOf, RulesealError } from '../../base/errors.ts';
import { openTerminal, type Terminal } from '../../base/terminal.ts';
import { visible } from '../../base/text.ts';
import type { Clone } from '../../clone/clone.ts';
import { withOffers } from '../../offers/with-proposal.ts';
import { ApprovalContext } from '../../review/approval-context.ts';
import { addSignature, type Signed } from '../../review/approve.ts';
import { editMoves } from '../../review/editor.ts';
import { originalContents } from '../../review/merged-patch.ts';
import { proposalsElsewhere } from '../../review/other-branches.ts';
import { type WebOptions, withPasskeys } from '../../review/passkeys.ts';
import { checkReason } from '../../review/proposal-format.ts';
import { conclude, type Examined, examine, type Offer, offerFor, statementFor } from '../../review/proposal-review.ts';
import { proposalIds, readProposal } from '../../review/proposal-store.ts';
import { type BrokenProposal, listProposals, type Proposal, rejectProposal } from '../../review/proposals.ts';
import type { Signer } from '../../review/signer.ts';
import { EXIT, type Report } from '../command.ts';
import { personalSettings } from '../personal.ts';
import { askReason } from './approve-flow.ts';
import { describeProposal, diffsData, listReport, proposalData } from './proposal-view.ts';
import { announceSigning, describeSigner } from './signing-prompt.ts';
import { signOnPage } from './web-signing.ts';
import { declined, NEEDS_A_PERSON, outcomeReport, paragraphs, shortId, wayTo } from './wording.ts';

export interface ReviewOptions extends WebOptions {
  id?: string;
  all?: boolean;
  /** Replaces the proposal's reason in the approval. */
  reason?: string;
  /** Reject it, for this reason. */
  reject?: string;
  /** Apply it with the signatures that it has. */
  apply?: boolean;
  /** Offer no change to the checks. */
  noChecks?: boolean;
  /** Only show it. */
  json?: boolean;
}

async function reject(context: ApprovalContext, proposal: Proposal | BrokenProposal, reason: string): Promise<Report> {
  await rejectProposal(context.clone, context.pending, proposal, reason);
  const what = proposal.record ? 'is rejected, and the reason is staged' : 'could not be read, and is removed';
  const text = `Proposal ${shortId(proposal.id)} ${what}. Commit as usual.`;
  return { exitCode: EXIT.passed, text, data: { status: 'rejected', id: proposal.id } };
}

async function accept(
  context: ApprovalContext,
  terminal: Terminal,
  examined: Examined,
  offer: Exclude<Offer, { obstacle: RulesealError }>,
  options: ReviewOptions,
): Promise<Report> {
  const sign = async (signer: Signer): Promise<Signed> => {
    const draft = await statementFor(context, examined, signer, options.reason ?? examined.proposal.record.reason);
    announceSigning(terminal, signer);
    return addSignature(context, draft, signer, options);
  };
  const signed = 'signer' in offer ? await sign(offer.signer) : offer.signed;
  return outcomeReport(context, offer.plan, await conclude(context, examined, offer.plan, signed), terminal.colours);
}

function checkApprovable({ proposal, refusals: [cause] }: Examined): void {
  if (cause) throw new RulesealError('refused', `Proposal ${shortId(proposal.id)} cannot be approved: ${cause}.`);
}

/** Applies a proposal that has all its signatures. The gate's own check decides, so anyone may do it. */
async function apply(context: ApprovalContext, examined: Examined, colours: Colours): Promise<Report> {
  checkApprovable(examined);
  const offer = await offerFor(context, examined, { passkeys: [] });
  if ('signed' in offer)
    return outcomeReport(context, offer.plan, await conclude(context, examined, offer.plan, offer.signed), colours);
  if ('obstacle' in offer && offer.obstacle.code !== 'key') throw offer.obstacle;
  const next =
    'If it was signed on the review page, run `git pull`. If its files have changed since, it must be signed again.';
  throw new RulesealError(
    'refused',
    `Proposal ${shortId(examined.proposal.id)} lacks signatures for this change.`,
    next,
  );
}

async function addChecks(
  context: ApprovalContext,
  terminal: Terminal,
  examined: Examined,
  options: ReviewOptions,
): Promise<Examined> {
  const extended = options.noChecks ? examined : await withOffers(context, examined, options);
  if (extended !== examined)
    terminal.say('ruleseal has added changes to checks, to match the instructions. --no-checks leaves them out.');
  return extended;
}

async function reviewOnPage(
  context: ApprovalContext,
  terminal: Terminal,
  proposed: Examined,
  options: ReviewOptions,
): Promise<Report> {
  checkApprovable(proposed);
  const examined = await addChecks(context, terminal, proposed, options);
  const offer = await offerFor(context, examined, options);
  if ('obstacle' in offer) throw offer.obstacle;
  if ('signed' in offer) return apply(context, examined, terminal.colours);
  const [{ proposal, started }, { plan, signer }] = [examined, offer];
  // The critic's evidence is measured here, and the page could show it only as a claim.
  if (examined.evidence) terminal.say(`\n${await describeProposal(context, examined, undefined, terminal.colours)}`);
  const originals: Buffer[] = [];
  for (const { path } of started?.parsed.changes.filter(({ body }) => body) ?? [])
    originals.push(...((await originalContents(context.clone.repo, proposal.patch, path)) ?? []));
  const outcome = await signOnPage(context, terminal, {
    ...{ plan, originals, claims: { proposal: proposal.id, author: proposal.record.author } },
    draft: await statementFor(context, examined, signer, options.reason ?? proposal.record.reason),
    save: (signed) => conclude(context, examined, plan, signed),
  });
  return outcome ? outcomeReport(context, plan, outcome, terminal.colours) : declined();
}

async function converse(
  context: ApprovalContext,
  terminal: Terminal,
  first: Examined,
  options: ReviewOptions,
): Promise<Report> {
  const { colours } = terminal;
  for (let proposed = first; ; ) {
    const examined = await addChecks(context, terminal, proposed, options);
    const { proposal, moves, started, refusals } = proposed;
    const offer = await offerFor(context, examined, options);
    const hindrance = 'obstacle' in offer &&
      refusals.length === 0 && [messageOf(offer.obstacle), offer.obstacle.next?.split('\n')[0]];
    const shown = paragraphs(
      await describeProposal(context, examined, offer.plan, colours),
      'signer' in offer ? await describeSigner(context, offer.signer, started?.keys ?? [], colours) : '',
      hindrance && colours.yellow(`  ! You cannot approve it: ${visible(hindrance.join(' '))}`),
    );
    terminal.say(`\n${shown}\n`);
    const choices = [!('obstacle' in offer) && 'approve', 'reject', moves.length > 0 && 'edit', 'quit'].filter(
      (word) => word !== false,
    );
    const choice = choose(terminal, choices);
    if (choice === 'edit') {
      const edited = await editMoves(context.clone.repo, moves, personalSettings().editor);
      proposed = isDeepStrictEqual(edited, first.moves) ? first : await examine(context, proposal, edited);
      continue;
    }
    if (choice === 'approve' && !('obstacle' in offer)) return accept(context, terminal, examined, offer, options);
    const reason = choice === 'reject' ? askReason(terminal) : null;
    return reason === null ? declined() : reject(context, proposal, reason);
  }
}

/** One of the words, given whole or by its first letter. No answer is the last of them. */
function choose(terminal: Terminal, words: readonly string[]): string | undefined {
  const question = `${words.map((word) => `[${word[0]}]${word.slice(1)}`).join(', ')}?`;
  for (;;) {
    const answer = terminal.ask(question)?.toLowerCase();
    const word = answer ? words.find((one) => one === answer || one[0] === answer) : words.at(-1);
    if (word) return word;
  }
}

/** The proposal that an id, or the start of one, names. Throws `usage` unless this branch has exactly one. */
async function findProposal(
  { clone: { repo }, pending }: ApprovalContext,
  prefix: string,
): Promise<Proposal | BrokenProposal> {
  const isMeant = (id: string): boolean => id.startsWith(prefix.toLowerCase());
  const [id, second] = (await proposalIds(repo, pending.staged.tree)).filter(isMeant);
  if (id && !second) return readProposal(repo, pending.staged.tree, id);
  const run = invocation(repo.commonDir);
  if (second)
    throw new RulesealError(
      'usage',
      `More than one proposal has an id that starts with "${prefix}".`,
      `\`${run} review\` lists them.`,
    );
  const other = (await proposalsElsewhere(repo, [])).find((one) => isMeant(one.id));
  if (other) {
    const cause = `Proposal ${shortId(other.id)} is on ${other.branch}, and not on this branch.`;
    throw new RulesealError('usage', cause, `${wayTo(other)} && ${run} review ${shortId(other.id)}`);
  }
  const next = `If it was pushed just now, run \`git fetch\`. \`${run} review\` lists what waits.`;
  throw new RulesealError('usage', `No proposal has an id that starts with "${prefix}".`, next);
}

/** The id of the proposal that waits on this branch, if there is just one. */
async function onlyProposal({ clone, pending }: ApprovalContext): Promise<string | undefined> {
  const [only, other] = (await listProposals(clone, pending.staged.tree)).filter(({ record }) => !record?.rejected);
  return other ? undefined : only?.id;
}

function terminalIfAny(): Terminal | null {
  try {
    return openTerminal(NEEDS_A_PERSON);
  } catch (error) {
    if (codeOf(error) === 'no-terminal') return null;
    throw error;
  }
}

/** Lists the proposals, or shows one. On a terminal it goes on to ask what to do with it. */
export async function review(clone: Clone, options: ReviewOptions, colours: Colours): Promise<Report> {
  if (options.reason !== undefined) checkReason(options.reason);
  if (!options.id && (options.reject || options.reason || options.apply))
    throw new RulesealError(
      'usage',
      '--reject, --apply and --reason need the ID of a proposal.',
      '`ruleseal review` lists them.',
    );
  if ([options.reject, options.apply, options.web].filter(Boolean).length > 1)
    throw new RulesealError('usage', 'Give only one of --reject, --apply and --web.');
  const context = await ApprovalContext.of(clone);
  const id = options.id ?? (options.web ? await onlyProposal(context) : undefined);
  if (!id) return listReport(context, options.all === true, colours);
  const proposal = await findProposal(context, id);
  if (options.reject) return reject(context, proposal, options.reject);
  if (!proposal.record) {
    const next = `Remove it: ${invocation(clone.repo.commonDir)} review ${shortId(proposal.id)} --reject "unreadable"`;
    throw new RulesealError('format', `Proposal ${shortId(proposal.id)} cannot be read: ${proposal.fault}.`, next);
  }
  const examined = await examine(context, proposal);
  if (options.apply) return apply(context, examined, colours);
  const signing = withPasskeys(context, options);
  const terminal = options.web ? openTerminal(NEEDS_A_PERSON) : options.json ? null : terminalIfAny();
  const talk = signing.passkeys ? reviewOnPage : converse;
  if (terminal) return talk(context, terminal, examined, signing).finally(() => terminal.close());
  const [plan] = examined.plans;
  return {
    exitCode: examined.refusals.length > 0 ? EXIT.refused : EXIT.passed,
    text: paragraphs(
      await describeProposal(context, examined, plan, colours),
      'Approving it needs a person at a terminal.',
    ),
    data: { ...proposalData(context, examined), diffs: await diffsData(context, plan) },
  };
}
