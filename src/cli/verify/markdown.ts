import { count, visible } from '../../base/text.ts';
import type { ApprovalReport } from '../../core/approval/report.ts';
import { shortId } from '../../core/history/verifier.ts';
import { type FileDiff, plainDiff } from '../../diff/rule-diff.ts';
import type { ReviewLink } from '../../review/web/links.ts';
import { linkLead } from '../review/link-text.ts';
import { interimNote, readersCommand, type ShownStep } from './step-view.ts';
import { advice, headline, leftOut, type Outcome } from './verify-text.ts';
import type { WaitingProposal } from './waiting-proposals.ts';

/** GitHub drops a summary of more than 1 MiB, whole. */
const MAX_SUMMARY_BYTES = 900_000;
const MAX_DIFF_LINES = 500;
const MAX_LINE_CHARACTERS = 2000;

/** More backticks than the text has in a row, so that it cannot close what they open. */
function fenceFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

/** Text from a change, as a code span: the one place where Markdown makes no link, mention, image or HTML of it. */
function literal(text: string): string {
  const fence = fenceFor(text, 1);
  return `${fence} ${visible(text)} ${fence}`;
}

function diffBlocks(diff: FileDiff): string[] {
  const lines = plainDiff(diff);
  const cut = (line: string): string =>
    line.length > MAX_LINE_CHARACTERS ? `${line.slice(0, MAX_LINE_CHARACTERS)}… (the line goes on)` : line;
  const text = lines.slice(0, MAX_DIFF_LINES).map(cut).join('\n');
  const fence = fenceFor(text, 3);
  const remarks = [...diff.callouts.map(({ message }) => `⚠️ ${literal(message)}`), ...diff.notes.map(literal)];
  return [
    remarks.map((remark) => `- ${remark}`).join('\n'),
    text && `${fence}diff\n${text}\n${fence}`,
    lines.length > MAX_DIFF_LINES ? `**${count(lines.length - MAX_DIFF_LINES, 'more line')} not shown.**` : '',
  ];
}

function approvalItem({ id, status, signers, created, reason }: ApprovalReport): string {
  if (status !== 'signed') return `- Approval \`${id}\` is ${status}, and counts for nothing.`;
  const names = signers.map(({ name, fingerprint }) => `${literal(name)} (\`${fingerprint}\`)`).join(', ');
  return `- Signed by ${names} on ${created?.slice(0, 10)}, in approval \`${id}\`${reason ? `: ${literal(reason)}` : ''}`;
}

function stepBlocks({ step, diffs }: ShownStep): string[] {
  const byPath = new Map(diffs?.map((diff) => [diff.path, diff]));
  return [
    `### ${step.passed ? '✅' : '❌'} Commit \`${shortId(step.commit)}\``,
    ...step.problems.map(({ message }) => `- ❌ ${literal(message)}`),
    ...step.approvals.map(approvalItem),
    ...step.trustedKeys.map((key) => `- \`${key}\` is trusted from outside the tree.`),
    step.interim.length > 0 ? `- ⚠️ ${interimNote(step.interim)}` : '',
    ...step.changes.flatMap(({ path, kind, approved }) => {
      const diff = byPath.get(path);
      return [`#### ${kind} ${literal(path)}${approved ? '' : ', not approved'}`, ...(diff ? diffBlocks(diff) : [])];
    }),
  ];
}

function proposalBlocks({ id, reason, diff }: WaitingProposal): string[] {
  const text = diff.join('\n');
  const fence = fenceFor(text, 3);
  return [`### ⚠️ Only proposed, in \`${id.slice(0, 8)}\``, literal(reason), `${fence}diff\n${text}\n${fence}`];
}

/** The address is the signed config's, and the fragment has no character that means anything in Markdown. */
function linkBlock(one: ReviewLink): string {
  const lead = linkLead(one, readersCommand());
  return one.link ? `**[${lead}](${one.link})**` : literal(lead);
}

/** The job summary: each rule change, its diff, who signed and why. */
export function summaryMarkdown(outcome: Outcome): string {
  const { result, shown } = outcome;
  const blocks = [
    `## ${result.passed ? '✅' : '❌'} ruleseal`,
    literal(headline(result)),
    ...outcome.links.map(linkBlock),
    result.passed ? '' : literal(advice(outcome)),
    ...result.warnings.map((warning) => `⚠️ ${literal(warning)}`),
    ...shown.flatMap(stepBlocks),
    ...outcome.proposals.flatMap(proposalBlocks),
    leftOut(outcome) ?? '',
  ].filter(Boolean);
  let bytes = 0;
  const kept = blocks.filter((block) => {
    bytes += Buffer.byteLength(block) + 2;
    return bytes <= MAX_SUMMARY_BYTES;
  });
  if (kept.length < blocks.length) kept.push("**The rest is too long for a summary: see the job's log.**");
  return `${kept.join('\n\n')}\n`;
}
