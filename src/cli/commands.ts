import { agentsCommands } from './agents/commands.ts';
import { boundariesCommands } from './boundaries/commands.ts';
import type { Command } from './command.ts';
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

export const GROUPS: readonly CommandGroup[] = [
  { title: 'Set up', commands: setupCommands },
  { title: 'Commit', commands: [...gateCommands, ...secretsCommands] },
  { title: 'Review', commands: [...reviewCommands, ...verifyCommands] },
  { title: 'Boundaries', commands: boundariesCommands },
  { title: 'Guard', commands: [...agentsCommands, ...sandboxCommands, ...doctorCommands] },
];

export const COMMANDS: readonly Command[] = GROUPS.flatMap((group) => group.commands);
