import { type Command, defineCommand } from '../command.ts';

const install = defineCommand({
  name: 'install',
  summary: 'Attach the commit gate to this clone',
  flags: { quiet: { help: 'Print only problems' } },
  examples: ['ruleseal install'],
  run: async (input) => (await import('./install.ts')).install(input),
});

export const setupCommands: Command[] = [install];
