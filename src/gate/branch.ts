import type { Clone } from '../clone/clone.ts';
import type { CommitSnapshot } from '../core/history/verifier.ts';
import type { Judged } from './staged.ts';
import { judgeStep } from './step.ts';

/** The step from the upstream default branch to a commit, as a push of it would be judged. Null with no upstream. */
export async function judgeBranch(clone: Clone, tip: CommitSnapshot): Promise<Judged | null> {
  const base = await clone.upstream(tip.commit ? [tip.commit] : [], {
    branch: tip.snapshot.policy?.config.default_branch,
  });
  return base && { base, step: await judgeStep(clone, base, tip.snapshot, [tip.snapshot]) };
}
