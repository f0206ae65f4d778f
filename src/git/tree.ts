export const MODE = {
  file: '100644',
  executable: '100755',
  link: '120000',
  submodule: '160000',
  folder: '040000',
} as const;

/** A file, a symlink or a submodule. */
export interface FileEntry {
  readonly mode: string;
  readonly oid: string;
}

export type Entry = FileEntry | Tree;

/** What to put at a path; null removes what is there. */
export type TreeEdit = readonly [path: string, entry: Entry | null];

/** A name that two trees don't share, with what each has there. */
export type Difference = readonly [name: string, before: Entry | undefined, after: Entry | undefined];

/** A folder's content. An entry stays in git's own bytes until it is needed, since most never are. */
export interface Listing {
  items: ReadonlyMap<string, Entry | string>;
  decode(raw: string): Entry;
  /** Laid over `items`; null hides one. A large folder and its edited copies share their `items` this way. */
  edits?: ReadonlyMap<string, Entry | null>;
}

function resolve({ items, edits, decode }: Listing, name: string): Entry | undefined {
  const item = edits?.has(name) ? edits.get(name) : items.get(name);
  return typeof item === 'string' ? decode(item) : (item ?? undefined);
}

function allItems({ items, edits }: Listing): Listing['items'] {
  if (!edits?.size) return items;
  const all = new Map(items);
  for (const [name, entry] of edits) {
    if (entry) all.set(name, entry);
    else all.delete(name);
  }
  return all;
}

function isEmpty(listing: Listing): boolean {
  return listing.items.size <= (listing.edits?.size ?? 0) && allItems(listing).size === 0;
}

/** The names under which the two listings may differ. */
function candidates(old: Listing, fresh: Listing): string[] {
  if (old.items === fresh.items) {
    const edited = new Set([...(fresh.edits?.keys() ?? []), ...(old.edits?.keys() ?? [])]);
    return [...edited].filter((name) => old.edits?.get(name) !== fresh.edits?.get(name));
  }
  const [before, after] = [allItems(old), allItems(fresh)];
  const names: string[] = [];
  let shared = 0;
  after.forEach((item, name) => {
    const was = before.get(name);
    if (was !== undefined) shared++;
    if (was !== item) names.push(name);
  });
  if (shared < before.size) for (const name of before.keys()) if (!after.has(name)) names.push(name);
  return names;
}

/** A git tree whose folders are read on demand. It never changes: `with` makes a new one, in memory only. */
export class Tree {
  static readonly empty: Tree = new Tree(null, async () => ({ items: new Map(), decode: () => Tree.empty }));

  readonly mode = MODE.folder;
  /** Null for a tree that exists only in memory. */
  readonly oid: string | null;
  readonly #load: () => Promise<Listing>;
  #listing: Promise<Listing> | undefined;
  #entries: Promise<ReadonlyMap<string, Entry>> | undefined;

  constructor(oid: string | null, load: () => Promise<Listing>) {
    this.oid = oid;
    this.#load = load;
  }

  /** The entry itself if it is a folder, else the empty tree. */
  static of(entry: Entry | null | undefined): Tree {
    return entry instanceof Tree ? entry : Tree.empty;
  }

  #list(): Promise<Listing> {
    this.#listing ??= this.#load();
    return this.#listing;
  }

  /** Reads the folder now, so that several can be read in one batch. */
  async load(): Promise<void> {
    await this.#list();
  }

  entries(): Promise<ReadonlyMap<string, Entry>> {
    this.#entries ??= this.#list().then((listing) => {
      return new Map(
        [...allItems(listing)].map(([name, item]) => [name, typeof item === 'string' ? listing.decode(item) : item]),
      );
    });
    return this.#entries;
  }

  /** The entry at an exactly spelled path. Links are not followed. */
  async at(path: string): Promise<Entry | null> {
    let entry: Entry | undefined = this;
    for (const name of path.split('/')) entry = resolve(await Tree.of(entry).#list(), name);
    return entry ?? null;
  }

  /** How this folder's own entries differ from those of `before`. Folders that differ are not looked into. */
  async differencesFrom(before: Tree): Promise<Difference[]> {
    if (sameEntry(before, this)) return [];
    const [old, fresh] = await Promise.all([before.#list(), this.#list()]);
    return candidates(old, fresh)
      .map((name): Difference => [name, resolve(old, name), resolve(fresh, name)])
      .filter(([, was, now]) => !sameEntry(was, now));
  }

  /** As `at`, but null for a folder. */
  async file(path: string): Promise<FileEntry | null> {
    const entry = await this.at(path);
    return entry instanceof Tree ? null : entry;
  }

  /** Everything below this tree, by path. */
  async files(prefix = ''): Promise<Array<[string, FileEntry]>> {
    const parts = [...(await this.entries())].map(async ([name, entry]): Promise<Array<[string, FileEntry]>> => {
      return entry instanceof Tree ? entry.files(`${prefix}${name}/`) : [[prefix + name, entry]];
    });
    return (await Promise.all(parts)).flat();
  }

  /** This tree after the edits. Folders that they don't touch are shared, and those that they empty disappear. */
  async with(edits: readonly TreeEdit[]): Promise<Tree> {
    if (edits.length === 0) return this;
    const listing = await this.#list();
    const entries = new Map(listing.edits);
    const edited = { ...listing, edits: entries };
    const below = new Map<string, TreeEdit[]>();
    for (const [path, entry] of edits) {
      const slash = path.indexOf('/');
      if (slash >= 0) {
        const name = path.slice(0, slash);
        const inside = below.get(name) ?? [];
        inside.push([path.slice(slash + 1), entry]);
        below.set(name, inside);
      } else entries.set(path, entry);
    }
    const editFolder = async ([name, inside]: [string, TreeEdit[]]): Promise<void> => {
      const old = resolve(edited, name);
      const folder = await Tree.of(old).with(inside);
      if (!isEmpty(await folder.#list())) entries.set(name, folder);
      else if (old instanceof Tree) entries.set(name, null);
    };
    await Promise.all([...below].map(editFolder));
    // Each edit copies the earlier edits, and merging them copies the folder. This size keeps the sum of both low.
    const isLong = entries.size ** 2 > 4 * listing.items.size;
    return Tree.#holding(isLong ? { items: allItems(edited), decode: listing.decode } : edited);
  }

  /** A closure that was made inside `with` would keep every earlier tree alive. */
  static #holding(listing: Listing): Tree {
    return new Tree(null, async () => listing);
  }
}

export function isRegularFile(entry: Entry | null | undefined): entry is FileEntry {
  return entry?.mode === MODE.file || entry?.mode === MODE.executable;
}

/** True when the two are known to have the same content without reading either. */
export function sameEntry(a: Entry | null | undefined, b: Entry | null | undefined): boolean {
  return a === b || (!!a && !!b && a.oid !== null && a.oid === b.oid && a.mode === b.mode);
}
