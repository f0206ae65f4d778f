import { Clone } from '../clone/clone.ts';
import { Verifier } from '../core/history/verifier.ts';
import { type Checkout, gitVariables } from '../git/checkout.ts';
import { Repository } from '../git/repository.ts';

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
    const then = (commit && (await clone.base(commit))) || (await clone.verifier.at(null));
    // Without the clone's trust in a first adoption, which the sandboxed command could have made itself.
    const { problems } = await new Verifier(clone.repo, {}).step(then, now.snapshot);
    return problems.map(({ message }) => message);
  });
}
