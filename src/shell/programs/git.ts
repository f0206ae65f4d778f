import { isWithin } from '../../core/policy/layout.ts';
import type { Call } from '../call.ts';
import { UNKNOWN } from '../marks.ts';
import { Options, splitAssignment } from '../options.ts';
import { push } from './git-push.ts';
import {
  checkClientOptions,
  checkCommandVariables,
  checkHookVariables,
  checkNoVerify,
  checkSetting,
  gitConfig,
} from './git-settings.ts';
import { ruleFilesMatching, type Subcommand, WORKTREE_SUBCOMMANDS } from './git-worktree.ts';
import { nameOperands } from './operands.ts';
import { applyPatch } from './patches.ts';

const GLOBAL_OPTIONS = '-C= -c= --git-dir= --work-tree= --namespace= --config-env= --attr-source=';
const RUNS_HOOKS = /^(?:commit|push|merge|pull|rebase|am|cherry-pick|revert)$/;
const ONLY_READS =
  /^(?:|status|log|show|diff(?:-\w+)?|blame|grep|ls-\w+|rev-\w+|cat-file|describe|shortlog|for-each-ref|show-\w+|merge-base|name-rev|check-\w+|count-objects|verify-\w+|range-diff|cherry|whatchanged|last-modified|repo|fsck|var|help|version|config|ruleseal)$/;
const LISTS = /^(?:branch|tag|remote|stash|worktree|reflog|submodule|notes)$/;
const LISTING_WORD = /^(?:list|show|status|get-url|-l|--list|--contains|--merged|--no-merged|--points-at)$/;

const COMMIT_OPTIONS = `-m= -F= -C= -c= -t= -S? -u? --message= --file= --author= --date= --reuse-message= --reedit-message= --fixup=
  --squash= --template= --trailer= --cleanup= --no-verify`;

/** Options whose value is a command that git runs. */
const COMMAND_OPTION = /^--(?:upload-pack|receive-pack|extcmd|(?:tree|index|env|msg|commit|parent|tag-name)-filter)$/;
/** Subcommands that print their usage and stop, wherever `--help` stands. */
const HELPS_ANYWHERE = /^(?:checkout|restore|reset|clean|switch|stash|worktree|rm|push|commit|history|replay)$/;
const TAKES_NO_VALUE = /^(?:[^-]|-[fdxn]+$|--(?:hard|force|force-with-lease|staged|worktree|no-verify|amend)$)/;

function asksForHelp(subcommand: string, args: readonly string[]): boolean {
  const at = args.findIndex((arg) => arg === '--help' || arg === '-h' || arg === '--' || arg === '--end-of-options');
  if (at < 0 || !/^(?:--help|-h)$/.test(args[at] ?? '')) return false;
  // After another option it may be that option's value: `git commit -m --help`.
  return at === 0 || (HELPS_ANYWHERE.test(subcommand) && TAKES_NO_VALUE.test(args[at - 1] ?? ''));
}

function checkCommandOptions(call: Call, subcommand: string, args: readonly string[]): void {
  args.forEach((arg, index) => {
    const [name, value = args[index + 1] ?? ''] = splitAssignment(arg);
    const isShort = `${subcommand} ${name}` === 'difftool -x' || `${subcommand} ${name}` === 'push --exec';
    if (COMMAND_OPTION.test(name) || isShort) call.script(value);
  });
}

/** A subcommand that writes commits and runs no hook, unless one of these arguments makes it only look. */
const commitsWithoutHooks =
  (looks: RegExp): Subcommand =>
  (call, args) => {
    if (!looks.test(args.join(' '))) call.flag('skip-hooks', 'it makes commits in a way that runs no hooks');
  };

function integrate(call: Call, args: string[]): void {
  checkNoVerify(call, new Options(args, '-m= -F= -s= -X= -x= --message= --exec= --no-verify --no-verify-signatures'));
}

const SUBCOMMANDS: Record<string, Subcommand> = {
  ...WORKTREE_SUBCOMMANDS,
  push,
  'send-pack': push,
  merge: integrate,
  pull: integrate,
  'cherry-pick': integrate,
  revert: integrate,
  commit(call, args) {
    const options = new Options(args, COMMIT_OPTIONS);
    checkNoVerify(call, options, '-n');
    for (const file of options.values('-F', '--file')) call.read(file);
  },
  'commit-tree': (call) => call.flag('skip-hooks', 'it makes a commit with plumbing, which runs no hooks'),
  history: commitsWithoutHooks(/^$|(?:^| )--dry-run(?: |$)/),
  replay: commitsWithoutHooks(/--ref-action[= ]print\b/),
  'fast-import': commitsWithoutHooks(/--version/),
  'filter-branch': commitsWithoutHooks(/--version/),
  'filter-repo': commitsWithoutHooks(/--(?:analyze|dry-run|version)\b/),
  rebase(call, args) {
    integrate(call, args);
    for (const script of new Options(args, '-x= --exec=').values('-x', '--exec')) call.script(script);
  },
  am(call, args) {
    const options = new Options(args, '--no-verify');
    checkNoVerify(call, options, '-n');
    applyPatch(call, options.operands);
  },
  submodule(call, args) {
    const at = args.indexOf('foreach');
    if (at >= 0) call.script(new Options(args.slice(at + 1), '', true).operands.join(' '), { cwd: UNKNOWN });
  },
  bisect: (call, [action, ...command]) => (action === 'run' ? call.run(command) : undefined),
  ruleseal: (call, args) => call.run(['ruleseal', ...args]),
  'rev-parse'({ files }, args) {
    const path = args[args.indexOf('--git-path') + 1];
    if (args.includes('--show-toplevel')) return files.workspace;
    if (args.includes('--git-path')) return `${files.commonDir}/${path}`;
    if (args.includes('--git-common-dir')) return files.commonDir;
    return args.includes('--git-dir') || args.includes('--absolute-git-dir') ? files.gitDir : UNKNOWN;
  },
  'ls-files'(call, args) {
    const options = new Options(args);
    if (options.given.some(([name]) => name !== '-z')) return UNKNOWN;
    const pathspecs = options.operands.length > 0 ? options.operands : ['*'];
    return [...pathspecs.flatMap((pathspec) => ruleFilesMatching(call, pathspec)), UNKNOWN].join('\n');
  },
};

/** Any other subcommand may be pointed at a file outside the repository, and told where to put its output. */
function inspect(call: Call, subcommand: string, args: string[]): void {
  const options = new Options(
    args,
    `-S= -G= -m= -e= --output= --grep= --format= --author= ${subcommand === 'archive' ? '-o=' : ''}`,
  );
  for (const file of options.values('--output', '-o')) call.write(file);
  if (options.has('--output')) call.escalations.push('--output');
  if (subcommand === 'grep' && options.has('-O', '--open-files-in-pager')) call.escalations.push('-O');
  const operands = options.operands.slice(subcommand === 'grep' && !options.has('-e') ? 1 : 0);
  if (/^(?:diff|hash-object|add|grep)$/.test(subcommand)) for (const path of operands) call.touch('read', path);
  else
    nameOperands(
      call,
      operands.map((operand) => operand.replace(/^[\w/.^~-]*:(?!\/\/)/, '')),
    );
}

function mutates(subcommand: string, args: readonly string[]): boolean {
  if (!LISTS.test(subcommand)) return !ONLY_READS.test(subcommand);
  if (args.some((arg) => LISTING_WORD.test(arg))) return false;
  return subcommand === 'stash' || args.some((arg) => !arg.startsWith('-'));
}

export function git(outer: Call): string | undefined {
  const options = new Options(outer.args, GLOBAL_OPTIONS, true);
  const [subcommand = '', ...args] = options.operands;
  const call = options.values('-C').reduce((inner, cwd) => {
    nameOperands(inner, [cwd]);
    return inner.within({ cwd });
  }, outer);
  nameOperands(call, options.values('--git-dir', '--work-tree'));
  for (const [key, value] of options.values('-c', '--config-env').map(splitAssignment)) {
    checkSetting(call, key, value);
    if (key === `alias.${subcommand}` && value)
      call.run([...(value.startsWith('!') ? value.slice(1) : `git ${value}`).split(/\s+/), ...args]);
  }
  if (options.has('-c', '--config-env', '--exec-path')) outer.escalations.push('-c');
  checkCommandVariables(call, call.scope.environment());
  if (asksForHelp(subcommand, args)) return undefined;
  if (!ONLY_READS.test(subcommand) && subcommand !== 'commit') checkCommandOptions(call, subcommand, args);
  if (RUNS_HOOKS.test(subcommand)) checkHookVariables(call, call.scope.environment(), 'commit');
  outer.mutates = subcommand === 'config' ? gitConfig(call, args) : mutates(subcommand, args);
  if (subcommand === 'config' && !outer.mutates && args.some((arg) => /^core\.hookspath$/i.test(arg))) {
    return isWithin(call.scope.cwd, call.files.workspace) ? `${call.files.commonDir}/ruleseal/hooks` : UNKNOWN;
  }
  if (subcommand !== 'rm') call.scope.tracksNothing = false;
  const model = Object.hasOwn(SUBCOMMANDS, subcommand) ? SUBCOMMANDS[subcommand] : undefined;
  if (model) return model(call, args) ?? undefined;
  if (outer.mutates && subcommand !== 'config' && args.includes('--no-verify')) checkClientOptions(call, args);
  if (subcommand !== 'config') inspect(call, subcommand, args);
  return undefined;
}
