import { join } from 'node:path';
import { bundleDir } from '../../base/bundle.ts';
import { RulesealError } from '../../base/errors.ts';
import type { GuardPolicy } from '../../clone/head-policy.ts';
import type { Checkout } from '../../git/checkout.ts';
import type { Deadline } from '../../guard/deadline.ts';

/** What `policy.cjs` prints. */
export type Compiled = { policy: GuardPolicy } | { fault: string };

/**
 * Compiles HEAD's policy in another process, since nothing in this one could interrupt a git that hangs. At the
 * deadline it is left to finish, so that in a huge repository a later call finds the cache filled.
 */
export async function compileApart(checkout: Checkout, deadline: Deadline): Promise<GuardPolicy> {
  const { spawn } = await import('node:child_process');
  const left = deadline.left();
  const args = [join(bundleDir, 'policy.cjs'), JSON.stringify(checkout)];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const chunks: Buffer[] = [];
  child.stdout.on('data', (chunk) => chunks.push(chunk));
  await new Promise((resolve, reject) => {
    const giveUp = (): void => {
      child.stdout.destroy();
      child.unref();
      reject(deadline.missed());
    };
    setTimeout(giveUp, left).unref();
    child.on('error', reject).on('close', resolve);
  });
  const compiled: Compiled = JSON.parse(Buffer.concat(chunks).toString() || '{"fault":"reading it crashed."}');
  if ('policy' in compiled) return compiled.policy;
  throw new RulesealError(
    'config',
    `The policy at HEAD cannot be used: ${compiled.fault}`,
    'Stop, and ask a person to repair it. `git ruleseal doctor` shows the fault.',
  );
}
