import { RUNTIMES } from '../../core/policy/config/guardrails.ts';
import { defineCommand } from '../command.ts';

export const explainCommand = defineCommand({
  name: 'explain',
  summary: 'Show what the tool guard says to a command or a path, and why',
  details:
    'Give one of --command, --write and --read. Nothing is run, written or logged. ' +
    'The exit code is 0 for ALLOW, 3 for ASK_FIRST and 1 for NEVER.',
  flags: {
    command: { value: 'TEXT', help: 'A shell command to judge' },
    shell: { value: 'NAME', values: ['sh', 'powershell'], help: 'With --command: its language. Default: sh' },
    write: { value: 'PATH', help: 'A path to judge a write to' },
    text: { value: 'TEXT', help: 'With --write: the new content of the file' },
    read: { value: 'PATH', help: 'A path to judge a read of' },
    agent: { value: 'RUNTIME', values: RUNTIMES, help: "Apply this runtime's own guardrails too" },
  },
  examples: ["ruleseal explain --command 'git push --force'", 'ruleseal explain --write AGENTS.md --json'],
  run: async ({ flags, colours }) => (await import('./explain.ts')).explain(flags, colours),
});
