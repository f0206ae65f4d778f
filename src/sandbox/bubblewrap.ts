import { type ChildProcess, spawn } from 'node:child_process';
import type { Server } from 'node:net';
import { basename, dirname, join } from 'node:path';
import type { Writable } from 'node:stream';
import { decodePath, encodePath } from '../git/names.ts';
import { SandboxError, startFailure } from './failure.ts';
import { linkPinsProgram, supervisorProgram } from './inside/programs.ts';
import { mountArguments } from './mounts/arguments.ts';
import type { MountPlan } from './mounts/plan.ts';
import { descendantsOf, signalProcess, statusOf } from './processes.ts';
import {
  type Address,
  type Ending,
  encodeOrder,
  endingOf,
  FD,
  type News,
  type Order,
  PIN_FOLDER,
  RELAYED_SIGNALS,
} from './protocol.ts';

export interface SandboxSpec {
  bwrap: string;
  perl: string;
  plan: MountPlan;
  filter: Buffer;
  sharesNetwork: boolean;
  /** Where to listen on the sandbox's loopback. */
  listen: Address[];
  /** The links to hold in place. */
  links: readonly string[];
  /** For bubblewrap and the supervisor, not for the command. */
  env: NodeJS.ProcessEnv;
}

// Bubblewrap shares the terminal's process group, and would take the sandbox down with it on Ctrl-C.
const IGNORING_SIGNALS = `trap '' ${RELAYED_SIGNALS.map((signal) => signal.slice(3)).join(' ')}; exec "$@"`;
const MAX_ERROR_CHARACTERS = 2000;

/** A first bubblewrap, in whose namespace Perl has the right to pin links. It then becomes the sandbox proper. */
function pinningStage({ bwrap, perl, links }: SandboxSpec): string[] {
  if (links.length === 0) return [];
  const folders = [...new Set(links.map((link) => dirname(link)))];
  const alias = (folder: string): string => join(PIN_FOLDER, String(folders.indexOf(folder)));
  return [
    ...[bwrap, '--unshare-user', '--uid', '0', '--gid', '0', '--cap-add', 'ALL', '--die-with-parent'],
    ...['--dev-bind', '/', '/', '--tmpfs', PIN_FOLDER],
    ...folders.flatMap((folder) => ['--ro-bind', folder, alias(folder)]),
    ...[perl, '-e', linkPinsProgram(), ...links.map((link) => join(alias(dirname(link)), basename(link))), '--'],
  ];
}

function spawnSandbox(spec: SandboxSpec): ChildProcess {
  const feeds: Array<Uint8Array | string> = [];
  const feed = (content: Uint8Array | string): string => String(FD.errors + feeds.push(content));
  const options = [
    ...['--unshare-user', '--uid', String(process.getuid?.()), '--gid', String(process.getgid?.())],
    ...['--unshare-pid', '--unshare-ipc', ...(spec.sharesNetwork ? [] : ['--unshare-net'])],
    ...['--cap-drop', 'ALL', '--seccomp', feed(spec.filter), '--die-with-parent', '--chdir', '/'],
    ...mountArguments(spec.plan, feed),
  ];
  const sandbox = [spec.bwrap, '--args', feed(encodePath(`${options.join('\0')}\0`)), spec.perl, '-'];
  const child = spawn('/bin/sh', ['-c', IGNORING_SIGNALS, 'sh', ...pinningStage(spec), ...sandbox], {
    cwd: '/',
    env: spec.env,
    // Job control needs the terminal's session. Without one, the command gets a process group of its own.
    detached: !statusOf('self')?.hasTerminal,
    stdio: ['pipe', 1, 'pipe', 'ipc', 0, 2, ...feeds.map(() => 'pipe' as const)],
  });
  const pipes = [child.stdin, ...child.stdio.slice(FD.errors + 1)] as Writable[];
  // If bubblewrap ends without reading, its own error says why.
  for (const [index, content] of [supervisorProgram(), ...feeds].entries())
    pipes[index]?.on('error', () => {}).end(content);
  return child;
}

/** A sandbox that the write probe has confirmed, with nothing in it but its supervisor. */
export class Sandbox {
  readonly listeners: Array<{ address: Address; server: Server }> = [];
  /** How the command ended. It resolves once nothing in the sandbox is alive. */
  readonly ended: Promise<Ending>;
  readonly #child: ChildProcess;
  readonly #probed: Promise<string>;

  /** Throws a SandboxError unless the sandbox is confirmed. */
  static async open(spec: SandboxSpec): Promise<Sandbox> {
    const sandbox = new Sandbox(spec);
    try {
      const fault = await sandbox.#probed;
      if (fault === '') return sandbox;
      throw new SandboxError(
        'probe-failed',
        `The write probe failed: ${fault}.`,
        `Check that ${spec.bwrap} is your system’s own bubblewrap.`,
      );
    } catch (error) {
      await sandbox.close();
      throw error;
    }
  }

  private constructor(spec: SandboxSpec) {
    const child = spawnSandbox(spec);
    this.#child = child;
    let stderr = '';
    let ending: Ending = { code: null, signal: 'SIGKILL' };
    let isProbed = false;
    child.stderr?.on('data', (chunk) => {
      stderr = (stderr + chunk).slice(0, MAX_ERROR_CHARACTERS);
    });
    // The sandbox's init holds stderr open, and the kernel ends every other process along with it.
    this.ended = new Promise((resolve) => child.on('close', () => resolve(ending)));
    this.#probed = new Promise((resolve, reject) => {
      child.on('error', reject).on('close', () => reject(startFailure(spec.bwrap, stderr)));
      child.on('message', (news: News, server) => {
        if (news.type === 'ended') ending = endingOf(news);
        else if (isProbed) return;
        else if (news.type === 'listening') this.listeners.push({ address: news.address, server: server as Server });
        else {
          isProbed = true;
          resolve(decodePath(Buffer.from(news.fault, 'hex')));
        }
      });
    });
    this.send({ type: 'prepare', locked: spec.plan.pathsOf('locked'), listen: spec.listen });
  }

  /** Bubblewrap's process, which everything in the sandbox descends from. */
  get pid(): number {
    return this.#child.pid ?? Number.NaN;
  }

  /** An order that comes too late is dropped. */
  send(order: Order): void {
    this.#child.send(encodeOrder(order), () => {});
  }

  /** Ends whatever is still running. */
  async close(): Promise<void> {
    for (const { server } of this.listeners) server.close();
    if (this.#child.exitCode === null && this.#child.signalCode === null) {
      for (const pid of descendantsOf(this.pid).keys()) signalProcess(pid, 'SIGKILL');
      this.#child.kill('SIGKILL');
    }
    await this.ended;
  }
}
