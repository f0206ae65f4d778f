import { expect, test } from 'vitest';
import { RULES } from '../core/history/support.js';
import { must } from '../support/machine.js';
import { adoptedRepo, makeRepo, NO_HOOKS } from '../support/repo.js';

const SILENT = { status: 0, stderr: '' };
const push = (repo, ...args) => repo.tryGit('push', '-q', ...args);

function developer() {
  const repo = adoptedRepo();
  const origin = repo.publish();
  must(repo.ruleseal('install'));
  return { repo, origin };
}

test('a rule change made with the hooks off is stopped at the push, on any branch, until it is signed', () => {
  const { repo, origin } = developer();
  repo.commitUnchecked({ 'a.js': '1' });
  expect(push(repo)).toMatchObject(SILENT);

  repo.commitUnchecked({ [RULES]: 'Anything goes.\n' });
  const refs = origin.git('for-each-ref');
  for (const branch of ['main', 'topic']) {
    const { status, stderr } = push(repo, 'origin', `HEAD@{0 seconds ago}:refs/heads/${branch}`);
    expect([status, origin.git('for-each-ref')]).toEqual([1, refs]);
    expect(stderr).toContain(`Push to ${branch} refused: 1 rule file changed without approval`);
    expect(stderr).toContain('ruleseal approve --base origin/main');
  }
  repo.signChange([RULES], { from: 'origin/main' });
  repo.commitUnchecked();
  expect(push(repo, 'origin', 'main', 'main:topic')).toMatchObject(SILENT);
  expect(push(repo, 'origin', ':topic')).toMatchObject(SILENT);
  expect(push(repo, 'origin', ':main').stderr).toContain('deletes the default branch');
  expect(push(repo, 'origin', '+main~2:main').stderr).toContain('deleted or altered');
});

test("what the remote already has is not the pusher's fault", () => {
  const { repo, origin } = developer();
  const bot = origin.clone();
  bot.commitUnchecked({ [RULES]: 'Edited on the web.\n' });
  bot.git('push', '-q');
  bot.commitUnchecked({ 'CLAUDE.md': 'From a bot.\n' });
  bot.git('push', '-q', 'origin', 'main:bot');

  repo.commitUnchecked({ 'a.js': '1' });
  expect(push(repo, '--force').stderr).toContain('Run: git fetch origin');
  repo.git(...NO_HOOKS, 'pull', '-q', '--no-rebase');
  expect(push(repo, 'origin', 'main:topic', 'main')).toMatchObject(SILENT);

  const mirror = makeRepo('--bare');
  expect(push(repo, mirror.dir, 'main')).toMatchObject(SILENT);

  repo.git('checkout', '-q', 'bot');
  repo.commitUnchecked({ 'b.js': '1' });
  expect(push(repo)).toMatchObject({ status: 0, stderr: expect.stringContaining('bot cannot be merged as it is') });
  repo.commitUnchecked({ 'CLAUDE.md': 'Mine.\n' });
  expect(push(repo).status).toBe(1);
});

test('the first push of an adoption passes, as do tags and a branch with no policy', () => {
  const [repo, origin] = [adoptedRepo(), makeRepo('--bare')];
  must(repo.ruleseal('install'));
  repo.git('remote', 'add', 'origin', origin.dir);
  repo.commitSigned({ [RULES]: 'Strict.\n' });
  repo.git('tag', '-a', '-m', 'v1', 'v1');
  const pages = repo.git('commit-tree', '-m', 'pages', repo.git('mktree'));
  expect(push(repo, 'origin', 'main:adoption')).toMatchObject(SILENT);
  expect(push(repo, 'origin', 'main', 'v1', `${pages}:refs/heads/pages`)).toMatchObject(SILENT);
});

test('a shallow clone of one branch can push its work, and still no unsigned rule change', () => {
  const repo = adoptedRepo();
  repo.commitSigned({ [RULES]: 'Strict.\n' });
  repo.git('branch', 'topic');
  const clone = repo.clone('--no-local', '--depth=1', '--branch=topic');
  must(clone.ruleseal('install'));
  clone.commitUnchecked({ 'a.js': '1' });
  expect(push(clone, 'origin', 'topic:other')).toMatchObject(SILENT);
  expect(push(clone, 'origin', 'topic')).toMatchObject(SILENT);
  clone.commitUnchecked({ [RULES]: 'Anything goes.\n' });
  for (const branch of ['topic', 'third']) {
    expect(push(clone, 'origin', `topic:${branch}`).stderr).toContain('1 rule file changed without approval');
  }
});
