import { RUNTIMES } from '../../core/policy/config/guardrails.ts';
import { type Command, defineCommand } from '../command.ts';

const init = defineCommand({
  name: 'init',
  summary: 'Set this repository up, and stage what was written',
  details:
    'Writes the policy, attaches the commit gate, and ends with the first approval staged. In a JavaScript project it ' +
    'also adds the dev dependency and a prepare script, so that every install brings the gate. Running it again adds ' +
    'only what is missing; running it from a newer source upgrades the pin, and once that has landed, the settings.',
  flags: {
    yes: { help: 'Ask nothing, and leave the first `approve` to a person' },
    approver: { value: 'NAME', help: "The first approver (default: git's user.email)" },
    key: { value: 'FILE', help: "The first approver's SSH key; the public half is enough" },
    agents: {
      value: 'LIST',
      values: [...RUNTIMES, 'none'],
      many: true,
      help: 'Register the tool guard and the MCP server with these agents (default: those in use)',
    },
    ci: { value: 'FORGE', values: ['github', 'gitlab', 'none'], help: 'Write the job that verifies every change' },
    review: {
      value: 'WHERE',
      values: ['proposals', 'branches'],
      help: 'Where unsigned edits of instruction files wait (default: proposals)',
    },
    from: { value: 'SPEC', help: 'The git URL or tarball to record as the source (default: the one that is running)' },
    starters: { help: "Add a soul.md and the critic's agent definitions, where there are none" },
    'no-checks': { help: 'Make no checks from the instruction files' },
    'no-vendor': { help: "Don't commit a copy of a tarball that only this machine has" },
    'no-install': { help: "Edit package.json, but don't run the package manager" },
    'dry-run': { help: 'Ask nothing, write nothing, and show what would be written' },
  },
  examples: [
    'ruleseal init',
    'ruleseal init --dry-run',
    'ruleseal init --yes --approver lead@example.com --key ~/.ssh/id_ed25519.pub --agents claude,codex --ci github',
  ],
  run: async (input) => (await import('./init.ts')).init(input),
});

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
    'clone-only': {
      help: 'Edit no file: turn the gate and the tool guard off in this clone, until the next `install`',
    },
    'dry-run': { help: 'Show what would change, and change nothing' },
  },
  examples: [
    'ruleseal uninstall --dry-run',
    'ruleseal uninstall',
    'ruleseal uninstall --clone-only',
    'ruleseal uninstall --server',
  ],
  run: async (input) => (await import('./uninstall.ts')).uninstall(input),
});

export const setupCommands: Command[] = [init, install, uninstall];
