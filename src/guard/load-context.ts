import { compilePolicy } from '../clone/compile-head-policy.ts';
import { BASELINE_POLICY, recallPolicy } from '../clone/head-policy.ts';
import { findCheckout } from '../git/checkout.ts';
import type { Scene } from './context.ts';
import { type SceneOptions, sceneOf } from './make-context.ts';

/**
 * The facts that an action is judged by. The policy is HEAD's, never the working tree's, and is cached by commit.
 * Outside a repository, and where HEAD has no policy, the baseline applies. A broken policy throws.
 */
export async function loadScene(options: SceneOptions): Promise<Scene> {
  const checkout = findCheckout(options.project ?? options.cwd);
  const policy = checkout ? (recallPolicy(checkout) ?? (await compilePolicy(checkout))) : BASELINE_POLICY;
  return sceneOf(policy, checkout, options);
}
