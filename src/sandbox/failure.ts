import { readFileSync } from 'node:fs';
import { RulesealError } from '../base/errors.ts';

export type SandboxFault =
  | 'unsupported-platform'
  | 'bwrap-missing'
  | 'perl-missing'
  | 'userns-off'
  | 'helper-writable'
  | 'probe-failed'
  | 'sandbox-failed';

/** The sandbox could not be confirmed, so the command was not started. */
export class SandboxError extends RulesealError<SandboxFault> {}

/** Each switch that turns user namespaces off: its name, the value that means off, and the fix. */
const SWITCHES = [
  ['user.max_user_namespaces', '0', 'Have an administrator run `sysctl user.max_user_namespaces=15000`.'],
  ['kernel.unprivileged_userns_clone', '0', 'Have an administrator run `sysctl kernel.unprivileged_userns_clone=1`.'],
  [
    'kernel.apparmor_restrict_unprivileged_userns',
    '1',
    'Have an administrator give bwrap an AppArmor profile that allows `userns`.',
  ],
] as const;

const NAMESPACE_REFUSED = /new namespace|namespace failed|[ug]id map|RTM_NEW(ADDR|LINK)/i;

function kernelSetting(name: string): string | null {
  try {
    return readFileSync(`/proc/sys/${name.replace('.', '/')}`, 'utf8').trim();
  } catch {
    return null;
  }
}

/** Names the cause of a sandbox that ended before it was confirmed, from what bubblewrap wrote. */
export function startFailure(bwrap: string, stderr: string): SandboxError {
  const said = stderr.trim();
  if (NAMESPACE_REFUSED.test(said)) {
    const found = SWITCHES.find(([name, off]) => kernelSetting(name) === off);
    return new SandboxError(
      'userns-off',
      `User namespaces are off here${found ? `: ${found[0]} is ${found[1]}` : ''}.`,
      found?.[2] ?? 'Run it outside this container or sandbox, or start that with user namespaces allowed.',
    );
  }
  return new SandboxError(
    'sandbox-failed',
    `${bwrap} did not set the sandbox up: ${said || 'it ended without a word'}`,
    'Check that `bwrap --unshare-all --ro-bind / / --proc /proc true` works here.',
  );
}
