import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RulesealError } from '../base/errors.ts';
import { withTemporaryFolder } from '../base/files.ts';
import { posixShell } from '../base/posix-shell.ts';
import type { Client } from '../settings/backend-names.ts';
import { programFailure, runProgram } from './program.ts';

/** Something that answers a prompt. */
export interface Model {
  name: string;
  ask(prompt: string): Promise<string>;
}

interface Invocation {
  /** `aside` is a folder for the client's own files, outside the empty one that it starts in. */
  args(prompt: string, aside: string): string[];
  env?: Record<string, string>;
  /** The key that holds the answer, where the client prints JSON. */
  answerKey?: string;
}

// Linux passes at most 128 KiB in one argument.
const MAX_PROMPT_BYTES = 120 * 1024;

function geminiPolicy(aside: string): string {
  const path = join(aside, 'deny.toml');
  writeFileSync(path, '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n');
  return path;
}

const flags = (text: string): string[] => text.split(' ');

/** How each client answers one prompt with no tool that writes. */
const INVOCATIONS: Record<Client, Invocation> = {
  claude: {
    args: (prompt) => [
      '-p',
      prompt,
      '--tools',
      '',
      ...flags('--strict-mcp-config --safe-mode --no-session-persistence --output-format json'),
    ],
    answerKey: 'result',
  },
  codex: {
    args: (prompt) => [...flags('exec -s read-only --ephemeral --disable shell_tool --skip-git-repo-check'), prompt],
  },
  gemini: {
    args: (prompt, aside) => [
      '-p',
      prompt,
      '--policy',
      geminiPolicy(aside),
      ...flags('--skip-trust --output-format json'),
    ],
    answerKey: 'response',
  },
  copilot: {
    args: (prompt) => [
      '-p',
      prompt,
      ...flags('-s --available-tools view --no-custom-instructions --disable-builtin-mcps --no-ask-user'),
    ],
  },
  opencode: { args: (prompt) => ['run', '--pure', prompt], env: { OPENCODE_PERMISSION: '{"*":"deny"}' } },
  pi: {
    args: (prompt) => [...flags('--no-tools --no-extensions --no-context-files --no-skills --no-session -p'), prompt],
  },
};

/** The answer in a client's JSON, or the failure that it reports there. */
function unwrap(stdout: string, key: string): { text: string; failed: boolean } {
  try {
    const parsed = JSON.parse(stdout.slice(Math.max(0, stdout.search(/^[[{]/m))));
    // In verbose mode, Claude Code prints every message, and the result last.
    const report = Array.isArray(parsed) ? parsed.at(-1) : parsed;
    const failed = report.is_error === true || typeof report[key] !== 'string';
    return { text: String(report[key] ?? report.error?.message ?? stdout), failed };
  } catch {
    return { text: stdout, failed: true };
  }
}

/** The user's own CLI, started in an empty folder, so that the rule files under review cannot instruct it. */
export function clientModel(name: Client, timeoutSeconds: number): Model {
  const { args, env: extra, answerKey } = INVOCATIONS[name];
  const ask = async (prompt: string): Promise<string> => {
    if (Buffer.byteLength(prompt) > MAX_PROMPT_BYTES)
      throw new RulesealError(
        'limit',
        `The prompt for ${name} has more than ${MAX_PROMPT_BYTES} bytes.`,
        'Name one spec file with --spec, or use --backend command.',
      );
    return withTemporaryFolder(async (aside) => {
      const cwd = join(aside, 'empty');
      mkdirSync(cwd);
      // Git's variables would lead the client back to the repository.
      const inherited = Object.entries(process.env).filter(([key]) => !/^(?:GIT_(?!SSL)|OLDPWD$|INIT_CWD$)/.test(key));
      const env = { ...Object.fromEntries(inherited), ...extra, PWD: cwd };
      const call = { name, program: name, args: args(prompt.replaceAll('\0', ''), aside), cwd, env, timeoutSeconds };
      const { status, stdout, stderr } = await runProgram(call);
      const { text, failed } = answerKey ? unwrap(stdout, answerKey) : { text: stdout, failed: false };
      if (status !== 0 || failed) throw programFailure(name, `${stderr}\n${text}`, status);
      return text;
    });
  };
  return { name, ask };
}

/** A shell command of the user's, in the current folder: the prompt goes to its stdin, and its stdout is the answer. */
export function commandModel(command: string, timeoutSeconds: number): Model {
  const ask = async (input: string): Promise<string> => {
    const name = 'The command';
    const call = {
      name,
      program: posixShell(),
      args: ['-c', command],
      cwd: process.cwd(),
      env: process.env,
      input,
      timeoutSeconds,
    };
    const { status, stdout, stderr } = await runProgram(call);
    if (status !== 0) throw programFailure(name, stderr, status);
    return stdout;
  };
  return { name: 'command', ask };
}
