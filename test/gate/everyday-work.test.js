import { expect, test } from 'vitest';
import { COMMIT, discard, expectBlocked, guardedRepo, RULES } from '../support/gate.js';
import { makeKey } from '../support/keys.js';
import { must } from '../support/machine.js';
import { CONFIG, makeRepo, NO_HOOKS, Repo } from '../support/repo.js';

const SIGNERS = '.ruleseal/allowed_signers';
const POLICY = '.ruleseal/config.yaml';
const [lead, heir] = [makeKey('lead@example.com'), makeKey('heir@example.com')];

function stageAdoption(repo) {
  repo.key = lead;
  return repo.stage({ [POLICY]: CONFIG, [SIGNERS]: lead.line });
}

/** A maintainer's repository with a remote, and a teammate's clone of it with the hooks in. */
function team() {
  const maintainer = guardedRepo();
  const teammate = maintainer.publish().clone();
  must(teammate.ruleseal('install'));
  return { maintainer, teammate, push: () => maintainer.git(...NO_HOOKS, 'push', '-q', 'origin', 'main') };
}

test('the first commit of an empty repository', () => {
  const repo = makeRepo();
  must(repo.ruleseal('install'));
  expect(stageAdoption(repo).tryGit(...COMMIT).output).toContain('2 rule files changed without approval');
  repo.signChange([POLICY, SIGNERS], { from: null });
  must(repo.tryGit(...COMMIT));
});

test('a branch from before adoption commits freely, and then merges the policy in', () => {
  const repo = makeRepo();
  repo.commitUnchecked({ 'a.txt': 'a' });
  repo.git('branch', 'old');
  stageAdoption(repo).signChange([POLICY, SIGNERS], { from: null });
  repo.commitUnchecked();
  repo.commitSigned({ [SIGNERS]: heir.line });
  must(repo.ruleseal('install'));

  repo.git('switch', '-q', 'old');
  must(repo.commit({ 'b.txt': 'b' }));
  must(repo.commit({ 'c.txt': 'c' }));
  expect(repo.ruleseal('check').output).toContain('no file is protected');
  expectBlocked(repo, ['merge', '--no-edit', '-s', 'ours', 'main']);
  repo.git('merge', '--abort');
  must(repo.tryGit('merge', '--no-edit', 'main'));
  expectBlocked(repo.stage({ 'AGENTS.md': 'x' }), COMMIT);
});

test.each(['--no-rebase', '--rebase'])('pull %s never blocks on what the upstream has', (how) => {
  const { maintainer, teammate, push } = team();
  maintainer.commitSigned({ [SIGNERS]: heir.line });
  maintainer.commitSigned({ [RULES]: 'By the new key\n' }, { keys: [heir] });
  maintainer.commitUnchecked({
    'CLAUDE.md': 'A web edit\n',
    'leak.txt': ['ghp', 'k3Jd8Lq0Zx7Vb2Nm5Rt9Yw4Hs6Pc1Fg8Ua3E'].join('_'),
  });
  push();
  must(teammate.commit({ 'mine.txt': 'mine' }));
  expect(teammate.tryGit('pull', '-q', '--no-edit', how)).toMatchObject({ status: 0, output: '' });
  must(teammate.commit({ 'more.txt': 'more' }));
});

test('a signed branch rebases, merges and squashes with no second signature', () => {
  const repo = guardedRepo();
  repo.git('switch', '-qc', 'feature');
  repo.commitSigned({ [RULES]: 'One\n' });
  repo.commitSigned({ [RULES]: 'Two\n' });
  repo.git('switch', '-q', 'main');
  repo.commitSigned({ 'CLAUDE.md': 'Elsewhere\n' });
  const start = repo.git('rev-parse', 'HEAD');
  must(repo.tryGit('merge', '--no-edit', 'feature'));
  repo.git('reset', '-q', '--hard', start);
  repo.git('merge', '--squash', 'feature');
  must(repo.tryGit(...COMMIT));
  repo.git('reset', '-q', '--hard', start);
  must(repo.tryGit('cherry-pick', 'main..feature'));
  repo.git('reset', '-q', '--hard', start);
  expect(repo.tryGit('rebase', '-q', 'main', 'feature')).toMatchObject({ status: 0, output: '' });
});

test.each(['--merge', '--apply'])(
  'a rebase %s with a conflict in a rule file ends, and says what needs approval',
  (backend) => {
    const repo = guardedRepo();
    repo.git('switch', '-qc', 'feature');
    repo.commitSigned({ [RULES]: 'Mine\n' });
    repo.git('switch', '-q', 'main');
    repo.commitSigned({ [RULES]: 'Theirs\n' });
    expect(repo.tryGit('rebase', backend, 'main', 'feature').output).toContain('CONFLICT');
    expect(repo.ruleseal('check').output).toContain(`${RULES} has an unresolved conflict`);
    const ended = repo.stage({ [RULES]: 'Both\n' }).tryGit('rebase', '--continue');
    expect(ended.status).toBe(0);
    expect(ended.output).toMatch(/After this rebase.*1 rule file changed without approval[\s\S]*ruleseal approve/);
  },
);

test('a rule edit can be stashed and brought back', () => {
  const repo = guardedRepo().stage({ [RULES]: 'Draft\n' });
  expect(repo.tryGit('stash', '-q')).toMatchObject({ status: 0, output: '' });
  must(repo.commit({ 'a.txt': 'a' }));
  repo.git('stash', 'pop', '-q');
  expect(repo.read(RULES)).toBe('Draft\n');
});

test('a submodule moves freely, and can have a gate of its own', () => {
  const repo = guardedRepo();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', guardedRepo().dir, 'lib');
  must(repo.tryGit(...COMMIT));
  const inner = new Repo(repo.path('lib'), repo);
  must(inner.ruleseal('install'));
  expectBlocked(inner.stage({ [RULES]: 'x' }), COMMIT, RULES);
  discard(inner);
  must(inner.commit({ 'a.txt': 'a' }));
  must(repo.commit());
});

test.each(['--sparse-index', '--no-sparse-index'])('a sparse checkout (%s) without the policy on disk', (index) => {
  const repo = guardedRepo({ files: { 'src/a.js': 'a' } });
  repo.git('sparse-checkout', 'set', index, 'src');
  expect(repo.has(POLICY)).toBe(false);
  must(repo.commit({ 'src/é.js': 'b' }));
  expectBlocked(repo.stage({ 'src/AGENTS.md': 'x' }), COMMIT, 'src/AGENTS.md');
  repo.signChange(['src/AGENTS.md']);
  must(repo.tryGit(...COMMIT));
});

test('a SHA-256 repository', () => {
  const repo = guardedRepo({ init: ['--object-format=sha256'] });
  repo.stage({ [RULES]: 'x' }).git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(64)},.agents/lib`);
  expectBlocked(repo, COMMIT, RULES);
  repo.signChange([RULES, '.agents/lib']);
  must(repo.tryGit(...COMMIT));
});

test('a config that broke behind the gate stops commits with its line, until a repair goes in', () => {
  const repo = guardedRepo();
  repo.commitUnchecked({ [POLICY]: `${CONFIG}protect: 3\n` });
  repo.commitUnchecked({ 'a.txt': 'a' });
  expect(repo.commit({ 'b.txt': 'b' })).toMatchObject({
    status: 1,
    output: expect.stringContaining('config.yaml:4: protect must be a list'),
  });
  expect(repo.ruleseal('check').status).toBe(2);
  expectBlocked(repo.stage({ [POLICY]: CONFIG, [RULES]: 'Slipped in\n' }), COMMIT, RULES);
  discard(repo);
  must(repo.commit({ [POLICY]: CONFIG }));
});
