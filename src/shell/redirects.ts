import type { Redirection } from 'unbash';
import type { Call } from './call.ts';
import { REMOTE, UNKNOWN } from './marks.ts';
import type { Words } from './words.ts';

interface Sink {
  path: string;
  append: boolean;
  isStdout: boolean;
}

/** The rule, if any, that does not apply to writing the command's output to this path. */
type Waiver = (path: string) => string | undefined;

/** The redirections of one command. `shell` stands for the shell itself, which opens the files. */
export class Redirects {
  stdin: string | undefined;
  readonly #shell: Call;
  readonly #waiverFor: Waiver | undefined;
  readonly #sinks: Sink[] = [];

  constructor(redirects: readonly Redirection[], words: Words, shell: Call, waiverFor?: Waiver) {
    this.#waiverFor = waiverFor;
    this.stdin = shell.stdin;
    this.#shell = shell;
    for (const redirect of redirects) {
      const descriptor = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : undefined;
      if (redirect.type === 'HereDoc') {
        const { parts, text } = redirect.body;
        this.stdin = parts
          ? words.quotedText(parts)
          : redirect.delimiter?.quoted
            ? text
            : text.replace(/\\([$`\\])/g, '$1');
      } else if (redirect.type === 'HereString') {
        this.stdin = `${redirect.target ? words.text(redirect.target) : ''}\n`;
      } else {
        for (const path of redirect.target ? words.fields(redirect.target) : [])
          this.open(redirect.operator, path, descriptor);
      }
    }
  }

  /** Sends the command's output to its files. Returns what is left for the pipe. */
  deliver(output: string): string {
    for (const { path, append, isStdout } of this.#sinks) this.#shell.fill(path, isStdout ? output : UNKNOWN, append);
    return this.#sinks.some(({ isStdout }) => isStdout) ? '' : output;
  }

  open(operator: string, path: string, descriptor?: number): void {
    if (operator.endsWith('&') && /^(?:\d*-?|\uE000)$/.test(path)) return;
    if (/^\/dev\/(?:tcp|udp)\//.test(path)) this.stdin = REMOTE;
    if (operator.startsWith('<')) {
      const content = this.#shell.read(path);
      if (!descriptor) this.stdin = content;
      if (operator !== '<>') return;
    }
    this.#shell.touch('write', path, this.#waiverFor?.(path));
    // zsh reads `>!file` as `>| file`.
    if (path.startsWith('!')) this.#shell.touch('write', path.slice(1));
    this.#sinks.push({ path, append: operator.endsWith('>>'), isStdout: (descriptor ?? 1) === 1 && operator !== '<>' });
  }
}
