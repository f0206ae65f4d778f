import { posix } from 'node:path';
import { onDemand } from '../../base/on-demand.ts';
import type { CompiledCheck } from '../../checks/compile.ts';
import { findCheckout } from '../../git/checkout.ts';
import type { Call } from '../../shell/call.ts';
import { isKnown, shortened, shown } from '../../shell/marks.ts';
import { isWord, NamedCommand, type Spelled } from '../../shell/named-command.ts';
import type { GuardContext } from '../context.ts';
import { relativeTo } from '../paths/checkouts.ts';
import type { PathJudge } from '../paths/judge.ts';
import { CallText } from './call-text.ts';
import { GitState, readGitCall } from './git-state.ts';
import { firstMatch, forbiddenIn } from './text.ts';
import type { CheckWatcher } from './watcher.ts';

const commitLines = onDemand(() => import('./commit-lines.ts'));
const stagedFiles = onDemand(() => import('./staged-files.ts'));
const namedCommands = new Map<string, NamedCommand>();

/** These bring back what git holds, which is no edit by hand. */
const RESTORES = /^(?:checkout|restore|switch|stash|reset|clean)$/;

/** A pathspec that leaves files out. */
const EXCLUDES = /^:(?:[!^]|\(.*exclude)/;

const PARTS = { subject: 'a subject', new_branch: 'a branch name', base: 'a base branch' };

function named(text: string): NamedCommand {
  const command = namedCommands.get(text) ?? new NamedCommand(text);
  namedCommands.set(text, command);
  return command;
}

type Judged = Spelled & Pick<Call, 'parent'>;

/** Whether the call, or one that starts it, is or has one of the check's `unless` entries. */
export function isExcused(call: Judged | undefined, check: Pick<CompiledCheck, 'unless'>): boolean {
  if (!call || !check.unless) return false;
  return check.unless.some((entry) => named(entry).excuses(call)) || isExcused(call.parent, check);
}

/** A `git add` or `git commit` as it would be if it took only this file. */
function takingOnly(call: Call, file: string): Judged {
  const start = call.args.findIndex((word) => /^(?:add|stage|commit)$/.test(word));
  const args = [...call.args.filter((word, index) => index <= start || word.startsWith('-')), file];
  return { name: call.name, scope: call.scope, parent: call.parent, args, words: [call.words[0] ?? '', ...args] };
}

/** Watches the commands of one line for the checks that they break. */
export class CommandWatcher {
  readonly #line: string;
  readonly #context: GuardContext;
  readonly #paths: PathJudge;
  readonly #files: CheckWatcher;
  /** The path checks whose `unless` command is in the line: it may write their files. */
  readonly #lifted = new Set<CompiledCheck>();
  readonly #taken = new Map<Call, string[]>();
  #git: GitState;
  #breachesSeen = 0;

  constructor(line: string, context: GuardContext, paths: PathJudge, files: CheckWatcher) {
    this.#line = line;
    this.#context = context;
    this.#paths = paths;
    this.#files = files;
    this.#git = new GitState(context.assumed?.branch);
  }

  /** The line is about to be walked from its start, again if it has branches. */
  restart(): void {
    this.#git = new GitState(this.#context.assumed?.branch);
    this.#files.orderEvents.length = 0;
    this.#files.changes.clear();
  }

  /** Call it after the command's own uses of files have been judged. */
  see(call: Call): void {
    if (call.words.length === 0) return;
    const { breaches, checks, orderEvents } = this.#files;
    if (RESTORES.test(readGitCall(call)?.subcommand ?? '')) breaches.length = this.#breachesSeen;
    const text = new CallText(call, this.#line);
    for (const check of checks) {
      if (check.kind === 'path' && isExcused(call, check)) this.#lifted.add(check);
      if (check.after?.some((text) => named(text).matches(call))) orderEvents.push([check.name, 'ran']);
      const reason = this.#reasonToStop(call, text, check);
      if (reason)
        breaches.push({
          check,
          reason,
          step: { kind: 'command', text: shown(shortened(call.words.join(' '))) },
          detail: call.words.join(' '),
        });
    }
    this.#git.follow(call);
    this.#breachesSeen = breaches.length;
  }

  /** Call it at the end of the line. */
  finish(): void {
    const { breaches, checks } = this.#files;
    const kept = breaches.filter(({ check }) => !this.#lifted.has(check));
    breaches.length = 0;
    for (const breach of kept) breaches.push(breach);
    if (this.#context.assumed || !checks.some(({ kind }) => kind === 'text')) return;
    for (const commit of this.#git.commits.slice(0, 10)) {
      const checkout = findCheckout(commit.cwd);
      if (!checkout || this.#paths.realPath(checkout.commonDir) !== this.#paths.commonDir) continue;
      const root = this.#paths.platform.portable(checkout.workTree);
      for (const [path, lines] of commitLines().linesToCommit(commit, checkout))
        this.#files.seeCommitted(root, path, lines);
    }
  }

  #reasonToStop(call: Call, text: CallText, check: CompiledCheck): string | undefined {
    const entry = check.command?.find((command) => named(command).matches(call, check.exact));
    if (entry === undefined || named(entry).onlyAsksForHelp(call) || !this.#isInFolder(call, check)) return undefined;
    const isAboutFiles = check.argument && check.command?.includes('git add') && /^git (?:add|commit)$/.test(entry);
    const what = isAboutFiles ? this.#breachByFile(call, entry, text, check) : this.#breachBy(call, entry, text, check);
    if (!what || (check.line_regex && !firstMatch(check.line_regex, this.#line))) return undefined;
    const branches = check.branch && this.#git.branchesOf(call);
    const branch = check.branch?.find((name) => branches?.some((other) => isWord(other, name)));
    if ((check.branch && !branch) || (check.after && !this.#files.isDue(check.name))) return undefined;
    return [
      what,
      branch ? ` on ${branch}` : '',
      check.after ? `, and \`${check.after[0]}\` has not run since the last edit` : '',
    ].join('');
  }

  /** What the command does against the check, going by its own words and texts. */
  #breachBy(call: Judged, entry: string, text: CallText, check: CompiledCheck): string | undefined {
    const argument = check.argument?.find((word) => call.args.some((arg) => isWord(arg, word)));
    if ((check.argument && !argument) || isExcused(call, check)) return undefined;
    const runs = `it runs ${entry === '*' ? 'a command' : `\`${entry}\``}${argument ? ` with \`${argument}\`` : ''}`;
    if (!(check.part ?? check.text ?? check.regex ?? check.unless_regex)) return runs;
    const seen = check.part ? text.part(check.part) : text.whole(call.words);
    if (seen === undefined) return undefined;
    const holds = forbiddenIn(shown(seen), check);
    if ((check.text || check.regex) && !holds) return undefined;
    if (!check.unless_regex) return holds ? `${runs} with ${holds}` : runs;
    // Text that is not known until the command runs may well be what the check asks for.
    const needed = check.part ? [seen] : [...call.words, holds ? '' : (text.filed ?? '')];
    if (!needed.every(isKnown) || firstMatch(check.unless_regex, shown(seen))) return undefined;
    if (check.part) return `${runs} with ${PARTS[check.part]} that the rule does not allow`;
    return holds ? `${runs} in a form that the rule does not allow` : runs;
  }

  /** The command is judged once for each file that it takes, so that an exception for one file excuses no other. */
  #breachByFile(call: Call, entry: string, text: CallText, check: CompiledCheck): string | undefined {
    const breachBy = (file: string): string | undefined =>
      !check.argument?.some((word) => isWord(file, word)) || firstMatch(check.unless_regex, shown(file))
        ? undefined
        : this.#breachBy(file.startsWith('-') ? call : takingOnly(call, file), entry, text, check);
    const isCommit = entry === 'git commit';
    // A commit may name a file in its message, and name one that it deletes.
    for (const word of isCommit ? call.args.filter((arg) => /^-[\w-]+$/.test(arg)) : call.args) {
      const reason = !EXCLUDES.test(word) && breachBy(word);
      if (reason) return reason;
    }
    if (this.#context.assumed || call.scope.realm !== 'local') return undefined;
    const files = this.#taken.get(call) ?? this.#filesTakenBy(call, isCommit);
    this.#taken.set(call, files);
    const start = check.folder ? `${check.folder}/` : '';
    const file = files.find((path) => path.startsWith(start) && breachBy(path.slice(start.length)));
    return file && `it would ${isCommit ? 'commit' : 'stage'} ${shortened(file)}`;
  }

  #filesTakenBy(call: Call, isCommit: boolean): string[] {
    if (!isCommit) return stagedFiles().filesToAdd(call, this.#files.changes, this.#paths);
    const commit = this.#git.planOf(call);
    return commit ? stagedFiles().filesToCommit(commit) : [];
  }

  /** A command is in a folder when it runs there, or names a path there, in any worktree. */
  #isInFolder(call: Call, { folder }: CompiledCheck): boolean {
    if (!folder) return true;
    const places = ['.', ...call.args.map((arg) => arg.replace(/^--?[\w-]+=/, ''))];
    const isInside = (relative: string): boolean => relativeTo(`/${folder}`, `/${relative}`) !== undefined;
    return places.some((word) => this.#paths.relativesOf(posix.resolve(call.resolve(word))).some(isInside));
  }
}
