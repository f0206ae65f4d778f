import type { Command } from '../command.ts';

export const secretsCommands: Command[] = [];
