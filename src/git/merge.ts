import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RulesealError } from '../base/errors.ts';
import { withTemporaryFolder } from '../base/files.ts';
import { EXACT_DIFF } from './index-tree.ts';
import { splitFields } from './names.ts';
import type { Repository } from './repository.ts';
import { missingHistory, revList, shallowCommits } from './revisions.ts';

/** What merging one commit into another gives. A conflicted file is in the tree with its markers. */
export interface Merge {
  tree: string;
  conflicts: string[];
}

/** A partial clone fetches the blobs of a diff in one go. The merge runs where there is no remote to ask. */
function fetchChangedBlobs(repo: Repository, forks: readonly string[], sides: readonly string[]): void {
  const partial = '^(extensions\\.partialclone|remote\\..*\\.promisor)$';
  if (!repo.text(['config', '--get-regexp', partial], { accept: [0, 1] })) return;
  for (const fork of forks) {
    for (const side of sides) repo.run(['diff-tree', '-r', '--shortstat', ...EXACT_DIFF, fork, side, '--']);
  }
}

/**
 * Merges in an empty bare repository that shares only the objects. So no attribute, merge driver or setting, whether
 * of the head, the working tree or the user, can run a program or steer the result.
 */
function mergeInIsolation(repo: Repository, base: string, head: string): Merge {
  return withTemporaryFolder((folder) => {
    mkdirSync(join(folder, 'refs'));
    writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/none\n');
    writeFileSync(join(folder, 'shallow'), [...shallowCommits(repo)].map((commit) => `${commit}\n`).join(''));
    writeFileSync(
      join(folder, 'config'),
      `[core]\nrepositoryFormatVersion = 1\nbare = true\n[extensions]\nobjectFormat = ${repo.objectFormat}\n`,
    );
    const settings = [
      'core.attributesFile=/dev/null',
      `core.sharedRepository=${repo.setting('core.sharedRepository') ?? 'umask'}`,
    ].flatMap((setting) => ['-c', setting]);
    const env = {
      GIT_DIR: folder,
      GIT_OBJECT_DIRECTORY: repo.text(['rev-parse', '--path-format=absolute', '--git-path', 'objects']),
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_ATTR_NOSYSTEM: '1',
      GIT_ATTR_SOURCE: undefined,
      GIT_COMMON_DIR: undefined,
      GIT_CONFIG_COUNT: undefined,
      GIT_CONFIG_PARAMETERS: undefined,
      GIT_INDEX_FILE: undefined,
      GIT_WORK_TREE: undefined,
    };
    // The output is "<tree id>\0", then "<path>\0" for each conflict.
    const command = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', base, head];
    const { stdout, stderr } = repo.run([...settings, ...command], { env, accept: [0, 1] });
    const [tree, ...conflicts] = splitFields(stdout);
    if (!tree) throw new RulesealError('git', `git merge-tree failed: ${stderr.trim()}`);
    return { tree, conflicts };
  });
}

/** The result of merging `head` into `base`. Throws `history` if the clone lacks what a right answer needs. */
export function mergeResult(repo: Repository, base: string, head: string): Merge {
  const forks = repo
    .text(['merge-base', '--all', base, head], { accept: [0, 1] })
    .split('\n')
    .filter(Boolean);
  const ahead = forks.includes(base) ? head : forks.includes(head) && base;
  if (ahead) return { tree: repo.text(['rev-parse', `${ahead}^{tree}`]), conflicts: [] };

  // Where history is cut off, the fork that git finds may be older than the real one.
  const shallow = shallowCommits(repo);
  if (shallow.size > 0 && revList(repo, `${base}...${head}`, '--').some((commit) => shallow.has(commit)))
    throw missingHistory(repo, 'the commits back to where the two branches parted');
  if (forks.length === 0)
    throw new RulesealError('history', 'The base and the head share no history, so they cannot be merged.');
  fetchChangedBlobs(repo, forks, [base, head]);
  return mergeInIsolation(repo, base, head);
}
