import { RulesealError } from '../../base/errors.ts';
import type { Terminal } from '../../base/terminal.ts';
import { RUNTIMES } from '../../core/policy/config/guardrails.ts';
import type { WebOptions } from '../../review/passkeys.ts';
import { type Command, defineCommand, type Input, type Report } from '../command.ts';

const KEY_FLAGS = {
  key: { value: 'FILE', help: "The SSH key to sign with. Default: the last one used here, or an approver's in ~/.ssh" },
  'allow-unprotected-key': { help: 'Sign with a key that has no passphrase, which an agent could use too' },
  'use-ssh-agent': { help: 'Sign through ssh-agent; safe only if it confirms each use' },
  web: { help: 'Read and sign in a browser, with a passkey' },
} as const;

async function keyOptions(flags: Input<typeof KEY_FLAGS>['flags']): Promise<WebOptions> {
  if (flags.web && (flags.key || flags['use-ssh-agent'] || flags['allow-unprotected-key']))
    throw new RulesealError('usage', '--web signs with a passkey, and goes with no flag about SSH keys.');
  if (flags.web) return { web: true };
  const key =
    flags.key ?? (flags['use-ssh-agent'] ? undefined : (await import('../personal.ts')).personalSettings().key);
  return { key, allowUnprotectedKey: flags['allow-unprotected-key'], useSshAgent: flags['use-ssh-agent'] };
}

async function openClone() {
  return new (await import('../../clone/clone.ts')).Clone();
}

async function atTerminal(talk: (terminal: Terminal) => Promise<Report>): Promise<Report> {
  const { openTerminal } = await import('../../base/terminal.ts');
  const terminal = openTerminal((await import('./wording.ts')).NEEDS_A_PERSON);
  return talk(terminal).finally(() => terminal.close());
}

const approve = defineCommand({
  name: 'approve',
  summary: 'Show the staged rule change, and sign it',
  details:
    'It asks on the terminal, signs with a passphrase-protected or FIDO2 key, and stages the approval. After a merge\nor a rebase it signs the net change from the default branch. If more signatures are needed, it stages a proposal.',
  flags: {
    reason: { value: 'TEXT', help: 'Why, for the record. Default: ask' },
    base: { value: 'REV', help: 'Approve all that the branch has changed since it left REV' },
    withdraw: { value: 'ID', many: true, help: 'Withdraw an approval that is not merged yet' },
    'no-checks': { help: 'Offer no checks for the instructions that change' },
    ...KEY_FLAGS,
  },
  examples: [
    'ruleseal approve',
    'ruleseal approve --reason "Forbid committing secrets" --key ~/.ssh/ruleseal_ed25519',
    'ruleseal approve --web',
    'ruleseal approve --base origin/main',
    'ruleseal approve --withdraw 5d41402a --reason "Signed by mistake"',
  ],
  async run({ flags }) {
    const [{ approveStaged }, clone] = [await import('./approve-flow.ts'), await openClone()];
    const { reason, base, withdraw, 'no-checks': noChecks } = flags;
    return atTerminal(async (terminal) =>
      approveStaged(clone, terminal, { ...(await keyOptions(flags)), reason, base, withdraw, noChecks }),
    );
  },
});

const propose = defineCommand({
  name: 'propose',
  summary: 'Save the staged rule change for review, so that the rest can be committed',
  details:
    'It needs no key. The change moves into .ruleseal/proposals/, where it has no effect until it is approved.\nWith none staged, it takes what the branch has committed without approval, as after a rebase.',
  flags: {
    reason: { value: 'TEXT', required: true, help: 'Why the rules should change' },
    patch: {
      value: 'FILE',
      help: 'Instead, propose this unified diff against HEAD, with no edit on disk; - reads stdin',
    },
    allow: { value: 'PATTERN', help: 'Instead, propose one more command for guardrails.shell.allow' },
    agent: { value: 'RUNTIME', values: RUNTIMES, help: 'With --allow: add it to the list under agents.RUNTIME too' },
  },
  examples: [
    'ruleseal propose --reason "Tests now run with vitest"',
    'ruleseal propose --patch rules.diff --reason "Tests now run with vitest"',
    'ruleseal propose --allow "npm run build" --reason "Needed before every release"',
  ],
  async run({ flags: { reason, patch, allow, agent }, colours }) {
    if (agent && !allow) throw new RulesealError('usage', '--agent goes with --allow.');
    if (patch !== undefined && allow) throw new RulesealError('usage', '--patch cannot be combined with --allow.');
    const [{ proposeChange, proposeCommand, proposePatch }, clone] = [
      await import('./propose-flow.ts'),
      await openClone(),
    ];
    if (patch !== undefined) return proposePatch(clone, patch, reason, colours);
    return allow
      ? proposeCommand(clone, { pattern: allow, reason, agent }, colours)
      : proposeChange(clone, reason, colours);
  },
});

const review = defineCommand({
  name: 'review',
  summary: 'List the proposals, or read one and approve, reject or edit it',
  details: 'Approving applies, signs and stages in one go. With --json, or with no terminal, a proposal is only shown.',
  operands: [{ name: 'ID', optional: true, help: "A proposal's id, or the start of it" }],
  flags: {
    all: { help: 'List rejected proposals too' },
    reason: { value: 'TEXT', help: "The reason to sign. Default: the proposal's" },
    reject: { value: 'TEXT', help: 'Reject it for this reason, without asking' },
    apply: { help: 'Apply it, if it has all its signatures. That needs no key and no terminal' },
    'no-checks': { help: 'Offer no checks for the instructions that change' },
    ...KEY_FLAGS,
  },
  examples: ['ruleseal review', 'ruleseal review 7c21a9e0', 'ruleseal review 7c21a9e0 --reject "Too broad"'],
  async run({ flags, operands: [id], json, colours }) {
    const options = {
      ...(await keyOptions(flags)),
      id,
      json,
      all: flags.all,
      reason: flags.reason,
      reject: flags.reject,
      apply: flags.apply,
      noChecks: flags['no-checks'],
    };
    return (await import('./review-flow.ts')).review(await openClone(), options, colours);
  },
});

const approvers = defineCommand({
  name: 'approvers',
  summary: 'List who may sign, or stage a change to that',
  details: 'Adding or removing an approver is a rule change: it is staged, and a present approver signs it.',
  operands: [
    { name: 'ACTION', optional: true, values: ['list', 'add', 'remove'], help: 'Default: list' },
    { name: 'NAME', optional: true, help: "The approver's name, usually an email address" },
  ],
  flags: {
    key: { value: 'KEY', help: 'A public key, as a file or as text. To remove only one key, its fingerprint will do' },
    passkey: { help: 'Make a passkey in a browser, and add that' },
  },
  examples: [
    'ruleseal approvers list',
    'ruleseal approvers add reviewer@example.com --key reviewer.pub',
    'ruleseal approvers add lead@example.com --passkey',
    'ruleseal approvers remove reviewer@example.com',
  ],
  async run({ flags: { key, passkey }, operands: [action, name], colours }) {
    return (await import('./approvers-flow.ts')).manageApprovers(
      await openClone(),
      { action, name, key, passkey },
      colours,
    );
  },
});

const page = defineCommand({
  name: 'page',
  summary: 'Write the review page, one static file for a team to publish',
  operands: [{ name: 'FILE', help: 'The HTML file to write' }],
  flags: {},
  examples: ['ruleseal page site/index.html'],
  run: async ({ operands: [file = ''], colours }) => (await import('./page-flow.ts')).publishPage(file, colours),
});

export const reviewCommands: Command[] = [approve, propose, review, approvers, page];
