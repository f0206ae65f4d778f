import { expect, test } from 'vitest';
import { guardedRepo, RULES } from '../support/gate.js';
import { must } from '../support/machine.js';
import { adoptedRepo, makeRepo } from '../support/repo.js';

test('status follows a change from the working copy to the branch', () => {
  const repo = guardedRepo();
  const status = () => must(repo.ruleseal('status'));
  expect(status()).toMatch(
    /gate is on\n {2}3 files protected; a change needs 1 signature from lead@example.com\n\nNo rule file has changed/,
  );
  repo.git('switch', '-qc', 'feature');
  repo.write({ [RULES]: 'New\n', 'pkg/CLAUDE.md': 'x', 'other.txt': 'x' });
  expect(repo.ruleseal('status', '--json').json.unstaged).toEqual([RULES, 'pkg/CLAUDE.md']);
  repo.stage({ 'pkg/CLAUDE.md': null });
  expect(status()).toMatch(/Staged\n {2}modified {2}.agents\/AGENTS.md {2}needs approval\n\nNext: an approver runs/);
  repo.signChange([RULES]);
  expect(status()).toMatch(/AGENTS.md {2}approved\n\nNext: `git commit`/);
  must(repo.commit());
  expect(status()).toMatch(/Committed, and not on main yet\n {2}modified {2}.agents\/AGENTS.md {2}approved$/);
  must(repo.stage({ [RULES]: 'Newer\n' }).ruleseal('propose', '--reason', 'Be \x1b[31mbrief'));
  expect(status()).toMatch(/Waiting for review\n {2}\w{8} {2}Be <U\+001B>\[31mbrief/);
});

test('status says when the gate is off, and when there is no policy', () => {
  expect(must(adoptedRepo().ruleseal('status'))).toContain('The commit gate is off in this clone');
  expect(makeRepo().ruleseal('status', '--json').json).toMatchObject({ policy: null, hooksInstalled: false });
});

test('a next step names the command that works in this clone', () => {
  const repo = guardedRepo();
  expect(repo.tryGit('ruleseal', 'check', '--nope').output).toContain('See `git ruleseal check --help`.');
  expect(repo.tryGit('ruleseal', 'nope').output).toContain('See `git ruleseal help`.');
  expect(repo.ruleseal('nope').output).toContain('See `git ruleseal help`.');
});
