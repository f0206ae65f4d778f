import { asTyped } from '../../anchor/invocation.ts';
import { isYes, type Terminal } from '../../base/terminal.ts';
import { count, visible } from '../../base/text.ts';
import type { Clone } from '../../clone/clone.ts';
import { unstagedRuleFiles } from '../../clone/unstaged.ts';
import { ruleChanges } from '../../core/approval/snapshot.ts';
import { findOffers, type Offer } from '../../offers/offers.ts';
import { signerWithOffers } from '../../offers/with-approval.ts';
import { ApprovalContext } from '../../review/approval-context.ts';
import {
  type ApprovalRequest,
  addSignature,
  draftStatement,
  type Outcome,
  prepareApproval,
  prepareWait,
  type Signed,
  stageApproval,
  stageWaiting,
} from '../../review/approve.ts';
import { type WebOptions, withPasskeys } from '../../review/passkeys.ts';
import { isOutgrown, mergeBase, overtakenPaths, type Plan } from '../../review/plan.ts';
import { checkReason } from '../../review/proposal-format.ts';
import { chooseSigner, type Signer, signersOf } from '../../review/signer.ts';
import { stage } from '../../review/staging.ts';
import { findUnfinished, stageFurther, type Unfinished } from '../../review/unfinished.ts';
import type { Withdrawn } from '../../review/withdrawal.ts';
import { chooseOffers } from '../checks/choose.ts';
import { offersText } from '../checks/wording.ts';
import { EXIT, type Report } from '../command.ts';
import { showPlan } from './first-approval.ts';
import { announceSigning, describeSigner } from './signing-prompt.ts';
import { signOnPage } from './web-signing.ts';
import { declined, describeMissing, fields, outcomeReport, paragraphs, planRows, shortId } from './wording.ts';

export interface ApproveOptions extends WebOptions, ApprovalRequest {
  reason?: string;
  /** Offer no change to the checks. */
  noChecks?: boolean;
}

/** A pull request is refused when its base has changed the same file or who signs, and no signature on the branch as it is can help. */
async function overtakenWarnings(context: ApprovalContext, revision: string | undefined): Promise<string[]> {
  const base = revision ? await mergeBase(context, revision) : context.upstream;
  if (!base) return [];
  const changes = await ruleChanges(base.snapshot, context.pending.staged);
  const { branch, paths } = await overtakenPaths(context, { base, changes, next: context.pending.staged });
  const cause =
    paths.length > 0
      ? `${branch} has changed ${paths.slice(0, 10).join(', ')} too`
      : (await isOutgrown(context, base)) && `${base.name} has changed who must sign`;
  const way = 'so this branch cannot land as it was signed. Merge or rebase, then approve the result.';
  return cause ? [visible(`${cause}, ${way}`)] : [];
}

async function nothingToSign(context: ApprovalContext, base: string | undefined): Promise<Report> {
  const { clone, pending } = context;
  const { policy } = pending.staged;
  const warnings = (policy ? unstagedRuleFiles(clone.repo, policy.paths) : [])
    .slice(0, 10)
    .map((path) => `${visible(path)} has changes that are not staged. To approve them, \`git add\` it first.`);
  warnings.push(...(await overtakenWarnings(context, base)));
  const text = 'Nothing to sign: no staged rule change lacks an approval.';
  return { exitCode: EXIT.passed, text, data: { status: 'nothing' }, warnings };
}

function repaired(plan: Plan): Report {
  const rows = fields(planRows({ ...plan, supersedes: [] }));
  const text = paragraphs('Nothing to sign. The staged approvals are in order again; commit as usual.', rows);
  return { exitCode: EXIT.passed, text, data: { status: 'repaired' } };
}

/** The checks to add, change or drop along with a change to an instruction file. */
async function offersFor(
  context: ApprovalContext,
  terminal: Terminal,
  { base }: Plan,
  options: ApproveOptions,
): Promise<Offer[]> {
  if (options.noChecks || options.base || options.withdraw?.length) return [];
  const { offers, warnings } = await findOffers(context.clone, context.pending.staged, { since: base.snapshot });
  for (const warning of warnings) terminal.say(`${terminal.colours.yellow('!')} ${visible(warning)}`);
  return offers;
}

/** Shows a plan with its offers, and signs it if the person agrees. `c` shows it again, with the offers that they keep. */
async function signPlan(
  context: ApprovalContext,
  terminal: Terminal,
  alone: Signer,
  offers: readonly Offer[],
  options: ApproveOptions,
): Promise<Report> {
  const { colours } = terminal;
  const extended = await signerWithOffers(context, alone, offers, options);
  const { signer, edits } = extended ?? { signer: alone, edits: [] };
  const { plan } = signer;
  const aside = await prepareWait(context, signer);
  const askToSign = await showPlan(context, plan, terminal);
  terminal.say(`\n${await describeSigner(context, signer, [], colours)}\n`);
  const offered = count(offers.length, 'change to a check', 'changes to checks');
  if (!extended)
    terminal.say(asTyped(`${offered} would need other signatures. To see why, run \`ruleseal enforce\` afterwards.\n`));
  // The passphrase always comes right after the yes. A reason asked between them would get it typed into the record.
  const reason = options.reason ?? askReason(terminal, plan.earlierReason);
  if (reason === null) return declined();
  if (edits.length > 0)
    terminal.say(`ruleseal has added ${offered}, to match the instructions. Type c to choose among them.`);
  const answer = askToSign();
  if (edits.length > 0 && /^c$/i.test(answer)) {
    terminal.say(`\n${offersText(offers, new Map(), colours)}\n`);
    const chosen = chooseOffers(terminal, offers);
    return chosen ? signPlan(context, terminal, alone, chosen, { ...options, reason }) : declined();
  }
  if (!isYes(answer)) return declined();
  const draft = await draftStatement(context, plan, reason);
  announceSigning(terminal, signer);
  const signed = addSignature(context, draft, signer, options);
  const outcome = aside
    ? await stageWaiting(context, plan, signed, { aside, reason })
    : await stageApproval(context, plan, signed, edits);
  return outcomeReport(context, plan, outcome, colours);
}

/** As `signPlan`, on the review page. The offers are part of what it shows. */
async function signPlanOnPage(
  context: ApprovalContext,
  terminal: Terminal,
  alone: Signer,
  offers: readonly Offer[],
  options: ApproveOptions,
): Promise<Report> {
  const { signer, edits } = (await signerWithOffers(context, alone, offers, options)) ?? { signer: alone, edits: [] };
  const { plan } = signer;
  // A change that could not wait for further signatures is refused before anyone reads it.
  await prepareWait(context, signer);
  const reason = options.reason ?? askReason(terminal, plan.earlierReason);
  if (reason === null) return declined();
  if (edits.length > 0) {
    const offered = count(offers.length, 'change to a check', 'changes to checks');
    terminal.say(`ruleseal has added ${offered}, to match the instructions. --no-checks leaves them out.`);
  }
  const save = async (signed: Signed, by: Signer): Promise<Outcome> => {
    const aside = await prepareWait(context, by);
    return aside ? stageWaiting(context, plan, signed, { aside, reason }) : stageApproval(context, plan, signed, edits);
  };
  const outcome = await signOnPage(context, terminal, {
    plan,
    draft: await draftStatement(context, plan, reason),
    save,
  });
  if (!outcome) return declined();
  const report = outcomeReport(context, plan, outcome, terminal.colours);
  return { ...report, warnings: [...(report.warnings ?? []), ...(await overtakenWarnings(context, options.base))] };
}

/** Adds a signature to the approval that others have begun on the review page. */
async function signFurther(
  context: ApprovalContext,
  terminal: Terminal,
  unfinished: Unfinished,
  options: ApproveOptions,
): Promise<Report> {
  const [{ plan, signed, reason }, { colours }] = [unfinished, terminal];
  const signer = chooseSigner(context, [plan], options, signed.keys);
  const save = (further: Signed): Promise<Outcome> => stageFurther(context, unfinished, further);
  const signHere = async (): Promise<Outcome | null> => {
    const askToSign = await showPlan(context, plan, terminal);
    const rows = fields([
      ['reason', reason],
      ['signed', `by ${signersOf(plan, signed.keys).join(', ')}`],
    ]);
    terminal.say(`\n${rows}\n${await describeSigner(context, signer, signed.keys, colours)}\n`);
    if (!isYes(askToSign())) return null;
    announceSigning(terminal, signer);
    return save(addSignature(context, signed, signer, options));
  };
  const outcome = await (options.passkeys ? signOnPage(context, terminal, { plan, draft: signed, save }) : signHere());
  if (!outcome) return declined();
  const report = outcomeReport(context, plan, outcome, colours);
  if (outcome.missing.length === 0) return report;
  const missing = visible(describeMissing(outcome.missing));
  return { ...report, text: `${colours.green('✔')} Signed and staged: ${missing}. Commit it for the next approver.` };
}

/** Asks until there is an answer, or takes the earlier one; null at the end of input. */
export function askReason(terminal: Terminal, earlier?: string): string | null {
  let reason = terminal.ask(`Reason, for the record${earlier ? ` [${visible(earlier)}]` : ''}:`);
  if (reason === '' && earlier) return earlier;
  while (reason === '') reason = terminal.ask('A few words are enough. Reason:');
  return reason;
}

function describeWithdrawn({ id, statement }: Withdrawn): string {
  const rows = fields([
    ['reason', statement?.reason ?? 'unknown: no branch of this clone has it'],
    ['files', statement?.changes.map(({ path }) => path).join(', ')],
  ]);
  return `\nApproval ${shortId(id)}\n${rows}`;
}

/** Shows the staged rule change, asks, signs, and stages the approval. Declining is exit code 1. */
export async function approveStaged(clone: Clone, terminal: Terminal, given: ApproveOptions = {}): Promise<Report> {
  if (given.reason !== undefined) checkReason(given.reason);
  const context = await ApprovalContext.of(clone);
  const options = withPasskeys(context, given);
  const unfinished = options.withdraw?.length ? null : await findUnfinished(context);
  if (unfinished) return signFurther(context, terminal, unfinished, options);
  const prepared = await prepareApproval(context, options);
  if (prepared.kind === 'nothing') return nothingToSign(context, options.base);
  if (prepared.kind === 'repair') {
    await stage(clone, context.pending, prepared.plan.repairs);
    return repaired(prepared.plan);
  }
  for (const withdrawn of prepared.withdrawn) terminal.say(describeWithdrawn(withdrawn));
  const signer = chooseSigner(context, prepared.plans, options);
  const sign = options.passkeys ? signPlanOnPage : signPlan;
  return sign(context, terminal, signer, await offersFor(context, terminal, signer.plan, options), options);
}
