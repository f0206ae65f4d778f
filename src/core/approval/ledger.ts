import type { BlobSource } from '../../git/objects.ts';
import { Tree } from '../../git/tree.ts';
import { APPROVALS_DIR } from '../policy/layout.ts';
import { readStatement } from './records.ts';
import type { Body } from './statement.ts';

/** What one approval of a tree did to one path. */
export interface Landed {
  id: string;
  created: string;
  body: Body | undefined;
}

/** A tree's approvals, by the paths that they change. It reads only those that differ from the tree it saw last. */
export class Ledger {
  readonly #blobs: BlobSource;
  #folder = Tree.empty;
  /** Each list is in order of `created`. */
  readonly #byPath = new Map<string, Landed[]>();
  readonly #pathsOf = new Map<string, string[]>();
  #turn: Promise<unknown> = Promise.resolve();

  constructor(blobs: BlobSource) {
    this.#blobs = blobs;
  }

  /** The tree's approvals of a path that were not created before `time`. Calls take turns, since they share the lists. */
  since(tree: Tree, path: string, time: string): Promise<Landed[]> {
    const answer = this.#turn.then(async () => {
      await this.#moveTo(Tree.of(await tree.at(APPROVALS_DIR)));
      const list = this.#byPath.get(path) ?? [];
      return list.slice(list.findLastIndex(({ created }) => created < time) + 1);
    });
    this.#turn = answer.catch(() => null);
    return answer;
  }

  async #moveTo(folder: Tree): Promise<void> {
    const differences = await folder.differencesFrom(this.#folder);
    const read = await Promise.all(
      differences.map(async ([id, , now]) => ({
        id,
        statement: now && (await readStatement(id, now, this.#blobs)).statement,
      })),
    );
    read.sort((a, b) => ((a.statement?.created ?? '') < (b.statement?.created ?? '') ? -1 : 1));
    for (const { id, statement } of read) {
      for (const path of this.#pathsOf.get(id) ?? []) {
        const list = this.#byPath.get(path) ?? [];
        list.splice(
          list.findLastIndex((landed) => landed.id === id),
          1,
        );
      }
      this.#pathsOf.set(id, statement?.changes.map(({ path }) => path) ?? []);
      if (!statement) continue;
      const { created, changes } = statement;
      for (const { path, body } of changes) {
        const list = this.#byPath.get(path) ?? [];
        list.splice(list.findLastIndex((landed) => landed.created <= created) + 1, 0, { id, created, body });
        this.#byPath.set(path, list);
      }
    }
    this.#folder = folder;
  }
}
