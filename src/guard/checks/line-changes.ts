import { posix } from 'node:path';
import type { PathUse } from '../paths/judge.ts';

/** A restored file is as git's index has it. */
export type FileState = 'written' | 'removed' | 'restored';

/** The files that the commands of one line have changed so far, by real path. */
export class LineChanges {
  readonly #latest = new Map<string, { state: FileState; time: number }>();
  #ofCommand: Array<[string, FileState]> = [];
  #clock = 0;

  get written(): string[] {
    return [...this.#latest.keys()].filter((path) => this.stateOf(path) === 'written');
  }

  see({ access, path, real }: PathUse): void {
    if (real && access === 'write') this.#ofCommand.push([path, 'written']);
    else if (real && access.startsWith('delete')) this.#ofCommand.push([path, 'removed']);
  }

  /** What the line did last to the path, also by removing or restoring a folder above it. */
  stateOf(path: string): FileState | undefined {
    if (this.#latest.size === 0) return undefined;
    let latest = this.#latest.get(path);
    for (let place = posix.dirname(path); place !== posix.dirname(place); place = posix.dirname(place)) {
      const above = this.#latest.get(place);
      if (above && above.state !== 'written' && above.time > (latest?.time ?? 0)) latest = above;
    }
    return latest?.state;
  }

  /** Call it after each command. `git restore` takes a change away, and `git rm --cached` leaves the disk alone. */
  endCommand(effect?: 'restores' | 'untracks'): void {
    for (const [path, state] of this.#ofCommand) {
      if (effect === 'untracks' && state === 'removed') continue;
      const isRestored = effect === 'restores' && state === 'written';
      this.#latest.set(path, { state: isRestored ? 'restored' : state, time: ++this.#clock });
    }
    this.#ofCommand = [];
  }

  clear(): void {
    this.#latest.clear();
    this.#ofCommand = [];
  }
}
