import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, fstatSync, openSync, readdirSync, readFileSync, readlinkSync, statSync, writeSync } from 'node:fs';
import { createServer } from 'node:net';
import { codeOf } from '../../base/errors.ts';
import { readIfPresent } from '../../base/files.ts';
import { visible } from '../../base/text.ts';
import { statusOf } from '../processes.ts';
import { type Address, type Ending, FD, type News, type Order, RELAYED_SIGNALS } from '../protocol.ts';
import { probeConfinement } from './write-probe.ts';

/** How far apart the same signal reaches this process and `run`, when it is sent to their whole group. */
const ECHO_MS = 50;
const O_CLOEXEC = 0o2000000;

function tell(news: News, then?: () => void): void {
  process.send?.(news, undefined, undefined, then);
}

/** Listens on the sandbox's loopback, and hands the socket to `run`, which accepts the connections outside. */
function handOver(address: Address): Promise<void> {
  return new Promise((resolve) => {
    const server = createServer().on('error', () => resolve());
    server.listen(address, () => {
      process.send?.({ type: 'listening', address } satisfies News, server, undefined, () =>
        server.close(() => resolve()),
      );
    });
  });
}

/** A descriptor that the caller left open leads past the mounts. Node's own are all marked to close on exec. */
function closeInherited(): void {
  for (const descriptor of readdirSync('/proc/self/fd').map(Number)) {
    const flags = /^flags:\s+(\d+)/m.exec(readIfPresent(`/proc/self/fdinfo/${descriptor}`)?.toString() ?? '')?.[1];
    if (descriptor > FD.errors && flags && !(Number.parseInt(flags, 8) & O_CLOEXEC)) closeSync(descriptor);
  }
}

/** A file that was opened outside could be opened again through /proc, for writing. So it is opened afresh in here. */
function confinedInput(): number {
  try {
    const outside = fstatSync(FD.input);
    const path = readlinkSync(`/proc/self/fd/${FD.input}`);
    const isUnread = /^pos:\s+0$/m.test(readFileSync(`/proc/self/fdinfo/${FD.input}`, 'utf8'));
    if (outside.isFile() && isUnread && statSync(path).ino === outside.ino) return openSync(path, 'r');
  } catch {
    // The file is out of sight in here, as a here-document is.
  }
  return FD.input;
}

function start({ command: [program = '', ...words], cwd, env }: Extract<Order, { type: 'start' }>): ChildProcess {
  const end = (ending: Ending): void => tell({ type: 'ended', ...ending }, () => process.exit());
  closeInherited();
  const child = spawn(program, words, { cwd, env, stdio: [confinedInput(), 1, FD.errors] });
  closeSync(FD.input);
  child.on('exit', (code, signal) => end({ code, signal }));
  child.on('error', (error) => {
    // A search of PATH ends in EACCES if one of its folders is closed to this user.
    const isMissing = codeOf(error) === 'ENOENT' || (codeOf(error) === 'EACCES' && !program.includes('/'));
    const why = isMissing ? 'command not found in the sandbox' : `cannot be run (${codeOf(error)})`;
    writeSync(FD.errors, `ruleseal: ${visible(program)}: ${why}\n`);
    end({ code: isMissing ? 127 : 126, signal: null });
  });
  // A program that handles Ctrl-Z stops only itself, and the shell is waiting for the whole job.
  process.on('SIGCHLD', () => {
    if (child.pid && statusOf(child.pid)?.state === 'T' && statusOf('self')?.hasTerminal) process.kill(0, 'SIGTSTP');
  });
  return child;
}

/** Confirms the sandbox from inside, then runs the command and passes signals on to it. */
export function supervise(): void {
  let child: ChildProcess | undefined;
  const heard = new Map<string, number>();
  // What the terminal sends reaches the command by itself, and must not reach it twice.
  for (const signal of RELAYED_SIGNALS) process.on(signal, () => child && heard.set(signal, Date.now()));
  process.on('disconnect', () => process.exit());
  process.on('message', async (order: Order) => {
    if (order.type === 'prepare') {
      const fault = probeConfinement(order.locked);
      if (fault === null) for (const address of order.listen) await handOver(address);
      tell({ type: 'probed', fault });
    } else if (order.type === 'start') {
      child = start(order);
    } else {
      const since = Date.now() - 10 * ECHO_MS;
      setTimeout(() => (heard.get(order.signal) ?? 0) < since && child?.kill(order.signal), ECHO_MS);
    }
  });
}
