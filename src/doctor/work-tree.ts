import { join } from 'node:path';
import type { ReadFile } from '../base/file-plan.ts';
import { readIfPresent } from '../base/files.ts';

export function readerOf(root: string): ReadFile {
  return (path) => readIfPresent(join(root, path))?.toString() ?? null;
}
