import { spawn } from 'node:child_process';
import { codeOf, messageOf, RulesealError } from '../base/errors.ts';
import { launcherOf } from '../base/programs.ts';
import { redactSecrets } from '../secrets/redact.ts';

export interface ProgramCall {
  /** For messages. */
  name: string;
  program: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Without it, stdin is closed. */
  input?: string;
  timeoutSeconds: number;
}

export interface ProgramResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

const MAX_OUTPUT_BYTES = 1024 * 1024;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The error for a program that ran and failed, with the end of what it said. */
export function programFailure(name: string, said: string, status: number | null): RulesealError {
  const cause = redactSecrets(said).text.trim().slice(-1000) || 'it gave no reason';
  return new RulesealError(
    'program',
    `${name} failed (exit ${status ?? 'by signal'}): ${cause}`,
    'Check that it works by itself, and is logged in.',
  );
}

/** Runs a program to its end. It and its children are killed at the timeout, and if this process is interrupted. */
export function runProgram({
  name,
  program,
  args,
  cwd,
  env,
  input,
  timeoutSeconds,
}: ProgramCall): Promise<ProgramResult> {
  return new Promise((resolve, reject) => {
    const [file = program, ...script] = launcherOf(program);
    const child = spawn(file, [...script, ...args], {
      cwd,
      env,
      detached: true,
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    });
    const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
    const killGroup = (): void => {
      try {
        if (child.pid) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // Its group has ended, or this system has no process groups.
        child.kill('SIGKILL');
      }
    };
    const release = (): void => {
      clearTimeout(timer);
      for (const signal of SIGNALS) process.off(signal, interrupt);
    };
    const fail = (message: string, next?: string): void => {
      release();
      killGroup();
      child.stdout?.destroy();
      child.stderr?.destroy();
      reject(new RulesealError('program', message, next));
    };
    const interrupt = (): void => fail(`${name} was interrupted.`);
    const timer = setTimeout(
      () => fail(`${name} timed out: it gave no answer in ${timeoutSeconds} s.`, 'Try again with a longer --timeout.'),
      timeoutSeconds * 1000,
    );
    for (const signal of SIGNALS) process.on(signal, interrupt);
    let bytes = 0;
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream]?.on('data', (chunk: Buffer) => {
        output[stream].push(chunk);
        bytes += chunk.length;
        if (bytes > MAX_OUTPUT_BYTES) fail(`${name} printed more than ${MAX_OUTPUT_BYTES} bytes.`);
      });
    }
    // A program may answer without reading its input.
    child.stdin?.on('error', () => {}).end(input);
    child.on('error', (error) => {
      if (codeOf(error) === 'ENOENT')
        fail(`${program} was not found on PATH.`, 'Install it, or choose another --backend.');
      else fail(`${name} could not be started: ${messageOf(error)}`);
    });
    // A helper that it left running would hold the pipes open.
    child.on('exit', killGroup).on('close', (status) => {
      release();
      resolve({
        status,
        stdout: Buffer.concat(output.stdout).toString(),
        stderr: Buffer.concat(output.stderr).toString(),
      });
    });
  });
}
