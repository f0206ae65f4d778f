import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkPath } from '../../src/api/guard.ts';
import { headPolicy } from '../../src/clone/head-policy.ts';
import { recallPolicy } from '../../src/clone/policy-cache.ts';
import { findCheckout } from '../../src/git/checkout.ts';
import { adoptedRepo, makeRepo } from '../support/repo.js';

const spec = (command) => `# Soul\n\n## Boundaries\n\n- Never run \`${command}\`.\n`;

function anchored(options) {
  const repo = adoptedRepo(options);
  mkdirSync(repo.path('.git/ruleseal'));
  return { repo, checkout: findCheckout(repo.dir) };
}

test('the policy is compiled again only after a commit that could change it', async () => {
  const { repo, checkout } = anchored({
    config: 'exempt: [vendor/**]\n',
    rules: { 'CLAUDE.md': '@docs/later.md\n', 'soul.md': { link: 'vendor/soul.txt' } },
    files: { 'vendor/soul.txt': spec('make deploy') },
  });
  const commits = [
    [{ 'src/a.js': 'a\n' }, 'kept'],
    [{ 'src/a.js': null, 'docs/other.md': 'b\n' }, 'kept'],
    [{ 'vendor/soul.txt': spec('make release') }, 'compiled'],
    [{ 'docs/later.md': '@more.md\n' }, 'compiled'],
    [{ 'packages/a/AGENTS.md': 'Rules\n' }, 'compiled'],
    [{ docs: { link: 'src' } }, 'compiled'],
  ];
  for (const [files, expected] of commits) {
    const before = await headPolicy(checkout);
    const commit = repo.commitUnchecked(files);
    expect(await recallPolicy(checkout), JSON.stringify(files)).toEqual(
      expected === 'kept' ? { ...before, commit } : undefined,
    );
  }
});

test('with no policy, the guard protects a file that CLAUDE.md imports', async () => {
  const repo = makeRepo();
  repo.commitUnchecked({ 'CLAUDE.md': 'See @docs/style.md\n', 'docs/style.md': 'Tabs.\n', 'docs/other.md': '' });
  expect((await checkPath('docs/style.md', 'write', { cwd: repo.dir })).verdict).toBe('ASK_FIRST');
  expect((await checkPath('docs/other.md', 'write', { cwd: repo.dir })).verdict).toBe('ALLOW');
});

test('a spec that cannot be read stops the guard with the way out, and not the scan', async () => {
  const { repo } = anchored({ rules: { 'soul.md': Buffer.from('# Soul\n\nDon\x92t.\n', 'latin1') } });
  await expect(checkPath('a.js', 'read', { cwd: repo.dir })).rejects.toMatchObject({
    message: expect.stringMatching(/cannot be used: soul\.md/),
    next: expect.stringMatching(/repairs that file.*ruleseal approve/),
  });
  expect(repo.ruleseal('scan').status).toBe(0);
});
