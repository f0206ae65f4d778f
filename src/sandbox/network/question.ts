import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { closeSync, openSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { descendantsOf, freeze, signalProcess, statusOf } from '../processes.ts';

// Runs in a session of its own, where job control doesn't apply: a shell in the sandbox may hold the foreground.
// It drops what was typed ahead, reads one line, and puts the terminal's modes back. Ctrl-C ends the line, and the end
// of descriptor 3 ends the question.
const DIALOGUE = `
saved=$(stty -g) || exit 1
trap 'stty "$saved"; trap "" TERM; kill 0' EXIT
trap 'exit 1' TERM
(read -r _ <&3; kill 0) >/dev/null &
stty -icanon min 0 time 0 && cat >/dev/null
stty sane -isig eol '^C'
printf %s "$1" >&2
dd bs=256 count=1 2>/dev/null
`;

// Ends any escape sequence that the command left open, and undoes colours and character sets that could hide text.
const PLAIN_TEXT = '\x18\x0f\x1b(B\x1b[0m';
const CLEAR_BELOW = '\x1b[J';

/** True when the terminal is this job's: not, say, the shell's, with the job in the background. */
function ownsTerminal(sandboxPid: number): boolean {
  const self = statusOf('self');
  if (!self?.hasTerminal) return false;
  return [self, ...descendantsOf(sandboxPid).values()].some(({ group }) => group === self.foreground);
}

function readAnswer(question: string, env: NodeJS.ProcessEnv, cancel: AbortSignal): Promise<string | null> {
  const terminal = openSync('/dev/tty', 'r+');
  const dialogue = spawn('/bin/sh', ['-c', DIALOGUE, 'sh', question], {
    cwd: '/',
    env,
    detached: true,
    stdio: [terminal, 'pipe', terminal, 'pipe'],
  });
  closeSync(terminal);
  const giveUp = (): void => void dialogue.stdio[3]?.destroy();
  cancel.addEventListener('abort', giveUp);
  // The watcher of descriptor 3 misses its SIGTERM if it has had no turn to run yet.
  dialogue.on('exit', giveUp);
  let line: string | null = null;
  dialogue.stdout?.on('data', (chunk) => {
    line = (line ?? '') + chunk;
  });
  return new Promise((resolve) => {
    dialogue.on('error', () => resolve(null));
    dialogue.on('close', () => {
      cancel.removeEventListener('abort', giveUp);
      resolve(line);
    });
  });
}

/**
 * Asks whether the sandbox may connect to `host:port`; null if there is nobody to ask. The sandbox is stopped
 * meanwhile, so an agent that owns the terminal neither draws over the question nor takes the answer. The answer is a
 * number that only the screen shows, so that no key meant for the agent, and no reply of the terminal, can be a yes.
 */
export async function askPerson(
  label: string,
  sandboxPid: number,
  env: NodeJS.ProcessEnv,
  cancel: AbortSignal,
): Promise<boolean | null> {
  if (!ownsTerminal(sandboxPid)) return null;
  const thaw = freeze(sandboxPid);
  try {
    const code = String(randomInt(1000, 10_000));
    const question = `${PLAIN_TEXT}\n${CLEAR_BELOW}ruleseal: the sandboxed command is paused. It wants to connect to ${label}.\nType ${code} to allow that until it ends, or press Enter to refuse: `;
    const line = await readAnswer(question, env, cancel);
    return line === null ? null : stripVTControlCharacters(line).trim() === code;
  } catch {
    return null;
  } finally {
    thaw();
    // Full-screen programs redraw on this.
    for (const pid of descendantsOf(sandboxPid).keys()) signalProcess(pid, 'SIGWINCH');
  }
}
