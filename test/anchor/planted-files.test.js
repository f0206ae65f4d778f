// An agent, also in the sandbox, can write the working tree and the anchor's `state/`. Nothing that it leaves there
// may make ruleseal write, delete or run something for it.
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { guardSend } from '../../src/api/boundaries.ts';
import { Repository } from '../../src/git/repository.ts';
import { moveFiles } from '../../src/review/work-tree.ts';
import { installedRepo, recorder } from '../setup/support.js';
import { must, temporaryFolder } from '../support/machine.js';
import { adoptedRepo, Repo } from '../support/repo.js';

const outside = (files = {}) => new Repo(temporaryFolder()).write(files);
const journalOf = (repo) => `staging-${createHash('sha256').update(repo.path('.git')).digest('hex').slice(0, 16)}.json`;

function removalOf(repo, path) {
  return [{ path, from: { mode: '100644', oid: repo.git('hash-object', '-w', path) }, to: null }];
}

test('a staging journal in state/ is never replayed', () => {
  const repo = adoptedRepo().write({ '../x': 'kept\n', 'notes.txt': 'kept\n' });
  const moves = [...removalOf(repo, '../x'), ...removalOf(repo, 'notes.txt')];
  repo.write({ [`.git/ruleseal/state/${journalOf(repo)}`]: JSON.stringify(moves) });
  must(repo.ruleseal('review'));
  expect([repo.has('../x'), repo.has('notes.txt')]).toEqual([true, true]);
});

test('a journal that is damaged or leaves the working tree is named and set aside', () => {
  const repo = adoptedRepo().write({ '../x': 'kept\n' });
  const journal = `.git/ruleseal/journal/${journalOf(repo)}`;
  const leaving = ['../x', '.git/config'].map((path) => JSON.stringify(removalOf(repo, path)));
  for (const content of ['', '[{"path":"a"}]', ...leaving]) {
    const run = repo.write({ [journal]: content }).ruleseal('review');
    expect([run.status, run.stderr]).toEqual([2, expect.stringContaining(`${journal}.damaged`)]);
    expect([repo.has(journal), repo.has('../x'), repo.has('.git/config')]).toEqual([false, true, true]);
  }
  must(repo.ruleseal('review'));
});

test('a path that git would not check out is left alone', () => {
  const repo = adoptedRepo().write({ '../x': 'kept\n' });
  expect(moveFiles(new Repository(repo.dir), removalOf(repo, '../x'))).toEqual(['../x']);
  expect(repo.has('../x')).toBe(true);
});

test('a draft is not saved through a link in state/', async () => {
  const repo = adoptedRepo({ rules: { 'soul.md': '## Boundaries\n\n- Ask first before sending an email.\n' } });
  const target = outside();
  repo.write({ '.git/ruleseal/state/drafts': { link: target.dir } });
  const send = guardSend(
    () => 'sent',
    () => ({ action: 'send an email' }),
    { cwd: repo.dir },
  );
  await expect(send()).rejects.toThrow('is not what ruleseal wrote there');
  expect(readdirSync(target.dir)).toEqual([]);
});

test('doctor --fix edits no settings behind a link, and a pipe in place of one does not hang it', () => {
  const settings = '{"disableAllHooks": true}\n';
  const target = outside({ 'settings.local.json': settings });
  const repo = installedRepo().write({ '.claude': { link: target.dir } });
  must(repo.run('mkfifo', [join(target.dir, 'settings.json')]));
  expect(repo.ruleseal('doctor', '--fix', '--json').json.repairs).toEqual([]);
  expect(target.read('settings.local.json')).toBe(settings);
});

test("another tool's hook is not moved through a link in the working tree", () => {
  const target = outside();
  const repo = installedRepo().write({
    hooks: { link: target.dir },
    '.git/ruleseal/hooks/post-merge': recorder('late'),
  });
  repo.git('config', 'core.hooksPath', 'hooks');
  must(repo.ruleseal('install'));
  expect([readdirSync(target.dir), repo.has('.git/hooks/post-merge')]).toEqual([[], true]);
});
