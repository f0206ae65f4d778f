import { join, posix } from 'node:path';
import { findCheckout, textOf } from '../../git/checkout.ts';
import type { Call } from '../../shell/call.ts';
import { isKnown, shown } from '../../shell/marks.ts';
import { Options } from '../../shell/options.ts';
import { isBranch } from '../../shell/programs/git-worktree.ts';

/** What a `git commit` would take: the index, and what the line adds to it first. Pathspecs are absolute. */
export interface PlannedCommit {
  cwd: string;
  /** Where changes to tracked files are taken from the working tree. */
  tracked: string[];
  /** Where untracked files are taken as well. */
  untracked: string[];
  /** Those of `tracked` that the commit itself asks for. */
  named: string[];
  /** The part of today's index that it takes: not what the line unstages first, and only its paths if it names any. */
  fromIndex: string[];
}

export interface GitCall {
  subcommand: string;
  options: Options;
  cwd: string;
}

export const WHOLE_TREE = ':/';
const MAX_UNSTAGED = 100;
const VALUES = `-m= -F= -C= -c= -t= -b= -B= -o= --message= --file= --author= --date= --fixup= --squash= --push-option=
  --trailer= --cleanup= --template= --reuse-message= --reedit-message= --pathspec-from-file=`;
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

/** The name of the branch that the command makes, or gives to one that is there. A remote branch's own name is not new. */
export function newBranchOf(call: Call): string | undefined {
  const git = readGitCall(call);
  const name = git && branchMadeBy(git, call);
  return git?.options.operands.some((start) => start === `origin/${name}`) ? undefined : name;
}

function branchMadeBy(git: GitCall, call: Call): string | undefined {
  const { subcommand, options } = git;
  if (subcommand === 'checkout' || subcommand === 'switch')
    return options.value('-b', '-B', '-c', '-C', '--create', '--force-create', '--orphan');
  if (subcommand === 'worktree') {
    // With a folder alone, git makes a branch of the folder's name, unless there is one.
    const [action, folder = '', start] = options.operands;
    const name = posix.basename(folder);
    const isImplied = action === 'add' && name && !start && !options.has('-d', '--detach') && !isBranch(call, name);
    return options.value('-b', '-B') ?? (isImplied ? name : undefined);
  }
  if (subcommand !== 'branch') return undefined;
  if (options.has('-m', '-M', '--move', '-c', '-C', '--copy')) return options.operands.at(-1);
  return options.given.every(([name]) => OF_NEW_BRANCH.test(name)) ? options.operands[0] : undefined;
}

/** The paths that a command names, from its operand at `start` on. For `git add -A`, that is the whole tree. */
export function pathspecsOf({ subcommand, options, cwd }: GitCall, start = 0): string[] {
  const isAll = subcommand !== 'commit' && options.has('-A', '--all', '-u', '--update');
  if (isAll && options.operands.length === 0) return [WHOLE_TREE];
  return options.operands
    .slice(start)
    .filter(isKnown)
    .map((word) => shown(/^[/:]/.test(word) ? word : `${cwd}/${word}`));
}

/** What the command takes out of the index. */
export function unstagedBy(call: Call): string[] {
  const git = call.scope.realm === 'local' ? readGitCall(call) : undefined;
  if (!git) return [];
  const { subcommand, options } = git;
  if (subcommand === 'checkout') return options.operands[0] === 'HEAD' ? pathspecsOf(git, 1) : [];
  if (subcommand === 'mv') return pathspecsOf(git).slice(0, -1);
  if (subcommand === 'restore') return options.has('-S', '--staged') ? pathspecsOf(git) : [];
  if (subcommand === 'rm') return options.has('-n', '--dry-run') ? [] : pathspecsOf(git);
  if (subcommand !== 'reset' || options.has('--soft', '-p', '--patch')) return [];
  const [first = ''] = options.operands;
  const start = options.dashesAt ?? (call.files.kindOf(`${git.cwd}/${first}`) || /^:|\*/.test(shown(first)) ? 0 : 1);
  return options.operands.length > start ? pathspecsOf(git, start) : [WHOLE_TREE];
}

/** The pathspec that leaves this one out. One with other magic than `:/` has none. */
function excluding(pathspec: string): string[] {
  if (pathspec.startsWith(WHOLE_TREE)) return [`:(top,exclude)${pathspec.slice(WHOLE_TREE.length) || '*'}`];
  return pathspec.startsWith(':') ? [] : [`:(exclude)${pathspec}`];
}

/** Follows the git commands of one line: which branch it is on, and what it stages. */
export class GitState {
  readonly commits: PlannedCommit[] = [];
  readonly #assumed: string | undefined;
  #switchedTo: string | undefined;
  #staged: Pick<PlannedCommit, 'tracked' | 'untracked'> = { tracked: [], untracked: [] };
  readonly #unstaged: Array<{ cwd: string; pathspec: string; isUntracked: boolean }> = [];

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

  /** What the line has taken out of the index, in order. `git rm` makes git forget a file, and a reset undoes that. */
  get unstaged(): ReadonlyArray<{ pathspec: string; isUntracked: boolean }> {
    return this.#unstaged;
  }

  /** What the command would commit, if it is a `git commit`. */
  planOf(call: Call): PlannedCommit | undefined {
    const git = readGitCall(call);
    if (git?.subcommand !== 'commit' || git.options.has('--dry-run') || !isKnown(git.cwd)) return undefined;
    const { tracked, untracked } = this.#staged;
    const paths = pathspecsOf(git);
    const named = git.options.has('-a', '--all') ? [WHOLE_TREE] : paths;
    const isOnly = paths.length > 0 && git.options.operands.every(isKnown) && !git.options.has('-i', '--include');
    const dropped = this.#unstaged
      .slice(0, MAX_UNSTAGED)
      .filter(({ cwd }) => cwd === git.cwd || findCheckout(cwd)?.gitDir === findCheckout(git.cwd)?.gitDir);
    // `--amend --only` changes the message alone.
    const left =
      git.options.has('--only') && git.options.operands.length === 0
        ? [WHOLE_TREE]
        : dropped.map(({ pathspec }) => pathspec);
    const fromIndex = [...(isOnly ? paths : [WHOLE_TREE]), ...left.flatMap(excluding)];
    return { cwd: git.cwd, tracked: [...tracked, ...named], untracked, named, fromIndex };
  }

  /** Call it once the command has been judged. */
  follow(call: Call): void {
    const git = call.scope.realm === 'local' ? readGitCall(call) : undefined;
    if (!git) return;
    const { subcommand, options, cwd } = git;
    const [first] = options.operands;
    const commit = this.planOf(call);
    if (subcommand === 'checkout' || subcommand === 'switch') {
      const isAlone = options.operands.length === 1 && options.dashesAt === undefined;
      const existing = isAlone && first && (subcommand === 'switch' || !call.files.kindOf(`${cwd}/${first}`));
      this.#switchedTo = branchMadeBy(git, call) ?? (existing ? first : this.#switchedTo);
    } else if (subcommand === 'add' || subcommand === 'stage') {
      const places = pathspecsOf(git);
      this.#staged.tracked.push(...places);
      if (!options.has('-u', '--update')) this.#staged.untracked.push(...places);
    } else if (commit) {
      this.commits.push(commit);
      this.#staged = { tracked: [], untracked: [] };
    }
    for (const pathspec of unstagedBy(call)) this.#unstaged.push({ cwd, pathspec, isUntracked: subcommand === 'rm' });
  }

  #current(cwd: string): string {
    const known = this.#switchedTo ?? this.#assumed;
    if (known !== undefined) return known;
    const checkout = findCheckout(cwd);
    return (checkout && textOf(join(checkout.gitDir, 'HEAD'))?.replace(/^ref: refs\/heads\//, '')) ?? '';
  }
}
