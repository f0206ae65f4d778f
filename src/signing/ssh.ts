import { spawnSync } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import { codeOf, RulesealError } from '../base/errors.ts';

export interface SshResult {
  ok: boolean;
  stdout: Buffer;
  /** The last line of the program's stderr. */
  complaint: string;
}

/**
 * Runs an OpenSSH program so that a passphrase can come only from the terminal: no askpass program, and no agent unless
 * it is asked for. A project's own `node_modules/.bin` cannot stand in for the program.
 */
export function runSsh(
  program: 'ssh-keygen' | 'ssh-add',
  args: readonly string[],
  options: { input?: Uint8Array; agent?: boolean } = {},
): SshResult {
  const { SSH_AUTH_SOCK, PATH = '' } = process.env;
  const folders = PATH.split(delimiter).filter((folder) => isAbsolute(folder) && !folder.includes('node_modules'));
  const env = {
    ...process.env,
    PATH: folders.join(delimiter),
    SSH_AUTH_SOCK: options.agent ? SSH_AUTH_SOCK : undefined,
    SSH_ASKPASS: undefined,
    SSH_ASKPASS_REQUIRE: 'never',
    DISPLAY: undefined,
    WAYLAND_DISPLAY: undefined,
  };
  const child = spawnSync(program, args, { env, input: options.input });
  if (codeOf(child.error) === 'ENOENT')
    throw new RulesealError('program', `${program} could not be started.`, 'Install OpenSSH 8.2 or later.');
  const complaint = String(child.stderr ?? '')
    .trim()
    .split(/\r?\n/)
    .at(-1);
  return { ok: child.status === 0, stdout: child.stdout, complaint: complaint || `${program} was stopped` };
}
