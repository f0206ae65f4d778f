import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';

const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;

function startWithScript(program, args, { cwd, env }) {
  const command = `exec ${[program, ...args].map(quote).join(' ')}`;
  const child = spawn('script', ['-qefc', command, '/dev/null'], { cwd, env: { ...env, SHELL: '/bin/sh' } });
  child.stdin.on('error', () => {});
  return {
    onText: (listener) => child.stdout.setEncoding('utf8').on('data', listener),
    type: (line) => child.stdin.write(`${line}\n`),
    endInput: () => child.stdin.end(),
    ended: once(child, 'close').then(([status]) => status),
  };
}

/** Only Linux has a `script` that takes a pipe for its input. `.ci/tools/pty` installs node-pty elsewhere. */
function startWithNodePty(program, args, options) {
  const { spawn } = createRequire(new URL('../../.tools/pty/', import.meta.url))('node-pty');
  const child = spawn(program, args, { ...options, cols: 400 });
  return {
    onText: (listener) => child.onData(listener),
    type: (line) => child.write(`${line}\r`),
    endInput: () => child.write(process.platform === 'win32' ? '\x1a\r' : '\x04'),
    ended: new Promise((resolve) => child.onExit(({ exitCode }) => resolve(exitCode))),
  };
}

const start = process.platform === 'linux' && !process.env.RULESEAL_TEST_PTY ? startWithScript : startWithNodePty;

/**
 * Runs a program on a real pseudo-terminal. `answers` is a list of [prompt pattern, line to type], used in order.
 * `standing` ones answer whenever they fit.
 * Once they are used up, a program that still waits gets the end of input.
 */
export async function runInTerminal(program, args, { answers = [], standing = [], cwd, env }) {
  const terminal = start(program, args, { cwd, env: { TERM: 'xterm', NO_COLOR: '1', ...env } });
  const waiting = [...answers];
  let output = '';
  let seen = 0;
  let timer;
  const giveUpAfter = (milliseconds) => {
    clearTimeout(timer);
    timer = setTimeout(terminal.endInput, milliseconds);
  };
  giveUpAfter(120_000);
  terminal.onText((text) => {
    output += text;
    const fits = ([prompt]) => prompt.test(output.slice(seen));
    const answer = waiting[0] && fits(waiting[0]) ? waiting.shift() : standing.find(fits);
    if (answer) {
      seen = output.length;
      terminal.type(answer[1]);
    }
    giveUpAfter(/[\]:?] $/.test(output.slice(seen)) ? 5000 : 120_000);
  });
  const status = await terminal.ended;
  clearTimeout(timer);
  return { status, output: output.replaceAll('\r\n', '\n'), unanswered: waiting.length };
}
