import { RulesealError } from '../base/errors.ts';
import { type FileEntry, isRegularFile, Tree } from '../git/tree.ts';
import { isRecordPath } from './layout.ts';
import { MAX_FOLDER_DEPTH, MAX_FOLDERS, MAX_PROTECTED_FILES, MAX_TREE_ENTRIES } from './limits.ts';
import type { ProtectedPaths } from './protected-paths.ts';

type Found = Array<[path: string, entry: FileEntry]>;

/** Finds the files that one policy protects by name. It remembers each folder, so a similar tree costs little. */
export class Survey {
  readonly paths: ProtectedPaths;
  readonly #known = new WeakMap<Tree, Map<string, Found>>();

  constructor(paths: ProtectedPaths) {
    this.paths = paths;
  }

  async of(root: Tree): Promise<Found> {
    const seen = { folders: 0, entries: 0 };
    const visit = async (tree: Tree, prefix: string, depth: number): Promise<Found> => {
      const known = this.#known.get(tree)?.get(prefix);
      if (known) return known;
      const entries = await tree.entries();
      seen.entries += entries.size;
      const found: Found = [];
      const folders: Array<[Tree, string]> = [];
      for (const [name, entry] of entries) {
        const path = prefix + name;
        if (entry instanceof Tree) {
          if (!isRecordPath(path)) folders.push([entry, `${path}/`]);
        } else if (isRegularFile(entry) ? this.paths.protectionOf(path) : this.paths.protectionOfLink(path)) {
          found.push([path, entry]);
        }
      }
      seen.folders += folders.length;
      // A few small tree objects can describe billions of paths.
      if (depth > MAX_FOLDER_DEPTH || seen.folders > MAX_FOLDERS || seen.entries > MAX_TREE_ENTRIES) {
        const limits = `${MAX_TREE_ENTRIES} paths, ${MAX_FOLDERS} folders and ${MAX_FOLDER_DEPTH} levels`;
        throw new RulesealError('limit', `The tree is too large: the limits are ${limits}.`);
      }
      const all = found.concat(
        (await Promise.all(folders.map(([folder, path]) => visit(folder, path, depth + 1)))).flat(),
      );
      checkFileCount(all.length);
      this.#known.set(tree, (this.#known.get(tree) ?? new Map()).set(prefix, all));
      return all;
    };
    return visit(root, '', 0);
  }
}

export function checkFileCount(protectedFiles: number): void {
  if (protectedFiles <= MAX_PROTECTED_FILES) return;
  throw new RulesealError(
    'limit',
    `More than ${MAX_PROTECTED_FILES} files are protected.`,
    'Narrow `protect`, or use `exempt`.',
  );
}
