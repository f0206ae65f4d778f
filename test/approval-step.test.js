import { expect, test } from 'vitest';
import { Clone } from '../src/gate/clone.ts';
import { judgeCommit, pendingCommit } from '../src/gate/staged.ts';
import { Repository } from '../src/git/repository.ts';
import { adoptedRepo } from './support/repo.js';

async function problems(repo) {
  const clone = new Clone(new Repository(repo.dir));
  const { step } = await judgeCommit(clone, await pendingCommit(clone));
  clone.repo.objects.close();
  return step.problems.map(({ code, path }) => `${code} ${path}`);
}

test('a rule edit is refused until it is signed', async () => {
  const repo = adoptedRepo({ rules: { 'CLAUDE.md': 'See @docs/a.md.\n', 'docs/a.md': 'a\n' } });
  expect(await problems(repo.stage({ 'src/a.js': '1' }))).toEqual([]);
  expect(await problems(repo.stage({ 'docs/a.md': 'b\n' }))).toEqual(['unapproved docs/a.md']);
  repo.signChange(['docs/a.md']);
  expect(await problems(repo)).toEqual([]);
});
