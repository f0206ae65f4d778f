// What `run` and its supervisor inside the sandbox say to each other. Once the command has started, it can reach the
// supervisor, so nothing but the command's own end is taken from there.

/** On the sandbox's own loopback, below the ports that the kernel hands out. */
export const PROXY_PORT = 31128;

/** Descriptors of the supervisor. Its own stderr carries bubblewrap's errors. */
export const FD = { input: 4, errors: 5 } as const;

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
  { type: 'listening'; address: Address } | { type: 'probed'; fault: string | null } | ({ type: 'ended' } & Ending);
