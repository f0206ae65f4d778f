import { RulesealError } from '../../base/errors.ts';
import type { Repository } from '../../git/repository.ts';
import { revList } from '../../git/revisions.ts';
import { Tree } from '../../git/tree.ts';
import type { Trust } from '../approval/authority.ts';
import type { Cache } from '../approval/cache.ts';
import type { Snapshot } from '../approval/snapshot.ts';
import { SnapshotReader } from '../approval/snapshot-reader.ts';
import { checkStep, type Step } from '../approval/step.ts';
import { POLICY_DIR } from '../policy/layout.ts';
import { isRetired } from './retired-keys.ts';
import { recordStep, type VerifiedStep } from './verification.ts';

/** A commit with its snapshot. The commit is null for the empty tree, where history starts. */
export interface CommitSnapshot<Commit extends string | null = string | null> {
  /** For messages: `HEAD`, `origin/main`, or a short id. */
  name: string;
  commit: Commit;
  snapshot: Snapshot;
}

export const shortId = (commit: string | null): string => commit?.slice(0, 12) ?? 'the empty tree';

/** Judges steps between the commits of one repository. It reads git objects. Only the local layers give it a cache. */
export class Verifier {
  readonly repo: Repository;
  readonly reader: SnapshotReader;
  readonly warnings = new Set<string>();
  readonly #trust: Trust;

  constructor(repo: Repository, trust: Trust, cache?: Cache) {
    this.repo = repo;
    this.reader = new SnapshotReader(repo.objects, cache);
    this.#trust = trust;
  }

  async at<Commit extends string | null>(commit: Commit): Promise<CommitSnapshot<Commit>> {
    return { name: shortId(commit), commit, snapshot: await this.reader.read(await this.treeOf(commit)) };
  }

  async treeOf(commit: string | null): Promise<Tree> {
    const tree = commit === null ? Tree.empty : (await this.repo.objects.commit(commit))?.tree;
    if (!tree) throw new RulesealError('history', `The repository lacks the commit ${commit}.`, 'Run `git fetch`.');
    return tree;
  }

  /**
   * A commit to judge from. If its policy cannot be read, the last one before it stands in, so a repair can land.
   * `orNone` lets a commit with no policy stand in. On a server, that would let a change pass by deleting the broken one.
   */
  async trusted(from: CommitSnapshot | string | null, { orNone = false } = {}): Promise<CommitSnapshot> {
    const given = from === null || typeof from === 'string' ? await this.at(from) : from;
    const { commit, snapshot } = given;
    if (!snapshot.fault || commit === null) return given;
    const edits = revList(this.repo, '--first-parent', commit, '--', `:(top)${POLICY_DIR}`);
    for (const edit of [commit, ...edits]) {
      const earlier = await this.at((await this.repo.objects.commit(`${edit}^`))?.oid ?? null);
      if (earlier.snapshot.fault) continue;
      if (!earlier.snapshot.policy && !orNone) break;
      this.warnings.add(`The policy of ${shortId(commit)} cannot be read, so ${earlier.name} stands in.`);
      return earlier;
    }
    throw snapshot.fault;
  }

  /** The step to a commit, as plain data. */
  async record(step: Step, from: string | null, commit: string): Promise<VerifiedStep> {
    return recordStep(step, from, { commit, tree: (await this.treeOf(commit)).oid ?? '' });
  }

  /** The step check, with no say for a trusted key that the approvers have since removed. */
  async step(from: CommitSnapshot, next: Snapshot, keys: readonly string[] = this.#trust.keys ?? []): Promise<Step> {
    const step = await checkStep(this.reader, from.snapshot, next, { ...this.#trust, keys });
    for (const key of new Set(step.approvals.flatMap(({ trustedKey }) => trustedKey ?? []))) {
      if (!(await isRetired(this.repo, this.reader, from.commit, from.snapshot, key))) continue;
      this.warnings.add(
        `${key} is named as trusted, but was removed from the approvers: it cannot enrol itself again.`,
      );
      return this.step(
        from,
        next,
        keys.filter((other) => other !== key),
      );
    }
    return step;
  }
}
