import { type Command, defineCommand } from '../command.ts';

const install = defineCommand({
  name: 'install',
  summary: 'Attach the commit gate to this clone, or repair or upgrade it',
  details:
    'It writes only in the git folder, and covers every worktree. The hooks that the clone had run after the gate.',
  flags: {
    quiet: { help: 'Print only problems' },
    prepare: {
      help: "For a package's prepare script: be quiet, and do nothing where there is no repository with a policy",
    },
    server: { help: 'Install the pre-receive hook in this bare repository instead' },
    trust: {
      value: 'FINGERPRINT',
      many: true,
      help: 'With --server: a key that may adopt ruleseal there, or replace a lost key',
    },
  },
  examples: ['ruleseal install', 'ruleseal install --server'],
  run: async (input) => (await import('./install.ts')).install(input),
});

const uninstall = defineCommand({
  name: 'uninstall',
  summary: 'Take the gate out of this clone, and restore the hooks it had',
  details:
    "It also takes ruleseal out of the agents' settings, the husky scripts and the prepare script, which would bring " +
    'it back; those edits are left unstaged. The policy, the approvals and the CI job stay.',
  flags: {
    server: { help: 'Take the pre-receive hook out of this bare repository instead' },
    'dry-run': { help: 'Show what would change, and change nothing' },
  },
  examples: ['ruleseal uninstall --dry-run', 'ruleseal uninstall', 'ruleseal uninstall --server'],
  run: async (input) => (await import('./uninstall.ts')).uninstall(input),
});

export const setupCommands: Command[] = [install, uninstall];
