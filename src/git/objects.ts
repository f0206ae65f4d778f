import { createHash } from 'node:crypto';
import { codeOf, messageOf, RulesealError } from '../base/errors.ts';
import { BatchReader } from './batch.ts';
import type { GitOptions } from './run.ts';
import { type FileEntry, MODE, Tree } from './tree.ts';
import { parseTree } from './tree-object.ts';

/** The most that is read of any one object. */
const MAX_OBJECT_BYTES = 32 * 1024 * 1024;
const MAX_CACHED_ENTRIES = 200_000;

/** Where judging code gets file content from. */
export interface BlobSource {
  /** The blob's bytes. `path` names it in the error, if it is missing or has more than `limit` bytes. */
  blob(oid: string, path: string, limit?: number): Promise<Buffer>;
}

export interface ObjectSource extends BlobSource {
  /** The tree with this id. Nothing is read until its entries are asked for. */
  tree(oid: string): Tree;
}

/** Reads a repository's objects. Two trees with the same id are the same object, so work on one can be remembered. */
export class ObjectStore implements ObjectSource {
  readonly #reader: BatchReader;
  readonly #format: string;
  readonly #held = new Map<string, Buffer>();
  readonly #trees = new Map<string, Tree>();
  #cachedEntries = 0;

  constructor(options: GitOptions, format: string) {
    this.#reader = new BatchReader(options);
    this.#format = format;
  }

  async blob(oid: string, path: string, limit = MAX_OBJECT_BYTES): Promise<Buffer> {
    return this.#held.get(oid) ?? this.#read(oid, 'blob', path, limit);
  }

  tree(oid: string): Tree {
    let tree = this.#trees.get(oid);
    if (!tree) {
      tree = new Tree(oid, async () => {
        const listing = parseTree(oid, await this.#read(oid, 'tree', 'A folder', MAX_OBJECT_BYTES), (id) =>
          this.tree(id),
        );
        this.#cachedEntries += listing.items.size;
        if (this.#cachedEntries > MAX_CACHED_ENTRIES) this.forgetTrees();
        return listing;
      });
      this.#trees.set(oid, tree);
    }
    return tree;
  }

  /** The id of the commit that a revision names, with its tree; null if it names none. */
  async commit(revision: string): Promise<{ oid: string; tree: Tree } | null> {
    if (/[\n\0]/.test(revision)) return null;
    const object = await this.#reader.read(`${revision}^{commit}`, MAX_OBJECT_BYTES);
    const tree = object?.content.toString('latin1', 5, 5 + object.oid.length);
    return object && tree ? { oid: object.oid, tree: this.tree(tree) } : null;
  }

  /** Makes content readable as a blob without writing it to the repository, to try a change out. */
  hold(content: string | Uint8Array, mode: string = MODE.file): FileEntry {
    const bytes = Buffer.from(content);
    const oid = createHash(this.#format).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
    this.#held.set(oid, bytes);
    return { mode, oid };
  }

  /** Frees the trees that no caller holds. */
  forgetTrees(): void {
    this.#trees.clear();
    this.#cachedEntries = 0;
  }

  close(): void {
    this.#reader.close();
  }

  async #read(oid: string, type: string, label: string, limit: number): Promise<Buffer> {
    const object = await this.#reader.read(oid, limit).catch((error: unknown) => {
      throw codeOf(error) === 'limit'
        ? new RulesealError('limit', `${label} is too large: ${messageOf(error)}.`)
        : error;
    });
    if (object?.type === type) return object.content;
    throw new RulesealError(
      'git',
      `${label} cannot be read: the repository has no ${type} ${oid}.`,
      'Run `git fetch`, then `git fsck`.',
    );
  }
}
