import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { must } from '../support/machine.js';
import { adoptedRepo, NO_HOOKS } from '../support/repo.js';
import {
  binFolder,
  commitWork,
  contentsOf,
  expectGated,
  HUSKY,
  installedRepo,
  peer,
  recorder,
  takeLog,
  takeNames,
} from './support.js';

const HOOKS = [
  'pre-commit',
  'prepare-commit-msg',
  'commit-msg',
  'post-commit',
  'post-rewrite',
  'post-checkout',
  'pre-push',
];
const recorders = (folder, names = HOOKS) =>
  Object.fromEntries(names.map((name) => [`${folder}/${name}`, recorder(name)]));

/** What the hooks see over a day's work, with the commit ids numbered. */
function workday(repo) {
  takeLog(repo);
  const start = repo.git('rev-parse', 'HEAD');
  repo.git('checkout', '-qb', 'topic');
  must(commitWork(repo));
  repo.git('commit', '-q', '--amend', '-m', 'reworded');
  repo.git('push', '-q', 'origin', 'topic', 'topic:other');
  repo.git('push', '-q', 'origin', 'topic');
  const ids = [start];
  const log = takeLog(repo).map((line) =>
    line.replace(/[0-9a-f]{40}/g, (id) => `#${ids.includes(id) ? ids.indexOf(id) : ids.push(id) - 1}`),
  );
  repo.git(...NO_HOOKS, 'checkout', '-q', 'main');
  repo.git(...NO_HOOKS, 'push', '-q', 'origin', ':topic', ':other');
  repo.git('branch', '-qD', 'topic');
  return log;
}

const SETUPS = {
  '.git/hooks': (repo) => repo.write(recorders('.git/hooks')),
  'a relative core.hooksPath': (repo) => {
    repo.commitUnchecked(recorders('git hooks'));
    repo.git('config', 'core.hooksPath', 'git hooks');
  },
  'a global core.hooksPath': (repo) => {
    mkdirSync(join(repo.home, 'shared'));
    for (const name of HOOKS) writeFileSync(join(repo.home, 'shared', name), recorder(name), { mode: 0o755 });
    repo.git('config', '--global', 'core.hooksPath', '~/shared');
  },
  husky: (repo) => {
    repo.commitSigned(recorders('.husky'));
    must(repo.run('node', [HUSKY]));
  },
};

test.each(Object.keys(SETUPS))('hooks in %s get the same arguments and input, and uninstall restores them', (name) => {
  const repo = adoptedRepo();
  SETUPS[name](repo);
  repo.publish();
  const settings = () => [
    repo.read('.git/config'),
    contentsOf(repo.path('.git/hooks')),
    contentsOf(repo.home, /hooks\.log/),
  ];
  const expected = workday(repo);
  const before = settings();
  expect(expected.join('\n')).toMatch(/pre-push\[origin .*\]\[refs\/heads\/topic #\d .*\nrefs.*other #\d\]/);

  expect(repo.ruleseal('install', '--json').json.chained.hooks.sort()).toEqual([...HOOKS].sort());
  expect(workday(repo)).toEqual(expected);
  expect(settings().slice(1)).toEqual(before.slice(1));
  expectGated(repo);
  expect(takeNames(repo)).toEqual(['pre-commit']);

  for (const hook of ['pre-commit', 'prepare-commit-msg', 'commit-msg']) {
    writeFileSync(join(repo.home, `fail-${hook}`), '');
    expect(commitWork(repo).status).toBe(1);
    expect(takeNames(repo).at(-1)).toBe(hook);
    expect(repo.tryGit('hook', 'run', hook, '--', '.git/COMMIT_EDITMSG').status).toBe(7);
    rmSync(join(repo.home, `fail-${hook}`));
  }
  writeFileSync(join(repo.home, 'fail-pre-push'), '');
  expect(repo.tryGit('push', 'origin', 'main:refused').status).toBe(1);
  rmSync(join(repo.home, 'fail-pre-push'));

  must(repo.ruleseal('uninstall'));
  expect(settings()).toEqual(before);
  expect(repo.has('.git/ruleseal')).toBe(false);
  expect(workday(repo)).toEqual(expected);
});

describe('a hook that appears after ruleseal', () => {
  test('runs from the next commit on, and one that the user lacks costs nothing', () => {
    const repo = installedRepo();
    must(commitWork(repo));
    const traced = repo.stage({ 'a.txt': 'a' }).run('git', ['commit', '-qm', 'a'], { env: { GIT_TRACE: '1' } });
    expect(new Set(traced.stderr.match(/(?<=run_command: .*ruleseal\/hooks\/)[\w-]+/g))).toEqual(
      new Set(['post-index-change', 'prepare-commit-msg']),
    );
    must(commitWork(repo.write(recorders('.git/hooks', ['pre-commit', 'commit-msg', 'reference-transaction']))));
    expect(new Set(takeNames(repo))).toEqual(new Set(['pre-commit', 'commit-msg', 'reference-transaction']));
  });

  test('is not passed over by a commit that never writes the index', () => {
    const repo = installedRepo();
    repo.git('commit', '-q', '--allow-empty', '-m', 'settle the index');
    repo.write(recorders('.git/hooks', ['pre-commit']));
    const attempts = [1, 2].map(() => [repo.tryGit('commit', '--allow-empty', '-m', 'empty').status, takeNames(repo)]);
    expect(attempts[0]).not.toEqual([0, []]);
    expect(attempts[1]).toEqual([0, ['pre-commit']]);
  });

  test('runs when the user sets core.hooksPath, globally or here', () => {
    const repo = installedRepo();
    must(commitWork(repo));
    repo.write({ '.git/first/pre-commit': recorder('first'), '.git/second/pre-commit': recorder('second') });
    repo.git('config', '--global', 'core.hooksPath', repo.path('.git/first'));
    must(commitWork(repo));
    repo.git('config', 'core.hooksPath', '.git/second');
    must(commitWork(repo));
    expect(takeNames(repo)).toEqual(['first', 'second']);
    expectGated(repo);
  });
});

test('husky, run after ruleseal, leaves the gate on and runs the scripts of each branch', () => {
  const repo = installedRepo({ rules: recorders('.husky', ['pre-commit']) });
  repo.git('checkout', '-qb', 'strict');
  repo.commitSigned(recorders('.husky', ['commit-msg']));
  repo.git('checkout', '-q', 'main');
  must(repo.run('node', [HUSKY]));
  // Husky reads this file in each of its wrappers that has a script.
  repo.write({ '.husky/_/h': `echo "wrapper \${0##*/}" >>"$HOME/hooks.log"\n${repo.read('.husky/_/h')}` });

  must(commitWork(repo));
  expect(takeNames(repo)).toEqual(['wrapper pre-commit', 'pre-commit']);
  repo.git('checkout', '-q', 'strict');
  must(commitWork(repo));
  expect(takeNames(repo)).toEqual(['wrapper pre-commit', 'pre-commit', 'wrapper commit-msg', 'commit-msg']);
  expectGated(repo, { HUSKY: '0' });
  expect(takeNames(repo)).toEqual(['wrapper pre-commit']);
});

const job = (hook) => `${hook}:\n  jobs:\n    - run: echo ${hook} >> "$HOME/hooks.log"\n`;

function withLefthook(repo) {
  const lefthook = peer(`lefthook-${process.platform}-${process.arch}/bin/lefthook`);
  repo.env = { ...repo.env, PATH: `${binFolder({ lefthook })}:${repo.env.PATH}` };
  return repo;
}

test('a blocked commit stays blocked when `lefthook install` comes before the next try', () => {
  const repo = withLefthook(installedRepo());
  expect(repo.commit({ 'lefthook.yml': job('prepare-commit-msg') }).stderr).toContain('Commit blocked');
  must(repo.run('lefthook', ['install']));
  expect(repo.tryGit('commit', '-m', 'again').stderr).toContain('Commit blocked');
  expect(repo.git('rev-list', '--count', 'HEAD')).toBe('1');
});

describe.each(['before', 'after'])('installed %s ruleseal', (order) => {
  function withTool(repo, installTool) {
    if (order === 'before') installTool();
    must(repo.ruleseal('install'));
    if (order === 'after') installTool();
  }

  test('lefthook runs, and the gate survives its installing itself again', () => {
    const repo = withLefthook(
      adoptedRepo({ rules: { 'lefthook.yml': job('pre-commit') + job('prepare-commit-msg') } }),
    );
    withTool(repo, () => must(repo.run('lefthook', ['install'])));
    expectGated(repo);
    takeLog(repo);
    must(commitWork(repo));
    expect(takeLog(repo)).toEqual(['pre-commit', 'prepare-commit-msg']);

    // A changed config makes lefthook write its hooks again, in the middle of the commit.
    repo.commitSigned({ 'lefthook.yml': repo.read('lefthook.yml') + job('commit-msg') });
    repo.write({ '.git/info/lefthook.checksum': null });
    expectGated(repo);
    takeLog(repo);
    must(commitWork(repo));
    expect(takeLog(repo)).toEqual(['pre-commit', 'prepare-commit-msg', 'commit-msg']);

    must(repo.ruleseal('uninstall'));
    must(commitWork(repo));
    expect(takeLog(repo)).toEqual(['pre-commit', 'prepare-commit-msg', 'commit-msg']);
    expect(readdirSync(repo.path('.git/hooks')).filter((name) => name.includes('.old'))).toEqual([]);
  });

  test('pre-commit runs, and can refuse', () => {
    const hook = '{id: no-drafts, name: no-drafts, entry: No drafts, language: fail, files: draft}';
    const repo = adoptedRepo({ rules: { '.pre-commit-config.yaml': `repos: [{repo: local, hooks: [${hook}]}]\n` } });
    withTool(repo, () => {
      if (order === 'after')
        expect(repo.ruleseal('install').stderr).toContain('GIT_CONFIG=/dev/null pre-commit install');
      must(repo.run('pre-commit', ['install'], { env: order === 'after' ? { GIT_CONFIG: '/dev/null' } : {} }));
    });
    expectGated(repo);
    expect(repo.commit({ 'draft.txt': 'x' })).toMatchObject({
      status: 1,
      output: expect.stringContaining('No drafts'),
    });
  });

  test('Git LFS uploads its files', () => {
    const repo = adoptedRepo();
    const origin = repo.publish();
    withTool(repo, () => repo.git('lfs', 'install', ...(order === 'after' ? ['--skip-repo'] : [])));
    repo.git('lfs', 'track', '*.bin');
    must(repo.commit({ 'model.bin': 'large' }));
    repo.git('push', '-q', 'origin', 'main');
    expect(Object.values(contentsOf(origin.path('lfs/objects')))).toEqual([expect.stringMatching(/ large$/)]);
    expectGated(repo);
  });
});

test('a tool that forces its pre-push hook over the gate gets it chained instead', () => {
  const repo = installedRepo();
  repo.publish();
  repo.git('lfs', 'install', '--force');
  repo.commitUnchecked({ 'AGENTS.md': 'Unsigned.\n' });
  expect(repo.tryGit('push', 'origin', 'main')).toMatchObject({
    status: 1,
    output: expect.stringContaining('AGENTS.md'),
  });
  expect(repo.read('.git/hooks/pre-push')).toContain('git lfs pre-push');
});

test('whatever else is put into the folder that git names moves out, and a global folder is not written to', () => {
  const repo = installedRepo().write({
    'scripts/check': recorder('linked'),
    '.git/hooks/pre-commit': recorder('earlier'),
    '.git/ruleseal/hooks/pre-commit': { link: '../../../scripts/check' },
    '.git/ruleseal/hooks/checks.d/one': 'kept',
  });
  must(commitWork(repo));
  expect(takeNames(repo)).toEqual(['linked']);
  expect([repo.read('.git/hooks/pre-commit.old'), repo.read('.git/hooks/checks.d/one')]).toEqual([
    recorder('earlier'),
    'kept',
  ]);

  repo.git('config', '--global', 'core.hooksPath', repo.home);
  const { stderr } = repo.write({ '.git/ruleseal/hooks/post-merge': recorder('late') }).ruleseal('install');
  expect(stderr).toContain('It does not run');
  expect([repo.has('.git/hooks/post-merge'), readdirSync(repo.home).includes('post-merge')]).toEqual([true, false]);
});
