import type { Colours } from '../../base/colour.ts';
import { count, visible } from '../../base/text.ts';
import { BRANCHES, type PushFinding } from '../../verify/push.ts';
import { shortId } from '../../verify/verifier.ts';
import { paragraphs } from '../gate/step-text.ts';
import { changeList, faultRows, nextStep, refusalSummary } from './step-view.ts';

const MAX_STEPS = 5;

/** What a push hook says about one ref. `command` is how the person who pushed runs ruleseal. */
export function findingText(finding: PushFinding, command: string, colours: Colours): string {
  const name = visible(finding.ref.replace(BRANCHES, ''));
  const start = finding.refused
    ? `${colours.red('✖')} Push to ${name} refused`
    : `${colours.yellow('!')} ${name} cannot be merged as it is`;
  if (!('steps' in finding))
    return paragraphs([`${start}: ${visible(finding.message)}`], [`  ${visible(finding.next)}`]);
  const { steps, base } = finding;
  return paragraphs(
    [`${start}: ${visible(refusalSummary(steps))}`],
    ...steps
      .slice(0, MAX_STEPS)
      .flatMap((step) => [
        [colours.dim(`  at ${shortId(step.commit)}`), ...changeList(step)],
        ...faultRows(step, colours),
      ]),
    steps.length > MAX_STEPS ? [`  … and ${count(steps.length - MAX_STEPS, 'more commit')}`] : [],
    [`  ${nextStep(steps, base, command)}`],
  );
}
