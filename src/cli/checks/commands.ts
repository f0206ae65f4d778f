import { BACKENDS } from '../../settings/backend-names.ts';
import { type Command, defineCommand } from '../command.ts';

const enforce = defineCommand({
  name: 'enforce',
  summary: 'Turn the sentences of your instruction files into checks',
  details:
    'It reads AGENTS.md, CLAUDE.md and their kind as they are staged, shows each check with what it would have stopped,\n' +
    'and stages those that you take. They bind agents once they are signed and committed. The default backend needs no\n' +
    'model and no network.',
  flags: {
    yes: { help: 'Stage every check, and ask nothing' },
    'dry-run': { help: 'Show the checks, and stage nothing' },
    backend: { value: 'NAME', values: BACKENDS, help: 'A model to read the files as well. Default: local' },
    command: {
      value: 'TEXT',
      help: 'For --backend command: a shell command that reads the prompt and prints the checks',
    },
    timeout: { value: 'SECONDS', help: 'How long to wait for each answer of a backend. Default: 180' },
  },
  examples: ['ruleseal enforce', 'ruleseal enforce --dry-run', 'ruleseal enforce --backend claude'],
  run: async ({ flags, colours }) => (await import('./enforce.ts')).enforce(flags, colours),
});

export const checksCommands: Command[] = [enforce];
