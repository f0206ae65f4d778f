import { Clone } from '../clone/clone.ts';
import { checkStep } from '../core/approval/step.ts';
import { type Checkout, gitVariables } from '../git/checkout.ts';
import { Repository } from '../git/repository.ts';
import { Tree } from '../git/tree.ts';

async function withClone<T>(checkout: Checkout, path: string, use: (clone: Clone) => Promise<T>): Promise<T> {
  const clone = new Clone(new Repository(checkout.workTree, gitVariables(checkout, path)));
  try {
    return await use(clone);
  } finally {
    clone.repo.objects.close();
  }
}

/** Why the move of HEAD from a commit would not pass. The next run takes its policy from where it now stands. */
export function unapprovedSince(commit: string | null, checkout: Checkout, path: string): Promise<string[]> {
  return withClone(checkout, path, async (clone) => {
    const now = await clone.head();
    if (now.commit === commit) return [];
    const then = (commit && (await clone.base(commit))?.snapshot) || (await clone.reader.read(Tree.empty));
    const { problems } = await checkStep(clone.reader, then, now.snapshot);
    return problems.map(({ message }) => message);
  });
}
