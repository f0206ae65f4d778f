import { agentsCommands } from './agents/commands.ts';
import { boundariesCommands } from './boundaries/commands.ts';
import { checksCommands } from './checks/commands.ts';
import { type Command, defineCommand, EXIT } from './command.ts';
import { completionScript, SHELLS } from './completions.ts';
import { doctorCommands } from './doctor/commands.ts';
import { gateCommands } from './gate/commands.ts';
import { reviewCommands } from './review/commands.ts';
import { sandboxCommands } from './sandbox/commands.ts';
import { secretsCommands } from './secrets/commands.ts';
import { setupCommands } from './setup/commands.ts';
import { verifyCommands } from './verify/commands.ts';

export interface CommandGroup {
  title: string;
  commands: readonly Command[];
}

const completionsCommand = defineCommand({
  name: 'completions',
  summary: 'Print a script that completes commands and flags in a shell',
  details: 'For bash and zsh, source it from the start-up file. For fish, save it as completions/ruleseal.fish.',
  operands: [{ name: 'SHELL', help: 'The shell', values: SHELLS }],
  flags: {},
  json: false,
  examples: ['ruleseal completions bash', 'ruleseal completions fish'],
  run: async ({ operands: [shell] }) => ({ exitCode: EXIT.passed, text: completionScript(shell, COMMANDS) }),
});

export const GROUPS: readonly CommandGroup[] = [
  { title: 'Set up', commands: [...setupCommands, completionsCommand] },
  { title: 'Commit', commands: [...gateCommands, ...secretsCommands] },
  { title: 'Review', commands: [...reviewCommands, ...verifyCommands] },
  { title: 'Rules', commands: [...checksCommands, ...boundariesCommands] },
  { title: 'Guard', commands: [...agentsCommands, ...sandboxCommands, ...doctorCommands] },
];

export const COMMANDS: readonly Command[] = GROUPS.flatMap((group) => group.commands);
