import { posix } from 'node:path';
import type { PathUse } from '../paths/judge.ts';

/** The files that the commands of one line have written and removed so far, by real path. */
export class LineChanges {
  /** When each path was last written, and last removed. */
  readonly #written = new Map<string, number>();
  readonly #removed = new Map<string, number>();
  #clock = 0;
  #commandStart = 0;

  get written(): string[] {
    return [...this.#written.keys()].filter((path) => !this.isRemoved(path));
  }

  see({ access, path, real }: PathUse): void {
    if (real && access === 'write') this.#written.set(path, ++this.#clock);
    else if (real && access.startsWith('delete')) this.#removed.set(path, ++this.#clock);
  }

  /** Whether the path, or a folder above it, was removed, and the path has not been written since. */
  isRemoved(path: string): boolean {
    if (this.#removed.size === 0) return false;
    const writtenAt = this.#written.get(path) ?? 0;
    for (let place = path; place !== posix.dirname(place); place = posix.dirname(place))
      if ((this.#removed.get(place) ?? 0) > writtenAt) return true;
    return false;
  }

  /** Call it after each command. What `git restore` writes takes a change away, so it counts as removed. */
  endCommand(isRestore: boolean): void {
    if (isRestore)
      for (const [path, time] of this.#written) if (time > this.#commandStart) this.#removed.set(path, ++this.#clock);
    this.#commandStart = this.#clock;
  }

  clear(): void {
    this.#written.clear();
    this.#removed.clear();
  }
}
