import { closeSync, openSync, readdirSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf, messageOf } from '../base/errors.ts';
import { decodePath, encodePath } from '../git/names.ts';
import { CHUNK_BYTES, type SecretFinding, SecretScanner } from '../secrets/scan.ts';
import type { ScanSettings } from './settings.ts';

export const STDIN = '-';

export interface ScanResult {
  findings: Array<{ path: string } & SecretFinding>;
  /** How many files were read to their end, and their size. */
  files: number;
  bytes: number;
  /** The files and folders that were left out on purpose. */
  skipped: Array<{ path: string; reason: SkipReason }>;
  unreadable: Array<{ path: string; reason: string }>;
}

type SkipReason = 'secrets.ignore' | 'gitignore' | 'symlink' | 'special-file';

/** One run over files, folders and standard input. A path that can't be read is noted, and the run goes on. */
class Scan {
  readonly result: ScanResult = { findings: [], files: 0, bytes: 0, skipped: [], unreadable: [] };
  readonly #settings: ScanSettings;
  readonly #buffer = Buffer.allocUnsafe(CHUNK_BYTES);

  constructor(settings: ScanSettings) {
    this.#settings = settings;
  }

  async stdin(): Promise<void> {
    const scanner = new SecretScanner(this.#settings);
    for await (const piece of process.stdin) {
      scanner.write(piece);
      this.result.bytes += piece.length;
    }
    this.#finish(STDIN, scanner);
  }

  /** A path that the user named is followed if it is a link, and read even if git ignores it. */
  named(path: string): void {
    this.#attempt(path, () => {
      if (statSync(path).isDirectory()) this.#folder(path, realpathSync.native(path));
      else if (this.#settings.excuses(join(realpathSync.native(dirname(path)), basename(path)))) {
        this.result.skipped.push({ path, reason: 'secrets.ignore' });
      } else this.#file(path);
    });
  }

  #folder(folder: string, realFolder: string): void {
    const entries = readdirSync(encodePath(folder), { withFileTypes: true, encoding: 'buffer' });
    for (const entry of entries.sort((a, b) => Buffer.compare(a.name, b.name))) {
      const name = decodePath(entry.name);
      if (name === '.git') continue;
      const path = folder === '.' ? name : `${folder.replace(/\/$/, '')}/${name}`;
      const real = join(realFolder, name);
      let reason: SkipReason | undefined;
      if (this.#settings.excuses(real)) reason = 'secrets.ignore';
      else if (this.#settings.gitIgnores(real)) reason = 'gitignore';
      else if (entry.isDirectory()) this.#attempt(path, () => this.#folder(path, real));
      else if (entry.isFile()) this.#attempt(path, () => this.#file(path));
      else reason = entry.isSymbolicLink() ? 'symlink' : 'special-file';
      if (reason) this.result.skipped.push({ path, reason });
    }
  }

  #file(path: string): void {
    const scanner = new SecretScanner(this.#settings);
    const file = openSync(encodePath(path), 'r');
    try {
      for (let size = readSync(file, this.#buffer); size > 0; size = readSync(file, this.#buffer)) {
        scanner.write(this.#buffer.subarray(0, size));
        this.result.bytes += size;
      }
    } finally {
      closeSync(file);
    }
    this.#finish(path, scanner);
  }

  #finish(path: string, scanner: SecretScanner): void {
    for (const finding of scanner.end()) this.result.findings.push({ path, ...finding });
    this.result.files++;
  }

  #attempt(path: string, read: () => void): void {
    try {
      read();
    } catch (error) {
      if (!codeOf(error)?.startsWith('E')) throw error;
      this.result.unreadable.push({ path, reason: messageOf(error).replace(/^\w+: |, \w+(?: '.*)?$/gs, '') });
    }
  }
}

/** Looks for secrets in files and folders; `-` is standard input. Memory does not grow with the size of a file. */
export async function scanPaths(paths: readonly string[], settings: ScanSettings): Promise<ScanResult> {
  const scan = new Scan(settings);
  for (const path of new Set(paths)) {
    if (path === STDIN) await scan.stdin();
    else scan.named(path);
  }
  return scan.result;
}
