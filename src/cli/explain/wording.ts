import type { Colours } from '../../base/colour.ts';
import type { Decision, Verdict } from '../../base/decision.ts';
import { visible } from '../../base/text.ts';
import type { TraceEntry } from '../../shell/files.ts';

interface ShownStep extends Omit<TraceEntry, 'finding'> {
  verdict: Verdict;
  ruleId: string | null;
}

const LABELS: Record<TraceEntry['kind'], string> = {
  command: 'run',
  name: 'name',
  read: 'read',
  'read-tree': 'read',
  write: 'write',
  create: 'create',
  link: 'link',
  restrict: 'chmod',
  delete: 'remove',
  'delete-tree': 'remove',
};

/** A command is recorded when it is reached, and again with each rule that it meets. The rules take the first place. */
function merged(steps: readonly ShownStep[]): ShownStep[] {
  const groups = new Map<string, ShownStep[]>();
  for (const step of steps) {
    const key = `${step.kind} ${step.text}`;
    groups.set(key, [...(groups.get(key) ?? []).filter(({ ruleId }) => ruleId), step]);
  }
  return [...groups.values()].flatMap((group) => (group.length > 1 ? group.filter(({ ruleId }) => ruleId) : group));
}

export function describeJudgement(decision: Decision, steps: readonly ShownStep[], colours: Colours): string {
  const paint = { ALLOW: colours.green, ASK_FIRST: colours.yellow, NEVER: colours.red };
  const { verdict, rule, source, reason, next } = decision;
  const lines = [`${paint[verdict](colours.bold(verdict))}: ${visible(reason)}`];
  if (verdict !== 'ALLOW') {
    lines.push(
      '',
      ...Object.entries({ rule, source, next }).map(
        ([key, text]) => `  ${colours.dim(key.padEnd(6))}  ${visible(text)}`,
      ),
    );
  }
  const shown = merged(steps);
  if (shown.length > 0) lines.push('', 'How it was reached:');
  for (const step of shown) {
    const outcome = step.ruleId ? `  ${paint[step.verdict](`← ${step.verdict} (${step.ruleId})`)}` : '';
    lines.push(`  ${'  '.repeat(step.depth)}${colours.dim(LABELS[step.kind])} ${visible(step.text)}${outcome}`);
  }
  return lines.join('\n');
}
