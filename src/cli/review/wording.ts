import { invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { count, shellQuote, visible } from '../../base/text.ts';
import { holders } from '../../core/approval/holders.ts';
import { describeShortfall, type Shortfall } from '../../core/approval/quorum.ts';
import { APPROVALS_DIR } from '../../core/policy/layout.ts';
import type { ApprovalContext } from '../../review/approval-context.ts';
import type { Outcome } from '../../review/approve.ts';
import type { ProposalElsewhere } from '../../review/other-branches.ts';
import type { Plan } from '../../review/plan.ts';
import type { Signer } from '../../review/signer.ts';
import { EXIT, type Report } from '../command.ts';

export const NEEDS_A_PERSON = 'An approver runs this in their own terminal. Anyone else: ruleseal propose --reason "…"';

export const shortId = (id: string): string => id.slice(0, 8);

/** Labelled lines, made safe to print. A row with no value is left out. */
export function fields(rows: ReadonlyArray<readonly [label: string, value: string | false | undefined]>): string {
  const shown = rows.flatMap(([label, value]) => (value ? [[label, value] as const] : []));
  const width = Math.max(0, ...shown.map(([label]) => label.length));
  return shown.map(([label, value]) => `  ${label.padEnd(width)}  ${visible(value)}`).join('\n');
}

export function paragraphs(...parts: Array<string | false | undefined>): string {
  return parts.filter(Boolean).join('\n\n');
}

export function describeMissing(missing: readonly Shortfall[]): string {
  return missing.map(describeShortfall).join('; ');
}

export function planHeading({ head }: ApprovalContext, { base, changes }: Plan, colours: Colours): string {
  const files = count(changes.length, 'rule file');
  if (changes.length === 0) return colours.bold('No rule file changes. This only withdraws other approvals.');
  if (base === head || base.commit === null) return colours.bold(`This changes ${files}`);
  return colours.bold(`This branch changes ${files} since it left ${visible(base.name)}`);
}

/** What a plan does to other approvals. */
export function planRows({ supersedes, repairs }: Plan): Array<[string, string]> {
  const ids = (present: boolean): string => {
    const paths = repairs.filter(([, entry]) => !!entry === present).map(([path]) => path);
    return [...new Set(paths.map((path) => shortId(path.slice(APPROVALS_DIR.length + 1))))].join(', ');
  };
  return [
    ['withdraws', supersedes.map(shortId).join(', ')],
    ['replaces', ids(false) && `${ids(false)} (staged, and never committed)`],
    ['restores', ids(true) && `${ids(true)} (approvals are kept for good)`],
  ];
}

export function signerRows({ name, key, isRecovery }: Signer, missing: readonly Shortfall[]): Array<[string, string]> {
  return [
    ['signer', `${name}, ${key.publicKey.fingerprint}${isRecovery ? ', trusted in place of a lost key' : ''}`],
    ['key', key.file ?? 'held by ssh-agent'],
    ['then', missing.length > 0 ? `it waits as a proposal: ${describeMissing(missing)}` : ''],
  ];
}

export function signerWarnings({ refusedBy, isRecovery, key, plan }: Signer): string[] {
  if (isRecovery) return [`CI and the server accept this only with --trust ${key.publicKey.fingerprint}.`];
  if (!refusedBy) return [];
  const [known] = holders(refusedBy.snapshot.policy, [key.publicKey]);
  const cause = known
    ? `this branch has more to approve than ${count(plan.changes.length, 'file')}`
    : 'your key has not landed there';
  const way = `Merge that first, or have an approver of ${refusedBy.name} run approve on this branch.`;
  return [`This can be committed, but a pull request to ${refusedBy.name} will be refused: ${cause}. ${way}`];
}

/** The command line that brings a proposal on another branch here. */
export function wayTo({ commands }: ProposalElsewhere): string {
  return commands.map((words) => `git ${words.map(shellQuote).join(' ')}`).join(' && ');
}

export function keptWarnings(kept: readonly string[]): string[] {
  return kept.map((path) => `${visible(path)} has unstaged edits, so your working copy was left as it is.`);
}

export function declined(): Report {
  return { exitCode: EXIT.refused, text: 'Nothing was signed.', data: { status: 'declined' } };
}

export function outcomeReport(context: ApprovalContext, plan: Plan, outcome: Outcome, colours: Colours): Report {
  const { id, missing, kept } = outcome;
  const review = `${invocation(context.clone.repo.commonDir)} review ${shortId(id)}`;
  const text =
    missing.length === 0
      ? `${colours.green('✔')} Approval ${shortId(id)} is signed and staged. Commit as usual.`
      : paragraphs(
          `${colours.green('✔')} Signed, and staged as proposal ${shortId(id)}: ${visible(describeMissing(missing))}.`,
          `  Commit and push it. The next approver runs: ${review}`,
        );
  const data = {
    status: missing.length === 0 ? 'approved' : 'waiting',
    id,
    changes: plan.changes.map(({ path, kind, from, to }) => ({ path, kind, from, to })),
    supersedes: plan.supersedes,
    missing: missing.map(({ requirement: { threshold, approvers = null }, found }) => ({
      threshold,
      approvers,
      found,
    })),
  };
  return { exitCode: EXIT.passed, text, data, warnings: keptWarnings(kept) };
}
