import type { Clone } from '../clone/clone.ts';
import type { CommitSnapshot } from '../core/history/verifier.ts';
import { currentBranch } from '../git/branches.ts';
import { reviewsOnBranches, whyBlockedOnBranch } from './branch-review.ts';
import type { Judged } from './staged.ts';
import { judgeStep } from './step.ts';

/** The step from the upstream default branch to a commit, as a push of it would be judged. Null with no upstream. */
export async function judgeBranch(clone: Clone, tip: CommitSnapshot): Promise<Judged | null> {
  const base = await clone.upstream(tip.commit ? [tip.commit] : [], {
    branch: tip.snapshot.policy?.config.default_branch,
  });
  return base && { base, step: await judgeStep(clone, base, tip.snapshot, [tip.snapshot]) };
}

/** True if the checked-out branch is one on which unsigned instructions may wait for review. */
export async function isReviewBranch(clone: Clone, { name, snapshot }: CommitSnapshot): Promise<boolean> {
  const branch = currentBranch(clone.repo);
  if (branch === null || !(await reviewsOnBranches(clone.verifier, name))) return false;
  const named = snapshot.policy?.config.default_branch;
  const defaults = named
    ? [named]
    : [
        'main',
        'master',
        clone.repo.text(['rev-parse', '--abbrev-ref', `refs/remotes/${name}`]).replace(/^[^/]*\//, ''),
      ];
  return !defaults.includes(branch);
}

/** True if all that the step from the upstream is refused for may wait on the checked-out branch. */
export async function awaitsReview(clone: Clone, { base, step }: Judged): Promise<boolean> {
  return (await isReviewBranch(clone, base)) && (await whyBlockedOnBranch(clone.verifier, step)) === null;
}
