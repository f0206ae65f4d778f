import { RulesealError } from '../../base/errors.ts';
import { type FileEntry, isRegularFile, Tree } from '../../git/tree.ts';
import { isRecordPath } from './layout.ts';
import { MAX_FOLDER_DEPTH, MAX_FOLDERS, MAX_PROTECTED_FILES, MAX_TREE_ENTRIES } from './limits.ts';
import type { ProtectedPaths } from './protected-paths.ts';

export type Found = Array<[path: string, entry: FileEntry]>;

/** A tree, and the files in it that the policy protects by name. */
export interface Surveyed {
  tree: Tree;
  found: Found;
}

export function checkFileCount(protectedFiles: number): void {
  if (protectedFiles <= MAX_PROTECTED_FILES) return;
  throw new RulesealError(
    'limit',
    `More than ${MAX_PROTECTED_FILES} files are protected.`,
    'Narrow `protect`, or use `exempt`.',
  );
}

/** Finds the files that one policy protects by name. It looks only at what differs from the tree it saw last. */
export class RuleFileFinder {
  readonly paths: ProtectedPaths;
  #last: Surveyed;

  constructor(paths: ProtectedPaths, last: Surveyed = { tree: Tree.empty, found: [] }) {
    this.paths = paths;
    this.#last = last;
  }

  async of(root: Tree): Promise<Found> {
    const { tree: previous, found: known } = this.#last;
    const found = new Map(known);
    const seen = { folders: 0, entries: 0 };

    const compare = async (before: Tree, after: Tree, prefix: string, depth: number): Promise<void> => {
      const differences = await after.differencesFrom(before);
      const folders: Array<[before: Tree, after: Tree, prefix: string]> = [];
      for (const [name, was, entry] of differences) {
        const path = prefix + name;
        found.delete(path);
        if (entry) seen.entries++;
        if (entry && !(entry instanceof Tree) && this.#protects(path, entry)) found.set(path, entry);
        const hasFolder = was instanceof Tree || entry instanceof Tree;
        if (hasFolder && !isRecordPath(path)) folders.push([Tree.of(was), Tree.of(entry), `${path}/`]);
      }

      // A few small tree objects can describe billions of paths. What is only removed passed this test before.
      seen.folders += folders.filter(([, folder]) => folder !== Tree.empty).length;
      if (depth > MAX_FOLDER_DEPTH || seen.folders > MAX_FOLDERS || seen.entries > MAX_TREE_ENTRIES) {
        const limits = `${MAX_TREE_ENTRIES} paths, ${MAX_FOLDERS} folders and ${MAX_FOLDER_DEPTH} levels`;
        throw new RulesealError('limit', `The tree is too large: the limits are ${limits}.`);
      }
      // The folders are read in one batch, and compared in turn so that a limit stops the work at once.
      await Promise.all(folders.flatMap(([was, folder]) => [was.load(), folder.load()]));
      for (const folder of folders) await compare(...folder, depth + 1);
    };

    await compare(previous, root, '', 0);
    checkFileCount(found.size);
    this.#last = { tree: root, found: [...found] };
    return this.#last.found;
  }

  #protects(path: string, entry: FileEntry): boolean {
    return (isRegularFile(entry) ? this.paths.protectionOf(path) : this.paths.protectionOfLink(path)) !== null;
  }
}
