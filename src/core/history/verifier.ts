import { RulesealError } from '../../base/errors.ts';
import { emptyTreeId } from '../../git/index-tree.ts';
import type { Repository } from '../../git/repository.ts';
import { revList } from '../../git/revisions.ts';
import { Tree } from '../../git/tree.ts';
import type { Trust } from '../approval/authority.ts';
import type { Snapshot } from '../approval/snapshot.ts';
import { SnapshotReader } from '../approval/snapshot-reader.ts';
import { checkStep, type Step } from '../approval/step.ts';
import { POLICY_DIR } from '../policy/layout.ts';
import { isRetired } from './retired-keys.ts';

/** A commit with its snapshot. The commit is null for the empty tree, where history starts. */
export interface Point<Commit extends string | null = string | null> {
  commit: Commit;
  /** The id of its tree. */
  tree: string;
  snapshot: Snapshot;
}

export const shortId = (commit: string | null): string => commit?.slice(0, 12) ?? 'the empty tree';

/** Judges steps between the commits of one repository. It reads git objects, and remembers nothing on disk. */
export class Verifier {
  readonly repo: Repository;
  readonly reader: SnapshotReader;
  readonly warnings = new Set<string>();
  readonly #trust: Trust;

  constructor(repo: Repository, trust: Trust) {
    this.repo = repo;
    this.reader = new SnapshotReader(repo.objects);
    this.#trust = trust;
  }

  async at<Commit extends string | null>(commit: Commit): Promise<Point<Commit>> {
    const tree = commit === null ? Tree.empty : (await this.repo.objects.commit(commit))?.tree;
    if (!tree) throw new RulesealError('history', `The repository lacks the commit ${commit}.`, 'Run `git fetch`.');
    return { commit, tree: tree.oid ?? emptyTreeId(this.repo), snapshot: await this.reader.read(tree) };
  }

  /** A commit to judge from. If its policy cannot be read, the last one before it stands in, so a repair can land. */
  async trusted(commit: string | null): Promise<Point> {
    const point = await this.at(commit);
    const { fault } = point.snapshot;
    if (!fault || commit === null) return point;
    const edits = revList(this.repo, '--first-parent', commit, '--', `:(top)${POLICY_DIR}`);
    for (const edit of [commit, ...edits]) {
      const earlier = await this.at((await this.repo.objects.commit(`${edit}^`))?.oid ?? null);
      if (earlier.snapshot.fault) continue;
      // Falling back to no policy would let a change pass by deleting the broken one.
      if (!earlier.snapshot.policy) break;
      this.warnings.add(`The policy of ${shortId(commit)} cannot be read, so ${shortId(earlier.commit)} stands in.`);
      return earlier;
    }
    throw fault;
  }

  /** The step check, with no say for a trusted key that the approvers have since removed. */
  async step(from: Point, next: Snapshot, keys: readonly string[] = this.#trust.keys ?? []): Promise<Step> {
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
