import { invocation } from '../../anchor/invocation.ts';
import { count, visible } from '../../base/text.ts';
import type { RunResult } from '../../sandbox/run.ts';

const MAX_LISTED = 50;

function listed(lines: readonly string[]): string {
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : [];
  return [...lines.slice(0, MAX_LISTED), ...more].map((line) => `  ${visible(line)}`).join('\n');
}

/** One paragraph for each reason why the run does not count as a success. */
export function describeFailures({ timedOutAfter, changes, unapproved, source, commonDir }: RunResult): string[] {
  const ruleseal = (): string => invocation(commonDir ?? undefined);
  const failures: string[] = [];
  if (timedOutAfter !== null) {
    failures.push(
      `The command was stopped after ${count(timedOutAfter, 'second')}.\n\n  rule    execution_timeout_sec\n  source  ${source}`,
    );
  }
  if (changes.length > 0) {
    failures.push(
      [
        `${count(changes.length, 'protected path')} changed while the command ran`,
        listed(changes.map(({ kind, path }) => `${kind}  ${path}`)),
        `  rule    a sandboxed command may not change the rules\n  source  ${source}`,
        `  Read each one before an agent works here again. Undo it, or keep it with: ${ruleseal()} propose --reason "…"`,
      ].join('\n\n'),
    );
  }
  if (unapproved.length > 0) {
    failures.push(
      [
        'HEAD now holds a rule change that nobody approved',
        listed(unapproved),
        '  The next run would take its policy from there. Find the commit with `git reflog`, and take it back.',
      ].join('\n\n'),
    );
  }
  return failures;
}

export function describeRefusals({ refused }: RunResult): string[] {
  if (refused.length === 0) return [];
  return [`The sandbox refused to connect to these, which sandbox.allow_hosts does not list:\n${listed(refused)}`];
}

export function describeUnheldLinks(links: readonly string[]): string {
  return `On this machine the sandbox guards what these links lead to, and not the links themselves:\n${listed(links)}`;
}
