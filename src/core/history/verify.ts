import { RulesealError } from '../../base/errors.ts';
import { mergeResult } from '../../git/merge.ts';
import type { Repository } from '../../git/repository.ts';
import { resolveRevision } from '../../git/revisions.ts';
import type { Snapshot } from '../approval/snapshot.ts';
import { APPROVALS_DIR, isWithin } from '../policy/layout.ts';
import { parseFingerprints } from './fingerprints.ts';
import { oneByOne } from './one-by-one.ts';
import { isEventful, recordStep, type Verification, type VerifiedStep } from './verification.ts';
import { Verifier } from './verifier.ts';
import { walk } from './walk.ts';

export interface VerifyOptions {
  /** The revision to judge. Default: `HEAD`. */
  head?: string;
  /** Fingerprints of the keys that may adopt ruleseal, or replace a lost key. */
  trust?: readonly string[];
  /** Called now and then while history is walked, with numbers of commits. */
  onProgress?: (done: number, total: number) => void;
}

function conclude(
  verifier: Verifier,
  scope: Pick<Verification, 'mode' | 'base' | 'head'>,
  steps: VerifiedStep[],
  result: Snapshot,
): Verification {
  const passed = steps.every((step) => step.passed);
  const warnings = [...verifier.warnings];
  if (passed && !result.policy) warnings.push('There is no ruleseal policy at the head, so nothing is protected.');
  return { passed, ...scope, steps, warnings };
}

/**
 * Judges a pull request: one step, from the tip of `base` to the result of merging the head into it. Throws `history`
 * if the clone lacks commits that it needs, and `conflict` if a rule file doesn't merge.
 */
export async function verifyBase(repo: Repository, base: string, options: VerifyOptions = {}): Promise<Verification> {
  const verifier = new Verifier(repo, { keys: parseFingerprints(options.trust ?? []) });
  const [tip, head] = [await resolveRevision(repo, base), await resolveRevision(repo, options.head ?? 'HEAD')];
  const { tree, conflicts } = mergeResult(repo, tip, head);
  const [trusted, merged] = [await verifier.trusted(tip), await verifier.reader.read(repo.objects.tree(tree))];
  const conflict = conflicts.find(
    (path) =>
      isWithin(path, APPROVALS_DIR) ||
      [trusted.snapshot, merged].some(({ policy, files }) => files.has(path) || policy?.paths.protectionOf(path)),
  );
  if (conflict !== undefined) {
    throw new RulesealError(
      'conflict',
      `The rule file ${conflict} conflicts with the base, so there is no result to judge.`,
      'Merge the base into the branch, resolve the conflict, and have an approver sign the result.',
    );
  }
  const step = await verifier.step(trusted, merged);
  const net = recordStep(step, trusted.commit, { commit: head, tree });
  const apart = trusted.commit === tip ? await oneByOne(verifier, trusted, net) : null;
  if (apart)
    verifier.warnings.add(
      'These approvals pass only one by one, so land the branch with a merge commit: a squash is refused.',
    );
  const steps = apart ?? (isEventful(step) ? [net] : []);
  return conclude(verifier, { mode: 'base', base: tip, head }, steps, merged);
}

async function verifyHistory(
  repo: Repository,
  since: string | null,
  options: VerifyOptions,
  audit: boolean,
): Promise<Verification> {
  const verifier = new Verifier(repo, { keys: parseFingerprints(options.trust ?? []) });
  const base = since === null ? null : await resolveRevision(repo, since);
  const head = await resolveRevision(repo, options.head ?? 'HEAD');
  const steps = await walk(verifier, base, head, { audit, onProgress: options.onProgress });
  const { snapshot } = await verifier.at(head);
  return conclude(verifier, { mode: base === null ? 'all' : 'since', base, head }, steps, snapshot);
}

/** Judges the commits that lead from the trusted revision `since` to the head, as a push of them would be judged. */
export function verifyRange(repo: Repository, since: string, options: VerifyOptions = {}): Promise<Verification> {
  return verifyHistory(repo, since, options, false);
}

/** Judges all of the head's history. It reports each change that was never approved, and goes on from it. */
export function verifyAll(repo: Repository, options: VerifyOptions = {}): Promise<Verification> {
  return verifyHistory(repo, null, options, true);
}

/** The steps that `verifyAll` reports after the commit `since`, which is taken on trust. */
export function auditSince(repo: Repository, since: string | null, options: VerifyOptions): Promise<Verification> {
  return verifyHistory(repo, since, options, true);
}
