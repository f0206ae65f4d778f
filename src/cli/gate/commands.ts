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
];
