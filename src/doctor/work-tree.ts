import { join } from 'node:path';
import { readIfPresent } from '../base/files.ts';
import type { ReadFile } from '../setup/edit/file-plan.ts';

export function readerOf(root: string): ReadFile {
  return (path) => readIfPresent(join(root, path))?.toString() ?? null;
}
