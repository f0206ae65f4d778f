import { headPolicy } from '../clone/head-policy.ts';
import type { HeadPolicy } from '../clone/policy-cache.ts';
import { ProtectedPaths } from '../core/policy/protected-paths.ts';
import { type Checkout, findCheckout } from '../git/checkout.ts';

/** The folder that a command works in, and the policy that holds there. */
export interface Workspace extends HeadPolicy {
  /** The top of the working tree; outside a repository, the current folder. */
  root: string;
  checkout: Checkout | null;
  paths: ProtectedPaths;
}

/** Throws if HEAD's config is broken. `path` is the PATH on which git is found. */
export async function openWorkspace(cwd: string, path: string): Promise<Workspace> {
  const checkout = findCheckout(cwd);
  const policy = await headPolicy(checkout, path);
  const paths = new ProtectedPaths(policy.config, policy.source, policy.reached);
  return { ...policy, root: checkout?.workTree ?? cwd, checkout, paths };
}
