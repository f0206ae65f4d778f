import type { Command } from '../command.ts';

export const gateCommands: Command[] = [];
