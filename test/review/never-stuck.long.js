import { expect, test } from 'vitest';
import { makeKey } from '../support/keys.js';
import { temporaryFolder } from '../support/machine.js';
import { adoptedRepo, CONFIG, makeRepo, Repo } from '../support/repo.js';
import { approvalIds, approve, commit, problems, RULES, TEXT, unstaged } from './support.js';

const LONG = `${TEXT}${'\nfiller\n'.repeat(5)}end\n`;

/** One signature gets the index past the gate and the check of a pull request, and no second one is asked for. */
async function signOnce(repo, options) {
  expect(await problems(repo)).not.toEqual([]);
  const result = await approve(repo, options);
  expect(result).toMatchObject({ asked: 1, data: { status: 'approved' } });
  expect(await problems(repo)).toEqual([]);
  expect(unstaged(repo)).toBe('');
  expect(await approve(repo)).toMatchObject({ asked: 0, data: { status: 'nothing' } });
  return result;
}

/** A branch and main, each with its own approved version of the rules. The branch is checked out. */
function diverged(onMain, onBranch) {
  const repo = adoptedRepo({ rules: { [RULES]: LONG } });
  repo.git('branch', 'topic');
  const merged = repo.commitSigned(onMain);
  repo.git('switch', '-q', 'topic');
  return { repo, merged, unmerged: repo.commitSigned(onBranch) };
}

test('the first commit of an empty repository', async () => {
  const repo = makeRepo();
  repo.key = makeKey('lead@example.com');
  repo.stage({ '.ruleseal/config.yaml': CONFIG, '.ruleseal/allowed_signers': repo.key.line, [RULES]: TEXT });
  expect((await signOnce(repo)).shown).toContain(`adds the approver lead@example.com (${repo.key.fingerprint})`);
});

test('a formatter after signing, and then an amend', async () => {
  const repo = adoptedRepo();
  repo.git('switch', '-qc', 'topic');
  const first = await signOnce(repo.stage({ [RULES]: `${TEXT}*  one\n` }));
  const second = await signOnce(repo.stage({ [RULES]: `${TEXT}- one\n` }));
  expect(approvalIds(repo)).not.toContain(first.data.id);
  expect(second.data.supersedes).toEqual([]);
  commit(repo);
  await signOnce(repo.stage({ [RULES]: `${TEXT}- two\n` }));
  commit(repo, '--amend');
  expect(await problems(repo)).toEqual([]);
});

test('a second file is signed by itself, and an edit that is taken back needs no signature', async () => {
  const repo = adoptedRepo();
  await signOnce(repo.stage({ [RULES]: 'new\n' }));
  const second = await signOnce(repo.stage({ 'CLAUDE.md': 'hello\n' }));
  expect(second.data.changes.map(({ path }) => path)).toEqual(['CLAUDE.md']);
  expect(await approve(repo.stage({ 'CLAUDE.md': null }))).toMatchObject({ asked: 0, data: { status: 'repaired' } });
  expect(await problems(repo)).toEqual([]);
});

test('reverting a merged approval keeps it, and reverting an unmerged one needs no signature', async () => {
  const repo = adoptedRepo();
  const merged = repo.commitSigned({ [RULES]: 'new\n' });
  repo.git('revert', '-n', 'HEAD');
  await signOnce(repo);
  expect(approvalIds(repo)).toContain(merged);
  commit(repo);
  repo.git('switch', '-qc', 'topic');
  repo.commitSigned({ [RULES]: 'newer\n' });
  repo.git('revert', '-n', 'HEAD');
  expect(await approve(repo)).toMatchObject({ asked: 0, data: { status: 'nothing' } });
});

test('a cherry-pick needs a signature only where the file differs underneath', async () => {
  const { repo, unmerged } = diverged({ [RULES]: `first\n${LONG}` }, { [RULES]: `${LONG}last\n` });
  repo.commitSigned({ 'CLAUDE.md': 'hello\n' });
  repo.git('switch', '-q', 'main');
  repo.git('cherry-pick', '-n', 'topic');
  expect(await approve(repo)).toMatchObject({ asked: 0 });
  commit(repo);
  repo.git('cherry-pick', '-n', 'topic~');
  expect((await signOnce(repo)).data.supersedes).toEqual([]);
  expect(approvalIds(repo)).not.toContain(unmerged);
});

test.each([
  ['main into the branch', 'topic', 'main'],
  ['the branch into main', 'main', 'topic'],
])('merging %s with a conflict in a rule file', async (_, into, from) => {
  const { repo, unmerged } = diverged({ [RULES]: 'main\n' }, { [RULES]: 'topic\n' });
  repo.git('switch', '-q', into);
  expect(repo.tryGit('merge', from).status).toBe(1);
  await expect(approve(repo)).rejects.toThrow('unresolved conflict');
  const { data } = await signOnce(repo.stage({ [RULES]: 'main\ntopic\n' }));
  expect(data.supersedes).toEqual([unmerged]);
  expect(data.changes[0].from).toBe(repo.stateOf('main', RULES));
});

test('merge -s ours shows the rollback, and keeps the approvals of main', async () => {
  const { repo, merged } = diverged({ [RULES]: `${LONG}Never deploy.\n` }, { 'CLAUDE.md': 'hello\n' });
  repo.git('merge', '-s', 'ours', '--no-commit', 'main');
  expect((await signOnce(repo)).shown).toContain('removes the rule "Never deploy."');
  expect(approvalIds(repo)).toContain(merged);
});

test('a rebase: past other files, past the same file, and with a conflict', async () => {
  const { repo, unmerged } = diverged({ 'CLAUDE.md': 'hello\n' }, { [RULES]: `${LONG}last\n` });
  const onMain = (files) => {
    repo.git('switch', '-q', 'main');
    repo.commitSigned(files);
    repo.git('switch', '-q', 'topic');
    return repo.tryGit('rebase', 'main').status;
  };
  repo.git('rebase', 'main');
  expect(await approve(repo)).toMatchObject({ asked: 0 });
  expect(onMain({ [RULES]: `first\n${LONG}` })).toBe(0);
  expect((await signOnce(repo)).data.supersedes).toEqual([unmerged]);
  commit(repo, '--amend');
  expect(onMain({ [RULES]: `first\n${LONG}other\n` })).toBe(1);
  await signOnce(repo.stage({ [RULES]: `first\n${LONG}other\nlast\n` }));
  repo.git('rebase', '--continue');
  expect(await problems(repo)).toEqual([]);
});

test('a broken config on HEAD can be repaired', async () => {
  const repo = adoptedRepo();
  repo.commitUnchecked({ '.ruleseal/config.yaml': `${CONFIG}protekt: []\n` });
  await expect(approve(repo)).rejects.toThrow('config.yaml:4');
  await signOnce(repo.stage({ '.ruleseal/config.yaml': `${CONFIG}protect: [docs]\n` }));
});

test('removing the policy keeps the approvals', async () => {
  const repo = adoptedRepo();
  repo.git('rm', '-rq', '.ruleseal');
  expect((await signOnce(repo)).shown).toContain('removes the policy');
  expect(approvalIds(repo)).toHaveLength(2);
});

test('what no signature can excuse is refused before one is asked for', async () => {
  const repo = adoptedRepo().stage({ '.ruleseal/config.yaml': `${CONFIG}approvals: {threshold: 2}\n` });
  await expect(approve(repo, { meanwhile: () => expect.unreachable() })).rejects.toThrow('only 1 could sign');
});

test('a sparse checkout that leaves .ruleseal out', async () => {
  const repo = adoptedRepo({ rules: { 'AGENTS.md': TEXT }, files: { 'src/a.js': '1', 'lib/b.js': '2' } });
  repo.git('sparse-checkout', 'set', '--sparse-index', 'src');
  await signOnce(repo.stage({ 'AGENTS.md': 'new\n' }));
  commit(repo, '-a');
  expect([approvalIds(repo).length, repo.has('lib'), repo.git('status', '--short')]).toEqual([2, false, '']);
});

test('a SHA-256 repository, with autocrlf, in a worktree', async () => {
  const repo = adoptedRepo({ init: ['--object-format=sha256'] });
  repo.git('config', 'core.autocrlf', 'true');
  const tree = Object.assign(new Repo(`${temporaryFolder()}/tree`, repo), { key: repo.key });
  repo.git('worktree', 'add', '-q', '-b', 'topic', tree.dir);
  await signOnce(tree.stage({ [RULES]: `${tree.read(RULES)}More.\r\n` }));
  tree.git('add', '--renormalize', '.');
  expect(await problems(tree)).toEqual([]);
  expect(repo.git('status', '--short')).toBe('');
});

test('a branch made without the hooks is signed as a whole', async () => {
  const repo = adoptedRepo();
  repo.publish();
  repo.git('switch', '-qc', 'topic');
  repo.commitUnchecked({ [RULES]: 'one\n' });
  repo.git('tag', 'middle');
  repo.commitUnchecked({ [RULES]: 'two\n', 'CLAUDE.md': 'hello\n' });
  await expect(approve(repo, { base: 'nowhere' })).rejects.toThrow('names no commit');
  await expect(approve(repo, { base: 'middle' })).rejects.toThrow('could not be committed');
  expect((await signOnce(repo, { base: 'origin/main' })).data.changes).toHaveLength(2);
  commit(repo);
  expect(repo.ruleseal('verify', '--base', 'origin/main').status).toBe(0);
});

test('the approver is told when main has changed the same file', async () => {
  const { repo } = diverged({ [RULES]: 'main\n' }, { 'CLAUDE.md': 'hello\n' });
  expect((await approve(repo.stage({ [RULES]: 'topic\n' }))).shown).toContain(`main has changed ${RULES} too`);
});

test('a change to the index between showing and signing is not signed', async () => {
  const repo = adoptedRepo().stage({ [RULES]: 'shown\n' });
  const meanwhile = () => repo.stage({ [RULES]: 'swapped\n' });
  await expect(approve(repo, { meanwhile })).rejects.toThrow('changed while this was running');
  expect([approvalIds(repo).length, unstaged(repo)]).toEqual([1, '']);
});

test('an unsigned statement cannot make the approver withdraw something', async () => {
  const repo = adoptedRepo().stage({ [RULES]: 'new\n' });
  repo.signChange([], { keys: [], supersedes: ['a'.repeat(32)], created: '9999-12-31T23:59:59.999Z' });
  expect((await signOnce(repo)).data.supersedes).toEqual([]);
});

test('with the real hooks: a refused revert and a refused merge each go in after one approval', async () => {
  const { repo } = diverged({ [RULES]: 'main\n' }, { [RULES]: 'topic\n' });
  expect(repo.ruleseal('install').status).toBe(0);
  const refusedThenApproved = async (...command) => {
    expect(repo.tryGit(...command).status).not.toBe(0);
    expect((await approve(repo)).asked).toBe(1);
    repo.git('commit', '-m', 'approved');
  };
  repo.tryGit('merge', 'main');
  repo.stage({ [RULES]: 'both\n' });
  await refusedThenApproved('commit', '--no-edit');
  repo.git('switch', '-q', 'main');
  repo.git('merge', '--no-ff', 'topic');
  await refusedThenApproved('revert', '-m', '1', 'HEAD');
  expect([repo.read(RULES), repo.git('status', '--short')]).toEqual(['main\n', '']);
  expect(repo.ruleseal('verify', '--all', '--trust', repo.key.fingerprint).status).toBe(0);
});
