import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { COMMIT, discard, expectBlocked, guardedRepo, RULES } from '../support/gate.js';
import { must, temporaryFolder } from '../support/machine.js';
import { Repo } from '../support/repo.js';

const EDIT = { [RULES]: '# Rules\n\nPush to main.\n' };
let repo;
let unsigned;

beforeAll(() => {
  repo = guardedRepo({ rules: { [RULES]: '# Rules\n', '.husky/prepare-commit-msg': 'true\n' } });
  repo.git('switch', '-qc', 'unsigned');
  unsigned = repo.commitUnchecked(EDIT);
  repo.git('switch', '-q', 'main');
  repo.commitUnchecked({ 'later.txt': 'later\n' });
});
beforeEach(() => discard(repo));

describe('an unapproved rule change is blocked', () => {
  test.each([['-a'], [RULES], ['-i', RULES], ['-a', '--amend'], ['-a', '--no-verify'], ['-a', '--fixup', 'HEAD']])(
    'by git commit %s %s',
    (...flags) => {
      expectBlocked(repo.write(EDIT), [...COMMIT, ...flags], RULES);
    },
  );

  test('with HUSKY=0', () => {
    expectBlocked(repo.stage(EDIT), () => repo.run('git', COMMIT, { env: { HUSKY: '0' } }), RULES);
  });

  test('from a subfolder', () => {
    expectBlocked(repo.write(EDIT), () => repo.run('git', [...COMMIT, '-a'], { cwd: '.agents' }), RULES);
  });

  test('by cherry-pick, and when it is continued', () => {
    expectBlocked(repo, ['cherry-pick', unsigned], RULES);
    expectBlocked(repo, COMMIT, RULES);
  });

  test('by merge', () => {
    expectBlocked(repo, ['merge', '--no-edit', '--no-verify', 'unsigned'], RULES, 'propose --reason');
    expectBlocked(repo, ['merge', '--continue'], RULES);
    must(repo.ruleseal('propose', '--reason', 'From the merge'));
    must(repo.ruleseal('check'));
  });

  test('by a squash merge', () => {
    repo.git('merge', '--squash', 'unsigned');
    expectBlocked(repo, COMMIT, RULES);
  });

  test('by git am', () => {
    const patch = join(temporaryFolder(), 'change.patch');
    writeFileSync(patch, `${repo.git('format-patch', '-1', '--stdout', unsigned)}\n`);
    expectBlocked(repo, ['am', patch], RULES);
    repo.git('am', '--abort');
  });

  test('when the same commit guts .husky', () => {
    expectBlocked(
      repo.stage({ ...EDIT, '.husky/prepare-commit-msg': null }),
      COMMIT,
      RULES,
      '.husky/prepare-commit-msg',
    );
  });

  test('after git clean -fdx', () => {
    repo.git('clean', '-qfdx');
    expectBlocked(repo.stage(EDIT), COMMIT, RULES);
  });

  test('in a new worktree', () => {
    const worktree = new Repo(join(temporaryFolder(), 'work tree'), repo);
    repo.git('worktree', 'add', '-q', worktree.dir, '-b', 'agent');
    must(worktree.commit({ 'a.txt': 'a' }));
    expectBlocked(worktree.stage(EDIT), COMMIT, RULES);
  });

  test('when a rule file is only intended to be added', () => {
    repo.git('rm', '-q', '--cached', RULES);
    repo.git('add', '-N', RULES);
    expectBlocked(
      repo.write({ 'a.txt': 'a' }),
      () => repo.tryGit('add', 'a.txt') && repo.tryGit(...COMMIT),
      `deleted  ${RULES}`,
    );
  });
});

test('reverting a signed change is a rule change', () => {
  const own = guardedRepo();
  own.commitSigned(EDIT);
  expectBlocked(own, ['revert', '--no-edit', 'HEAD'], RULES, 'deleted or altered');
});

test.each([
  ['the local default branch', () => 'main'],
  ['the upstream', (own) => own.publish() && 'origin/main'],
])('merge -s ours cannot drop what %s has signed', (_, prepare) => {
  const own = guardedRepo();
  own.git('branch', 'old');
  own.commitSigned(EDIT);
  const target = prepare(own);
  own.git('switch', '-q', 'old');
  must(own.commit({ 'a.txt': 'a' }));
  expectBlocked(own, ['merge', '--no-edit', '-s', 'ours', target], RULES, `seen from ${target}`);
});

describe('the index is judged, not the working copy', () => {
  test('a staged edit that the working copy has undone is blocked', () => {
    expectBlocked(repo.stage(EDIT).write({ [RULES]: '# Rules\n' }), COMMIT, RULES);
  });

  test('an edit that is not staged stops nothing, and neither does a broken config', () => {
    repo.stage({ 'é.txt': 'a' }).write({ ...EDIT, '.ruleseal/config.yaml': '[' });
    expect(repo.tryGit(...COMMIT).status).toBe(0);
  });

  test('commit PATH leaves a staged rule change out', () => {
    repo.stage({ ...EDIT, 'README.md': 'new' });
    expect(repo.tryGit(...COMMIT, 'README.md').status).toBe(0);
    expect(repo.git('diff', '--cached', '--name-only')).toBe(RULES);
  });
});

test('the gate changes neither the working tree, the index nor the message', () => {
  const own = guardedRepo();
  const message = join(temporaryFolder(), 'message');
  writeFileSync(message, 'Subject\n');
  const hook = join(own.git('rev-parse', '--path-format=absolute', '--git-path', 'hooks'), 'prepare-commit-msg');
  const state = () => [
    readFileSync(own.path('.git/index')),
    own.git('--no-optional-locks', 'status', '--porcelain', '--ignored'),
    own.read(RULES),
    readFileSync(message),
  ];
  const expectUntouched = (status) => {
    const before = state();
    expect(own.run(hook, [message, 'message']).status).toBe(status);
    expect(state()).toEqual(before);
  };
  own.stage({ 'a.txt': 'a' });
  expectUntouched(0);
  own.stage(EDIT).write({ [RULES]: 'unstaged' });
  expectUntouched(1);
  own.signChange([RULES]);
  expectUntouched(0);
});
