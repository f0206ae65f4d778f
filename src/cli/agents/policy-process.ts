import { join } from 'node:path';
import { bundleDir } from '../../base/bundle.ts';
import type { HeadPolicy } from '../../clone/policy-cache.ts';
import type { Checkout } from '../../git/checkout.ts';
import type { Deadline } from '../../guard/deadline.ts';
import { unusablePolicy } from '../../guard/make-context.ts';

/** What `policy.cjs` prints. */
export type Compiled = { policy: HeadPolicy } | { fault: string };

/**
 * Compiles HEAD's policy in another process, since nothing in this one could interrupt a git that hangs. At the
 * deadline it is left to finish, so that in a huge repository a later call finds the cache filled.
 */
export async function compileApart(checkout: Checkout, deadline: Deadline): Promise<HeadPolicy> {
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
  throw unusablePolicy(compiled.fault);
}
