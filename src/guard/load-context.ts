import { compilePolicy } from '../clone/compile-head-policy.ts';
import { BASELINE_POLICY, recallPolicy } from '../clone/head-policy.ts';
import { findCheckout } from '../git/checkout.ts';
import type { GuardContext } from './context.ts';
import { type ContextOptions, makeContext } from './make-context.ts';

/**
 * The facts that an action is judged by. The policy is HEAD's, never the working tree's, and is cached by commit.
 * Outside a repository, and where HEAD has no policy, the baseline applies. A broken policy throws.
 */
export async function loadContext(options: ContextOptions): Promise<GuardContext> {
  const checkout = findCheckout(options.project ?? options.cwd);
  const policy = checkout ? (recallPolicy(checkout) ?? (await compilePolicy(checkout))) : BASELINE_POLICY;
  return makeContext(policy, checkout, options);
}
