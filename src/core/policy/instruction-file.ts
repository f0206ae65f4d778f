import { PLAIN_INSTRUCTION_NAMES } from './baseline.ts';
import { foldName } from './fold.ts';

/** True for the name of a file that agents read as instructions. */
export function isInstructionFile(path: string): boolean {
  const name = foldName(path.split('/').findLast(Boolean) ?? '');
  return /\.(md|mdc|markdown)$/.test(name) || PLAIN_INSTRUCTION_NAMES.includes(name);
}
