import { RulesealError } from '../base/errors.ts';
import { decodePath } from './names.ts';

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

/** A git tree whose folders are read on demand. It never changes: `with` makes a new one, in memory only. */
export class Tree {
  static readonly empty: Tree = new Tree(null, async () => new Map());

  readonly mode = MODE.folder;
  /** Null for a tree that exists only in memory. */
  readonly oid: string | null;
  readonly #load: () => Promise<ReadonlyMap<string, Entry>>;
  #entries: Promise<ReadonlyMap<string, Entry>> | undefined;

  constructor(oid: string | null, load: () => Promise<ReadonlyMap<string, Entry>>) {
    this.oid = oid;
    this.#load = load;
  }

  entries(): Promise<ReadonlyMap<string, Entry>> {
    this.#entries ??= this.#load();
    return this.#entries;
  }

  /** The entry at an exactly spelled path. Links are not followed. */
  async at(path: string): Promise<Entry | null> {
    let entry: Entry | undefined = this;
    for (const name of path.split('/')) {
      entry = entry instanceof Tree ? (await entry.entries()).get(name) : undefined;
    }
    return entry ?? null;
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
    const entries = new Map(await this.entries());
    const below = new Map<string, TreeEdit[]>();
    for (const [path, entry] of edits) {
      const slash = path.indexOf('/');
      if (slash >= 0) {
        const name = path.slice(0, slash);
        const inside = below.get(name) ?? [];
        inside.push([path.slice(slash + 1), entry]);
        below.set(name, inside);
      } else if (entry) entries.set(path, entry);
      else entries.delete(path);
    }
    const editFolder = async ([name, inside]: [string, TreeEdit[]]): Promise<void> => {
      const old = entries.get(name);
      const folder = await (old instanceof Tree ? old : Tree.empty).with(inside);
      if ((await folder.entries()).size > 0) entries.set(name, folder);
      else if (old instanceof Tree) entries.delete(name);
    };
    await Promise.all([...below].map(editFolder));
    return new Tree(null, async () => entries);
  }
}

export function isRegularFile(entry: Entry | null | undefined): entry is FileEntry {
  return entry?.mode === MODE.file || entry?.mode === MODE.executable;
}

/** True when the two are known to have the same content without reading either. */
export function sameEntry(a: Entry | null | undefined, b: Entry | null | undefined): boolean {
  return a === b || (!!a && !!b && a.oid !== null && a.oid === b.oid && a.mode === b.mode);
}

/** As git reads a mode: any that it doesn't know is a submodule. */
function canonicalMode(mode: number): string {
  const type = mode & 0o170000;
  if (type === 0o100000) return mode & 0o100 ? MODE.executable : MODE.file;
  if (type === 0o040000) return MODE.folder;
  return type === 0o120000 ? MODE.link : MODE.submodule;
}

/** Parses a tree object: entries of "<octal mode> <name>\0<binary id>". A tree that git would not write is refused. */
export function parseTree(oid: string, bytes: Buffer, folder: (oid: string) => Tree): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (let start = 0; start < bytes.length; ) {
    const space = bytes.indexOf(0x20, start);
    const nul = bytes.indexOf(0, space);
    const end = nul + 1 + oid.length / 2;
    const name = decodePath(bytes, space + 1, nul);
    if (space < 0 || nul < 0 || end > bytes.length || entries.has(name) || /^\.{0,2}$|\//.test(name)) {
      throw new RulesealError('format', `Tree ${oid} is malformed at the entry "${name}".`, 'Run `git fsck`.');
    }
    const mode = canonicalMode(Number.parseInt(bytes.toString('latin1', start, space), 8));
    const id = bytes.toString('hex', nul + 1, end);
    entries.set(name, mode === MODE.folder ? folder(id) : { mode, oid: id });
    start = end;
  }
  return entries;
}
