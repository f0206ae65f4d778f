import { readFileSync, readlinkSync } from 'node:fs';
import type { Platform } from '../base/platform.ts';

/** A view of the running processes. Its methods throw for one that can't be read. */
export interface Processes {
  describe(pid: number): { parent: number; words: string[] };
  /** The files that are its standard input and output. */
  streamsOf(pid: number): string[];
}

const PROC: Processes = {
  describe: (pid) => ({
    parent: Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]),
    words: readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0'),
  }),
  streamsOf: (pid) => [0, 1].map((descriptor) => readlinkSync(`/proc/${pid}/fd/${descriptor}`)),
};

/** The module is slow to load, and few tool calls come here. */
function outputOf(program: string, ...args: string[]): string {
  const { execFileSync }: typeof import('node:child_process') = require('node:child_process');
  return execFileSync(program, args, { encoding: 'utf8', timeout: 2000, stdio: ['ignore', 'pipe', 'ignore'] });
}

const MACOS: Processes = {
  describe(pid) {
    const [parent, ...words] = outputOf('/bin/ps', '-ww', '-o', 'ppid=', '-o', 'command=', '-p', `${pid}`)
      .trim()
      .split(/\s+/);
    return { parent: Number(parent), words };
  },
  streamsOf: (pid) => outputOf('/usr/sbin/lsof', '-a', '-p', `${pid}`, '-d', '0,1', '-Fn').match(/(?<=^n).*/gm) ?? [],
};

export const processesOf = ({ name }: Platform): Processes => (name === 'darwin' ? MACOS : PROC);
