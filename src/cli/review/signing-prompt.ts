import type { Colours } from '../../base/colour.ts';
import type { Terminal } from '../../base/terminal.ts';
import { visible } from '../../base/text.ts';
import type { PublicKey } from '../../core/ssh/public-key.ts';
import { diffRules } from '../../diff/rule-diff.ts';
import type { ApprovalContext } from '../../review/approval-context.ts';
import { overtakenPaths, type Plan } from '../../review/plan.ts';
import { missingWith, type Signer } from '../../review/signer.ts';
import { describePlanChecks } from '../checks/plan-checks.ts';
import { renderDiffs } from './diff-view.ts';
import { fields, paragraphs, planHeading, planRows, signerRows, signerWarnings } from './wording.ts';

/** What signing a plan would approve: its diff, and what it does to other approvals. */
export async function describePlan(context: ApprovalContext, plan: Plan, colours: Colours): Promise<string> {
  const diffs = await diffRules(plan.base.snapshot, plan.next, context.clone.reader, plan.changes);
  const checks = await describePlanChecks(context.clone, plan, colours);
  return paragraphs(planHeading(context, plan, colours), renderDiffs(diffs, colours), checks, fields(planRows(plan)));
}

/** Who would sign, and anything that will make the signature count for less than they expect. */
export async function describeSigner(
  context: ApprovalContext,
  signer: Signer,
  signed: readonly PublicKey[],
  colours: Colours,
): Promise<string> {
  const missing = missingWith(context, signer.plan, [...signed, signer.key.publicKey]);
  const { branch, paths } = await overtakenPaths(context, signer.plan, signer.plan);
  const overtaken = paths.map(
    (path) => `${branch} has changed ${path} too. Merge or rebase first, or this will need a second signature.`,
  );
  const warnings = [...signerWarnings(signer), ...overtaken].map((text) => colours.yellow(`  ! ${visible(text)}`));
  return paragraphs(fields(signerRows(signer, missing)), warnings.join('\n'));
}

/** ssh-keygen's own request for a touch doesn't reach the terminal. */
export function announceSigning(terminal: Terminal, { key }: Signer): void {
  if (key.protection === 'security-key') terminal.say('Touch your security key when it asks for it.');
}
