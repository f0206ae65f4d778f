import { type Command, defineCommand } from '../command.ts';

export const gateCommands: Command[] = [
  defineCommand({
    name: 'check',
    summary: 'Judge the staged change, as the commit gate would',
    details: 'It reads the index, never the working copy, and changes nothing.',
    flags: {},
    examples: ['ruleseal check', 'ruleseal check --json'],
    run: async (input) => (await import('./check.ts')).check(input),
  }),
  defineCommand({
    name: 'status',
    summary: 'Show which rule files are changed, approved and waiting',
    details: 'It only reports: its exit code is 0 whatever it finds. `check` gives the verdict.',
    flags: {},
    examples: ['ruleseal status', 'ruleseal status --json'],
    run: async (input) => (await import('./status.ts')).status(input),
  }),
];
