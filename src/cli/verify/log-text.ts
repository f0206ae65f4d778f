import type { Colours } from '../../base/colour.ts';
import { count, visible } from '../../base/text.ts';
import { shortId } from '../../core/history/verifier.ts';
import { paragraphs } from '../gate/step-text.ts';
import type { LogEntry } from './rule-log.ts';
import { approvalRows, causeRows, changeList, diffRows, type ShownStep, signatureRows } from './step-view.ts';

function entryRows(shown: ShownStep<LogEntry>, colours: Colours): string[][] {
  const { step } = shown;
  const { red, green, yellow, bold } = colours;
  const isAdoption = step.status === 'unvouched';
  const label = {
    approved: green('approved'),
    refused: red('NOT APPROVED'),
    unvouched: yellow('adopted, with a key that no --trust vouches for'),
  }[step.status];
  const adopters = step.approvals.filter(({ status }) => isAdoption && status === 'refused');
  const doubt = `  ! the approvers or the config changed without approval before this, in ${shortId(step.restsOn)}`;
  return [
    [
      `${bold(shortId(step.commit))}  ${step.date.slice(0, 10)}  ${label}`,
      ...adopters.flatMap((approval) => signatureRows(approval, colours)),
      ...approvalRows(step, colours),
      ...(step.restsOn ? [yellow(doubt)] : []),
      ...(isAdoption ? [] : causeRows(step)),
      ...(shown.diffs ? [] : changeList(step)),
    ],
    diffRows(shown, colours),
  ];
}

export function logText(
  entries: readonly ShownStep<LogEntry>[],
  total: number,
  path: string | undefined,
  colours: Colours,
): string {
  if (total === 0) return path ? `No rule change has touched ${visible(path)}.` : 'No rule has changed yet.';
  const older = total - entries.length;
  return paragraphs(
    ...entries.flatMap((entry) => entryRows(entry, colours)),
    older > 0 ? [`${count(older, 'older entry', 'older entries')} not shown.`] : [],
  );
}
