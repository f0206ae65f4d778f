import type { Checkout } from '../git/checkout.ts';
import { BASELINE_POLICY, type HeadPolicy, recallPolicy } from './policy-cache.ts';

/**
 * The policy at HEAD, never the working tree's. Where there is none, and outside a repository, it is the baseline. A
 * broken config throws. `path` is the PATH on which git is found.
 */
export async function headPolicy(checkout: Checkout | null, path?: string): Promise<HeadPolicy> {
  if (!checkout) return BASELINE_POLICY;
  const known = await recallPolicy(checkout, { path });
  return known ?? (await import('./compile-head-policy.ts')).compilePolicy(checkout, path);
}
