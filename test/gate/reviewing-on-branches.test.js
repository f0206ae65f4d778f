import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { headPolicy } from '../../src/clone/head-policy.ts';
import { checkIndex } from '../../src/gate/check.ts';
import { findCheckout } from '../../src/git/checkout.ts';
import { saveProposal } from '../../src/review/proposals.ts';
import { approve, commit, inClone } from '../review/support.js';
import { discard } from '../support/gate.js';
import { must, temporaryFolder } from '../support/machine.js';
import { adoptedRepo } from '../support/repo.js';

const SPEC = '.agents/AGENTS.md';
const TEXT = '# Rules\n\n## Boundaries\n\n- Never run `terraform apply`.\n';
const AGENT = '---\ntools: Read\n---\nReview.\n';

function team(config = 'review: branches\n') {
  const repo = adoptedRepo({
    version: 2,
    config,
    rules: { [SPEC]: TEXT, 'CLAUDE.md': 'Hello.\n', '.claude/agents/a.md': AGENT },
    files: { 'docs/style.md': 'Be brief.\n', 'docs/more.md': '@../.env\n', 'run.sh': 'make\n' },
  });
  const server = repo.publish();
  repo.git('switch', '-qc', 'topic');
  return { repo, server };
}

const passes = async (repo) => (await inClone(repo, checkIndex)).passed;

let shared;
beforeAll(() => {
  shared = team().repo;
});

test.each([
  ['an edit', { 'CLAUDE.md': 'Other.\n' }, true],
  ['a new file, and a deleted one', { 'src/AGENTS.md': 'New.\n', 'CLAUDE.md': null }, true],
  ['a body under front matter', { '.claude/agents/a.md': `${AGENT}More.\n` }, true],
  ['an import of tracked instructions', { 'CLAUDE.md': 'See @docs/style.md.\n' }, true],
  ['front matter', { '.claude/agents/a.md': AGENT.replace('Read', 'Bash') }, false],
  ['odd front matter', { 'CLAUDE.md': '--- \ntools: Bash\n---\n' }, false],
  ['a command that runs on loading', { 'CLAUDE.md': '!`make`\n' }, false],
  ['an import of a script', { 'CLAUDE.md': '@run.sh\n' }, false],
  ['an import from outside', { 'CLAUDE.md': '@~/notes.md\n' }, false],
  ['an import of an untracked file, through another', { 'CLAUDE.md': '@docs/more.md\n' }, false],
  ['a link', { 'AGENTS.md': { link: 'run.sh' } }, false],
  ['settings', { '.mcp.json': '{}\n' }, false],
  ['the policy folder', { '.ruleseal/notes.md': 'Hello.\n' }, false],
])('unsigned on a branch: %s', async (_, files, expected) => {
  discard(shared);
  expect(await passes(shared.stage(files))).toBe(expected);
});

test('it takes the signed choice, a remote, and a branch other than the default one', async () => {
  const edit = { 'CLAUDE.md': 'Other.\n' };
  expect(await passes(team('').repo.stage(edit))).toBe(false);
  const { repo } = team();
  repo.stage(edit).git('switch', '-q', 'main');
  expect(await passes(repo)).toBe(false);
  repo.git('switch', '-q', 'topic');
  repo.git('remote', 'remove', 'origin');
  expect(await passes(repo)).toBe(false);
});

test('an unsigned edit is pushed with a notice, binds no agent, and lands once a reviewer has signed it', async () => {
  const { repo, server } = team();
  must(server.ruleseal('install', '--server'));
  must(repo.ruleseal('install'));
  const notice = { status: 0, output: expect.stringContaining('has unsigned instructions') };
  expect(repo.commit({ [SPEC]: '# Rules\n\n@../docs/style.md\n' })).toMatchObject(notice);
  expect(repo.tryGit('push', 'origin', 'topic')).toMatchObject(notice);
  for (const flags of [[], ['--no-verify']])
    expect(repo.tryGit('push', ...flags, 'origin', 'topic:main').output).toContain('Push to main refused');
  expect(repo.ruleseal('verify', '--base', 'origin/main').status).toBe(1);
  const guarded = () => headPolicy(findCheckout(repo.dir));
  expect(await guarded()).toMatchObject({ specRules: [{}], reached: [{ path: 'docs/style.md' }] });
  expect(repo.ruleseal('boundary', '--list').output).toContain('terraform apply');

  const reviewer = server.clone('-b', 'topic');
  expect(reviewer.ruleseal('review').stdout).toMatch(/not approved\. To read and sign it: .* approve$/m);
  expect((await approve(reviewer, { key: repo.key })).shown).toMatch(/-.*Never run `terraform apply`/);
  commit(reviewer);
  reviewer.git('push', '-q', 'origin', 'topic');
  repo.git('pull', '-q', 'origin', 'topic');
  expect((await guarded()).specRules).toEqual([]);
  expect(repo.tryGit('push', '-q', 'origin', 'topic:main')).toMatchObject({ status: 0, stderr: '' });
});

test("the CI check passes a waiting proposal with a warning, and shows its author's text as text", async () => {
  const { repo } = team('');
  const files = [{ path: 'CLAUDE.md', content: 'Hello.\n```\n<img src=x>\r::error::forged\n' }];
  const { id } = await inClone(repo, (clone) =>
    saveProposal(clone, { reason: 'Why\n::add-mask::x', files }, { stage: true }),
  );
  commit(repo);
  const env = { GITHUB_STEP_SUMMARY: join(temporaryFolder(), 'summary') };
  const { status, stdout } = repo.ruleseal('verify', '--base', 'origin/main', '--format', 'github', { env });
  expect(status).toBe(0);
  expect(stdout.match(/^\s*::.*/gm)).toEqual([
    expect.stringMatching(/^::stop-commands::/),
    expect.stringMatching(/^::\w{32}::$/),
    expect.stringContaining(`::warning title=ruleseal::Proposal ${id.slice(0, 8)} is not approved`),
  ]);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toContain(
    ' Hello.\n+```\n+<img src=x><U+000D>::error::forged\n````\n',
  );
  repo.git('push', '-q', 'origin', 'topic:main');
  repo.commitUnchecked({ 'a.js': '1' });
  expect(repo.ruleseal('verify', '--base', 'origin/main', '--json').json).toMatchObject({
    proposals: [],
    warnings: [],
  });
});
