import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../base/files.ts';
import type { Repository } from './repository.ts';

/** The commits that a merge in progress adds to HEAD as parents. */
export function mergeHeads(repo: Repository): string[] {
  return (
    readIfPresent(join(repo.gitDir, 'MERGE_HEAD'))
      ?.toString()
      .match(/^[0-9a-f]{40,}/gm) ?? []
  );
}

function rebaseFile(repo: Repository, name: string): string | undefined {
  const folder = ['rebase-merge', 'rebase-apply'].find((state) => existsSync(join(repo.gitDir, state, 'head-name')));
  return (
    folder &&
    readIfPresent(join(repo.gitDir, folder, name))
      ?.toString()
      .trim()
  );
}

function checkedOutRef(repo: Repository): string {
  return repo.text(['symbolic-ref', '-q', 'HEAD'], { accept: [0, 1] });
}

/** True during a rebase. One that was walked away from leaves its folder behind, but not a detached HEAD. */
export function isRebasing(repo: Repository): boolean {
  return rebaseFile(repo, 'head-name') !== undefined && checkedOutRef(repo) === '';
}

/** The branch that is checked out or being rebased. */
export function currentBranch(repo: Repository): string | null {
  return /^refs\/heads\/(.+)/.exec(checkedOutRef(repo) || (rebaseFile(repo, 'head-name') ?? ''))?.[1] ?? null;
}

/** The remote that the current branch tracks; failing that, the default branch's, then `origin`, then any. */
export function trackedRemote(repo: Repository, defaultBranch: string | undefined): string | null {
  const remotes = repo.text(['remote']).split('\n').filter(Boolean);
  if (remotes.length < 2) return remotes[0] ?? null;
  const tracked = [currentBranch(repo), defaultBranch].map(
    (branch) => branch && repo.setting(`branch.${branch}.remote`),
  );
  return [...tracked, 'origin', ...remotes].find((name) => name && remotes.includes(name)) ?? null;
}

export interface Branch {
  /** As a person would type it: `origin/main`. */
  name: string;
  tip: string;
}

/** The default branch on a remote, or with null, in this clone. With no name to go by: HEAD, `main` or `master`. */
export async function findDefaultBranch(
  repo: Repository,
  remote: string | null,
  name: string | undefined,
): Promise<Branch | null> {
  const guesses = name === undefined ? ['main', 'master'] : [];
  for (const candidate of [name, remote && 'HEAD', ...guesses]) {
    const commit =
      candidate &&
      (await repo.objects.commit(remote ? `refs/remotes/${remote}/${candidate}` : `refs/heads/${candidate}`));
    if (commit) return { name: remote ? `${remote}/${candidate}` : candidate, tip: commit.oid };
  }
  return null;
}

/** The newest ancestor of `tip` that is also an ancestor of one of `others`; null if they share no history. */
export function newestShared(repo: Repository, tip: string, others: readonly string[]): string | null {
  return others.length === 0 ? null : repo.text(['merge-base', tip, ...others], { accept: [0, 1] }) || null;
}
