import { invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { count, shellQuote, visible } from '../../base/text.ts';
import type { ApprovalReport } from '../../core/approval/report.ts';
import type { VerifiedStep } from '../../core/history/verification.ts';
import { shortId } from '../../core/history/verifier.ts';
import type { FileDiff } from '../../diff/rule-diff.ts';
import { findCheckout } from '../../git/checkout.ts';
import { capped, problemRows, ruleRows } from '../gate/step-text.ts';
import { diffData, renderDiffs } from '../review/diff-view.ts';

/** A step, with its diffs where they are to be shown. */
export interface ShownStep<Step extends VerifiedStep = VerifiedStep> {
  step: Step;
  diffs?: FileDiff[];
}

export function stepData({ step, diffs }: ShownStep): object {
  return diffs ? { ...step, diffs: diffs.map(diffData) } : step;
}

export function changeList({ changes, problems, approvals }: VerifiedStep): string[] {
  // An adoption's files are signed. What it lacks is trust in the key, and its own row says that.
  const adoptions = problems.flatMap(({ code, path }) => (code === 'untrusted-adoption' ? [path] : []));
  const adopted = new Set(approvals.flatMap(({ id, paths }) => (adoptions.some((at) => at.endsWith(id)) ? paths : [])));
  const width = Math.max(0, ...new Set(changes.map(({ kind }) => kind.length)));
  const note = (path: string, approved: boolean): string => (approved || adopted.has(path) ? '' : '  (not approved)');
  return capped(
    changes.map(({ kind, path, approved }) => `  ${kind.padEnd(width)}  ${visible(path)}${note(path, approved)}`),
  );
}

export function diffRows({ diffs }: ShownStep, colours: Colours): string[] {
  return diffs?.length ? [renderDiffs(diffs, colours)] : [];
}

export function signatureRows({ id, signers, created, reason }: ApprovalReport, { dim }: Colours): string[] {
  return [
    `  ${dim('approval')}   ${id}  ${created?.slice(0, 16).replace('T', ' ')}Z`,
    ...signers.map(({ name, fingerprint }) => `  ${dim('signed by')}  ${visible(name)}  ${dim(fingerprint)}`),
    ...(reason ? [`  ${dim('reason')}     ${visible(reason)}`] : []),
  ];
}

/** Who signed, and why. Nothing vouches for what a superseded or refused approval says, so none of that is shown. */
export function approvalRows({ approvals, trustedKeys, interim }: VerifiedStep, colours: Colours): string[] {
  const { dim } = colours;
  const rows = approvals.flatMap((approval) => {
    if (approval.status === 'refused') return [];
    if (approval.status === 'superseded') return [dim(`  superseded ${approval.id}, which counts for nothing`)];
    return signatureRows(approval, colours);
  });
  return [
    ...rows,
    ...trustedKeys.map((key) => `  ${dim('trusted')}    ${key}, named from outside the tree`),
    ...(interim.length > 0 ? [colours.yellow(`  ! ${interimNote(interim)}`)] : []),
  ];
}

export function interimNote(interim: readonly string[]): string {
  const ids = `${interim.slice(0, 5).map(shortId).join(', ')}${interim.length > 5 ? ', …' : ''}`;
  return `on the way here, ${count(interim.length, 'commit')} held rules that did not pass: ${ids}`;
}

/** What is wrong with a step, and what would make a key that enrols itself count. */
export function causeRows({ problems }: VerifiedStep): string[] {
  const keys = new Set(problems.flatMap(({ enrols }) => enrols ?? []));
  return [
    ...problemRows(problems),
    ...capped(
      [...keys].map(
        (key) => `  ${key} enrols itself. If its owner confirms that it replaces a lost key, name it with --trust.`,
      ),
    ),
  ];
}

export function faultRows(step: VerifiedStep, colours: Colours): string[][] {
  return step.broken ? [causeRows(step), ruleRows(step.broken, colours)] : [];
}

/** Why steps are refused, in a few words. */
export function refusalSummary(steps: readonly VerifiedStep[]): string {
  const refused = steps.filter(({ passed }) => !passed);
  const paths = new Set(
    refused.flatMap(({ changes }) => changes.flatMap(({ path, approved }) => (approved ? [] : path))),
  );
  const hasOwnRemedy = refused[0]?.problems.some(({ next }) => next);
  if (paths.size === 0 || hasOwnRemedy) return refused[0]?.broken?.rule ?? '';
  return `${count(paths.size, 'rule file')} changed without approval`;
}

/** The one step that gets a refused branch further. `base` is the branch to sign its net change from. */
export function nextStep(steps: readonly VerifiedStep[], base: string | null, command = readersCommand()): string {
  const remedy = steps.flatMap(({ problems }) => problems).find(({ next }) => next)?.next;
  const approve = `${command} approve${base ? ` --base ${shellQuote(base)}` : ''}`;
  return visible(remedy ?? `Have an approver run this on the branch, and commit the result: ${approve}`);
}

/** What a CI job or a server prints is acted on in someone else's clone, which has the git alias. */
export function readersCommand(): string {
  return process.env.CI || !findCheckout(process.cwd()) ? 'git ruleseal' : invocation();
}
