import { onDemand } from '../../base/on-demand.ts';
import type { Call } from '../../shell/call.ts';
import { shortened } from '../../shell/marks.ts';
import type { PathJudge } from '../paths/judge.ts';
import type { Breach } from './findings.ts';
import { type GitState, readGitCall, unstagedBy } from './git-state.ts';
import type { LineChanges } from './line-changes.ts';
import type { StagedFiles } from './staged-files.ts';

const stagedFiles = onDemand(() => import('./staged-files.ts'));

export const takingReason = (isCommit: boolean, [file = '']: readonly string[]): string =>
  `it would ${isCommit ? 'commit' : 'stage'} ${shortened(file)}`;

/** Follows which files one walk of a line stages and commits. Git is asked only when a check needs it. */
export class Staging {
  readonly #git: GitState;
  readonly #changes: LineChanges;
  readonly #paths: PathJudge;
  readonly #taken = new Map<Call, string[]>();
  /** The breaches by `git add` that no commit has followed yet, with the banned files of each. */
  readonly #open = new Map<Breach, string[]>();

  constructor(git: GitState, changes: LineChanges, paths: PathJudge) {
    this.#git = git;
    this.#changes = changes;
    this.#paths = paths;
  }

  /** The files that a `git add` or a `git commit` takes, from the top of the working tree. */
  filesOf(call: Call): string[] {
    const files = this.#taken.get(call) ?? this.#find(call);
    this.#taken.set(call, files);
    return files;
  }

  isDeletion(call: Call, word: string): boolean {
    const cwd = readGitCall(call)?.cwd;
    return !word.startsWith('-') && Boolean(this.#treeOf(call)?.isDeletion(call.within({ cwd }).resolve(word)));
  }

  hold(breach: Breach, files: string[]): void {
    this.#open.set(breach, files);
  }

  /** The breaches that this command takes back, as `git reset FILE` does after `git add -A`. */
  undoneBy(call: Call): Breach[] {
    if (this.#open.size === 0) return [];
    if (this.#git.planOf(call)) this.#open.clear();
    const pathspecs = unstagedBy(call);
    const tree = pathspecs.length > 0 && this.#treeOf(call);
    if (!tree) return [];
    const isUnstaged = tree.under(pathspecs);
    return [...this.#open].flatMap(([breach, files]) => {
      const left = files.filter((file) => !isUnstaged(file));
      this.#open.set(breach, left);
      if (left.length === 0) return [breach];
      breach.reason = takingReason(false, left);
      return [];
    });
  }

  #treeOf(call: Call): StagedFiles | undefined {
    const git = readGitCall(call);
    return git && stagedFiles().StagedFiles.at(git.cwd, this.#git, this.#changes, this.#paths);
  }

  #find(call: Call): string[] {
    const [git, tree] = [readGitCall(call), this.#treeOf(call)];
    if (!git || !tree) return [];
    if (git.subcommand !== 'commit') return tree.toAdd(git, call);
    const commit = this.#git.planOf(call);
    return commit ? tree.toCommit(commit) : [];
  }
}
