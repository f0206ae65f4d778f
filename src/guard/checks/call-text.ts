import { posix } from 'node:path';
import type { CommandPart } from '../../checks/check.ts';
import type { Call } from '../../shell/call.ts';
import { UNKNOWN } from '../../shell/marks.ts';
import { Options } from '../../shell/options.ts';
import { baseBranchOf } from './base-branch.ts';
import { newBranchOf, readGitCall } from './git-state.ts';

const GH_VALUES = '-F= -b= -t= --body= --title= --subject= --body-file= --notes-file=';
/** Where a line has the shell read a file for a command: `$(cat FILE)`, `< FILE` and `cat FILE |`. */
const FEEDS = /(?:\$\(\s*cat\s|(?<!<)<)\s*([^\s<>()|;&]+)|\bcat\s+([^\s<>()|;&]+)\s*\|(?!\|)/g;

/** What git or gh is given to write into a commit, a tag, a pull request, an issue or a comment. */
interface Message {
  /** The texts among the arguments. */
  typed: string[];
  title?: string;
  file?: string;
}

function messageOf(call: Call): Message | undefined {
  // To `gh api` and `gh workflow`, `-F` is a field.
  if (call.name === 'gh' && /^(?:pr|issue|release)$/.test(call.args[0] ?? '')) {
    const options = new Options(call.args, GH_VALUES);
    const file = options.value('-F', '--body-file', '--notes-file');
    return { typed: options.values('-b', '--body'), title: options.value('-t', '--title', '--subject'), file };
  }
  const git = readGitCall(call);
  if (!git || !/^(?:commit|tag|merge)$/.test(git.subcommand)) return undefined;
  const file = git.options.value('-F', '--file');
  const typed = git.options.values('-m', '--message');
  return { typed, file: file && file !== '-' ? call.within({ cwd: git.cwd }).resolve(file) : file };
}

/** The texts of one command that a check can be tried on. A file is read only when a check asks, and only once. */
export class CallText {
  readonly #call: Call;
  readonly #line: string;
  #filed: [text: string | undefined] | undefined;

  /** `line` is the whole command line, as it was typed. */
  constructor(call: Call, line: string) {
    this.#call = call;
    this.#line = line;
  }

  /** The message, if it comes from a file: what the line has put there, or else what is on disk. */
  get filed(): string | undefined {
    this.#filed ??= [this.#readFile()];
    return this.#filed[0];
  }

  /** The command's variables and these words on one line, then its input and its message. */
  whole(words: readonly string[]): string {
    const { assigned, stdin } = this.#call;
    const line = [...[...assigned].map((pair) => pair.join('=')), ...words].join(' ');
    return [line, stdin, this.filed].filter(Boolean).join('\n');
  }

  /** Undefined if the command has no such part. */
  part(part: CommandPart): string | undefined {
    const call = this.#call;
    if (part === 'new_branch') return newBranchOf(call);
    if (part === 'base') return baseBranchOf(call);
    const message = messageOf(call);
    if (!message || call.name === 'gh') return message?.title;
    // Git writes the subject of these itself.
    if (readGitCall(call)?.options.has('--fixup', '--squash')) return undefined;
    const [typed] = message.typed;
    const text = typed && typed !== UNKNOWN ? typed : (this.filed ?? (message.file ? call.stdin : undefined));
    return text?.trimStart().split('\n', 1)[0]?.trimEnd();
  }

  #readFile(): string | undefined {
    const call = this.#call;
    const message = call.scope.realm === 'local' ? messageOf(call) : undefined;
    if (!message) return undefined;
    const isPiped = message.file === '-' || message.file === '/dev/stdin';
    const isFed = isPiped ? call.stdin === UNKNOWN : !message.file && message.typed.includes(UNKNOWN);
    const file = isFed ? this.#fileFed() : isPiped ? undefined : message.file;
    return file && (call.written(file) ?? call.files.textOf(call.resolve(file)) ?? UNKNOWN);
  }

  #fileFed(): string | undefined {
    const { lastRead } = this.#call;
    const names = [...this.#line.matchAll(FEEDS)].map(([, one, other = '']) => (one ?? other).replace(/["']/g, ''));
    return lastRead && names.some((name) => posix.basename(name) === posix.basename(lastRead)) ? lastRead : undefined;
  }
}
