import type { Colours } from '../../base/colour.ts';
import { count, visible } from '../../base/text.ts';
import type { Problem } from '../../core/approval/problem.ts';
import { brokenRule, isApproved } from '../../core/approval/report.ts';
import type { RuleChange } from '../../core/approval/snapshot.ts';
import type { Step } from '../../core/approval/step.ts';
import { APPROVALS_DIR } from '../../core/policy/layout.ts';
import type { FileDiff } from '../../diff/rule-diff.ts';

/** More rows than this are summed up in one. `--json` has them all. */
export const MAX_ROWS = 20;

export function capped(rows: readonly string[]): string[] {
  return rows.length > MAX_ROWS ? [...rows.slice(0, MAX_ROWS), `  … and ${rows.length - MAX_ROWS} more`] : [...rows];
}

/** Joins the blocks that have lines, with a blank line between them. */
export function paragraphs(...blocks: Array<readonly string[]>): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** How much of a file changed: `+1 −0`, or why there is no diff. */
export function sizeOf({ added, removed, omitted }: FileDiff, { green, red }: Colours): string {
  return omitted ?? (added + removed > 0 ? `${green(`+${added}`)} ${red(`−${removed}`)}` : '');
}

/** A row for each change. `notes` has text to put after a path, such as its line counts. */
export function changeRows(changes: readonly RuleChange[], notes: ReadonlyMap<string, string> = new Map()): string[] {
  const width = Math.max(0, ...new Set(changes.map(({ kind }) => kind.length)));
  return capped(
    changes.map(({ kind, path }) => `  ${kind.padEnd(width)}  ${visible(path)}  ${notes.get(path) ?? ''}`.trimEnd()),
  );
}

/** Every `git revert` of an approved commit removes its approval, so all of those files get one row. */
function removalRows(problems: readonly Problem[]): string[] {
  const paths = problems.flatMap(({ code, path }) => (code === 'approval-removed' && path ? [path] : []));
  const ids = [...new Set(paths.map((path) => visible(path.slice(APPROVALS_DIR.length + 1).slice(0, 8))))];
  if (ids.length === 0) return [];
  const named = `${ids.slice(0, MAX_ROWS).join(', ')}${ids.length > MAX_ROWS ? ', …' : ''}`;
  return [
    `  ${count(ids.length, 'approval')} deleted or altered, as by a revert (${named}); approve puts approvals back`,
  ];
}

/** A row for each problem that the list of changes doesn't already show. */
export function problemRows(problems: readonly Problem[]): string[] {
  const others = problems.filter(({ code }) => code !== 'unapproved' && code !== 'approval-removed');
  return [...removalRows(problems), ...capped(others.map(({ message }) => `  ${visible(message)}`))];
}

/** The two ways on from a change that lacks approval. `saved` says what a proposal lets the person do. */
export function approveOrPropose(command: string, saved: string, { bold }: Colours): string[] {
  return [
    `  Approver:     ${bold(`${command} approve`)}`,
    `  Anyone else:  ${bold(`${command} propose --reason "…"`)}   (saves it for review; ${saved})`,
  ];
}

/** The notice for unsigned instructions on a branch, under `review: branches`. */
export function awaitsReviewText(subject: string, command: string, { yellow }: Colours): string {
  return `${yellow('!')} ${subject} has unsigned instructions. Before it can be merged, an approver checks it out and runs: ${command} approve`;
}

export function ruleRows({ rule, source }: { rule: string; source: string }, { dim }: Colours): string[] {
  return [`  ${dim('rule')}    ${visible(rule)}`, `  ${dim('source')}  ${visible(source)}`];
}

export function unapprovedChanges(step: Step): RuleChange[] {
  return step.changes.filter((change) => !isApproved(step, change));
}

/** Why a step is refused, in a few words. */
export function refusalHeadline(step: Step): string {
  const unapproved = unapprovedChanges(step).length;
  const codes = new Set(step.problems.map(({ code }) => code));
  if (step.problems.some(({ next }) => next)) return brokenRule(step).rule;
  if (codes.has('changed-after-signing')) return `${count(unapproved, 'rule file')} changed after signing`;
  if (codes.has('partly-committed')) return 'only part of an approved change is here';
  return unapproved > 0 ? `${count(unapproved, 'rule file')} changed without approval` : brokenRule(step).rule;
}

/** What a refused step changes, what is wrong with it, and by which rule: the middle of every refusal. */
export function refusalBlocks(step: Step, colours: Colours, notes?: ReadonlyMap<string, string>): string[][] {
  return [changeRows(unapprovedChanges(step), notes), problemRows(step.problems), ruleRows(brokenRule(step), colours)];
}
