import { codeOf } from '../../base/errors.ts';
import type { ObjectSource } from '../../git/objects.ts';
import { Tree } from '../../git/tree.ts';
import { APPROVALS_DIR } from '../policy/layout.ts';
import type { Cache } from './cache.ts';
import { readStatement } from './records.ts';

/** For each approval that supersedes any, their ids. */
type Lists = Array<[id: string, supersedes: string[]]>;

/** What the approvals of a tree supersede. It reads only those that differ from the tree it saw last. */
export class Superseded {
  readonly #source: ObjectSource;
  readonly #cache: Cache | undefined;
  #last: { folder: Tree; lists: Lists; ids?: ReadonlySet<string> } | undefined;

  constructor(source: ObjectSource, cache: Cache | undefined) {
    this.#source = source;
    this.#cache = cache;
  }

  async in(tree: Tree): Promise<ReadonlySet<string>> {
    const folder = Tree.of(await tree.at(APPROVALS_DIR));
    const last = this.#last ?? this.#recall();
    const lists = await this.#update(last.folder, last.lists, folder).catch((error: unknown) => {
      // Git may have pruned the tree that was remembered.
      if (codeOf(error) !== 'git') throw error;
      return this.#update(Tree.empty, [], folder);
    });
    if (folder.oid !== null && folder.oid !== last.folder.oid)
      this.#cache?.set('superseded', { tree: folder.oid, lists });
    const kept = lists === this.#last?.lists ? this.#last.ids : undefined;
    const ids = kept ?? new Set(lists.flatMap(([, supersedes]) => supersedes));
    this.#last = { folder, lists, ids };
    return ids;
  }

  #recall(): { folder: Tree; lists: Lists } {
    const kept = this.#cache?.get<{ tree: string; lists: Lists }>('superseded');
    return kept ? { folder: this.#source.tree(kept.tree), lists: kept.lists } : { folder: Tree.empty, lists: [] };
  }

  /** Returns `known` itself if no list has changed. */
  async #update(before: Tree, known: Lists, after: Tree): Promise<Lists> {
    const differences = await after.differencesFrom(before);
    const read = await Promise.all(
      differences.map(async ([id, , folder]): Promise<Lists> => {
        const supersedes = folder && (await readStatement(id, folder, this.#source)).statement?.supersedes;
        return supersedes?.length ? [[id, supersedes]] : [];
      }),
    );
    const [added, replaced] = [read.flat(), new Set(differences.flatMap(([id, was]) => (was ? id : [])))];
    return added.length + replaced.size === 0 ? known : [...known.filter(([id]) => !replaced.has(id)), ...added];
  }
}
