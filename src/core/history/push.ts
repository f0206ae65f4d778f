import { RulesealError } from '../../base/errors.ts';
import { newestShared } from '../../git/branches.ts';
import { oneByOne } from './one-by-one.ts';
import type { VerifiedStep } from './verification.ts';
import type { Verifier } from './verifier.ts';
import { walk } from './walk.ts';

export const BRANCHES = 'refs/heads/';

/** One ref of a push. Null stands for a ref that doesn't exist. */
export interface RefUpdate {
  ref: string;
  before: string | null;
  after: string | null;
}

/** What is wrong with one ref of a push. */
export type PushFinding = {
  ref: string;
  /** False if the push may go ahead all the same. */
  refused: boolean;
} & (
  | {
      steps: VerifiedStep[];
      /** The branch to sign the net change from. */
      base: string | null;
      /** The proposal in which the change waits for further signatures. */
      proposal?: string;
      /** Its unsigned instructions may wait on the branch. */
      awaitsReview?: boolean;
    }
  | { message: string; next: string }
);

/** Reads the lines that git gives a hook. `columns` says where the ref and its two ids stand in each. */
export function parseUpdates(input: string, columns: Record<keyof RefUpdate, number>): RefUpdate[] {
  return input
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      // A pre-push line starts with whatever was typed for the source, which may hold spaces: so count from the end.
      const words = line.split(' ');
      const [ref, ...ids] = [columns.ref, columns.before, columns.after].map((column) => words.at(column) ?? '');
      if (!ref || !ids.every((id) => /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(id)))
        throw new RulesealError('format', `Git gave the hook a line that ruleseal cannot read: ${line.slice(0, 200)}`);
      const [before = null, after = null] = ids.map((id) => (/[^0]/.test(id) ? id : null));
      return { ref, before, after };
    });
}

/** The refused steps on the way from a trusted commit to a pushed one. */
export async function refusedSince(verifier: Verifier, since: string | null, head: string): Promise<VerifiedStep[]> {
  return (await walk(verifier, since, head, { audit: false })).filter(({ passed }) => !passed);
}

/** The refused steps of a branch other than the default one, whose tip is `upstream`. */
export async function refusedOnBranch(
  verifier: Verifier,
  upstream: string | null,
  head: string,
): Promise<VerifiedStep[]> {
  const fork = await verifier.trusted(upstream && newestShared(verifier.repo, upstream, [head]));
  const { snapshot } = await verifier.at(head);
  // A branch that adopts ruleseal has no upstream approvers to be judged by, so it is judged commit by commit.
  if (!fork.snapshot.policy) return snapshot.policy || snapshot.fault ? refusedSince(verifier, fork.commit, head) : [];
  const step = await verifier.step(fork, snapshot);
  if (step.passed) return [];
  const net = await verifier.record(step, fork.commit, head);
  return (await oneByOne(verifier, fork, net)) ? [] : [net];
}

/** The branch that a commit's policy calls the default one, as a ref. */
export async function declaredDefault(verifier: Verifier, commit: string | null): Promise<string | undefined> {
  const name = (await verifier.at(commit)).snapshot.policy?.config.default_branch;
  return name && BRANCHES + name;
}

/** Refuses to delete a default branch that has a policy: its next push would have no tree to be judged from. */
export async function deletionFindings(verifier: Verifier, { ref, before }: RefUpdate): Promise<PushFinding[]> {
  const { policy, fault } = (await verifier.at(before)).snapshot;
  if (!policy && !fault) return [];
  const message = 'it deletes the default branch, and the approved rules with it';
  return [{ ref, refused: true, message, next: 'Leave that branch out of the push.' }];
}
