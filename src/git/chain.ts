import { RulesealError } from '../base/errors.ts';
import { EXACT_DIFF } from './index-tree.ts';
import { decodePath } from './names.ts';
import type { Repository } from './repository.ts';
import { missingHistory, revList, shallowCommits } from './revisions.ts';

/** One path that a commit changed, with its mode before and after. */
export interface PathChange {
  path: string;
  modes: [string, string];
  /** The id of what it now holds. */
  oid: string;
}

/** From `head` back to `since`, by first parents except where only another parent leads there. Null if none does. */
function descent(repo: Repository, since: string, head: string): string[] | null {
  const lines = revList(repo, '--ancestry-path', '--parents', head, `^${since}`, '--').map((line) => line.split(' '));
  const parentsOf = new Map(lines.map(([commit, ...parents]) => [commit, parents]));
  const chain: string[] = [];
  for (let commit: string | undefined = head; commit !== since; ) {
    if (commit === undefined) return null;
    chain.push(commit);
    commit = parentsOf.get(commit)?.find((parent) => parent === since || parentsOf.has(parent));
  }
  return chain.reverse();
}

/**
 * The commits to judge on the way from `since` (null: from nothing) to `head`, oldest first. After a forced push they
 * are the new first parents; after a rewind, the head alone.
 */
export function chainOf(repo: Repository, since: string | null, head: string): string[] {
  if (since === head) return [];
  const chain = revList(repo, '--first-parent', '--reverse', head, ...(since ? [`^${since}`] : []), '--');
  const [oldest = head] = chain;
  if (since) {
    if (repo.text(['rev-parse', '-q', '--verify', `${oldest}^`], { accept: [0, 1] }) === since) return chain;
    const path = descent(repo, since, head);
    if (path) return path;
  }
  if (shallowCommits(repo).has(oldest)) throw missingHistory(repo, `the history before ${oldest.slice(0, 12)}`);
  return chain.length > 0 ? chain : [head];
}

/**
 * How each commit of the chain differs from the one before it, a batch at a time, from one git process. The first is
 * compared with nothing, since it is always judged. A commit that changes nothing is left out. What lies directly in
 * `wholeIn` is listed as one change, even if it is a folder.
 */
export async function* changesAlong(
  repo: Repository,
  chain: readonly string[],
  wholeIn: string,
): AsyncGenerator<Array<{ commit: string; changes: PathChange[] }>> {
  const input = chain.map((commit, index) => (index > 0 ? `${commit} ${chain[index - 1]}\n` : '')).join('');
  if (!input) return;
  const command = ['diff-tree', '--stdin', '-r', '-t', '--raw', '-z', '--no-abbrev', '--no-renames', ...EXACT_DIFF];
  // The output is "<commit>\0", then ":<old mode> <new mode> <old id> <new id> <status>\0<path>\0" for each change.
  const commits: Array<{ commit: string; changes: PathChange[] }> = [];
  const prefix = `${wholeIn}/`;
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of repo.stream(command, { input, env: { GIT_FLUSH: '0' } })) {
    const bytes = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    let start = 0;
    for (let end = bytes.indexOf(0); end >= 0; end = bytes.indexOf(0, start)) {
      if (bytes[start] === 0x3a) {
        const pathStart = end + 1;
        end = bytes.indexOf(0, pathStart);
        if (end < 0) break;
        // Most folders are of no interest, and are passed over before anything is decoded.
        const isFolder = bytes[start + 2] === 0x34 || bytes[start + 9] === 0x34;
        if (!isFolder || bytes[pathStart] === prefix.charCodeAt(0)) {
          const path = decodePath(bytes, pathStart, end);
          const isListed = path.startsWith(prefix) ? !path.includes('/', prefix.length) : !isFolder;
          const [before = '', after = '', , oid = ''] = bytes.toString('latin1', start + 1, pathStart).split(' ');
          if (isListed) commits.at(-1)?.changes.push({ path, modes: [before, after], oid });
        }
      } else commits.push({ commit: bytes.toString('latin1', start, end), changes: [] });
      start = end + 1;
    }
    rest = bytes.subarray(start);
    yield commits.splice(0, commits.length - 1);
  }
  if (rest.length > 0) throw new RulesealError('git', 'git diff-tree ended in the middle of a line.');
  yield commits;
}
