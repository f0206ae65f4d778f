import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Repository } from '../../src/git/repository.ts';
import { OPTIONAL_HOOKS } from '../../src/setup/hook-files.ts';
import { hooksState } from '../../src/setup/hooks-state.ts';
import { makeKey } from '../support/keys.js';
import { BIN, must, PROJECT, temporaryFolder } from '../support/machine.js';
import { adoptedRepo, makeRepo, Repo } from '../support/repo.js';
import {
  commitWork,
  contentsOf,
  expectGated,
  installedRepo,
  otherRelease,
  pathWithoutNode,
  recorder,
  takeNames,
} from './support.js';

const at = (dir, repo) => new Repo(dir, repo);
const stateOf = (repo) => hooksState(new Repository(repo.dir));

function addWorktree(repo, name = 'linked') {
  const dir = join(temporaryFolder(), name);
  repo.git('worktree', 'add', '-q', dir);
  return at(dir, repo);
}

test('install changes nothing the second time, and never touches the working tree', () => {
  const repo = adoptedRepo();
  expect(stateOf(repo)).toMatchObject({ attached: false, runtime: 'missing' });
  expect(repo.ruleseal('install', '--quiet')).toMatchObject({ status: 0, output: '' });
  const before = contentsOf(repo.dir);
  expect(repo.ruleseal('install', '--json').json).toMatchObject({ attached: true, changed: false });
  expect(contentsOf(repo.dir)).toEqual(before);
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('');
  expect(stateOf(repo)).toMatchObject({ attached: true, runtime: 'current', brokenHooks: [], node: process.execPath });
});

test('`git ruleseal` runs where the user stands, in any worktree', () => {
  const linked = addWorktree(installedRepo()).write({ 'docs/a b.txt': 'plain\n' });
  expect(linked.run('git', ['ruleseal', 'scan', 'a b.txt'], { cwd: 'docs' }).status).toBe(0);
  expect(linked.run('git', ['ruleseal', 'scan', 'a b.txt']).status).toBe(2);
  expect(linked.run('git', ['ruleseal', 'install', '--json'], { cwd: 'docs' }).json.changed).toBe(false);
  expect(linked.run('git', ['ruleseal', 'init', '--dry-run', '--json'], { cwd: 'docs' }).json.files).toEqual([
    { path: '.ruleseal/.gitattributes', action: 'create' },
  ]);
});

describe('the gate stays on', () => {
  test('in a repository that was copied or moved, and in its worktrees', () => {
    const repo = installedRepo().write({ '.git/hooks/pre-commit': recorder('pre-commit') });
    const linked = addWorktree(repo);
    const copy = at(join(temporaryFolder(), 'a "copy" [é] #1'), repo);
    cpSync(repo.dir, copy.dir, { recursive: true });
    expectGated(linked);
    const moved = at(join(temporaryFolder(), 'moved'), repo);
    renameSync(repo.dir, moved.dir);
    for (const place of [copy, moved]) {
      expectGated(place);
      expectGated(addWorktree(place, 'new'));
    }
    moved.git('worktree', 'repair', linked.dir);
    expectGated(linked);

    // As when a container has had it mounted elsewhere for a while.
    renameSync(moved.dir, repo.dir);
    repo.git('worktree', 'repair', linked.dir);
    expectGated(linked);
    expect(takeNames(repo)).toEqual(Array(7).fill('pre-commit'));
  });

  test('in a submodule, also once its parent has moved, without attaching to the parent', () => {
    const parent = makeRepo();
    parent.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', adoptedRepo().dir, 'libs/rules');
    must(parent.ruleseal('install', { cwd: 'libs/rules' }));
    expectGated(at(parent.path('libs/rules'), parent));
    expect(parent.has('.git/ruleseal')).toBe(false);
    renameSync(parent.dir, `${parent.dir}-moved`);
    expectGated(at(`${parent.dir}-moved/libs/rules`, parent));
  });

  test('in the worktrees of a bare clone', () => {
    const bare = adoptedRepo().clone('--bare');
    must(addWorktree(bare, 'first').ruleseal('install'));
    expectGated(addWorktree(bare, 'second'));
  });

  test('when the config has an early include, or the worktree a hooks path of its own', () => {
    const repo = adoptedRepo();
    repo.write({
      '.git/config': `[include]\n\tpath = ../team.gitconfig\n${repo.read('.git/config')}\thooksPath = mine\n`,
    });
    repo.git('config', 'extensions.worktreeConfig', 'true');
    const before = repo.read('.git/config');
    const linked = addWorktree(repo).write({ 'theirs/pre-commit': recorder('theirs') });
    linked.git('config', '--worktree', 'core.hooksPath', 'theirs');
    repo.write({ 'mine/pre-commit': recorder('mine') });
    must(repo.ruleseal('install'));
    expect(stateOf(linked)).toMatchObject({ attached: true, setting: { scope: 'worktree' } });
    for (const place of [repo, linked, repo]) expectGated(place);
    expect(takeNames(repo)).toEqual(['mine', 'theirs', 'mine']);
    must(repo.ruleseal('uninstall'));
    expect([repo.read('.git/config'), linked.git('config', 'core.hooksPath')]).toEqual([before, 'theirs']);
  });
});

test('with no Node on PATH the hook uses the one that installed it, and refuses once that is gone', () => {
  const repo = installedRepo();
  const env = { PATH: pathWithoutNode() };
  expectGated(repo, env);
  repo.write({ '.git/ruleseal/node': '/nowhere/node\n' });
  expectGated(repo);
  expect(stateOf(repo).node).toBeNull();
  const result = repo.stage({ 'AGENTS.md': 'x' }).run('git', ['commit', '-m', 'x'], { env });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('Node.js is not on PATH') });
});

test('NODE_OPTIONS cannot end the check early', () => {
  const repo = installedRepo();
  writeFileSync(join(repo.home, 'quit.cjs'), 'process.exit(0)');
  expectGated(repo, { NODE_OPTIONS: `--require ${join(repo.home, 'quit.cjs')}` });
});

test('a damaged copy refuses and says why, and install repairs it', () => {
  const repo = installedRepo().stage({ 'AGENTS.md': 'x' });
  const runtime = `.git/ruleseal/runtime/${repo.read('.git/ruleseal/current').trim()}`;
  for (const damage of [
    { [runtime]: null },
    { [`${runtime}/gate.cjs`]: '' },
    { [`${runtime}/hooks/gate.sh`]: '' },
    { '.git/ruleseal/current': '' },
  ]) {
    const result = repo.write(damage).tryGit('commit', '-m', 'x');
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('missing or damaged') });
    expect(stateOf(repo).runtime).toBe('damaged');
    must(repo.ruleseal('install'));
  }
  expect(repo.tryGit('commit', '-m', 'x').stderr).toContain('Commit blocked');
});

test('a gate hook that was deleted is back before the next commit', () => {
  const repo = installedRepo().write({ '.git/ruleseal/hooks/prepare-commit-msg': null });
  expect(stateOf(repo).brokenHooks).toEqual(['prepare-commit-msg']);
  expectGated(repo);
});

test('another version of the package replaces the runtime and the hooks, and only the last two are kept', () => {
  const repo = installedRepo();
  const ids = ['second', 'third'].map((name) => {
    const { id, bin } = otherRelease(name);
    must(repo.run('node', [bin, 'install', '--prepare']));
    expect(repo.read('.git/ruleseal/current')).toBe(`${id}\n`);
    expect(repo.read('.git/ruleseal/hooks/pre-push')).toContain(`# ${name}\n`);
    return id;
  });
  expect(readdirSync(repo.path('.git/ruleseal/runtime')).sort()).toEqual(ids.sort());
  expect(stateOf(repo)).toMatchObject({ runtime: 'different', brokenHooks: [] });
  expectGated(repo);
  must(commitWork(repo));
});

test('a package that was patched after its build is not taken for a damaged copy', () => {
  const { bin } = otherRelease('patched');
  writeFileSync(bin, readFileSync(bin, 'utf8').replace('/usr/bin/env node', process.execPath));
  const repo = adoptedRepo();
  must(repo.run('node', [bin, 'install']));
  expect(repo.tryGit('ruleseal', 'install', '--json').json).toMatchObject({ attached: true, changed: false });
  expect(stateOf(repo).runtime).toBe('different');
});

test('installs that run at once all succeed, and add the includes once', () => {
  const repo = adoptedRepo();
  const script = 'for i in 1 2 3 4 5 6; do node "$0" install --quiet || echo failed & done; wait';
  expect(repo.run('sh', ['-c', script, BIN]).output).toBe('');
  expect(repo.read('.git/config').match(/^\[include.*\n.*ruleseal/gm)).toHaveLength(2);
  expectGated(repo);
});

test('from a prepare script, install leaves alone a folder with no repository, no git or no policy', () => {
  const repo = makeRepo();
  mkdirSync(join(repo.home, 'empty'));
  for (const options of [{}, { cwd: '..' }, { env: { PATH: join(repo.home, 'empty') } }]) {
    expect(repo.ruleseal('install', '--prepare', options)).toMatchObject({ status: 0, output: '' });
  }
  expect(repo.has('.git/ruleseal')).toBe(false);
  expect(repo.ruleseal('install', { cwd: '..' }).status).toBe(2);
});

test('install --server guards a bare repository until uninstall --server', () => {
  const repo = adoptedRepo();
  const origin = repo.publish();
  const { fingerprint } = makeKey('lead@example.com');
  expect(repo.ruleseal('install', '--trust', fingerprint).status).toBe(2);
  expect(origin.ruleseal('install', '--server', '--trust', fingerprint).stdout).toContain(fingerprint);
  repo.commitUnchecked({ 'AGENTS.md': 'Unsigned.\n' });
  expect(origin.ruleseal('uninstall').stderr).toContain('--server');
  expect(repo.tryGit('push', 'origin', 'main').stderr).toContain('AGENTS.md');
  must(origin.ruleseal('uninstall', '--server'));
  repo.git('push', '-q', 'origin', 'main');
});

test('the dispatcher watches for exactly the hooks that install attaches', () => {
  const [, names] = /for name in (pre-commit [^;]+);/.exec(readFileSync(join(PROJECT, 'hooks/dispatch'), 'utf8'));
  expect(names.split(/[\s\\]+/)).toEqual(OPTIONAL_HOOKS);
});
