// The files that `git add` and `git commit` take, after the earlier commands of their line.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Checkout, findCheckout } from '../../git/checkout.ts';
import { splitFields } from '../../git/names.ts';
import type { Call } from '../../shell/call.ts';
import { asGlob, isGlob, isKnown } from '../../shell/marks.ts';
import { fits } from '../../shell/wildcard.ts';
import { relativeTo } from '../paths/checkouts.ts';
import type { PathJudge } from '../paths/judge.ts';
import { askGit, listFiles } from './asking-git.ts';
import { type GitCall, type GitState, type PlannedCommit, pathspecsOf, WHOLE_TREE } from './git-state.ts';
import type { FileState, LineChanges } from './line-changes.ts';

const MAX_PATTERNS = 200;
const STAGED = ['diff', '--cached', '-z', '--name-only', '--no-renames', '--no-relative'];
const NOT_DELETED = '--diff-filter=d';

/** One working tree. Its files are named from its top. */
export class StagedFiles {
  readonly #checkout: Checkout;
  readonly #root: string;
  readonly #state: GitState;
  readonly #changes: LineChanges;
  readonly #paths: PathJudge;

  static at(cwd: string, state: GitState, changes: LineChanges, paths: PathJudge): StagedFiles | undefined {
    const checkout = isKnown(cwd) && findCheckout(cwd);
    return checkout ? new StagedFiles(checkout, state, changes, paths) : undefined;
  }

  private constructor(checkout: Checkout, state: GitState, changes: LineChanges, paths: PathJudge) {
    this.#checkout = checkout;
    this.#root = paths.realPath(paths.platform.portable(checkout.workTree));
    this.#state = state;
    this.#changes = changes;
    this.#paths = paths;
  }

  /** What `git add` would stage. A deleted file is none. */
  toAdd(git: GitCall, call: Call): string[] {
    if (git.options.has('-n', '--dry-run', '-p', '--patch', '-i', '--interactive')) return [];
    const pathspecs = pathspecsOf(git);
    if (pathspecs.every((path) => this.#paths.kindOf(path) === 'file'))
      return pathspecs.flatMap((path) => this.#relativeOf(path) || []).filter((file) => !this.#is('removed', file));
    if (git.options.has('-u', '--update')) return this.#present(this.#changedUnder(pathspecs), pathspecs);
    const isForced = git.options.has('-f', '--force');
    const patterns = this.#ignoresOfLine(call);
    const ignores = isForced ? [] : ['--exclude-standard', ...patterns.map((line) => `--exclude=${line}`)];
    // `git check-ignore` takes no patterns but those on disk.
    const written = isForced || patterns.length === 0 ? this.#writtenUnder(pathspecs) : [];
    const again = this.#state.unstaged.length > 0;
    const staged = again ? this.#git([...STAGED, NOT_DELETED, '--', ...pathspecs]) : [];
    const ignored = new Set([
      ...(!isForced && written.length > 0 ? this.#git(['check-ignore', '-z', '--stdin'], written.join('\0')) : []),
      ...(!isForced && again ? this.#list(pathspecs, '--cached', '--ignored', ...ignores) : []),
    ]);
    const listed = this.#list(pathspecs, '--modified', '--others', ...ignores);
    // No pattern hides a file that git still tracks.
    if (again && ignored.size > 0) for (const file of this.#changedUnder(pathspecs)) ignored.delete(file);
    const files = [...listed, ...written, ...staged].filter(
      (file) => !ignored.has(file) && !this.#is('restored', file),
    );
    return this.#present(files, pathspecs);
  }

  /** What a commit would add or change. In a merge, what either side has is none. */
  toCommit({ tracked, named, fromIndex }: PlannedCommit): string[] {
    const stagedSince = (...parent: string[]): string[] =>
      this.#git([...STAGED, NOT_DELETED, ...parent, '--', ...fromIndex]);
    const isMerge = existsSync(join(this.#checkout.gitDir, 'MERGE_HEAD'));
    const alsoNew = isMerge ? new Set(stagedSince('MERGE_HEAD')) : undefined;
    const staged = stagedSince().filter((file) => alsoNew?.has(file) ?? true);
    return this.#present([...staged, ...this.#changedUnder(named)], tracked);
  }

  /** Whether git tracks the file, and it is gone: adding it records that. */
  isDeletion(path: string): boolean {
    const file = this.#relativeOf(path);
    if (!file || (this.#paths.kindOf(path) && !this.#is('removed', file))) return false;
    return this.#writtenUnder([path]).length === 0 && this.#list([path], '--cached').length > 0;
  }

  /** The test for a file under these pathspecs. Only git can read one with other magic than `:/`, so it covers nothing. */
  under(pathspecs: readonly string[]): (file: string) => boolean {
    const places = pathspecs.flatMap((pathspec) => {
      const place = pathspec.startsWith(WHOLE_TREE) ? `${this.#root}/${pathspec.slice(WHOLE_TREE.length)}` : pathspec;
      return place.startsWith(':') ? [] : (this.#relativeOf(place) ?? []);
    });
    return (file) =>
      places.some((place) => place === '' || `${file}/`.startsWith(`${place}/`) || fits(asGlob(place), file));
  }

  #relativeOf(path: string): string | undefined {
    return relativeTo(this.#root, this.#paths.realPath(path));
  }

  #is(state: FileState, file: string): boolean {
    return this.#changes.stateOf(`${this.#root}/${file}`) === state;
  }

  #git(args: string[], input?: string): string[] {
    return splitFields(askGit(this.#checkout, args, input));
  }

  #list(pathspecs: string[], ...flags: string[]): string[] {
    return listFiles(this.#checkout, pathspecs, ...flags);
  }

  /** The files but for those that are gone, where these pathspecs let git see that. */
  #present(files: string[], pathspecs: string[]): string[] {
    const deleted = new Set(files.length > 0 ? this.#list(pathspecs, '--deleted') : []);
    const written = new Set(this.#writtenUnder(pathspecs));
    const isUnder = this.under(pathspecs);
    const isRemoved = (file: string): boolean => this.#is('removed', file) && isUnder(file);
    return files.filter((file) => written.has(file) || !(deleted.has(file) || isRemoved(file)));
  }

  #writtenUnder(pathspecs: string[]): string[] {
    if (pathspecs.some((pathspec) => /^:(?!\/)/.test(pathspec))) return [];
    return this.#changes.written
      .flatMap((path) => (isKnown(path) && !isGlob(path) && relativeTo(this.#root, path)) || [])
      .filter(this.under(pathspecs));
  }

  /** The tracked files that differ from the index as the line leaves it. */
  #changedUnder(pathspecs: string[]): string[] {
    if (pathspecs.length === 0) return [];
    const steps = this.#state.unstaged.map((step) => ({ ...step, covers: this.under([step.pathspec]) }));
    const isUntracked = (file: string): boolean => steps.findLast(({ covers }) => covers(file))?.isUntracked ?? false;
    const unstaged = steps.length > 0 ? this.#git([...STAGED, '--diff-filter=M', '--', ...pathspecs]) : [];
    const written = new Set(this.#writtenUnder(pathspecs));
    const tracked = written.size > 0 ? this.#list(pathspecs, '--cached') : [];
    return [...this.#list(pathspecs, '--modified'), ...unstaged, ...tracked.filter((file) => written.has(file))].filter(
      (file) => !this.#is('restored', file) && !isUntracked(file),
    );
  }

  /** The patterns that stand for what the line has done to `.gitignore`, as in `echo .env >> .gitignore && git add .`. */
  #ignoresOfLine(call: Call): string[] {
    const path = `${this.#root}/.gitignore`;
    const linesOf = (text = ''): string[] => text.split(/\r?\n/).filter((line) => /^[^#]/.test(line) && isKnown(line));
    const text = call.written(path);
    const old = text !== undefined && isKnown(text) ? linesOf(this.#paths.textOf(path)) : [];
    const undone = old.filter((line) => !line.startsWith('!')).map((line) => `!${line}`);
    const patterns = [...undone, ...linesOf(text)];
    return patterns.length > MAX_PATTERNS ? [] : patterns;
  }
}
