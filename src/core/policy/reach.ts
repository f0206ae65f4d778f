import { RulesealError } from '../../base/errors.ts';
import { decodeLoosely } from '../../base/text.ts';
import { decodePath } from '../../git/names.ts';
import type { BlobSource } from '../../git/objects.ts';
import { type Entry, type FileEntry, isRegularFile, MODE, Tree } from '../../git/tree.ts';
import { foldName, foldPath } from './fold.ts';
import { importsOf, isInstructionFile } from './imports.ts';
import { isRecordPath } from './layout.ts';
import { MAX_REACHED_PATHS } from './limits.ts';
import type { ProtectedPaths, Reach } from './protected-paths.ts';

export interface Reached {
  /** Every path that a link or import leads to, present or not. */
  reaches: Reach[];
  /** What the tree has at those paths. */
  files: Map<string, FileEntry>;
  /** Links and imports that lead into the approvals or proposals. */
  intoRecords: Reach[];
}

/** Why a path is being looked up. `readAs` is set when an agent reads the result as the instructions of that name. */
interface Lookup {
  from: string;
  below: boolean;
  readAs?: string;
}

/** The folders from the root down to where a lookup stands. A folder that doesn't exist is an empty tree. */
type Trail = ReadonlyArray<readonly [name: string, tree: Tree]>;

const MAX_LINK_HOPS = 40;
// Links whose names fold together fork a lookup at every hop.
const MAX_LINKS_IN_QUEST = 5 * MAX_LINK_HOPS;
const MAX_LOOKUPS = 50 * MAX_REACHED_PATHS;
const foldedNames = new WeakMap<Tree, Map<string, Array<[string, Entry]>>>();

async function entriesNamed(tree: Tree, name: string): Promise<Array<[string, Entry]>> {
  let index = foldedNames.get(tree);
  if (!index) {
    index = new Map();
    for (const pair of await tree.entries()) {
      const folded = foldName(pair[0]);
      index.set(folded, [...(index.get(folded) ?? []), pair]);
    }
    foldedNames.set(tree, index);
  }
  return index.get(foldName(name)) ?? [[name, Tree.empty]];
}

const pathOf = (trail: Trail, ...names: string[]): string => [...trail.map(([name]) => name), ...names].join('/');

class Follower {
  readonly found: Reached = { reaches: [], files: new Map(), intoRecords: [] };
  readonly #root: Tree;
  readonly #paths: ProtectedPaths;
  readonly #blobs: BlobSource;
  readonly #done = new Set<string>();
  readonly #linksMet = new WeakMap<Lookup, number>();
  #lookups = 0;

  constructor(root: Tree, paths: ProtectedPaths, blobs: BlobSource) {
    this.#root = root;
    this.#paths = paths;
    this.#blobs = blobs;
  }

  /** Follows whatever a protected file leads to. */
  async follow(path: string, entry: FileEntry, readAs = isInstructionFile(path) ? path : undefined): Promise<void> {
    if (!this.#first('file', path, readAs)) return;
    if (entry.mode === MODE.link) {
      await this.#walk(
        [],
        [...path.split('/').slice(0, -1), ...(await this.#target(path, entry))],
        { from: path, below: true, readAs },
        0,
      );
    } else if (readAs !== undefined && isRegularFile(entry)) {
      const text = decodeLoosely(await this.#blobs.blob(entry.oid, path));
      // Behind a link, agents differ on which of the two names an import is relative to.
      for (const target of new Set([...importsOf(text, path), ...importsOf(text, readAs)])) {
        if (this.#first('import', target))
          await this.#walk([], target.split('/'), { from: path, below: false, readAs: target }, 0);
      }
    }
  }

  #first(...key: Array<string | undefined>): boolean {
    return this.#done.size < this.#done.add(key.join('\0')).size;
  }

  /** A link's target as names; one that leaves the repository at once if it is absolute. */
  async #target(path: string, link: FileEntry): Promise<string[]> {
    const target = decodePath(await this.#blobs.blob(link.oid, path, 4096));
    return target.startsWith('/') ? path.split('/').map(() => '..') : target.split('/');
  }

  /** Resolves names as a file system that folds them would, through every link on the way. */
  async #walk(trail: Trail, [name, ...rest]: readonly string[], lookup: Lookup, hops: number): Promise<void> {
    if (++this.#lookups > MAX_LOOKUPS || this.found.reaches.length > MAX_REACHED_PATHS) {
      throw new RulesealError(
        'limit',
        `Links and imports lead to more than ${MAX_REACHED_PATHS} paths, from ${lookup.from}.`,
      );
    }
    const folder = trail.at(-1)?.[1] ?? this.#root;
    if (name === undefined) return this.#arriveAtFolder(pathOf(trail), folder, lookup);
    if (name === '' || name === '.') return this.#walk(trail, rest, lookup, hops);
    if (name === '..') return trail.length > 0 ? this.#walk(trail.slice(0, -1), rest, lookup, hops) : undefined;
    for (const [spelled, entry] of await entriesNamed(folder, name)) {
      const path = pathOf(trail, spelled);
      if (entry instanceof Tree || (rest.length > 0 && isRegularFile(entry))) {
        await this.#walk([...trail, [spelled, entry instanceof Tree ? entry : Tree.empty]], rest, lookup, hops);
      } else if (this.#note(path, lookup)) {
        await this.#take(path, entry, rest.length === 0 ? lookup.readAs : undefined);
        if (entry.mode === MODE.link && rest.length > 0 && hops < MAX_LINK_HOPS) {
          this.#countLink(lookup);
          await this.#walk(trail, [...(await this.#target(path, entry)), ...rest], lookup, hops + 1);
        }
      }
    }
  }

  #countLink(lookup: Lookup): void {
    const met = (this.#linksMet.get(lookup) ?? 0) + 1;
    if (met > MAX_LINKS_IN_QUEST)
      throw new RulesealError('limit', `${lookup.from} leads through more than ${MAX_LINKS_IN_QUEST} links.`);
    this.#linksMet.set(lookup, met);
  }

  async #arriveAtFolder(path: string, folder: Tree, lookup: Lookup): Promise<void> {
    if (!this.#note(path, lookup) || !lookup.below || !this.#first('folder', path)) return;
    for (const [file, entry] of await folder.files(path && `${path}/`)) {
      if (!isRecordPath(file) && !this.#paths.isExempt(file)) await this.#take(file, entry);
    }
  }

  /** Records where a lookup led. False if that place is not to be protected. */
  #note(path: string, { from, below }: Lookup): boolean {
    const intoRecords = isRecordPath(foldPath(path));
    if (!intoRecords && this.#paths.isExempt(path)) return false;
    if (this.#first('reach', path, String(below)))
      this.found[intoRecords ? 'intoRecords' : 'reaches'].push({ path, from, below });
    return !intoRecords;
  }

  async #take(path: string, entry: FileEntry, readAs?: string): Promise<void> {
    this.found.files.set(path, entry);
    await this.follow(path, entry, readAs);
  }
}

/** Everything inside the tree that the protected files lead to, by symlink or by `@path` import, transitively. */
export async function findReached(
  root: Tree,
  files: Iterable<[string, FileEntry]>,
  paths: ProtectedPaths,
  blobs: BlobSource,
): Promise<Reached> {
  const follower = new Follower(root, paths, blobs);
  for (const [path, entry] of files) await follower.follow(path, entry);
  return follower.found;
}
