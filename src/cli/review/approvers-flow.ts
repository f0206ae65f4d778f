import { invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { RulesealError } from '../../base/errors.ts';
import { count, visible } from '../../base/text.ts';
import type { Clone } from '../../clone/clone.ts';
import type { PublicKey } from '../../core/ssh/public-key.ts';
import { addApprover, listApprovers, removeApprover } from '../../review/approvers.ts';
import { EXIT, type Report } from '../command.ts';
import { fields, paragraphs } from './wording.ts';

const STATUS = { current: '', added: '  (staged: to be added)', removed: '  (staged: to be removed)' };

async function list(clone: Clone): Promise<Report> {
  const { approvers, pending } = await listApprovers(clone);
  const { threshold, rules } = (pending.head.snapshot.policy ?? pending.staged.policy)?.config.approvals ?? {
    threshold: 1,
    rules: [],
  };
  const needs = [
    `Every rule change needs ${count(threshold, 'signature')}.`,
    ...rules.map((rule) =>
      visible(`${rule.paths.join(', ')} also needs ${rule.threshold} from ${rule.approvers?.join(', ') ?? 'anyone'}.`),
    ),
  ];
  const rows = approvers.map(
    ({ name, key, status }) => [name, `${key.fingerprint}  ${key.type}${STATUS[status]}`] as const,
  );
  const entries = approvers.map(({ name, key, status }) => ({
    name,
    type: key.type,
    fingerprint: key.fingerprint,
    status,
  }));
  return {
    exitCode: EXIT.passed,
    text: paragraphs(fields(rows), needs.join('\n')),
    data: { approvers: entries, threshold, rules },
  };
}

export async function manageApprovers(
  clone: Clone,
  { action = 'list', name, key }: { action?: string; name?: string; key?: string },
  colours: Colours,
): Promise<Report> {
  const usage = (cause: string) => new RulesealError('usage', cause, 'See `ruleseal approvers --help`.');
  if (action === 'list') {
    if (name || key) throw usage('approvers list takes no name and no key.');
    return list(clone);
  }
  if (!name) throw usage(`approvers ${action} needs NAME.`);
  let keys: PublicKey[];
  if (action === 'remove') keys = await removeApprover(clone, name, key);
  else if (key) keys = [await addApprover(clone, name, key)];
  else throw usage('approvers add needs --key KEY.');
  const fingerprints = keys.map(({ fingerprint }) => fingerprint);
  const run = invocation(clone.repo.commonDir);
  const text = paragraphs(
    `${colours.green('✔')} Staged: ${action} ${visible(name)} (${fingerprints.join(', ')}). It is a rule change like any other.`,
    `  Approver:     ${run} approve\n  Anyone else:  ${run} propose --reason "…"`,
  );
  return { exitCode: EXIT.passed, text, data: { action, name, fingerprints } };
}
