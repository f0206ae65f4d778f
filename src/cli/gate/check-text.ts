import { invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { count, visible } from '../../base/text.ts';
import type { Clone } from '../../clone/clone.ts';
import type { Step } from '../../core/approval/step.ts';
import { diffRules } from '../../diff/rule-diff.ts';
import { type GateResult, SECRET_RULE, secretAdvice } from '../../gate/check.ts';
import { spentApprovals } from '../../gate/spent.ts';
import { remedyFor } from '../../review/remedy.ts';
import { remedyRows } from './remedy-text.ts';
import {
  capped,
  changeRows,
  MAX_ROWS,
  paragraphs,
  refusalBlocks,
  refusalHeadline,
  ruleRows,
  sizeOf,
  unapprovedChanges,
} from './step-text.ts';

const FORMATTER_ADVICE =
  '  If a formatter rewrote it, have the formatter skip .ruleseal/approvals and .ruleseal/proposals.';

async function nextSteps(clone: Clone, { step, pending }: GateResult, colours: Colours): Promise<string[]> {
  const fixes = new Set(step.problems.flatMap(({ next }) => next ?? []));
  if (fixes.size > 0) return [...fixes].map((fix) => `  ${visible(fix)}`);
  const command = invocation(clone.repo.commonDir);
  if (!step.next.policy && pending.merging.some(({ snapshot }) => !snapshot.policy && !snapshot.fault)) {
    return [
      `  This merge removes ruleseal. If the project has dropped it: ${colours.bold(`${command} uninstall && git commit`)}`,
      '  Otherwise: git merge --abort',
    ];
  }
  const advice = step.problems.some(({ code }) => code === 'approval-altered') ? [FORMATTER_ADVICE, ''] : [];
  const isAtTop = !process.env.GIT_PREFIX && process.cwd() === clone.repo.workTree;
  return [...advice, ...remedyRows(await remedyFor(clone, pending), command, isAtTop, colours)];
}

async function lineCounts(clone: Clone, step: Step, colours: Colours): Promise<Map<string, string>> {
  const diffs = await diffRules(step.trusted, step.next, clone.reader, unapprovedChanges(step).slice(0, MAX_ROWS));
  return new Map(diffs.map((diff) => [diff.path, sizeOf(diff, colours)]));
}

async function ruleRefusal(clone: Clone, result: GateResult, title: string, colours: Colours): Promise<string> {
  const { step, base } = result;
  const [changes = [], problems = [], rule = []] = refusalBlocks(step, colours, await lineCounts(clone, step, colours));
  const notes = capped(
    [
      ...(await spentApprovals(clone.reader, step)),
      ...clone.verifier.warnings,
      ...(result.cannotWait ? [`It cannot wait on a branch, since ${result.cannotWait}.`] : []),
    ].map((note) => `  ${visible(note)}`),
  );
  const from = base.name === 'HEAD' ? '' : `, seen from ${visible(base.name)}`;
  const headline = `${colours.red('✖')} ${colours.bold(`${title}: ${visible(refusalHeadline(step))}${from}`)}`;
  return paragraphs([headline], changes, [...problems, ...notes], rule, await nextSteps(clone, result, colours));
}

function secretRefusal(result: GateResult, title: string, colours: Colours): string {
  const { secrets } = result;
  return paragraphs(
    [`${colours.red('✖')} ${colours.bold(`${title}: it adds ${count(secrets.length, 'secret')}`)}`],
    capped(secrets.map(({ path, line, pattern }) => `  ${visible(path)}:${line}  ${pattern}`)),
    ruleRows(SECRET_RULE, colours),
    secretAdvice(result).map((line) => `  ${line}`),
  );
}

/** The screen for a commit that doesn't pass. `title` starts its first line. */
export async function refusalText(clone: Clone, result: GateResult, title: string, colours: Colours): Promise<string> {
  return paragraphs(
    result.step.passed || result.awaitsReview ? [] : [await ruleRefusal(clone, result, title, colours)],
    result.secrets.length === 0 ? [] : [secretRefusal(result, title, colours)],
  );
}

export function passText(step: Step, { green }: Colours): string {
  if (step.changes.length === 0) return `${green('✔')} No rule file changes, and no secret is added`;
  const names = new Set(
    step.approvals.flatMap(({ superseded, signers }) => (superseded ? [] : signers.map(({ name }) => visible(name)))),
  );
  return paragraphs(
    [`${green('✔')} ${count(step.changes.length, 'rule change')} approved by ${[...names].join(', ')}`],
    changeRows(step.changes),
  );
}
