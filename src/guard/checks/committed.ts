import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import type { Platform } from '../../base/platform.ts';
import { foldPath } from '../../core/policy/fold.ts';
import { findCheckout, gitVariables } from '../../git/checkout.ts';
import { splitFields } from '../../git/names.ts';
import { runGit } from '../../git/run.ts';

const TIMEOUT_MS = 10_000;

/** Whether HEAD has this file or folder. Where git can't say, it counts as committed, so that the check holds. */
export function isCommitted(path: string, platform: Platform): boolean {
  const cwd = platform.native(posix.dirname(path));
  const checkout = existsSync(cwd) && findCheckout(cwd);
  if (!checkout) return true;
  const options = { cwd, env: gitVariables(checkout), timeout: TIMEOUT_MS, accept: 'any' } as const;
  const { status, stdout } = runGit(['ls-tree', '-z', '--name-only', 'HEAD'], options);
  return status !== 0 || splitFields(stdout).some((name) => foldPath(name) === foldPath(posix.basename(path)));
}
