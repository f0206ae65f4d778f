import { existsSync } from 'node:fs';
import { RulesealError } from '../../base/errors.ts';
import { ancestorsOf, linkTarget, parentOf, type Resolved, resolveLinks } from '../paths.ts';

/** What the sandbox has at one path, and below it up to the next mount. */
export type Mount =
  | { kind: 'writable' }
  /** Read-only, like the rest of the machine, inside a folder that is private or hidden. */
  | { kind: 'shown' }
  /** Read-only because it must not change. The probe tries each of these. */
  | { kind: 'locked' }
  /** An empty, writable folder that goes with the run. */
  | { kind: 'private' }
  | { kind: 'hidden'; what: 'folder' | 'file' | 'socket' }
  /** A file with other content. Writes to it, where allowed, go with the run. */
  | { kind: 'copy'; content: Uint8Array | string; writable: boolean }
  | { kind: 'link'; target: string };

// Bubblewrap takes 9000 arguments, and most mounts need three.
const MAX_MOUNTS = 2500;

/** The file system that a sandbox sees: the machine, read-only, with mounts over it. A later call overrides. */
export class MountPlan {
  readonly mounts = new Map<string, Mount>();
  readonly #links = new Set<string>();

  /** The kind of the mount that a path with no link in it falls under. */
  kindAt(path: string): Mount['kind'] {
    return this.mounts.get(this.#coverOf(path))?.kind ?? 'shown';
  }

  isWritable(path: string): boolean {
    return this.kindAt(path) === 'writable';
  }

  pathsOf(kind: Mount['kind']): string[] {
    return [...this.mounts].flatMap(([path, mount]) => (mount.kind === kind ? [path] : []));
  }

  /** Mounts at the place that a path leads to, if anything is there. */
  set(path: string, mount: Mount): void {
    const { real, stats } = this.#follow(path);
    if (stats) this.mounts.set(real, mount);
  }

  /** Keeps a path readable although it lies in a private folder. */
  show(path: string): void {
    const { real, stats } = this.#follow(path);
    if (stats && !this.mounts.has(real) && this.kindAt(real) === 'private') this.mounts.set(real, { kind: 'shown' });
  }

  /** Keeps a path, and the links on the way to it, as they are. */
  lock(path: string): void {
    const { real, links, stats } = this.#follow(path);
    for (const link of links) this.#links.add(link);
    if (stats && this.isWritable(real)) this.mounts.set(real, { kind: 'locked' });
  }

  hide(path: string): void {
    if (!existsSync(path)) return;
    const { real, links, stats } = resolveLinks(path);
    if (!stats || ['private', 'hidden'].includes(this.kindAt(real))) return;
    for (const link of links) this.#links.add(link);
    this.mounts.set(real, {
      kind: 'hidden',
      what: stats.isDirectory() ? 'folder' : stats.isFile() ? 'file' : 'socket',
    });
  }

  /** The links to locked and hidden paths that the command could otherwise replace. */
  get looseLinks(): string[] {
    return [...this.#links].filter((link) => this.isWritable(link));
  }

  /**
   * For each writable mount, the folders in it that lead to something guarded. Renaming one of them would take the
   * guard along, and leave its path free.
   */
  pins(): Map<string, Set<string>> {
    const pins = new Map<string, Set<string>>();
    let total = this.mounts.size;
    for (const path of [...this.mounts.keys(), ...this.looseLinks]) {
      const root = this.#coverOf(parentOf(path));
      if (path === root || !this.isWritable(root)) continue;
      const folders = pins.get(root) ?? new Set();
      total -= folders.size;
      for (const folder of ancestorsOf(path)) if (folder.length > root.length) folders.add(folder);
      total += folders.size;
      pins.set(root, folders);
    }
    if (total <= MAX_MOUNTS) return pins;
    throw new RulesealError(
      'limit',
      `The sandbox would need ${total} mounts, and the limit is ${MAX_MOUNTS}.`,
      'Protect whole folders instead of scattered files, or use `exempt`.',
    );
  }

  #coverOf(path: string): string {
    return path === '/' || this.mounts.has(path) ? path : this.#coverOf(parentOf(path));
  }

  /** Resolves a path, and makes again the links on its way that a private folder covers. */
  #follow(path: string): Resolved {
    const resolved = resolveLinks(path);
    for (const link of resolved.links) {
      if (this.kindAt(link) === 'private') this.mounts.set(link, { kind: 'link', target: linkTarget(link) });
    }
    return resolved;
  }
}
