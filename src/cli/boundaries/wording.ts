import type { Colours } from '../../base/colour.ts';
import type { Decision, Verdict } from '../../base/decision.ts';
import { count, visible } from '../../base/text.ts';
import type { RecordedCase } from '../../boundaries/cases.ts';
import { describeFailure, type Replayed } from '../../boundaries/replay.ts';
import type { Boundary } from '../../boundaries/rule.ts';
import { decisionLines } from '../../boundaries/wording.ts';
import { CASES_PATH } from '../../core/policy/layout.ts';

function paint(verdict: Verdict, colours: Colours): string {
  return { ALLOW: colours.green, ASK_FIRST: colours.yellow, NEVER: colours.red }[verdict](verdict);
}

export function decisionText(decision: Decision, colours: Colours): string {
  return [paint(decision.verdict, colours), ...decisionLines(decision).slice(1)].join('\n');
}

export function rulesText(rules: readonly Boundary[], colours: Colours): string {
  return rules
    .map(
      ({ verdict, file, line, text }) =>
        `${paint(verdict, colours)}${' '.repeat(11 - verdict.length)}${visible(`${file}:${line}  ${text}`)}`,
    )
    .join('\n');
}

export function replayText(results: ReadonlyArray<Replayed<RecordedCase>>, colours: Colours): string {
  if (results.length === 0) return `No case is committed in ${CASES_PATH}.`;
  const failures = results.filter(({ passed }) => !passed);
  if (failures.length === 0) return `${colours.green('✔')} ${count(results.length, 'case')} passed`;
  return [
    `${colours.red('✖')} ${failures.length} of ${count(results.length, 'case')} failed`,
    ...failures.map(
      (failure) =>
        `  ${CASES_PATH}:${failure.line}  ${visible(describeFailure(failure))}\n    ${decisionLines(failure.decision)[1]}`,
    ),
  ].join('\n\n');
}
