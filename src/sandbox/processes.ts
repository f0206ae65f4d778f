import { readdirSync, readFileSync } from 'node:fs';

export interface ProcessStatus {
  /** `T` for a stopped process. */
  state: string;
  parent: number;
  group: number;
  hasTerminal: boolean;
  /** The group that is in the foreground of its terminal. */
  foreground: number;
}

const MAX_FREEZE_ROUNDS = 100;
const MAX_STOP_MS = 1000;

/** Null for a process that has gone. */
export function statusOf(pid: number | 'self'): ProcessStatus | null {
  try {
    const line = readFileSync(`/proc/${pid}/stat`, 'latin1');
    // pid (name) state ppid pgrp session tty_nr tpgid …, where the name may hold anything.
    const [state = '', parent, group, , terminal, foreground] = line.slice(line.lastIndexOf(')') + 2).split(' ');
    const hasTerminal = terminal !== '0';
    return { state, parent: Number(parent), group: Number(group), hasTerminal, foreground: Number(foreground) };
  } catch {
    return null;
  }
}

/** Everything below a process, parents first. Nothing leaves a sandbox's tree: its init adopts the orphans. */
export function descendantsOf(root: number): Map<number, ProcessStatus> {
  const all = readdirSync('/proc').flatMap((name) => {
    const status = /^\d+$/.test(name) ? statusOf(Number(name)) : null;
    return status ? [{ pid: Number(name), status }] : [];
  });
  const found = new Map<number, ProcessStatus>();
  const parents = [root];
  for (const parent of parents) {
    for (const { pid, status } of all) {
      if (status.parent !== parent || found.has(pid)) continue;
      found.set(pid, status);
      parents.push(pid);
    }
  }
  return found;
}

export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended.
  }
}

/** Returns once the process has stopped or ended. One that is stuck in the kernel is not waited for long. */
function stop(pid: number): void {
  signalProcess(pid, 'SIGSTOP');
  const pause = new Int32Array(new SharedArrayBuffer(4));
  const end = Date.now() + MAX_STOP_MS;
  while (!'TtZ'.includes(statusOf(pid)?.state ?? 'Z') && Date.now() < end) Atomics.wait(pause, 0, 0, 1);
}

/**
 * Stops everything below a process, and returns the function that lets it go on. Parents stop first and go on last,
 * so that no shell sees its job stop. What was stopped already stays so.
 */
export function freeze(root: number): () => void {
  const stopped = new Set<number>();
  for (let round = 0, before = -1; stopped.size > before && round < MAX_FREEZE_ROUNDS; round++) {
    before = stopped.size;
    for (const [pid, { state }] of descendantsOf(root)) {
      if (state === 'T' || stopped.has(pid)) continue;
      stop(pid);
      stopped.add(pid);
    }
  }
  return () => {
    for (const pid of [...stopped].reverse()) signalProcess(pid, 'SIGCONT');
  };
}
