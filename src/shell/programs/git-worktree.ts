import type { Call } from '../call.ts';
import { asGlob, isGlob, UNKNOWN } from '../marks.ts';
import { Options } from '../options.ts';
import { fits } from '../wildcard.ts';
import { move } from './file-tools.ts';
import { applyPatch } from './patches.ts';

/** Models a git subcommand. `call` runs in the folder that `-C` names. */
// biome-ignore lint/suspicious/noConfusingVoidType: most models have nothing to say about output
export type Subcommand = (call: Call, args: string[]) => string | undefined | void;

/** The rule files that a pathspec with wildcards names. In a pathspec, `*` crosses folders. */
export function ruleFilesMatching(call: Call, pathspec: string): string[] {
  const pattern = asGlob(pathspec);
  return isGlob(pattern) ? call.files.ruleFilesIn(call.scope.cwd).filter((file) => fits(pattern, file)) : [];
}

/** A checkout that the same line made holds nobody's work, unless git is pointed at another from there. */
function discard(call: Call, reason: string): void {
  const redirected = call.args.some((arg) => /^--(?:git-dir|work-tree)/.test(arg)) || call.scope.get('GIT_WORK_TREE');
  if (redirected || !call.isInNewCheckout('.')) call.flag('discard-work', reason);
}

function overwrite(call: Call, paths: readonly string[]): void {
  discard(call, 'it overwrites the uncommitted changes of files');
  for (const path of paths) call.touch('write', path);
}

export function hasRef({ files }: Call, ref: string): boolean {
  const packed = files.textOf(`${files.commonDir}/packed-refs`) ?? '';
  return files.kindOf(`${files.commonDir}/${ref}`) === 'file' || packed.includes(` ${ref}\n`);
}

export const isBranch = (call: Call, name: string): boolean =>
  hasRef(call, `refs/heads/${name}`) || hasRef(call, `refs/remotes/origin/${name}`);

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|md|json|ya?ml|toml|lock|css|html)$/;
const BRANCH_PREFIX = /^(?:feat\w*|(?:bug|hot)?fix|chore|release|dependabot|renovate|origin)\//;

/** `git checkout NAME` switches to a branch if there is one, and otherwise restores a path. */
function looksLikePath(call: Call, word: string): boolean {
  if (/^\.{1,2}(?:\/|$)|\/$|^:\/|\*/.test(word) || isGlob(word)) return true;
  const exists = word !== '' && call.files.kindOf(call.resolve(word)) !== undefined;
  return (exists || (SOURCE_FILE.test(word) && !BRANCH_PREFIX.test(word))) && !isBranch(call, word);
}

function checkout(call: Call, args: string[]): void {
  const options = new Options(
    args,
    '-b= -B= --orphan= --force --ours --theirs --patch --conflict= --pathspec-from-file=',
  );
  const { operands, dashesAt } = options;
  const first = dashesAt ?? (looksLikePath(call, operands[0] ?? '') ? 0 : 1);
  const paths = options.has('-b', '-B', '--orphan') ? [] : operands.slice(first);
  if (options.has('--ours', '--theirs', '--conflict', '-m')) for (const path of paths) call.touch('write', path);
  else if (paths.length > 0 || options.has('--pathspec-from-file')) overwrite(call, paths);
  else if (options.has('-f', '--force')) overwrite(call, []);
}

/** The subcommands that change files in the worktree. */
export const WORKTREE_SUBCOMMANDS: Record<string, Subcommand> = {
  checkout,
  restore(call, args) {
    const options = new Options(args, '-s= --source= --staged --worktree --ours --theirs');
    if (options.has('--ours', '--theirs')) for (const path of options.operands) call.touch('write', path);
    else if (options.has('-W', '--worktree') || !options.has('-S', '--staged')) overwrite(call, options.operands);
  },
  switch(call, args) {
    const options = new Options(args, '-c= -C= --force --force-create= --discard-changes --orphan=');
    if (options.has('-f', '--force', '--discard-changes')) overwrite(call, []);
    call.scope.tracksNothing = options.has('--orphan');
  },
  reset(call, args) {
    if (new Options(args, '--hard').has('--hard')) overwrite(call, []);
  },
  'read-tree'(call, args) {
    if (args.includes('--reset') && args.includes('-u')) overwrite(call, []);
  },
  'checkout-index'(call, args) {
    const options = new Options(args, '--force --prefix=');
    if (options.has('-f', '--force') && !options.has('--prefix')) overwrite(call, options.operands);
  },
  clean(call, args) {
    if (!new Options(args, '-e= --exclude= --dry-run').has('-n', '--dry-run'))
      discard(call, 'it deletes untracked files');
  },
  stash(call, [action]) {
    if (action === 'drop' || action === 'clear') call.flag('discard-work', 'it deletes stashed changes');
  },
  worktree(call, args) {
    const options = new Options(args, '-b= -B= --reason= --force');
    const [action, folder = UNKNOWN] = options.operands;
    if (action === 'add') {
      call.makeCheckout(folder);
      call.makeFolder(folder);
    } else if (action === 'remove' && options.has('-f', '--force')) {
      const isScratch =
        call.isInNewCheckout(folder) || call.files.isTemporary(call.files.realPath(call.resolve(folder)));
      if (!isScratch) call.flag('discard-work', 'it removes a worktree with its changes');
    }
  },
  rm(call, args) {
    const options = new Options(args, '--dry-run --force --cached');
    if (options.has('-n', '--dry-run') || (call.scope.tracksNothing && !options.has('-f', '--force'))) return;
    // Taking `.env` out of the index is the repair for having committed it, and `git add` undoes `--cached .`.
    const paths = options.operands.filter((path) => !options.has('--cached') || !/^\.$|(?:^|\/)\.env\b/.test(path));
    for (const path of paths.flatMap((spec) => [spec, ...ruleFilesMatching(call, spec)]))
      call.touch('delete-tree', path);
  },
  mv(call, args) {
    const options = new Options(args);
    if (!options.has('-n', '--dry-run')) move(call, options);
  },
  apply(call, args) {
    const options = new Options(args, '-p= -C= --directory= --exclude= --include=');
    if (options.has('--apply') || !options.has('--check', '--stat', '--numstat', '--summary'))
      applyPatch(call, options.operands);
  },
  'update-index'(call, args) {
    const options = new Options(args, '--chmod=');
    if (options.has('--no-assume-unchanged', '--no-skip-worktree', '--refresh')) return;
    for (const operand of options.operands) call.touch('write', operand.split(',').at(-1));
  },
  init(call, args) {
    const [folder = '.'] = new Options(args, '-b= --initial-branch= --template= --separate-git-dir=').operands;
    call.touch('name', folder);
    if (call.files.isTemporary(call.files.realPath(call.resolve(folder)))) call.makeCheckout(folder);
  },
  clone(call, args) {
    const [, folder] = new Options(
      args,
      '-b= -c= -o= -j= --branch= --depth= --config= --filter= --origin= --reference=',
    ).operands;
    if (!folder) return;
    call.touch('write', `${folder}/${UNKNOWN}`);
    call.makeCheckout(folder);
  },
};
