import type { Command } from '../command.ts';

export const reviewCommands: Command[] = [];
