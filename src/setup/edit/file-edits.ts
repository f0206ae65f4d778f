import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, readdirSync, realpathSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { anchorPaths } from '../../anchor/paths.ts';
import { RulesealError } from '../../base/errors.ts';
import { readIfPresent, writeAtomic } from '../../base/files.ts';
import type { Repository } from '../../git/repository.ts';
import type { PlannedFile, ReadFile } from './file-plan.ts';

export interface FileChange {
  path: string;
  action: 'create' | 'update' | 'remove';
}

export const slashed = (path: string): string => path.split(sep).join('/');

function followLinks(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  if (lstatSync(path, { throwIfNoEntry: false })) {
    throw new RulesealError('io', `${path} is a link that leads nowhere.`, 'Repair or remove it, then run this again.');
  }
  return join(followLinks(dirname(path)), basename(path));
}

/** The working tree with planned edits on top. Nothing is written until `apply`, so a bad file stops all of them. */
export class FileEdits {
  readonly #repo: Repository;
  readonly #edits = new Map<string, PlannedFile>();

  constructor(repo: Repository) {
    this.#repo = repo;
  }

  readonly read: ReadFile = (path) => {
    const edit = this.#edits.get(path);
    return edit ? edit.content : (this.#onDisk(path)?.toString() ?? null);
  };

  readonly exists = (path: string): boolean => {
    const edit = this.#edits.get(path);
    return edit ? edit.content !== null : existsSync(join(this.#repo.root, path));
  };

  /** The names in a folder of the working tree, as it is on disk. */
  list(folder: string): string[] {
    const path = join(this.#repo.root, folder);
    return existsSync(path) ? readdirSync(path) : [];
  }

  write(path: string, content: string | null): void {
    this.add([{ path, content }]);
  }

  add(files: readonly PlannedFile[]): void {
    for (const file of files) this.#edits.set(file.path, file);
  }

  /** Every file that the plan has a content for, changed or not, as git knows it: behind any links. */
  get paths(): string[] {
    return [...this.#edits.values()].filter(({ content }) => content !== null).map(({ path }) => this.target(path));
  }

  /** What `apply` would do. Throws for a file that can't be edited without harm. */
  changes(): FileChange[] {
    return [...this.#edits.values()].flatMap(({ path, content }): FileChange[] => {
      const before = this.#onDisk(path);
      if ((before?.toString() ?? null) === content) return [];
      this.target(path);
      if (before && (!isUtf8(before) || before.includes(0))) {
        throw new RulesealError('format', `${path} needs an edit, and is not UTF-8.`, 'Save it as UTF-8.');
      }
      return [{ path, action: content === null ? 'remove' : before ? 'update' : 'create' }];
    });
  }

  /** Makes the changes, each in one step. */
  apply(): void {
    const { scratch } = anchorPaths(this.#repo.commonDir);
    for (const { path } of this.changes()) {
      const { content = null, executable } = this.#edits.get(path) ?? {};
      const mode = executable ? 0o755 : undefined;
      if (content === null) this.#remove(path);
      else writeAtomic(join(this.#repo.root, this.target(path)), content, { scratch, mode });
    }
  }

  /** Where a path's content is. A link is written through, as an editor would, but never out of the repository. */
  target(path: string): string {
    const target = slashed(relative(this.#repo.root, followLinks(join(this.#repo.root, path))));
    if (!/^(?:\.\.|\.git)(?:\/|$)/.test(target)) return target;
    throw new RulesealError(
      'io',
      `${path} needs an edit, and a link takes it out of the working tree.`,
      'Replace the link with what it points to, then run this again.',
    );
  }

  #onDisk(path: string): Buffer | null {
    return readIfPresent(join(this.#repo.root, path));
  }

  #remove(path: string): void {
    rmSync(join(this.#repo.root, path));
    for (let folder = dirname(path); folder !== '.' && this.list(folder).length === 0; folder = dirname(folder)) {
      if (lstatSync(join(this.#repo.root, folder)).isDirectory()) rmdirSync(join(this.#repo.root, folder));
    }
  }
}
