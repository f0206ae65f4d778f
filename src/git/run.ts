import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { codeOf, RulesealError } from '../base/errors.ts';
import { findProgram } from '../base/programs.ts';

export interface GitOptions {
  cwd: string;
  /** Added to the environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  input?: string | Uint8Array;
  /** Exit codes that are an answer, not a failure. Default: 0 alone. */
  accept?: readonly number[] | 'any';
  /** Milliseconds after which `runGit` kills git, and throws. */
  timeout?: number;
}

export interface GitResult {
  status: number;
  stdout: Buffer;
  stderr: string;
}

// Replace refs and grafts would let a clone show one history and push another. Before git 2.42 the setting
// core.useReplaceRefs overrides the variable, so both are needed.
const FIXED_ARGUMENTS = ['-c', 'core.useReplaceRefs=false'];
const FIXED_ENVIRONMENT = {
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_GRAFT_FILE: '/dev/null/none',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_DIFF_OPTS: undefined,
  GIT_EXTERNAL_DIFF: undefined,
  GIT_LITERAL_PATHSPECS: undefined,
  GIT_GLOB_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  LC_ALL: 'C',
};

let inherited: NodeJS.ProcessEnv | undefined;

function environment(options: GitOptions): NodeJS.ProcessEnv {
  inherited ??= { ...process.env, ...FIXED_ENVIRONMENT };
  return { ...inherited, ...options.env };
}

const noGit = (): RulesealError =>
  new RulesealError('git', 'git could not be started.', 'Install git 2.39 or later, and put it on PATH.');

let program: string | undefined;

/** The path of git. A `git.exe` in the repository must never answer for it. */
export function gitProgram(): string {
  program ??= findProgram('git');
  if (program) return program;
  throw noGit();
}

export function gitFailure(args: readonly string[], cause: unknown): RulesealError {
  if (codeOf(cause) === 'ENOENT') return noGit();
  const command = args.find((word, index) => !word.startsWith('-') && args[index - 1] !== '-c');
  return new RulesealError('git', `git ${command} failed: ${String(cause).trim() || 'it gave no reason'}`);
}

/** Runs git to its end. */
export function runGit(args: readonly string[], options: GitOptions): GitResult {
  const { cwd, input, accept = [0], timeout } = options;
  const child = spawnSync(gitProgram(), [...FIXED_ARGUMENTS, ...args], {
    cwd,
    input,
    timeout,
    killSignal: 'SIGKILL',
    env: environment(options),
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (child.status === null) throw gitFailure(args, child.error ?? `stopped by ${child.signal}`);
  const stderr = child.stderr.toString();
  if (accept !== 'any' && !accept.includes(child.status)) throw gitFailure(args, stderr);
  return { status: child.status, stdout: child.stdout, stderr };
}

/** Starts git, for a caller that talks to it while it runs. */
export function startGit(args: readonly string[], options: GitOptions): ChildProcessWithoutNullStreams {
  return spawn(gitProgram(), [...FIXED_ARGUMENTS, ...args], { cwd: options.cwd, env: environment(options) });
}

/** Yields git's output as it comes, and throws at the end if git failed. Leaving the loop early stops git. */
export async function* streamGit(args: readonly string[], options: GitOptions): AsyncGenerator<Buffer> {
  const child = startGit(args, options);
  let stderr = '';
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  const ended = new Promise<unknown>((resolve) => {
    child.on('error', resolve).on('close', (status) => resolve(status === 0 ? null : stderr));
  });
  child.stdin.on('error', () => {}).end(options.input);
  try {
    yield* child.stdout;
    const failure = await ended;
    if (failure !== null) throw gitFailure(args, failure);
  } finally {
    child.kill();
  }
}
