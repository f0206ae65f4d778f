import type { Terminal } from '../../base/terminal.ts';
import { count, visible } from '../../base/text.ts';
import { diffRules } from '../../diff/rule-diff.ts';
import { MODE } from '../../git/tree.ts';
import type { ApprovalContext } from '../../review/approval-context.ts';
import type { Plan } from '../../review/plan.ts';
import { describePlanChecks } from '../checks/plan-checks.ts';
import { renderCallouts } from './diff-view.ts';
import { describePlan } from './signing-prompt.ts';
import { fields, paragraphs, planHeading, planRows } from './wording.ts';

const MAX_PRINTED_LINES = 200;

const sizeText = (bytes: number): string => (bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} kB`);

async function listFiles({ clone }: ApprovalContext, plan: Plan, { colours }: Terminal): Promise<string> {
  const diffs = await diffRules(plan.base.snapshot, plan.next, clone.reader, plan.changes);
  const rows: string[] = [];
  for (const { path, added, omitted, notes } of diffs) {
    const entry = await plan.next.tree.file(path);
    const bytes = entry && entry.mode !== MODE.submodule ? (await clone.reader.blob(entry.oid, path)).length : 0;
    const columns = [sizeText(bytes).padStart(11), (omitted ?? count(added, 'line')).padStart(11), visible(path)];
    rows.push([...columns, ...notes.map((note) => `(${note})`)].join('  '));
  }
  return paragraphs(rows.join('\n'), renderCallouts(diffs, colours));
}

/**
 * Shows what signing the plan would approve. The first approval covers every rule file that the project has, so if it is
 * long, its files and call-outs are listed and the text is offered in a pager. Any later change is printed in full.
 * Returns the function that asks for the signature, and gives the answer.
 */
export async function showPlan(context: ApprovalContext, plan: Plan, terminal: Terminal): Promise<() => string> {
  const { colours } = terminal;
  const full = await describePlan(context, plan, colours);
  const lines = full.split('\n').length;
  const ask = (): string => terminal.ask('Sign this? [y/N]') ?? '';
  const { policy, fault } = plan.base.snapshot;
  if (policy || fault || lines <= MAX_PRINTED_LINES) {
    terminal.say(`\n${full}`);
    return ask;
  }
  const list = await listFiles(context, plan, terminal);
  const checks = await describePlanChecks(context.clone, plan, colours);
  terminal.say(`\n${paragraphs(planHeading(context, plan, colours), list, checks, fields(planRows(plan)))}\n`);
  return () => {
    for (;;) {
      terminal.say(`Type p to read the full text, ${count(lines, 'line')}, in a pager.`);
      const answer = ask();
      if (!/^p$/i.test(answer)) return answer;
      terminal.page(full);
    }
  };
}
