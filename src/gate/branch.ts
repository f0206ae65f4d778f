import type { Base, Clone } from '../clone/clone.ts';
import { checkStep } from '../core/approval/step.ts';
import type { Judged } from './staged.ts';

/** The step from the upstream default branch to a commit, as a push of it would be judged. Null with no upstream. */
export async function judgeBranch(clone: Clone, tip: Base): Promise<Judged | null> {
  const base = await clone.upstream(tip.commit ? [tip.commit] : [], {
    branch: tip.snapshot.policy?.config.default_branch,
  });
  return base && { base, step: await checkStep(clone.reader, base.snapshot, tip.snapshot, clone.trust()) };
}
