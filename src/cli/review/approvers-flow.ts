import { invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { RulesealError } from '../../base/errors.ts';
import { openTerminal } from '../../base/terminal.ts';
import { count, visible } from '../../base/text.ts';
import type { Clone } from '../../clone/clone.ts';
import { formatPublicKey, type PublicKey, passkeyHost } from '../../core/ssh/public-key.ts';
import {
  addApprover,
  checkNewName,
  checkPasskeysCount,
  listApprovers,
  removeApprover,
} from '../../review/approvers.ts';
import { openPending } from '../../review/staging.ts';
import { publishedPage } from '../../review/web/sign-job.ts';
import { EXIT, type Report } from '../command.ts';
import { makePasskey } from './browser.ts';
import { fields, paragraphs } from './wording.ts';

const STATUS = { current: '', added: '  (staged: to be added)', removed: '  (staged: to be removed)' };

const kindOf = (key: PublicKey): string => (passkeyHost(key) ? `passkey for ${passkeyHost(key)}` : key.type);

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
    ({ name, key, status }) => [name, `${key.fingerprint}  ${kindOf(key)}${STATUS[status]}`] as const,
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

/** Has the person at the terminal make a passkey, and returns its public line. */
async function enrolPasskey(clone: Clone, name: string): Promise<string> {
  checkNewName(name);
  const pending = await openPending(clone);
  checkPasskeysCount(pending);
  const terminal = openTerminal('The holder of the passkey runs this, or makes one on the published page.');
  try {
    const key = await makePasskey(terminal, name, await publishedPage(clone.reader, pending.staged));
    if (!key) throw new RulesealError('refused', 'No passkey was made, and nothing was staged.');
    return formatPublicKey(key);
  } finally {
    terminal.close();
  }
}

export async function manageApprovers(
  clone: Clone,
  { action = 'list', name, key, passkey }: { action?: string; name?: string; key?: string; passkey?: boolean },
  colours: Colours,
): Promise<Report> {
  const usage = (cause: string) => new RulesealError('usage', cause, 'See `ruleseal approvers --help`.');
  if (passkey && (action !== 'add' || key)) throw usage('--passkey goes with `approvers add NAME`, in place of --key.');
  if (action === 'list') {
    if (name || key) throw usage('approvers list takes no name and no key.');
    return list(clone);
  }
  if (!name) throw usage(`approvers ${action} needs NAME.`);
  let keys: PublicKey[];
  if (action === 'remove') keys = await removeApprover(clone, name, key);
  else if (key) keys = [await addApprover(clone, name, key)];
  else if (passkey) keys = [await addApprover(clone, name, await enrolPasskey(clone, name))];
  else throw usage('approvers add needs --key KEY or --passkey.');
  const fingerprints = keys.map(({ fingerprint }) => fingerprint);
  const run = invocation(clone.repo.commonDir);
  const text = paragraphs(
    `${colours.green('✔')} Staged: ${action} ${visible(name)} (${fingerprints.join(', ')}). It is a rule change like any other.`,
    `  Approver:     ${run} approve\n  Anyone else:  ${run} propose --reason "…"`,
  );
  return { exitCode: EXIT.passed, text, data: { action, name, fingerprints } };
}
