import { AnchorCache } from '../anchor/cache.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import type { SnapshotReader } from '../core/approval/snapshot-reader.ts';
import { type CommitSnapshot, Verifier } from '../core/history/verifier.ts';
import { findDefaultBranch, newestShared, trackedRemote } from '../git/branches.ts';
import { type FileEdit, stagedEdits } from '../git/index-tree.ts';
import { Repository } from '../git/repository.ts';
import { Tree } from '../git/tree.ts';

/** A developer's clone: the trees that the local layers judge, and judge from. */
export class Clone {
  readonly repo: Repository;
  readonly cache: AnchorCache;
  readonly verifier: Verifier;
  readonly reader: SnapshotReader;

  constructor(repo: Repository = new Repository()) {
    this.repo = repo;
    this.cache = new AnchorCache(repo.commonDir);
    this.verifier = new Verifier(repo, { selfAdoption: true }, this.cache);
    this.reader = this.verifier.reader;
  }

  /** Null if the revision names no commit. */
  async base(revision: string, name: string = revision): Promise<CommitSnapshot | null> {
    const commit = await this.repo.objects.commit(revision);
    return commit && { name, commit: commit.oid, snapshot: await this.reader.read(commit.tree) };
  }

  /** HEAD, which is the empty tree before the first commit. Its snapshot may have a `fault`. */
  async head(): Promise<CommitSnapshot> {
    const head = await this.base('HEAD');
    if (head) return head;
    // A HEAD that names a missing or damaged commit must not pass for a new repository.
    if (this.repo.run(['rev-parse', '-q', '--verify', 'HEAD'], { accept: [0, 1] }).status === 0)
      this.repo.run(['cat-file', 'commit', 'HEAD']);
    return { name: 'HEAD', commit: null, snapshot: await this.reader.read(Tree.empty) };
  }

  /** The index as a tree, and how it differs from `head`. */
  async staged(head: CommitSnapshot): Promise<{ edits: FileEdit[]; snapshot: Snapshot }> {
    const edits = stagedEdits(this.repo, head.snapshot.tree);
    return { edits, snapshot: await this.reader.read(await head.snapshot.tree.with(edits)) };
  }

  /**
   * The newest commit of the upstream default branch among the ancestors of `parents`, if it has a policy. With no
   * remote, or `remote: null`, the clone's own default branch stands in.
   */
  async upstream(
    parents: readonly string[],
    options: { branch: string | undefined; remote?: string | null },
  ): Promise<CommitSnapshot | null> {
    const { branch, remote = trackedRemote(this.repo, branch) } = options;
    const found =
      (await findDefaultBranch(this.repo, remote, branch)) ?? (await findDefaultBranch(this.repo, null, branch));
    const commit = found && newestShared(this.repo, found.tip, parents);
    const base = commit ? await this.base(commit, found?.name) : null;
    return base?.snapshot.policy ? base : null;
  }
}
