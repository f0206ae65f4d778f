import type { Command } from '../command.ts';

export const boundariesCommands: Command[] = [];
