import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  type Stats,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, RulesealError } from '../base/errors.ts';
import { anchorPaths } from './paths.ts';

const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_WRONLY } = constants;
const MAX_FILE_BYTES = 16 * 1024 * 1024;

/**
 * A folder of line-by-line records in the anchor's `state/`. A sandboxed command can write there, so a link or a pipe
 * that it left is never followed or waited for.
 */
export class StateFolder {
  readonly #anchor: string;
  readonly #path: string;

  constructor(commonDir: string, name: string) {
    const { root, state } = anchorPaths(commonDir);
    this.#anchor = root;
    this.#path = join(state, name);
  }

  /** Makes the folder. False in a clone with no anchor, which is left as it is. */
  make(): boolean {
    if (this.#exists()) return true;
    if (!existsSync(this.#anchor)) return false;
    mkdirSync(this.#path, { recursive: true, mode: 0o700 });
    return this.#exists();
  }

  names(): string[] {
    return this.#exists() ? readdirSync(this.#path) : [];
  }

  stat(name: string): Stats | undefined {
    return lstatSync(join(this.#path, name), { throwIfNoEntry: false });
  }

  remove(name: string): void {
    rmSync(join(this.#path, name), { force: true });
  }

  removeOlderThan(milliseconds: number): void {
    for (const name of this.names()) {
      const stats = this.stat(name);
      if (stats?.isFile() && Date.now() - stats.mtimeMs > milliseconds) this.remove(name);
    }
  }

  /** One appending write, so parallel callers never mix. The break comes first: a line cut short spoils no other. */
  append(name: string, line: string): void {
    this.#use(name, O_WRONLY | O_CREAT | O_APPEND, (descriptor) => writeSync(descriptor, `\n${line}`));
  }

  /** Empty if there is no such file. */
  lines(name: string): string[] {
    try {
      return this.#use(name, O_RDONLY, (descriptor) => readFileSync(descriptor, 'utf8').split('\n').filter(Boolean));
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return [];
      throw error;
    }
  }

  /** The folder's path, for a caller that makes whole files there. Throws `io` if a link stands in its place. */
  get path(): string {
    this.#exists();
    return this.#path;
  }

  #exists(): boolean {
    return [dirname(this.#path), this.#path].every((path) => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (stats && !stats.isDirectory()) throw foreign(path);
      return stats !== undefined;
    });
  }

  #use<T>(name: string, flags: number, work: (descriptor: number) => T): T {
    const path = join(this.#path, name);
    const descriptor = openSync(path, flags | O_NOFOLLOW | O_NONBLOCK, 0o600);
    try {
      const stats = fstatSync(descriptor);
      if (!stats.isFile() || stats.nlink > 1 || stats.size > MAX_FILE_BYTES) throw foreign(path);
      return work(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }
}

function foreign(path: string): RulesealError {
  return new RulesealError('io', `${path} is not what ruleseal wrote there.`, 'A person should look, and delete it.');
}
