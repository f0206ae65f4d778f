import { asTyped } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { count, visible } from '../../base/text.ts';
import type { Check, Status } from '../../doctor/check.ts';
import type { Diagnosis } from '../../doctor/doctor.ts';

const TITLES: Record<string, string> = {
  policy: 'Policy',
  gate: 'Commit gate',
  guard: 'Tool guard',
  sandbox: 'Sandbox',
  verifier: 'Verifier',
  approvers: 'Approvers',
  rules: 'Rule files',
};

const LABELS = {
  pass: ['pass', 'green'],
  fail: ['FAIL', 'red'],
  'not-set-up': ['not set up', 'yellow'],
  'not-checked': ['not checked', 'yellow'],
} as const;
const LABEL_WIDTH = 13;

const titleOf = (check: Check | undefined): string | undefined => TITLES[check?.id.split('.')[0] ?? ''];

export function doctorText({ ok, checks, repairs }: Diagnosis, colours: Colours): string {
  const lines = repairs.map((done) => `${colours.green('Fixed:')} ${visible(done)}`);
  checks.forEach((check, index) => {
    if (titleOf(check) !== titleOf(checks[index - 1])) lines.push('', colours.bold(titleOf(check)));
    const [label, colour] = LABELS[check.status];
    lines.push(`  ${colours[colour](label.padEnd(LABEL_WIDTH))}${visible(check.message)}`);
    for (const step of check.fix?.split('\n') ?? [])
      lines.push(`  ${' '.repeat(LABEL_WIDTH)}${colours.dim('→')} ${visible(asTyped(step))}`);
  });
  const total = (status: Status): number => checks.filter((check) => check.status === status).length;
  const verdict = ok ? `${colours.green('✔')} No failures` : `${colours.red('✖')} ${count(total('fail'), 'failure')}`;
  const others = `${total('pass')} passed, ${total('not-set-up')} not set up, ${total('not-checked')} not checked`;
  return [...lines, '', `${verdict}; ${others}`].join('\n').trimStart();
}
