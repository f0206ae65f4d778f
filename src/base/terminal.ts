import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { type Colours, coloursFor } from './colour.ts';
import { RulesealError } from './errors.ts';
import { HOST_PLATFORM } from './platform.ts';
import { findProgram } from './programs.ts';

/** A conversation with the person at the controlling terminal. Nothing piped into the process can answer it. */
export interface Terminal {
  readonly colours: Colours;
  say(text: string): void;
  /** One trimmed line, or null at the end of input. */
  ask(question: string): string | null;
  /** Only `y` and `yes` agree. */
  confirm(question: string): boolean;
  /** Shows a long text in the person's pager, or prints it if the pager fails. */
  page(text: string): void;
  close(): void;
}

/** Windows' console reads and writes a legacy code page. This switches it to UTF-8, and returns the way back. */
function useUtf8(input: number): () => void {
  const chcp = HOST_PLATFORM.name === 'win32' && findProgram('chcp');
  if (!chcp) return () => {};
  const run = (...args: string[]) => String(spawnSync(chcp, args, { stdio: [input, 'pipe', 'ignore'] }).stdout);
  const before = /\d+/.exec(run()) ?? [];
  run('65001');
  return () => void run(...before);
}

function readLine(descriptor: number): string | null {
  const bytes: number[] = [];
  const byte = Buffer.alloc(1);
  while (readSync(descriptor, byte) === 1) {
    if (byte[0] === 0x0a) return Buffer.from(bytes).toString().trim();
    bytes.push(byte.readUInt8());
  }
  return null;
}

/** Opens the terminal, or throws `no-terminal` with the given next step. */
export function openTerminal(next: string): Terminal {
  let input: number;
  let output: number;
  try {
    input = openSync(HOST_PLATFORM.terminal.input, 'r');
    output = openSync(HOST_PLATFORM.terminal.output, 'w');
  } catch {
    throw new RulesealError('no-terminal', 'This needs a person at a terminal, and there is no terminal here.', next);
  }
  const restore = useUtf8(input);
  const write = (text: string): void => {
    const bytes = Buffer.from(text);
    for (let done = 0; done < bytes.length; ) done += writeSync(output, bytes, done);
  };
  const ask = (question: string): string | null => {
    write(`${question} `);
    return readLine(input);
  };
  return {
    colours: coloursFor({ isTTY: true }),
    say: (text) => write(`${text}\n`),
    ask,
    confirm: (question) => isYes(ask(`${question} [y/N]`) ?? ''),
    page: (text) => {
      // No git setting picks the pager: a repository's config must not decide what an approver sees.
      const { GIT_PAGER, PAGER, LESS = 'FRX' } = process.env;
      const pager = spawnSync(GIT_PAGER || PAGER || 'less', {
        shell: true,
        input: `${text}\n`,
        stdio: ['pipe', output, 'ignore'],
        env: { ...process.env, LESS, NoDefaultCurrentDirectoryInExePath: '1' },
      });
      if (pager.status !== 0 && !pager.signal) write(`${text}\n`);
    },
    close: () => {
      restore();
      closeSync(input);
      closeSync(output);
    },
  };
}

export const isYes = (answer: string): boolean => /^y(es)?$/i.test(answer);
