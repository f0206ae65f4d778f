import { spawn } from 'node:child_process';

const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/**
 * Runs a program on a real pseudo-terminal. `answers` is a list of [prompt pattern, line to type], used in order.
 * Once they are used up, a program that still waits gets the end of input.
 */
export function runInTerminal(program, args, { answers = [], cwd, env }) {
  const command = `exec ${[program, ...args].map(quote).join(' ')}`;
  const child = spawn('script', ['-qefc', command, '/dev/null'], {
    cwd,
    env: { TERM: 'xterm', NO_COLOR: '1', ...env, SHELL: '/bin/sh' },
  });
  const waiting = [...answers];
  let output = '';
  let seen = 0;
  let timer;
  const giveUpAfter = (milliseconds) => {
    clearTimeout(timer);
    timer = setTimeout(() => child.stdin.end(), milliseconds);
  };
  giveUpAfter(120_000);
  child.stdin.on('error', () => {});
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
    if (waiting[0]?.[0].test(output.slice(seen))) {
      seen = output.length;
      child.stdin.write(`${waiting.shift()[1]}\n`);
    }
    giveUpAfter(/[\]:?] $/.test(output.slice(seen)) ? 5000 : 120_000);
  });
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (status) => {
      clearTimeout(timer);
      resolve({ status, output: output.replaceAll('\r\n', '\n'), unanswered: waiting.length });
    });
  });
}
