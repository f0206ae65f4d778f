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

/** Text files with planned edits on top, so that each step of a plan reads what the steps before it wrote. */
export class FileEdits {
  readonly #original: ReadFile;
  protected readonly edits = new Map<string, PlannedFile>();

  constructor(original: ReadFile) {
    this.#original = original;
  }

  readonly read: ReadFile = (path) => {
    const edit = this.edits.get(path);
    return edit ? edit.content : this.#original(path);
  };

  write(path: string, content: string | null): void {
    this.add([{ path, content }]);
  }

  add(files: readonly PlannedFile[]): void {
    for (const file of files) this.edits.set(file.path, file);
  }

  /** The planned files that differ from the originals. */
  get files(): PlannedFile[] {
    return [...this.edits.values()].filter(({ path, content }) => content !== this.#original(path));
  }
}

/** Planned edits to the working tree. Nothing is written until `apply`, so one bad file stops all of them. */
export class WorkTreeEdits extends FileEdits {
  readonly #repo: Repository;
  readonly #binaries = new Map<string, Buffer>();

  constructor(repo: Repository) {
    super((path) => readIfPresent(join(repo.root, path))?.toString() ?? null);
    this.#repo = repo;
  }

  readonly exists = (path: string): boolean => {
    const edit = this.edits.get(path);
    return edit ? edit.content !== null : this.#binaries.has(path) || existsSync(join(this.#repo.root, path));
  };

  /** The names in a folder of the working tree, as it is on disk. */
  list(folder: string): string[] {
    const path = join(this.#repo.root, folder);
    return existsSync(path) ? readdirSync(path) : [];
  }

  /** Plans a file that is not text. `read` does not see it. */
  writeBinary(path: string, bytes: Buffer): void {
    this.#binaries.set(path, bytes);
  }

  /** Every file that the plan has a content for, changed or not, with links followed as git needs them. */
  get paths(): string[] {
    return [...this.#binaries.keys(), ...this.edits.keys()].filter(this.exists).map((path) => this.target(path));
  }

  /** What `apply` would do. Throws for a file that can't be edited without harm. */
  changes(): FileChange[] {
    const binaries = [...this.#binaries].flatMap(([path, bytes]) => (this.#onDisk(path)?.equals(bytes) ? [] : path));
    const texts = this.files.map(({ path, content }): FileChange => {
      this.target(path);
      if (content === null) return { path, action: 'remove' };
      const before = this.#onDisk(path);
      if (before && (!isUtf8(before) || before.includes(0))) {
        throw new RulesealError('format', `${path} needs an edit, and is not UTF-8.`, 'Save it as UTF-8.');
      }
      return { path, action: before ? 'update' : 'create' };
    });
    return [
      ...binaries.map((path): FileChange => ({ path, action: this.#onDisk(path) ? 'update' : 'create' })),
      ...texts,
    ];
  }

  /** Makes the changes, each in one step. */
  apply(): void {
    const { scratch } = anchorPaths(this.#repo.commonDir);
    for (const { path } of this.changes()) {
      const edit = this.edits.get(path);
      const content = this.#binaries.get(path) ?? edit?.content ?? null;
      const mode = edit?.executable ? 0o755 : undefined;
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
