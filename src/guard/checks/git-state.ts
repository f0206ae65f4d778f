import { join } from 'node:path';
import { findCheckout, textOf } from '../../git/checkout.ts';
import type { Call } from '../../shell/call.ts';
import { isKnown, shown } from '../../shell/marks.ts';
import { Options } from '../../shell/options.ts';

/** What a `git commit` would take: the index, and what the line adds to it first. Pathspecs are absolute. */
export interface PlannedCommit {
  cwd: string;
  /** Where changes to tracked files are taken from the working tree. */
  tracked: string[];
  /** Where untracked files are taken as well. */
  untracked: string[];
}

interface GitCall {
  subcommand: string;
  options: Options;
  cwd: string;
}

const WHOLE_TREE = ':/';
const VALUES = `-m= -F= -C= -c= -t= -b= -B= -o= --message= --file= --author= --date= --fixup= --squash= --push-option=
  --trailer=`;
/** Apart from the others, since `--force` would be read as short for `--force-create`. */
const BRANCH_VALUES = '-c= -C= -b= -B= --force --create= --force-create= --orphan=';
/** With any other option, `git branch` lists, deletes or configures. */
const OF_NEW_BRANCH = /^(?:-[ftq]|--(?:force|quiet|(?:no-)?track))$/;

export function readGitCall(call: Call): GitCall | undefined {
  if (call.name !== 'git') return undefined;
  const outer = new Options(call.args, '-C= -c= --git-dir= --work-tree=', true);
  const [subcommand = '', ...args] = outer.operands;
  const { scope } = outer.values('-C').reduce((inner, cwd) => inner.within({ cwd }), call);
  const values = subcommand === 'branch' ? '' : /^(?:checkout|switch)$/.test(subcommand) ? BRANCH_VALUES : VALUES;
  return { subcommand, options: new Options(args, values), cwd: scope.cwd };
}

/** The name of the branch that the command makes, or gives to one that is there. */
export function newBranchOf(call: Call): string | undefined {
  const git = readGitCall(call);
  if (!git) return undefined;
  const { subcommand, options } = git;
  if (subcommand === 'checkout' || subcommand === 'switch')
    return options.value('-b', '-B', '-c', '-C', '--create', '--force-create', '--orphan');
  if (subcommand === 'worktree') return options.value('-b', '-B');
  if (subcommand !== 'branch') return undefined;
  if (options.has('-m', '-M', '--move', '-c', '-C', '--copy')) return options.operands.at(-1);
  return options.given.every(([name]) => OF_NEW_BRANCH.test(name)) ? options.operands[0] : undefined;
}

/** What `git add` or `git commit` is to take from the working tree. */
export function pathspecsOf({ subcommand, options, cwd }: GitCall): string[] {
  const isAll = subcommand !== 'commit' && options.has('-A', '--all', '-u', '--update');
  if (isAll && options.operands.length === 0) return [WHOLE_TREE];
  return options.operands.filter(isKnown).map((word) => shown(/^[/:]/.test(word) ? word : `${cwd}/${word}`));
}

/** Follows the git commands of one line: which branch it is on, and what it stages. */
export class GitState {
  readonly commits: PlannedCommit[] = [];
  readonly #assumed: string | undefined;
  #switchedTo: string | undefined;
  #staged: Omit<PlannedCommit, 'cwd'> = { tracked: [], untracked: [] };

  /** `assumed` stands in for the branch that is checked out. */
  constructor(assumed: string | undefined) {
    this.#assumed = assumed;
  }

  /** The branches that a command acts on: for a push those that it updates, else the one that is checked out. */
  branchesOf(call: Call): string[] {
    const git = readGitCall(call);
    const current = this.#current(git?.cwd ?? call.scope.cwd);
    const refspecs = git?.subcommand === 'push' ? git.options.operands.slice(1) : [];
    if (refspecs.length === 0) return git?.subcommand === 'push' && git.options.has('--tags') ? [] : [current];
    return refspecs.map((refspec) => {
      const target = refspec.replace(/^\+|^.*:/g, '').replace(/^refs\/heads\//, '');
      return target === 'HEAD' ? current : target;
    });
  }

  /** Call it once the command has been judged. */
  follow(call: Call): void {
    const git = call.scope.realm === 'local' ? readGitCall(call) : undefined;
    if (!git) return;
    const { subcommand, options, cwd } = git;
    const [first] = options.operands;
    if (subcommand === 'checkout' || subcommand === 'switch') {
      const isBranch = options.operands.length === 1 && options.dashesAt === undefined;
      const existing = isBranch && first && (subcommand === 'switch' || !call.files.kindOf(`${cwd}/${first}`));
      this.#switchedTo = newBranchOf(call) ?? (existing ? first : this.#switchedTo);
    } else if (subcommand === 'add' || subcommand === 'stage') {
      const places = pathspecsOf(git);
      this.#staged.tracked.push(...places);
      if (!options.has('-u', '--update')) this.#staged.untracked.push(...places);
    } else if (subcommand === 'commit' && !options.has('--dry-run') && isKnown(cwd)) {
      const { tracked, untracked } = this.#staged;
      this.commits.push({
        cwd,
        tracked: [...tracked, ...(options.has('-a', '--all') ? [WHOLE_TREE] : pathspecsOf(git))],
        untracked,
      });
      this.#staged = { tracked: [], untracked: [] };
    }
  }

  #current(cwd: string): string {
    const known = this.#switchedTo ?? this.#assumed;
    if (known !== undefined) return known;
    const checkout = findCheckout(cwd);
    return (checkout && textOf(join(checkout.gitDir, 'HEAD'))?.replace(/^ref: refs\/heads\//, '')) ?? '';
  }
}
