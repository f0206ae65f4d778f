import { spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { RulesealError } from '../base/errors.ts';
import { HOST_PLATFORM, type Platform } from '../base/platform.ts';
import { findProgram, trustedFolders } from '../base/programs.ts';

export interface SshResult {
  ok: boolean;
  stdout: Buffer;
  /** The last line of the program's stderr. */
  complaint: string;
}

/**
 * Runs an OpenSSH program so that a passphrase can come only from the terminal: no askpass program, and no agent unless
 * it is asked for. No file of the project can stand in for the program.
 */
export function runSsh(
  program: 'ssh-keygen' | 'ssh-add',
  args: readonly string[],
  options: { input?: Uint8Array; agent?: boolean; platform?: Platform; folders?: string[] } = {},
): SshResult {
  const { platform = HOST_PLATFORM, folders = trustedFolders() } = options;
  const file = findProgram(program, { platform, folders });
  if (!file) throw new RulesealError('program', `${program} could not be started.`, 'Install OpenSSH 8.2 or later.');
  // Without the variable, Windows' OpenSSH asks the system's agent.
  const noAgent = platform.name === 'win32' ? 'NUL' : undefined;
  const env = {
    ...process.env,
    PATH: folders.join(delimiter),
    SSH_AUTH_SOCK: options.agent ? process.env.SSH_AUTH_SOCK : noAgent,
    SSH_ASKPASS: undefined,
    SSH_ASKPASS_REQUIRE: 'never',
    DISPLAY: undefined,
    WAYLAND_DISPLAY: undefined,
  };
  const child = spawnSync(file, args, { env, input: options.input });
  const complaint = String(child.stderr ?? '')
    .trim()
    .split(/\r?\n/)
    .at(-1);
  return { ok: child.status === 0, stdout: child.stdout, complaint: complaint || `${program} was stopped` };
}
