import type { Colours } from '../../base/colour.ts';
import { count, visible } from '../../base/text.ts';
import { signedIds, type Verification } from '../../core/history/verification.ts';
import { shortId } from '../../core/history/verifier.ts';
import type { ReviewLink } from '../../review/web/links.ts';
import { paragraphs } from '../gate/step-text.ts';
import { linkLines } from '../review/link-text.ts';
import {
  approvalRows,
  changeList,
  diffRows,
  faultRows,
  nextStep,
  readersCommand,
  refusalSummary,
  type ShownStep,
} from './step-view.ts';
import type { WaitingProposal } from './waiting-proposals.ts';

/** A verification, ready to be put into words. */
export interface Outcome {
  result: Verification;
  /** The steps to spell out, oldest first. */
  shown: ShownStep[];
  proposals: WaitingProposal[];
  links: ReviewLink[];
  /** The base, as it was typed. */
  baseName: string | null;
}

export function headline({ passed, steps }: Verification): string {
  if (!passed) return `Refused: ${visible(refusalSummary(steps))}`;
  const changes = steps.reduce((total, step) => total + step.changes.length, 0);
  if (changes === 0) return 'Verified: no rule changes';
  return `Verified: ${count(changes, 'rule change')}, signed in ${count(signedIds(steps).size, 'approval')}`;
}

export function advice({ result, baseName }: Outcome): string {
  const refused = result.steps.filter(({ passed }) => !passed);
  const hasRemedy = refused.some(({ problems }) => problems.some(({ next }) => next));
  if (result.mode === 'all' && !hasRemedy)
    return `Have an approver read these changes (\`${readersCommand()} log --diff\`), and sign the undoing of any that must go.`;
  return nextStep(refused, baseName);
}

export function leftOut({ result, shown }: Outcome): string | undefined {
  const rest = result.steps.length - shown.length;
  if (rest === 0) return undefined;
  return `${count(rest, 'step')} not shown here: \`${readersCommand()} log\` and --json have ${rest === 1 ? 'it' : 'them'}.`;
}

/** The verdict comes last, where a long diff cannot scroll it away. */
export function verifyText(outcome: Outcome, colours: Colours): string {
  const { result, shown } = outcome;
  const mark = (passed: boolean): string => (passed ? colours.green('✔') : colours.red('✖'));
  const blocks = shown.flatMap((one) => [
    result.mode === 'base' ? [] : [`${mark(one.step.passed)} commit ${shortId(one.step.commit)}`],
    diffRows(one, colours),
    one.diffs && one.step.passed ? [] : changeList(one.step),
    approvalRows(one.step, colours),
    ...faultRows(one.step, colours),
  ]);
  const note = leftOut(outcome);
  return paragraphs(
    ...blocks,
    ...outcome.proposals.map(({ id, reason, diff }) => [
      `${colours.yellow('!')} Only proposed, in ${id.slice(0, 8)}: ${reason}`,
      ...diff.map((line) => `  │ ${line}`),
    ]),
    note && shown.length > 0 ? [colours.dim(note)] : [],
    ...outcome.links.map((link) => linkLines(link, readersCommand())),
    [`${mark(result.passed)} ${headline(result)}`],
    result.passed ? [] : [`  ${advice(outcome)}`],
  );
}
