import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { posix } from 'node:path';
import type { Platform } from '../../base/platform.ts';

const MAX_LINK_HOPS = 40;
const MAX_TEXT_BYTES = 8 * 1024 * 1024;

/** What can't be looked at is taken to be absent: the agent runs as the same user, and can't reach it either. */
function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** A view of the file system that looks at each path once. */
export class Disk {
  readonly #stats = new Map<string, Stats | undefined>();
  readonly #listings = new Map<string, string[]>();
  readonly #assumedLinks = new Map<string, string>();
  readonly #platform: Platform;

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  /** About the entry itself, even if it is a symlink. */
  stat(path: string): Stats | undefined {
    if (!this.#stats.has(path)) {
      const parent = posix.dirname(path);
      const orphan = this.#stats.has(parent) && !this.#stats.get(parent);
      this.#stats.set(
        path,
        orphan ? undefined : attempt(() => lstatSync(this.#platform.native(path), { throwIfNoEntry: false })),
      );
    }
    return this.#stats.get(path);
  }

  list(folder: string): string[] {
    const names = this.#listings.get(folder) ?? attempt(() => readdirSync(this.#platform.native(folder))) ?? [];
    this.#listings.set(folder, names);
    return names;
  }

  textOf(path: string): string | undefined {
    const real = this.realPath(path);
    const stats = this.stat(real);
    return stats?.isFile() && stats.size <= MAX_TEXT_BYTES
      ? attempt(() => readFileSync(this.#platform.native(real), 'utf8'))
      : undefined;
  }

  assumeLink(path: string, target: string): void {
    this.#assumedLinks.set(this.routes(path, false)[0], target);
  }

  realPath(path: string): string {
    return this.routes(path, true)[0];
  }

  /**
   * Where the path leads, and then the path as it reads at each symlink on the way. As in the kernel, `..` applies
   * after the links before it, and a link whose target is missing is still followed.
   */
  routes(path: string, followLast: boolean): [real: string, ...throughLinks: string[]] {
    const throughLinks: string[] = [];
    const pending = path.split('/').reverse();
    let current = '';
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (name === '' || name === '.') continue;
      if (name === '..') {
        current = current.slice(0, Math.max(0, current.lastIndexOf('/')));
        continue;
      }
      const entry = `${current}/${name}`;
      const follow = (followLast || pending.length > 0) && throughLinks.length < MAX_LINK_HOPS;
      const target = follow ? this.#targetOf(entry) : undefined;
      if (target === undefined) {
        current = entry;
        continue;
      }
      throughLinks.push(posix.resolve(entry, pending.toReversed().join('/').replace(/^\/+/, '')));
      if (target.startsWith('/')) current = '';
      pending.push(...target.split('/').reverse());
    }
    return [current || '/', ...throughLinks];
  }

  #targetOf(entry: string): string | undefined {
    // These links describe the guard's own process, not the one that will run the command.
    if (entry === '/proc/self' || /^\/dev\/(fd|std(in|out|err))$/.test(entry)) return undefined;
    // On macOS these are firmlinks, which `lstat` shows as plain folders.
    if (/^\/System\/Volumes\/Data\/(?:Users|Library|private)$/i.test(entry)) return `/${posix.basename(entry)}`;
    const assumed = this.#assumedLinks.get(entry);
    // Windows has a short name for a long one, such as PROGRA~1.
    if (this.#platform.name === 'win32' && /~\d[^/]*$/.test(entry)) {
      const long = attempt(() =>
        posix.basename(this.#platform.portable(realpathSync.native(this.#platform.native(entry)))),
      );
      if (long && long !== posix.basename(entry) && !this.stat(entry)?.isSymbolicLink()) return long;
    }
    if (assumed !== undefined || !this.stat(entry)?.isSymbolicLink()) return assumed;
    return attempt(() => this.#platform.portable(readlinkSync(this.#platform.native(entry))));
  }
}
