import type { Terminal } from '../../base/terminal.ts';
import type { KeyOptions } from '../../review/signing.ts';
import { type Command, defineCommand, type Input, type Report } from '../command.ts';

const KEY_FLAGS = {
  key: { value: 'FILE', help: "The SSH key to sign with. Default: the last one used here, or an approver's in ~/.ssh" },
  'allow-unprotected-key': { help: 'Sign with a key that has no passphrase, which an agent could use too' },
  'use-ssh-agent': { help: 'Sign through ssh-agent; safe only if it confirms each use' },
} as const;

function keyOptions(flags: Input<typeof KEY_FLAGS>['flags']): KeyOptions {
  return { key: flags.key, allowUnprotectedKey: flags['allow-unprotected-key'], useSshAgent: flags['use-ssh-agent'] };
}

async function openClone() {
  return new (await import('../../gate/clone.ts')).Clone();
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
    ...KEY_FLAGS,
  },
  examples: [
    'ruleseal approve',
    'ruleseal approve --reason "Forbid committing secrets" --key ~/.ssh/ruleseal_ed25519',
    'ruleseal approve --base origin/main',
    'ruleseal approve --withdraw 5d41402a --reason "Signed by mistake"',
  ],
  async run({ flags }) {
    const [{ approveStaged }, clone] = [await import('./approve-flow.ts'), await openClone()];
    const { reason, base, withdraw } = flags;
    return atTerminal((terminal) => approveStaged(clone, terminal, { ...keyOptions(flags), reason, base, withdraw }));
  },
});

export const reviewCommands: Command[] = [approve];
