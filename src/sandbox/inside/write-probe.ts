import { chmodSync, closeSync, mkdirSync, openSync, readFileSync, rmdirSync, statSync } from 'node:fs';
import { codeOf } from '../../base/errors.ts';
import { encodePath } from '../../git/names.ts';

/** The code of the error that an attempt ends in; undefined if it works. */
function refusalOf(attempt: () => void): string | undefined {
  try {
    attempt();
    return undefined;
  } catch (error) {
    return codeOf(error) ?? 'an error';
  }
}

/** Really writes, in a way that leaves everything as it was if the write goes through. */
function tryWrite(path: string): string | undefined {
  const target = encodePath(path);
  const refusal = refusalOf(() => {
    const stats = statSync(target);
    if (stats.isFile()) return closeSync(openSync(target, 'r+'));
    if (!stats.isDirectory()) return chmodSync(target, stats.mode);
    const probe = encodePath(`${path}/.ruleseal-probe-${Math.random().toString(36).slice(2)}`);
    mkdirSync(probe);
    rmdirSync(probe);
  });
  // A refusal by permissions says nothing about the mount, and the owner could lift it.
  const isUndecided = refusal === 'EACCES' || refusal === 'ETXTBSY' || refusal === 'EPERM';
  return isUndecided ? refusalOf(() => chmodSync(target, statSync(target).mode)) : refusal;
}

/** Why this process is not confined as it should be; null if it is. */
export function probeConfinement(locked: readonly string[]): string | null {
  for (const path of locked) {
    // Root sees into more folders outside than it does in here.
    if (refusalOf(() => statSync(encodePath(path))) === 'EACCES') continue;
    const refusal = tryWrite(path);
    if (refusal === undefined) return `a write to ${path} went through`;
    if (refusal !== 'EROFS') return `a write to ${path} ended in ${refusal}, not in "Read-only file system"`;
  }
  const status = readFileSync('/proc/self/status', 'utf8');
  if (!/^CapPrm:\s+0+$/m.test(status)) return 'the process still has capabilities';
  return /^Seccomp:\s+2$/m.test(status) ? null : 'the system call filter is not in force';
}
