import { findCheckout } from './checkout.ts';
import { compilePolicy } from './compile-policy.ts';
import { BASELINE_POLICY, recallPolicy } from './guard-policy.ts';
import type { Scene } from './scene.ts';
import { type SceneOptions, sceneOf } from './scene-facts.ts';

/**
 * The facts that an action is judged by. The policy is HEAD's, never the working tree's, and is cached by commit.
 * Outside a repository, and where HEAD has no policy, the baseline applies. A broken policy throws.
 */
export async function loadScene(options: SceneOptions): Promise<Scene> {
  const checkout = findCheckout(options.project ?? options.cwd);
  const policy = checkout ? (recallPolicy(checkout) ?? (await compilePolicy(checkout))) : BASELINE_POLICY;
  return sceneOf(policy, checkout, options);
}
