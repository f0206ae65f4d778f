import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMIT, guardedRepo, RULES } from '../support/gate.js';
import { temporaryFolder } from '../support/machine.js';
import { Repo } from '../support/repo.js';

test('20 commits at once, in worktrees that share a cold cache, each get their own verdict', async () => {
  const repo = guardedRepo();
  const kinds = Array.from({ length: 20 }, (_, index) => ['ordinary', 'unsigned', 'signed'][index % 3]);
  const worktrees = kinds.map((kind, index) => {
    const worktree = new Repo(join(temporaryFolder(), `w${index}`), repo);
    repo.git('worktree', 'add', '-q', worktree.dir);
    worktree.stage({ [kind === 'ordinary' ? 'a.txt' : RULES]: `${index}\n` });
    if (kind === 'signed') worktree.signChange([RULES], { keys: [repo.key] });
    return worktree;
  });
  repo.write({ '.git/ruleseal/cache': null });
  const commit = ({ dir, env }) =>
    new Promise((resolve) => {
      execFile('git', [...COMMIT, '-q'], { cwd: dir, env }, (error, _, stderr) =>
        resolve(error ? stderr.split(':')[0] : stderr),
      );
    });
  expect(await Promise.all(worktrees.map(commit))).toEqual(
    kinds.map((kind) => (kind === 'unsigned' ? '✖ Commit blocked' : '')),
  );
  expect(worktrees.map((worktree) => worktree.git('status', '--porcelain'))).toEqual(
    kinds.map((kind) => (kind === 'unsigned' ? `M  ${RULES}` : '')),
  );
});
