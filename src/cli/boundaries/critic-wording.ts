import type { Colours } from '../../base/colour.ts';
import { count, visible, visibleLines } from '../../base/text.ts';
import { PROPOSALS_DIR } from '../../core/policy/layout.ts';
import type { LikelyLine } from '../../critic/rank.ts';
import type { PatchResult } from '../../critic/trial.ts';

const MAX_SHOWN_LINES = 60;

function diffText(patch: string, colours: Colours): string {
  const lines = visibleLines(patch).trimEnd().split('\n');
  const paint = (line: string, index: number): string => {
    if (index < 2 || line.startsWith('@@')) return colours.dim(line);
    if (line.startsWith('+')) return colours.green(line);
    return line.startsWith('-') ? colours.red(line) : line;
  };
  const more = lines.length > MAX_SHOWN_LINES ? [`… ${count(lines.length - MAX_SHOWN_LINES, 'more line')}`] : [];
  return [...lines.slice(0, MAX_SHOWN_LINES).map(paint), ...more].join('\n');
}

const indented = (lines: readonly string[]): string => lines.map((line) => `  ${visible(line)}`).join('\n');

/** `command` is what the person types to run ruleseal. */
export function trialText(trial: PatchResult, attempts: number, command: string, colours: Colours): string {
  const { id, diagnosis, patch, evidence, refusals, spec } = trial;
  const ending = id
    ? [
        `${colours.green('✔')} Saved as proposal ${id.slice(0, 8)}. ${visible(spec ?? '')} is unchanged until a person signs it.`,
        `  Approver:     ${command} review ${id.slice(0, 8)}\n  Anyone else:  git add :/${PROPOSALS_DIR}/${id}, then commit and push`,
      ]
    : [
        `${colours.red('✖')} No proposal was saved${attempts > 1 ? `, after ${attempts} attempts` : ''}`,
        indented(refusals),
      ];
  return [
    diagnosis && `Diagnosis: ${visibleLines(diagnosis)}`,
    patch && diffText(patch, colours),
    indented(evidence.lines),
    ...ending,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function likelyText(lines: readonly LikelyLine[]): string {
  const found = lines.map(({ file, line, text, words }) =>
    indented([`${file}:${line}  ${text}`, `  shares: ${words.join(', ')}`]),
  );
  return [
    lines.length > 0
      ? `The lines most likely behind this miss:\n\n${found.join('\n')}`
      : 'No line of the spec shares a word with this miss, so a rule may be missing.',
    'No proposal was saved. To get one, run this again with one of:',
    [
      '  --action TEXT --expect VERDICT   the misjudged action; needs no model',
      '  --backend NAME                   your own agent CLI writes the patch',
      '  --patch FILE                     a diff of your own',
    ].join('\n'),
  ].join('\n\n');
}
