import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf } from './errors.ts';

export interface WriteOptions {
  /** Default: the mode of the file that is replaced. */
  mode?: number;
  /** Where the file is prepared, so that a kill leaves no litter in a working tree. Default: beside the target. */
  scratch?: string;
}

/** Replaces a file in one step, making its folders. A kill or a full disk leaves the old content or the new. */
export function writeAtomic(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  const folder = options.scratch ?? dirname(path);
  mkdirSync(folder, { recursive: true });
  const draft = join(
    folder,
    `.${basename(path).slice(0, 80)}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`,
  );
  const mode = options.mode ?? statSync(path, { throwIfNoEntry: false })?.mode;
  try {
    writeFileSync(draft, content, { flag: 'wx', mode });
    if (mode !== undefined) chmodSync(draft, mode);
    mkdirSync(dirname(path), { recursive: true });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    if (codeOf(error) !== 'EXDEV') throw error;
    writeAtomic(path, content, { mode });
  }
}

/** A file's bytes, or null if there is no such file. Any other failure is thrown. */
export function readIfPresent(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
    throw error;
  }
}
