import { expect, test } from 'vitest';
import { makeKey } from '../support/keys.js';
import { must } from '../support/machine.js';
import { adoptedRepo } from '../support/repo.js';
import { approve, commit, problems, RULES, review, TEXT, unstaged } from './support.js';

const [lead, second, third] = ['lead', 'second', 'third'].map((name) => makeKey(`${name}@example.com`));
const twoOfThree = () => adoptedRepo({ keys: [lead, second, third], config: 'approvals: {threshold: 2}\n' });
const verify = (repo, ...flags) => repo.ruleseal('verify', '--base', 'origin/main', ...flags).status;

function onBranch(repo) {
  const clone = repo.clone();
  clone.git('switch', '-qc', 'topic');
  return clone;
}

test('a first signature waits as a proposal, and a second one in another clone completes it', async () => {
  const repo = twoOfThree();
  const { data } = await approve(repo.stage({ [RULES]: 'new\n' }));
  expect(data).toMatchObject({ status: 'waiting', missing: [{ threshold: 2, found: 1 }] });
  expect([await problems(repo), repo.read(RULES), unstaged(repo)]).toEqual([[], TEXT, '']);
  commit(repo);
  expect((await review(repo, data.id, ['q'])).output).toContain('is there already');
  const other = onBranch(repo);
  await review(other, data.id, ['a'], { key: second });
  commit(other);
  expect([verify(other), other.read(RULES), other.has(`.ruleseal/approvals/${data.id}`)]).toEqual([0, 'new\n', true]);
});

test('two approvers sign at once in separate clones, and anyone can then apply it', async () => {
  const repo = twoOfThree();
  const { id } = repo.stage({ [RULES]: 'new\n' }).ruleseal('propose', '--reason', 'Because', '--json').json;
  commit(repo);
  const clones = [onBranch(repo), onBranch(repo)];
  for (const [index, clone] of clones.entries()) {
    await review(clone, id, ['a'], { key: [second, third][index] });
    commit(clone);
  }
  const [one, other] = clones;
  one.git('pull', '-q', '--no-rebase', other.dir, 'topic');
  expect(one.ruleseal('review', '--json').json.proposals).toMatchObject([{ status: 'signed' }]);
  await review(one, id, ['a'], { key: makeKey('outsider') });
  commit(one);
  expect([verify(one), one.read(RULES)]).toEqual([0, 'new\n']);
});

test('signatures do not carry over to a patch that was swapped', async () => {
  const repo = twoOfThree();
  const { id } = (await approve(repo.stage({ [RULES]: 'new\n' }))).data;
  const patch = `.ruleseal/proposals/${id}/change.patch`;
  repo.stage({ [patch]: repo.read(patch).replace('+new', '+swapped') });
  const { output } = await review(repo, id, ['a'], { key: second });
  expect(output).toMatch(/do not count[\s\S]*\+ swapped[\s\S]*1 of the 2/);
  expect(repo.read(RULES)).toBe(TEXT);
});

test('a branch made without the hooks collects two signatures', async () => {
  const repo = onBranch(twoOfThree());
  repo.commitUnchecked({ [RULES]: 'from the web\n' });
  const { id } = (await approve(repo, { base: 'origin/main' })).data;
  commit(repo);
  expect(verify(repo)).toBe(1);
  expect((await review(repo, id, ['a'], { key: second })).output).toContain('+ from the web');
  commit(repo);
  expect(verify(repo)).toBe(0);
});

test('a path with its own approver waits for that approver', async () => {
  const config = `approvals: {rules: [{paths: [".husky/**"], approvers: [${lead.name}]}]}\n`;
  const repo = adoptedRepo({ keys: [lead, second, third], config });
  expect((await approve(repo.stage({ [RULES]: 'new\n' }), { key: second })).data.status).toBe('approved');
  commit(repo);
  const { id } = (await approve(repo.stage({ '.husky/pre-commit': 'true\n' }), { key: second })).data;
  expect((await review(repo, id, ['q'], { key: third })).output).toContain('not one of those that it still needs');
  await review(repo, id);
  expect([await problems(repo), repo.has('.husky/pre-commit')]).toEqual([[], true]);
});

test('an approval on another branch is withdrawn from main; a merged one cannot be', async () => {
  const repo = adoptedRepo();
  const merged = repo.commitSigned({ 'CLAUDE.md': 'hello\n' });
  repo.git('switch', '-qc', 'topic');
  const id = repo.commitSigned({ [RULES]: 'a mistake\n' });
  repo.git('switch', '-q', 'main');
  const check = () => repo.ruleseal('verify', '--base', 'main', '--head', 'topic').status;
  expect(check()).toBe(0);
  await expect(approve(repo, { withdraw: [merged] })).rejects.toThrow('is spent');
  expect((await approve(repo, { withdraw: [id.slice(0, 8)] })).data).toMatchObject({ changes: [], supersedes: [id] });
  commit(repo);
  expect(check()).toBe(1);
});

test('a new approver is added by a present one, and signs for a pull request only once that has landed', async () => {
  const repo = onBranch(adoptedRepo());
  expect(repo.ruleseal('approvers', 'remove', lead.name).output).toContain('only 0 could sign');
  expect(repo.ruleseal('approvers', 'add', 'twin', '--key', lead.publicKey).output).toContain('already the key of');
  repo.ruleseal('approvers', 'add', second.name, '--key', `${second.file}.pub`);
  expect(repo.ruleseal('approvers', '--json').json.approvers.map(({ status }) => status)).toEqual(['current', 'added']);
  await expect(approve(repo, { key: second })).rejects.toThrow("is not an approver's key");
  await approve(repo);
  commit(repo);
  expect((await approve(repo.stage({ [RULES]: 'new\n' }), { key: second })).shown).toContain('has not landed');
  expect(await problems(repo, { upstream: false })).toEqual([]);
  commit(repo);
  expect(verify(repo)).toBe(1);
  await approve(repo);
  commit(repo);
  expect(verify(repo)).toBe(0);
});

test('the way out of a lost key, as the manual gives it', async () => {
  const repo = onBranch(adoptedRepo());
  const fresh = makeKey('replacement');
  repo.ruleseal('approvers', 'add', lead.name, '--key', `${fresh.file}.pub`);
  repo.ruleseal('approvers', 'remove', lead.name, '--key', lead.fingerprint);
  await expect(approve(repo, { key: fresh })).rejects.toThrow("is not an approver's key");
  repo.git('config', '--add', 'ruleseal.trust', fresh.fingerprint);
  expect((await approve(repo, { key: fresh })).shown).toContain(`--trust ${fresh.fingerprint}`);
  expect(await problems(repo)).toEqual([]);
  commit(repo);
  expect([verify(repo), verify(repo, '--trust', fresh.fingerprint)]).toEqual([1, 0]);
  repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  const history = () => repo.ruleseal('doctor', '--json').json.checks.find(({ id }) => id === 'verifier.history');
  expect(history().status).toBe('pass');
  repo.git('config', '--unset', 'ruleseal.trust');
  expect(history()).toMatchObject({ status: 'fail', fix: expect.stringContaining(`${fresh.fingerprint} enrolled`) });
  for (const words of [['log'], ['verify', '--all', '--trust', lead.fingerprint]])
    expect(repo.ruleseal(...words).output).toContain(`${fresh.fingerprint} enrols itself`);
  expect(repo.ruleseal('log', '--json').json.entries[0].problems[0].enrols).toBe(fresh.fingerprint);
  await approve(repo.stage({ [RULES]: 'new\n' }), { key: fresh });
  commit(repo);
  expect(verify(repo)).toBe(0);
});

test('a removed approver cannot enrol again through ruleseal.trust, at the gate as in the verifier', async () => {
  const repo = adoptedRepo({ keys: [lead, second] });
  const file = '.ruleseal/allowed_signers';
  repo.commitSigned({ [file]: lead.line });
  repo.git('config', '--add', 'ruleseal.trust', second.fingerprint);
  repo.stage({ [file]: lead.line + second.line });
  await expect(approve(repo, { key: second })).rejects.toThrow('would still be refused');
  repo.signChange([file], { keys: [second] });
  expect(repo.ruleseal('check')).toMatchObject({
    status: 1,
    output: expect.stringContaining('cannot enrol itself again'),
  });
});

test('a new approver on an older branch is told to merge, and can then sign', async () => {
  const repo = adoptedRepo();
  const newcomer = makeKey('new@example.com');
  repo.git('branch', 'topic');
  repo.commitSigned({ '.ruleseal/allowed_signers': `${lead.line}${newcomer.line}` });
  repo.git('switch', '-q', 'topic');
  await expect(approve(repo.stage({ [RULES]: 'new\n' }), { key: newcomer })).rejects.toMatchObject({
    message: 'new@example.com is an approver on main, but was not when this branch left it.',
    next: expect.stringMatching(/git merge main$/),
  });
  repo.git('merge', '-q', 'main');
  await approve(repo, { key: newcomer });
  expect(await problems(repo)).toEqual([]);
});

test('a rebased branch with one new signature can be pushed to the second approver', async () => {
  const repo = twoOfThree();
  const origin = repo.publish();
  must(origin.ruleseal('install', '--server'));
  must(repo.ruleseal('install'));
  repo.git('switch', '-qc', 'topic');
  repo.commitUnchecked({ [RULES]: 'as a rebase left it\n' });
  const push = () => repo.tryGit('push', '-q', 'origin', 'topic');
  expect(push().status).toBe(1);
  const { id } = (await approve(repo)).data;
  commit(repo);
  repo.commitUnchecked({ [RULES]: 'something else\n' });
  expect(push().status).toBe(1);
  repo.git('reset', '-q', '--hard', 'HEAD^');
  const { status, stderr } = push();
  expect([status, stderr.split(`review ${id.slice(0, 8)}`).length - 1]).toEqual([0, 2]);
  expect(repo.tryGit('push', '-q', '--no-verify', 'origin', 'topic:main').status).toBe(1);

  expect((await review(repo, id, ['e', 'a'], { key: second })).output).not.toContain('do not count');
  commit(repo);
  expect(repo.tryGit('push', '-q', 'origin', 'topic:main')).toMatchObject({ status: 0, stderr: '' });
});

test('a branch whose signer has been removed is told to merge, and can then be signed again', async () => {
  const repo = adoptedRepo({ keys: [lead, second] });
  repo.git('switch', '-qc', 'topic');
  await approve(repo.stage({ [RULES]: 'new\n' }), { key: second });
  commit(repo);
  repo.git('switch', '-q', 'main');
  repo.commitSigned({ '.ruleseal/allowed_signers': lead.line });
  repo.git('switch', '-q', 'topic');
  for (const options of [{}, { base: 'main' }])
    expect((await approve(repo, options)).warnings).toEqual([
      expect.stringContaining('main has changed who must sign'),
    ]);
  repo.git('merge', '-q', '--no-edit', 'main');
  await approve(repo);
  commit(repo);
  expect(repo.ruleseal('verify', '--base', 'main').status).toBe(0);
});
