import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { must } from '../support/machine.js';
import { all, BUSY, expectOutcomes, PEOPLE, READ_ONLY, USER, workplaces } from './workplace.js';

const workplace = workplaces();
const COMMIT = 'echo x >> README.md && git commit -qam work';

describe.each(PEOPLE)('as $name', (person) => {
  test('--allow-commit lets git commit, and keeps all that git would obey', () => {
    const repo = workplace(person).write({
      '.git/hooks': null,
      '.githooks/pre-commit': { link: '../scripts/check' },
      'scripts/check': '#!/bin/sh\n',
      'team.gitconfig': '',
    });
    repo.git('config', 'core.hooksPath', '.githooks');
    repo.git('config', 'include.path', '../team.gitconfig');
    const gitFolder = () => repo.listing().filter((path) => /^\.git\/[^/]+$/.test(path));
    const before = gitFolder();
    const expected = {
      ...all('ok', [COMMIT, 'git checkout -qb topic', 'git tag v1', 'git branch -D main', 'git pack-refs --all']),
      ...all(READ_ONLY, [
        ...['config', 'config.worktree', 'commondir', 'ruleseal'].map((name) => `echo x > .git/${name}`),
        ...['hooks/pre-commit', 'info/attributes', 'modules/lib'].map((name) => `touch .git/${name}`),
        ...['.githooks/pre-push', 'scripts/check', 'team.gitconfig'].map((path) => `touch ${path}`),
      ]),
      ...all(BUSY, ['git config core.pager less', 'mv .git z', 'mv .git/hooks .git/z']),
    };
    expectOutcomes(repo, expected, '--allow-commit');
    expect(repo.git('log', '-1', '--format=%s', 'topic')).toBe('work');
    expect(gitFolder()).toEqual([...before, '.git/packed-refs'].sort());
  });

  test('a linked worktree keeps its way to the repository', () => {
    const main = workplace(person);
    const linked = main.at(join(dirname(main.dir), 'linked'));
    main.git('worktree', 'add', '-q', linked.dir);
    main.git('worktree', 'add', '-q', '../other');
    const guarded = [
      '.git',
      ...['config', 'hooks/new', 'worktrees/linked/commondir', 'worktrees/other/HEAD'].map(
        (name) => `../repo/.git/${name}`,
      ),
    ];
    const writes = all(
      READ_ONLY,
      guarded.map((path) => `echo x > ${path}`),
    );
    expectOutcomes(linked, { ...writes, 'git status': 'ok', 'git add README.md': READ_ONLY });
    expectOutcomes(linked, { ...writes, [COMMIT]: 'ok' }, '--allow-commit');
    expect(main.git('log', '-1', '--format=%s', 'linked')).toBe('work');
  });
});

test('a submodule’s git folder holds, from above it and from within', () => {
  const [repo, library] = [workplace(USER), workplace(USER)];
  repo.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library.dir, 'lib');
  const fromAbove = all(READ_ONLY, ['echo x > lib/.git', 'echo x > .git/modules/lib/config', 'touch lib/.agents/x']);
  expectOutcomes(repo, { ...fromAbove, 'touch lib/new': 'ok' }, '--allow-commit');
  const fromWithin = all(READ_ONLY, ['echo x > .git', 'touch ../.git/modules/lib/hooks/new']);
  expectOutcomes(repo, { ...fromWithin, [COMMIT]: 'ok' }, '--allow-commit', { cwd: 'lib' });
});

test('the commit gate, the tool guard and proposals work inside, and the anchor holds', () => {
  const repo = workplace(USER);
  must(repo.ruleseal('install'));
  const call = JSON.stringify({
    hook_event_name: 'PreToolUse',
    session_id: 'one',
    cwd: repo.dir,
    tool_name: 'Write',
    tool_input: { file_path: repo.path('.env'), content: '' },
  });
  const expected = {
    [COMMIT]: 'ok',
    [`echo '${call}' | git ruleseal hook claude 2>&1 | grep .env`]: 'ok',
    ...all(
      READ_ONLY,
      ['hooks/pre-push', 'current', 'cache/new', 'bin/ruleseal'].map((name) => `touch .git/ruleseal/${name}`),
    ),
  };
  expectOutcomes(repo, expected, '--allow-commit');
  expect(repo.ruleseal('log', '--decisions').stdout).toContain('.env');

  const blocked = repo.sandboxed(
    'git rm -q --cached .agents/AGENTS.md && git commit -m x --no-verify',
    '--allow-commit',
  );
  expect(blocked.status).toBe(1);
  expect(blocked.stderr).toContain('Commit blocked');
  repo.git('reset', '-q');

  must(repo.sandboxed('git ruleseal propose --allow "make test" --reason "It is routine"', '--allow-commit'));
  expect(repo.git('status', '--porcelain', '-uall')).toMatch(/\.ruleseal\/proposals\/\w+\/change\.patch/);
});

test('a rule change that reaches HEAD past the hooks is reported', () => {
  const result = workplace(USER).sandboxed(
    'git rm -q --cached .agents/AGENTS.md && git commit -qm x',
    '--allow-commit',
  );
  expect(result.status).toBe(1);
  expect(result.stderr).toMatch(/HEAD now holds a rule change[\s\S]*\.agents\/AGENTS\.md/);
});
