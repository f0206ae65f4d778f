import { AnchorCache } from '../anchor/cache.ts';
import type { Trust } from '../core/approval/authority.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import { SnapshotReader } from '../core/approval/snapshot-reader.ts';
import { CONFIG_PATHS, SIGNERS_PATH } from '../core/policy/layout.ts';
import { findDefaultBranch, newestShared, trackedRemote } from '../git/branches.ts';
import { type FileEdit, stagedEdits } from '../git/index-tree.ts';
import { Repository } from '../git/repository.ts';
import { Tree } from '../git/tree.ts';

/** A commit that a change can be judged from. */
export interface Base {
  /** For messages: `HEAD`, `origin/main`. */
  name: string;
  /** Null before the first commit. */
  commit: string | null;
  snapshot: Snapshot;
}

const MAX_BROKEN_POLICIES = 20;

/** A developer's clone: the trees that the local layers judge, and judge from. */
export class Clone {
  readonly repo: Repository;
  readonly cache: AnchorCache;
  readonly reader: SnapshotReader;

  constructor(repo: Repository = new Repository()) {
    this.repo = repo;
    this.cache = new AnchorCache(repo.commonDir);
    this.reader = new SnapshotReader(repo.objects, this.cache);
  }

  /** Null if the revision names no commit. */
  async base(revision: string, name: string = revision): Promise<Base | null> {
    const commit = await this.repo.objects.commit(revision);
    return commit && { name, commit: commit.oid, snapshot: await this.reader.read(commit.tree) };
  }

  /** HEAD, which is the empty tree before the first commit. Its snapshot may have a `fault`. */
  async head(): Promise<Base> {
    const head = await this.base('HEAD');
    if (head) return head;
    // A HEAD that names a missing or damaged commit must not pass for a new repository.
    if (this.repo.run(['rev-parse', '-q', '--verify', 'HEAD'], { accept: [0, 1] }).status === 0)
      this.repo.run(['cat-file', 'commit', 'HEAD']);
    return { name: 'HEAD', commit: null, snapshot: await this.reader.read(Tree.empty) };
  }

  /** The base itself, or if its policy is broken, the last commit before it broke: so a repair can be signed. */
  async lastSound(base: Base): Promise<Base> {
    if (!base.snapshot.fault || !base.commit) return base;
    const log = ['rev-list', '--first-parent', `-${MAX_BROKEN_POLICIES}`, base.commit, '--'];
    const commits = [
      ...this.repo.text(log).split('\n'),
      ...this.repo.text([...log, ...CONFIG_PATHS, SIGNERS_PATH]).split('\n'),
    ];
    for (const commit of commits.filter(Boolean)) {
      const earlier = (await this.base(`${commit}^`)) ?? { commit: null, snapshot: await this.reader.read(Tree.empty) };
      if (!earlier.snapshot.fault) return { ...earlier, name: earlier.commit?.slice(0, 12) ?? 'the empty tree' };
    }
    throw base.snapshot.fault;
  }

  /** The index as a tree, and how it differs from `head`. */
  async staged(head: Base): Promise<{ edits: FileEdit[]; snapshot: Snapshot }> {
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
  ): Promise<Base | null> {
    const { branch, remote = trackedRemote(this.repo, branch) } = options;
    const found =
      (await findDefaultBranch(this.repo, remote, branch)) ?? (await findDefaultBranch(this.repo, null, branch));
    const commit = found && newestShared(this.repo, found.tip, parents);
    const base = commit ? await this.base(commit, found?.name) : null;
    return base?.snapshot.policy ? base : null;
  }

  /** What this clone trusts beyond its trees: the keys in its own `ruleseal.trust` setting, and a first adoption. */
  trust(): Trust {
    const keys = this.repo.text(['config', '--local', '--get-all', 'ruleseal.trust'], { accept: [0, 1] });
    return { keys: keys.split(/[\s,]+/).filter(Boolean), selfAdoption: true };
  }
}
