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
import type { Breach } from './findings.ts';
import { GitState, readGitCall } from './git-state.ts';
import { Staging, takingReason } from './staging.ts';
import { firstMatch, forbiddenIn } from './text.ts';
import type { CheckWatcher } from './watcher.ts';

const commitLines = onDemand(() => import('./commit-lines.ts'));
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

/** Why a command breaks a check, and for a `git add` the banned files that it takes without naming them. */
interface Found {
  reason: string;
  staged?: string[];
}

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
  readonly #undone = new Set<Breach>();
  #git: GitState;
  #staging: Staging;
  #breachesSeen = 0;

  constructor(line: string, context: GuardContext, paths: PathJudge, files: CheckWatcher) {
    this.#line = line;
    this.#context = context;
    this.#paths = paths;
    this.#files = files;
    this.#git = new GitState(context.assumed?.branch);
    this.#staging = new Staging(this.#git, files.changes, paths);
  }

  /** The line is about to be walked from its start, again if it has branches. */
  restart(): void {
    this.#git = new GitState(this.#context.assumed?.branch);
    this.#staging = new Staging(this.#git, this.#files.changes, this.#paths);
    this.#files.orderEvents.length = 0;
    this.#files.changes.clear();
  }

  /** Call it after the command's own uses of files have been judged. */
  see(call: Call): void {
    const { breaches, changes, checks, orderEvents } = this.#files;
    const git = readGitCall(call);
    const isRestore = RESTORES.test(git?.subcommand ?? '');
    const isUntracking = git?.subcommand === 'rm' && git.options.has('--cached');
    changes.endCommand(isRestore ? 'restores' : isUntracking ? 'untracks' : undefined);
    if (call.words.length === 0) return;
    if (isRestore) breaches.length = this.#breachesSeen;
    for (const breach of this.#staging.undoneBy(call)) this.#undone.add(breach);
    const text = new CallText(call, this.#line);
    for (const check of checks) {
      if (check.kind === 'path' && isExcused(call, check)) this.#lifted.add(check);
      if (check.after?.some((text) => named(text).matches(call))) orderEvents.push([check.name, 'ran']);
      const found = this.#reasonToStop(call, text, check);
      if (!found) continue;
      const detail = call.words.join(' ');
      const breach: Breach = {
        check,
        reason: found.reason,
        step: { kind: 'command', text: shown(shortened(detail)) },
        detail,
      };
      breaches.push(breach);
      if (found.staged) this.#staging.hold(breach, found.staged);
    }
    this.#git.follow(call);
    this.#breachesSeen = breaches.length;
  }

  /** Call it at the end of the line. */
  finish(): void {
    const { breaches, checks } = this.#files;
    const kept = breaches.filter((breach) => !this.#lifted.has(breach.check) && !this.#undone.has(breach));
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

  #reasonToStop(call: Call, text: CallText, check: CompiledCheck): Found | undefined {
    const entry = check.command?.find((command) => named(command).matches(call, check.exact));
    if (entry === undefined || named(entry).onlyAsksForHelp(call) || !this.#isInFolder(call, check)) return undefined;
    const isAboutFiles = check.argument && check.command?.includes('git add') && /^git (?:add|commit)$/.test(entry);
    const byFile = isAboutFiles ? this.#breachByFile(call, entry, text, check) : undefined;
    const what = isAboutFiles ? byFile?.reason : this.#breachBy(call, entry, text, check);
    if (!what || (check.line_regex && !firstMatch(check.line_regex, this.#line))) return undefined;
    const branches = check.branch && this.#git.branchesOf(call);
    const branch = check.branch?.find((name) => branches?.some((other) => isWord(other, name)));
    if ((check.branch && !branch) || (check.after && !this.#files.isDue(check.name))) return undefined;
    const reason = [
      what,
      branch ? ` on ${branch}` : '',
      check.after ? `, and \`${check.after[0]}\` has not run since the last edit` : '',
    ].join('');
    return { ...byFile, reason };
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
  #breachByFile(call: Call, entry: string, text: CallText, check: CompiledCheck): Found | undefined {
    const breachBy = (file: string): string | undefined =>
      !check.argument?.some((word) => isWord(file, word)) || firstMatch(check.unless_regex, shown(file))
        ? undefined
        : this.#breachBy(file.startsWith('-') ? call : takingOnly(call, file), entry, text, check);
    const isCommit = entry === 'git commit';
    const isReal = !this.#context.assumed && call.scope.realm === 'local';
    // A commit may name a file in its message, and name one that it deletes.
    for (const word of isCommit ? call.args.filter((arg) => /^-[\w-]+$/.test(arg)) : call.args) {
      const reason = !EXCLUDES.test(word) && breachBy(word);
      if (reason && !(isReal && this.#staging.isDeletion(call, word))) return { reason };
    }
    if (!isReal) return undefined;
    const start = check.folder ? `${check.folder}/` : '';
    const files = this.#staging
      .filesOf(call)
      .filter((path) => path.startsWith(start) && breachBy(path.slice(start.length)));
    return files.length > 0
      ? { reason: takingReason(isCommit, files), staged: isCommit ? undefined : files }
      : undefined;
  }

  /** A command is in a folder when it runs there, or names a path there, in any worktree. */
  #isInFolder(call: Call, { folder }: CompiledCheck): boolean {
    if (!folder) return true;
    const places = ['.', ...call.args.map((arg) => arg.replace(/^--?[\w-]+=/, ''))];
    const isInside = (relative: string): boolean => relativeTo(`/${folder}`, `/${relative}`) !== undefined;
    return places.some((word) => this.#paths.relativesOf(posix.resolve(call.resolve(word))).some(isInside));
  }
}
