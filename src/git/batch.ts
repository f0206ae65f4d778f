import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { RulesealError } from '../base/errors.ts';
import { type GitOptions, gitFailure, startGit } from './run.ts';

export interface GitObject {
  oid: string;
  type: string;
  content: Buffer;
}

interface Request {
  name: string;
  limit: number;
  resolve(object: GitObject | null): void;
  reject(error: Error): void;
}

const COMMAND = ['cat-file', '--batch'];

/** One `git cat-file --batch` that answers every read. It starts on demand, and never keeps the process alive. */
export class BatchReader {
  readonly #options: GitOptions;
  #child: ChildProcessWithoutNullStreams | null = null;
  #waiting: Request[] = [];
  #answered = 0;
  #unsent = '';
  #chunks: Buffer[] = [];
  #buffered = 0;
  #needed = 0;

  constructor(options: GitOptions) {
    this.#options = options;
  }

  /** The named object, or null if there is none. One of more than `limit` bytes is a `limit` error, and is not read. */
  read(name: string, limit: number): Promise<GitObject | null> {
    return new Promise((resolve, reject) => this.#send({ name, limit, resolve, reject }));
  }

  close(): void {
    for (const request of this.#stop()) request.reject(gitFailure(COMMAND, 'the reader was closed'));
  }

  #send(request: Request): void {
    this.#child ??= this.#start();
    if (this.#waiting.push(request) === 1) this.#holdProcess(true);
    // Requests made in the same tick go out in one write.
    if (!this.#unsent) process.nextTick(() => this.#flush());
    this.#unsent += `${request.name}\n`;
  }

  #flush(): void {
    if (this.#unsent) this.#child?.stdin.write(this.#unsent);
    this.#unsent = '';
  }

  #start(): ChildProcessWithoutNullStreams {
    const child = startGit(COMMAND, this.#options);
    let stderr = '';
    const fail = (cause: unknown): void => {
      if (this.#child !== child) return;
      for (const request of this.#stop()) request.reject(gitFailure(COMMAND, cause));
    };
    child.on('error', fail).on('close', () => fail(stderr));
    child.stdin.on('error', () => {});
    child.stderr.on('data', (chunk) => {
      stderr += chunk;
    });
    child.stdout.on('data', (chunk: Buffer) => {
      if (this.#child === child) this.#receive(chunk);
    });
    return child;
  }

  #holdProcess(hold: boolean): void {
    const child = this.#child;
    if (!child) return;
    for (const handle of [child, child.stdin as Socket, child.stdout as Socket, child.stderr as Socket]) {
      if (hold) handle.ref();
      else handle.unref();
    }
  }

  /** Ends the process, and returns the requests that it had not answered. */
  #stop(): Request[] {
    const open = this.#waiting.slice(this.#answered);
    this.#child?.kill();
    this.#child = null;
    this.#waiting = [];
    this.#chunks = [];
    this.#unsent = '';
    this.#answered = this.#buffered = this.#needed = 0;
    return open;
  }

  // Each answer is "<oid> <type> <size>\n<content>\n", or "<name> missing\n".
  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#buffered += chunk.length;
    if (this.#buffered < this.#needed) return;
    const bytes = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    let start = 0;
    this.#needed = 0;
    for (let request = this.#waiting[this.#answered]; request; request = this.#waiting[++this.#answered]) {
      const body = bytes.indexOf(0x0a, start) + 1;
      if (body === 0) break;
      const [, oid, type, size] = /^([0-9a-f]+) (\w+) (\d+)\n$/.exec(bytes.toString('latin1', start, body)) ?? [];
      if (oid === undefined || type === undefined) {
        request.resolve(null);
        start = body;
        continue;
      }
      if (Number(size) > request.limit) {
        this.#refuse(request, Number(size));
        return;
      }
      const end = body + Number(size);
      if (end >= bytes.length) {
        this.#needed = end + 1 - start;
        break;
      }
      request.resolve({ oid, type, content: bytes.subarray(body, end) });
      start = end + 1;
    }
    this.#chunks = start < bytes.length ? [bytes.subarray(start)] : [];
    this.#buffered = bytes.length - start;
    if (this.#answered === this.#waiting.length) {
      this.#waiting = [];
      this.#answered = 0;
      this.#holdProcess(false);
    }
  }

  /** Restarting git is quicker than draining an object of unbounded size. */
  #refuse(request: Request, size: number): void {
    request.reject(new RulesealError('limit', `it is ${size} bytes, and the limit is ${request.limit}`));
    for (const other of this.#stop().slice(1)) this.#send(other);
  }
}
