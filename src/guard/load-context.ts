import { headPolicy } from '../clone/head-policy.ts';
import { findCheckout } from '../git/checkout.ts';
import type { GuardContext } from './context.ts';
import { type ContextOptions, makeContext } from './make-context.ts';

/** The facts that an action is judged by, with HEAD's policy. A broken policy throws. */
export async function loadContext(options: ContextOptions): Promise<GuardContext> {
  const checkout = findCheckout(options.project ?? options.cwd);
  return makeContext(await headPolicy(checkout), checkout, options);
}
