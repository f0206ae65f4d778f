import { type DecisionEntry, readDecisions } from '../../anchor/decision-log.ts';
import type { Colours } from '../../base/colour.ts';
import { count, visible } from '../../base/text.ts';
import { EXIT, type Report } from '../command.ts';

const DEFAULT_LIMIT = 50;
const MAX_SUBJECT_CHARACTERS = 160;

/** `--json` has the rest. */
function shortened(subject: string): string {
  return subject.length > MAX_SUBJECT_CHARACTERS ? `${subject.slice(0, MAX_SUBJECT_CHARACTERS)}…` : subject;
}

function describe(entry: DecisionEntry, colours: Colours): string {
  const paint = { ALLOW: colours.green, ASK_FIRST: colours.yellow, NEVER: colours.red }[entry.verdict];
  const time = `${entry.time.slice(0, 19).replace('T', ' ')}Z`;
  const call = `${entry.runtime} ${entry.tool}  ${shortened(entry.subject.replaceAll('\n', ' ↵ '))}`.trimEnd();
  const head = `${colours.dim(visible(`${entry.id}  ${time}`))}  ${paint(visible(entry.outcome).padEnd(8))}  ${visible(call)}`;
  if (entry.outcome === 'passed') return head;
  const details = { reason: entry.reason, rule: entry.rule, source: entry.source };
  const lines = Object.entries(details).map(([label, text]) => `    ${colours.dim(label.padEnd(6))}  ${visible(text)}`);
  return [head, ...lines].join('\n');
}

/** The report of `log --decisions`: the newest entries first. */
export function showDecisions(commonDir: string, options: { colours: Colours; limit?: number }): Report {
  const all = readDecisions(commonDir).reverse();
  const decisions = all.slice(0, options.limit ?? DEFAULT_LIMIT);
  const lines = decisions.map((entry) => describe(entry, options.colours));
  const older = all.length - decisions.length;
  if (older > 0) lines.push('', `${count(older, 'older decision')} not shown.`);
  const text = lines.join('\n') || 'The tool guard has logged no decision in this clone.';
  return { exitCode: EXIT.passed, text, data: { decisions, total: all.length } };
}
