import { join } from 'node:path';
import { RulesealError } from '../base/errors.ts';
import { readIfPresent } from '../base/files.ts';
import { shellQuote } from '../base/text.ts';
import { trackedRemote } from './branches.ts';
import type { Repository } from './repository.ts';

/** The commits whose parents a shallow clone lacks. Empty in a whole one. */
export function shallowCommits(repo: Repository): Set<string> {
  const list = readIfPresent(join(repo.commonDir, 'shallow'))?.toString() ?? '';
  return new Set(list.split('\n').filter(Boolean));
}

function fetchCommand(repo: Repository, ...words: string[]): string {
  const deepen = shallowCommits(repo).size > 0 ? ['--unshallow'] : [];
  return ['git', 'fetch', ...deepen, ...words].map(shellQuote).join(' ');
}

export function missingHistory(repo: Repository, what: string): RulesealError {
  const fetch = fetchCommand(repo, trackedRemote(repo, undefined) ?? 'origin');
  return new RulesealError('history', `This clone is shallow, and lacks ${what}.`, `Run: ${fetch}`);
}

function unknownRevision(repo: Repository, revision: string, name: string): RulesealError {
  const lacks = (...fetch: string[]): RulesealError =>
    new RulesealError('history', `This clone lacks ${revision}.`, `Run: ${fetchCommand(repo, ...fetch)}`);
  const short = name.replace(/^refs\/remotes\//, '');
  const remotes = repo.text(['remote']).split('\n');
  const owner = remotes.find((remote) => short.startsWith(`${remote}/`));
  if (owner) return lacks(owner, `+refs/heads/${short.slice(owner.length + 1)}:refs/remotes/${short}`);
  const remote = trackedRemote(repo, undefined);
  if (remote && /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(name)) return lacks(remote, name);
  if (shallowCommits(repo).size > 0 && (name !== revision || /^[0-9a-f]{4,}$/.test(name)))
    return missingHistory(repo, revision);
  const hint = remote && name !== 'HEAD' ? `For a branch of the remote, write ${remote}/${name}.` : undefined;
  return new RulesealError('usage', `${revision} names no commit here.`, hint);
}

/** The commit that a person's revision names. One that is missing gets the fetch that brings it. */
export async function resolveRevision(repo: Repository, revision: string): Promise<string> {
  const name = revision.replace(/[~^].*$|@\{.*$/s, '');
  // Git prefers a tag to a branch, and anyone who can push can make a tag called origin/main.
  const refs = ['refs/tags/', 'refs/heads/', 'refs/remotes/'].map((prefix) => prefix + name);
  const [commit, ...meanings] = await Promise.all([revision, ...refs].map((other) => repo.objects.commit(other)));
  if (new Set(meanings.flatMap((meaning) => meaning?.oid ?? [])).size > 1) {
    const found = refs.filter((_, index) => meanings[index]);
    throw new RulesealError('usage', `${name} could mean ${found.join(' or ')}.`, 'Give the full name.');
  }
  if (!commit) throw unknownRevision(repo, revision, name);
  return commit.oid;
}

export function isAncestor(repo: Repository, older: string, newer: string): boolean {
  return repo.run(['merge-base', '--is-ancestor', older, newer], { accept: [0, 1] }).status === 0;
}

export function revList(repo: Repository, ...args: string[]): string[] {
  return repo
    .text(['rev-list', ...args])
    .split('\n')
    .filter(Boolean);
}
