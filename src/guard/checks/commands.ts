import { posix } from 'node:path';
import { onDemand } from '../../base/on-demand.ts';
import type { CompiledCheck } from '../../checks/compile.ts';
import { findCheckout } from '../../git/checkout.ts';
import type { Call } from '../../shell/call.ts';
import { isKnown, shortened, shown } from '../../shell/marks.ts';
import { isWord, NamedCommand } from '../../shell/named-command.ts';
import type { GuardContext } from '../context.ts';
import { relativeTo } from '../paths/checkouts.ts';
import type { PathJudge } from '../paths/judge.ts';
import { GitState, readGitCall } from './git-state.ts';
import { messageOf } from './message-files.ts';
import { firstMatch, forbiddenIn } from './text.ts';
import type { CheckWatcher } from './watcher.ts';

const commitLines = onDemand(() => import('./commit-lines.ts'));
const addedFiles = onDemand(() => import('./added-files.ts'));
const namedCommands = new Map<string, NamedCommand>();

/** These bring back what git holds, which is no edit by hand. */
const RESTORES = /^(?:checkout|restore|switch|stash|reset|clean)$/;

function named(text: string): NamedCommand {
  const command = namedCommands.get(text) ?? new NamedCommand(text);
  namedCommands.set(text, command);
  return command;
}

/** Whether the call, or one that starts it, is or has one of the check's `unless` entries. */
export function isExcused(call: Call | undefined, check: Pick<CompiledCheck, 'unless'>): boolean {
  if (!call || !check.unless) return false;
  return check.unless.some((entry) => named(entry).excuses(call)) || isExcused(call.parent, check);
}

/** A call as `text` and `regex` see it: its variables and words on one line, then its input and its message. */
function textOf(
  { assigned, words, stdin }: Pick<Call, 'assigned' | 'words' | 'stdin'>,
  message: string | undefined,
): string {
  const line = [...[...assigned].map((pair) => pair.join('=')), ...words].join(' ');
  return [line, stdin, message].filter(Boolean).join('\n');
}

/** `git add` once for each file that the check names, so that an exception for one file excuses no other. */
function linePerFile(call: Call, { argument }: CompiledCheck): string[] {
  const start = call.words.indexOf('add');
  const isFile = (word: string, index: number): boolean => index > start && !word.startsWith('-');
  const files = call.words.filter((word, index) => isFile(word, index) && argument?.some((one) => isWord(word, one)));
  if (files.length === 0) return [textOf(call, undefined)];
  const words = call.words.filter((word, index) => !isFile(word, index));
  const rest = textOf({ assigned: call.assigned, words, stdin: undefined }, undefined);
  return files.map((file) => `${rest} ${file}`);
}

/** Watches the commands of one line for the checks that they break. */
export class CommandWatcher {
  readonly #line: string;
  readonly #context: GuardContext;
  readonly #paths: PathJudge;
  readonly #files: CheckWatcher;
  /** The path checks whose `unless` command is in the line: it may write their files. */
  readonly #lifted = new Set<CompiledCheck>();
  readonly #added = new Map<Call, string[]>();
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
  }

  /** Call it after the command's own uses of files have been judged. */
  see(call: Call): void {
    if (call.words.length === 0) return;
    const { breaches, checks, orderEvents } = this.#files;
    if (RESTORES.test(readGitCall(call)?.subcommand ?? '')) breaches.length = this.#breachesSeen;
    for (const check of checks) {
      if (check.kind === 'path' && isExcused(call, check)) this.#lifted.add(check);
      if (check.after?.some((text) => named(text).matches(call))) orderEvents.push([check.name, 'ran']);
      const reason = this.#reasonToStop(call, check);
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

  #reasonToStop(call: Call, check: CompiledCheck): string | undefined {
    const entry = check.command?.find((text) => named(text).matches(call, check.exact));
    if (entry === undefined || named(entry).onlyAsksForHelp(call) || !this.#isInFolder(call, check)) return undefined;
    if (isExcused(call, check)) return undefined;
    const argument = check.argument?.find((word) => call.args.some((arg) => isWord(arg, word)));
    if (check.argument && !argument) return entry === 'git add' ? this.#reasonNotToAdd(call, check) : undefined;
    const message = (check.text ?? check.regex ?? check.unless_regex) && messageOf(call);
    const text = textOf(call, message);
    const holds = forbiddenIn(shown(text), check);
    if ((check.text || check.regex) && !holds) return undefined;
    if (check.line_regex && !firstMatch(check.line_regex, this.#line)) return undefined;
    // Text that is not known until the command runs may well be what the check asks for.
    const isOpen = !call.words.every(isKnown) || (!holds && !isKnown(message ?? ''));
    const parts = argument && entry === 'git add' ? linePerFile(call, check) : [text];
    if (check.unless_regex && (isOpen || parts.every((part) => firstMatch(check.unless_regex, shown(part)))))
      return undefined;
    const branches = check.branch && this.#git.branchesOf(call);
    const branch = check.branch?.find((name) => branches?.some((other) => isWord(other, name)));
    if (check.branch && !branch) return undefined;
    if (check.after && !this.#files.isDue(check.name)) return undefined;
    return [
      `it runs ${entry === '*' ? 'a command' : `\`${entry}\``}`,
      argument ? ` with \`${argument}\`` : '',
      holds ? (check.unless_regex ? ' in a form that the rule does not allow' : ` with ${holds}`) : '',
      branch ? ` on ${branch}` : '',
      check.after ? `, and \`${check.after[0]}\` has not run since the last edit` : '',
    ].join('');
  }

  /** `git add .` names no file, so a check that is only about the files is tried on each one that it would stage. */
  #reasonNotToAdd(call: Call, check: CompiledCheck): string | undefined {
    const isOnlyFiles = !(check.text ?? check.regex ?? check.line_regex ?? check.branch ?? check.after);
    if (!isOnlyFiles || this.#context.assumed || call.scope.realm !== 'local') return undefined;
    const files = this.#added.get(call) ?? addedFiles().filesToAdd(call);
    this.#added.set(call, files);
    const start = check.folder ? `${check.folder}/` : '';
    const file = files.find(
      (path) =>
        path.startsWith(start) &&
        check.argument?.some((word) => isWord(path.slice(start.length), word)) &&
        !check.unless?.some((word) => isWord(path.slice(start.length), word)) &&
        !firstMatch(check.unless_regex, path),
    );
    return file && `it would stage ${shortened(file)}`;
  }

  /** A command is in a folder when it runs there, or names a path there, in any worktree. */
  #isInFolder(call: Call, { folder }: CompiledCheck): boolean {
    if (!folder) return true;
    const places = ['.', ...call.args.map((arg) => arg.replace(/^--?[\w-]+=/, ''))];
    const isInside = (relative: string): boolean => relativeTo(`/${folder}`, `/${relative}`) !== undefined;
    return places.some((word) => this.#paths.relativesOf(posix.resolve(call.resolve(word))).some(isInside));
  }
}
