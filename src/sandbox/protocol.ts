// What `run` and its supervisor inside the sandbox say to each other. Once the command has started, it can reach the
// supervisor, so nothing but the command's own end is taken from there. They talk over Node's IPC channel, in lines
// of JSON. Paths and arguments can be any bytes, so text goes in hex.
import { constants } from 'node:os';
import { encodePath } from '../git/names.ts';

/** On the sandbox's own loopback, below the ports that the kernel hands out. */
export const PROXY_PORT = 31128;

/** Descriptors of the supervisor. Its own stdin carries its program, and its stderr bubblewrap's errors. */
export const FD = { channel: 3, input: 4, errors: 5 } as const;

/** Where the folders of links are mounted while the links are being pinned. */
export const PIN_FOLDER = '/dev/shm';

export const RELAYED_SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const;

export interface Address {
  host: string;
  port: number;
}

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export type Order =
  | { type: 'prepare'; locked: string[]; listen: Address[] }
  | { type: 'start'; command: string[]; cwd: string; env: NodeJS.ProcessEnv }
  | { type: 'signal'; signal: NodeJS.Signals };

export type News =
  /** Comes with the listening socket. */
  | { type: 'listening'; address: Address }
  /** `fault` is empty for a sandbox that holds. */
  | { type: 'probed'; fault: string }
  /** `signal` is 0 for a command that exited. */
  | { type: 'ended'; code: number; signal: number };

function wordsOf(order: Order): Array<string | number> {
  switch (order.type) {
    case 'prepare':
      return [order.locked.length, ...order.locked, ...order.listen.flatMap(({ host, port }) => [host, port])];
    case 'start': {
      const variables = Object.entries(order.env).flatMap(([name, value]) =>
        value === undefined ? [] : [`${name}=${value}`],
      );
      return [order.cwd, order.command.length, ...order.command, ...variables];
    }
    case 'signal':
      return [order.signal.slice('SIG'.length)];
  }
}

/** An order as the supervisor reads it: its type and its words, with NUL between them. */
export function encodeOrder(order: Order): string {
  return encodePath([order.type, ...wordsOf(order)].join('\0')).toString('hex');
}

/** A signal with no name, such as a real-time one, becomes the code that a shell would give. */
export function endingOf({ code, signal }: Extract<News, { type: 'ended' }>): Ending {
  if (!signal) return { code, signal: null };
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
  return name ? { code: null, signal: name as NodeJS.Signals } : { code: 128 + signal, signal: null };
}
