import type { Colours } from '../../base/colour.ts';
import { count, visible } from '../../base/text.ts';
import { BRANCHES, type PushFinding } from '../../core/history/push.ts';
import { shortId } from '../../core/history/verifier.ts';
import { awaitsReviewText, paragraphs } from '../gate/step-text.ts';
import { changeList, faultRows, nextStep, refusalSummary } from './step-view.ts';

const MAX_STEPS = 5;
const TRUST_ON_SERVER =
  "Have the server's owner confirm that fingerprint, and run in its git folder: ruleseal/bin/ruleseal install --server --trust FINGERPRINT";

/** What a push hook says about one ref. `command` is how the person who pushed runs ruleseal. */
export function findingText(finding: PushFinding, command: string, colours: Colours): string {
  const name = visible(finding.ref.replace(BRANCHES, ''));
  const start = finding.refused
    ? `${colours.red('✖')} Push to ${name} refused`
    : `${colours.yellow('!')} ${name} cannot be merged as it is`;
  if (!('steps' in finding))
    return paragraphs([`${start}: ${visible(finding.message)}`], [`  ${visible(finding.next)}`]);
  const { steps, base, proposal } = finding;
  if (finding.awaitsReview) return awaitsReviewText(name, command, colours);
  if (proposal)
    return `${start}: its rule change needs more signatures.\n  The next approver runs: ${command} review ${proposal.slice(0, 8)}`;
  // Only a server asks for a key from outside the tree.
  const lacksTrust = steps[0]?.problems[0]?.code === 'untrusted-adoption';
  // A branch that cannot be pushed cannot reach an approver either.
  const canPropose =
    finding.refused && base !== null && !steps.some(({ problems }) => problems.some(({ next }) => next));
  return paragraphs(
    [`${start}: ${visible(refusalSummary(steps))}`],
    ...steps
      .slice(0, MAX_STEPS)
      .flatMap((step) => [
        [colours.dim(`  at ${shortId(step.commit)}`), ...changeList(step)],
        ...faultRows(step, colours),
      ]),
    steps.length > MAX_STEPS ? [`  … and ${count(steps.length - MAX_STEPS, 'more commit')}`] : [],
    [
      `  ${lacksTrust ? TRUST_ON_SERVER : nextStep(steps, base, command)}`,
      ...(canPropose ? [`  Or save it for review, commit and push again: ${command} propose --reason "…"`] : []),
    ],
  );
}
