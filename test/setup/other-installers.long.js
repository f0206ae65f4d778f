// No installer may turn the gate off, lose its own hook, or hang git.
import { appendFileSync, cpSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readAnswer } from '../../src/setup/agents/inspection.ts';
import { before, callRegistered, guardedRepo, RULES } from '../agents/guarded.js';
import { must, temporaryFolder } from '../support/machine.js';
import { makeRepo, Repo } from '../support/repo.js';
import {
  binFolder,
  commitWork,
  expectGated,
  HUSKY,
  initYes,
  installedRepo,
  neighbour,
  recorder,
  takeLog,
  takeNames,
} from './support.js';

const ACTIVE = '.git/ruleseal/hooks';
const log = (word) => `echo ${word} >>"$HOME/hooks.log"\n`;
const write = (file_path) => before('Write', { file_path, content: '' });

/** An installed clone whose user has a pre-commit hook of their own. */
function withOwnHook(repo = installedRepo()) {
  must(repo.write({ '.git/hooks/pre-commit': recorder('own') }).ruleseal('install'));
  return repo;
}

function expectHooks(repo, names) {
  expectGated(repo);
  takeLog(repo);
  must(commitWork(repo));
  expect(takeNames(repo)).toEqual(names);
}

function useFolder(repo, folder, files) {
  repo.write(files).git('config', 'core.hooksPath', folder);
}

const INSTALLERS = {
  'copies the active hooks to its own folder, and adds a line': [
    (repo) => {
      cpSync(repo.path(ACTIVE), repo.path('.git/tool'), { recursive: true });
      appendFileSync(repo.path('.git/tool/pre-commit'), log('tool'));
      useFolder(repo, '.git/tool', {});
    },
    ['own', 'tool'],
  ],
  'calls the hooks that git had from its own folder': [
    (repo) =>
      useFolder(repo, '.git/tool', { '.git/tool/pre-commit': `#!/bin/sh\n${log('tool')}exec ${ACTIVE}/pre-commit\n` }),
    ['tool', 'own'],
  ],
  "is global, and calls the repository's active hook": [
    (repo) => {
      const hook = `#!/bin/sh\n${log('tool')}PATH=/opt/tool:$PATH exec "$(git rev-parse --git-path hooks)/pre-commit"\n`;
      repo
        .write({ '.git/global/pre-commit': hook })
        .git('config', '--global', 'core.hooksPath', repo.path('.git/global'));
    },
    ['tool', 'own'],
  ],
  'renames the active hook, and calls it from its own': [
    (repo) => {
      renameSync(repo.path(`${ACTIVE}/pre-commit`), repo.path(`${ACTIVE}/pre-commit.legacy`));
      repo.write({ [`${ACTIVE}/pre-commit`]: `#!/bin/sh\n${log('tool')}exec "$0.legacy"\n` });
    },
    ['tool', 'own'],
  ],
  'puts its lines at the top of the active hook': [
    (repo) => {
      const hook = `${ACTIVE}/prepare-commit-msg`;
      repo.write({ [hook]: repo.read(hook).replace('\n', `\n${log('tool')}`) });
    },
    ['own', 'tool'],
  ],
  'moves the hooks to old-hooks and writes its own, as overcommit does': [
    (repo) => {
      for (const name of ['pre-commit', 'prepare-commit-msg', 'pre-push', 'post-rewrite']) {
        repo.write({
          [`${ACTIVE}/old-hooks/${name}`]: repo.read(`${ACTIVE}/${name}`),
          [`${ACTIVE}/${name}`]: recorder('tool'),
        });
      }
    },
    ['tool', 'tool'],
  ],
  "sets include.path to the team's settings, which name a hooks folder": [
    (repo) => {
      repo.write({ '.git/team': '[core]\nhooksPath = .git/tool\n', '.git/tool/pre-commit': recorder('tool') });
      repo.git('config', 'include.path', 'team');
    },
    ['tool'],
  ],
  'is husky 8': [
    (repo) => {
      must(repo.run('node', [neighbour('node_modules/husky8/lib/bin.js'), 'install']));
      repo.commitSigned({ '.husky/pre-commit': `#!/bin/sh\n. "$(dirname -- "$0")/_/husky.sh"\n${log('tool')}` });
    },
    ['tool'],
  ],
  'is simple-git-hooks': [
    (repo) => {
      repo.commitUnchecked({
        'package.json': JSON.stringify({ 'simple-git-hooks': { 'commit-msg': log('tool'), preserveUnused: true } }),
      });
      must(repo.run('node', [neighbour('node_modules/simple-git-hooks/cli.js')]));
    },
    ['own', 'tool'],
  ],
};

test.each(Object.keys(INSTALLERS))('the gate and the hooks run after a tool that %s', (name) => {
  const [install, names] = INSTALLERS[name];
  const repo = withOwnHook();
  install(repo);
  expectHooks(repo, names);
});

test("husky 4's hooks run", () => {
  const repo = installedRepo();
  const env = { INIT_CWD: repo.dir, npm_config_user_agent: 'npm/10.0.0' };
  repo.commitUnchecked({ 'package.json': JSON.stringify({ husky: { hooks: { 'pre-commit': 'true' } } }) });
  must(repo.run('node', [neighbour('node_modules/husky4/husky.js'), 'install'], { env }));
  // Its hooks start npx, for which this stands in.
  const npx = new Repo(temporaryFolder()).write({
    npx: '#!/bin/sh\n[ "$3" != pre-commit ] || echo tool >>"$HOME/hooks.log"\n',
  });
  repo.env = { ...repo.env, PATH: `${npx.dir}:${repo.env.PATH}` };
  expectHooks(repo, ['tool']);
});

test('a copy of the hooks does nothing once ruleseal is gone, and a git command in a hook still gets its hooks', () => {
  const repo = withOwnHook();
  const amend = '#!/bin/sh\n[ -n "$AGAIN" ] || AGAIN=1 git commit -q --amend --no-edit\n';
  must(commitWork(repo.write({ '.git/hooks/post-commit': amend })));
  expect(takeNames(repo)).toEqual(['own', 'own']);
  cpSync(repo.path(ACTIVE), repo.path('.git/tool'), { recursive: true });
  useFolder(repo, '.git/tool', {});
  must(repo.ruleseal('uninstall'));
  expect(commitWork(repo, '-q')).toMatchObject({ status: 0, output: '' });
});

test('a hook that starts itself through git is stopped', () => {
  const repo = withOwnHook().write({ '.git/hooks/pre-commit': '#!/bin/sh\nexec git hook run pre-commit\n' });
  expect(commitWork(repo)).toMatchObject({ status: 1, stderr: expect.stringContaining('keeps calling itself') });
});

test('lines appended to an active hook run after the gate with its input, and outlive install and uninstall', () => {
  const repo = installedRepo();
  repo.publish();
  appendFileSync(repo.path(`${ACTIVE}/pre-push`), `read -r ref _; ${log('"$1 $ref"')}`);
  appendFileSync(repo.path(`${ACTIVE}/prepare-commit-msg`), `${log('message')}exit 0\n`);
  expect(repo.ruleseal('doctor', '--fix', '--json').json).toMatchObject({ repairs: [] });
  expectGated(repo);
  expect(takeLog(repo)).toEqual([]);
  for (const command of ['install', 'uninstall']) {
    must(repo.ruleseal(command));
    must(commitWork(repo));
    repo.git('push', '-q');
    expect(takeLog(repo)).toEqual(['message', 'origin refs/heads/main']);
  }
});

test('a hooks path that a worktree gets later runs after the gate, also in a worktree made from it', () => {
  const repo = installedRepo({ files: { 'theirs/pre-commit': recorder('theirs') } });
  const addWorktree = (from) => {
    const tree = new Repo(join(temporaryFolder(), 'tree'), repo);
    from.git('worktree', 'add', '-q', '--detach', tree.dir);
    return tree;
  };
  const linked = addWorktree(repo);
  repo.git('config', 'extensions.worktreeConfig', 'true');
  for (const place of [repo, linked]) place.git('config', '--worktree', 'core.hooksPath', 'theirs');
  for (const place of [linked, repo, addWorktree(repo)]) expectGated(place);
  expect(takeNames(repo)).toEqual(['theirs', 'theirs', 'theirs']);
});

describe('where git no longer calls ruleseal, the next tool call', () => {
  test('attaches the gate again, and says so once', async () => {
    const repo = withOwnHook(guardedRepo(['claude']));
    appendFileSync(repo.path('.git/config'), '[core]\n\thooksPath = .git/hooks\n');
    expect((await callRegistered('claude', repo, write('a.txt'))).stdout).toMatch(/gate was off.*\.git\/hooks/);
    expect(readAnswer(await callRegistered('claude', repo, write('a.txt')))).toBe('passed');
    expectHooks(repo, ['own']);
  });

  const MOVES = {
    'the git folder leaves the working tree': (repo) => {
      repo.git('init', '--separate-git-dir', join(temporaryFolder(), 'apart.git'));
      return repo;
    },
    'the git folder comes back to the working tree': (repo) => {
      const apart = join(temporaryFolder(), 'apart.git');
      repo.git('init', '--separate-git-dir', apart);
      rmSync(join(apart, 'ruleseal/places'), { recursive: true });
      must(repo.ruleseal('install'));
      rmSync(repo.path('.git'));
      renameSync(apart, repo.path('.git'));
      return repo;
    },
    'a parent absorbs the git folder of its submodule': (repo) => {
      const parent = makeRepo();
      renameSync(repo.dir, parent.path('lib'));
      parent.git('submodule', '-q', 'add', './lib', 'lib');
      parent.git('submodule', 'absorbgitdirs');
      return new Repo(parent.path('lib'), repo);
    },
    "a linked worktree's repository moves": (repo) => {
      const linked = new Repo(join(temporaryFolder(), 'linked'), repo);
      repo.git('worktree', 'add', '-q', linked.dir);
      renameSync(repo.dir, `${repo.dir}-moved`);
      new Repo(`${repo.dir}-moved`, repo).git('worktree', 'repair', linked.dir);
      return linked;
    },
  };

  test.each(Object.keys(MOVES))('attaches the gate again after %s', async (name) => {
    const repo = MOVES[name](withOwnHook(guardedRepo(['claude'])));
    expect((await callRegistered('claude', repo, write('a.txt'))).stdout).toContain('gate was off');
    expect(readAnswer(await callRegistered('claude', repo, write('a.txt')))).toBe('passed');
    expectHooks(repo, ['own']);
  });

  test("keeps a link that replaced the hooks folder, and writes nothing into the project's hooks", async () => {
    const repo = withOwnHook(guardedRepo(['claude']));
    repo.commitUnchecked({ 'scripts/pre-commit': recorder('tool'), 'scripts/notes.md': '' });
    repo.write({ [ACTIVE]: { link: '../../scripts' } });
    expect(readAnswer(await callRegistered('claude', repo, write('a.txt')))).toBe('passed');
    expect([repo.git('status', '--porcelain'), repo.has('.git/hooks.old/pre-commit')]).toEqual(['', true]);
    expectHooks(repo, ['tool']);
  });
});

test("with core.autocrlf, husky's scripts keep LF endings, and doctor finds those that lack them", () => {
  const origin = makeRepo().write({ 'package.json': '{}\n' });
  must(initYes(origin, '--agents', 'none', '--ci', 'none'));
  origin.commitUnchecked();
  const clone = origin.clone('-c', 'core.autocrlf=true');
  expect([clone.read('package.json'), clone.read('.husky/ruleseal.sh')].map((text) => text.includes('\r'))).toEqual([
    true,
    false,
  ]);

  // Release 0.1 wrote no attributes.
  clone.write({ '.husky/pre-push': clone.read('.husky/pre-push').replace('\n', '\r\n') });
  must(clone.run('node', [HUSKY]));
  expectHooks(withOwnHook(clone), ['own']);
  const husky = clone.ruleseal('doctor', '--json').json.checks.find(({ id }) => id === 'gate.husky');
  expect(husky).toMatchObject({ status: 'fail', message: expect.stringContaining('pre-push') });
});

test('with core.autocrlf, init finds nothing to write again', () => {
  const origin = makeRepo().write({ 'package.json': '{}\n' });
  const flags = ['--agents', 'claude,codex,opencode,pi', '--ci', 'github'];
  must(initYes(origin, ...flags));
  origin.commitUnchecked();
  const clone = origin.clone('-c', 'core.autocrlf=true');
  expect(initYes(clone, ...flags, '--dry-run', '--json').json.files).toEqual([]);
});

test("a teammate's install, status and doctor give the command that installs pre-commit", () => {
  const repo = installedRepo({ rules: { '.pre-commit-config.yaml': 'repos: []\n' } });
  const advice = (...words) => /`(GIT_CONFIG=.*?)`/.exec(repo.ruleseal(...words).output)?.[1];
  const command = advice('install', '--prepare');
  expect([advice('status'), advice('doctor')]).toEqual([command, command]);
  must(repo.run('sh', ['-c', command]));
  expect(advice('status')).toBeUndefined();
});

test('with jj, status and doctor say what is not checked, and the guard works in a second workspace', async () => {
  const repo = guardedRepo(['claude'], { config: 'protect: [policy]\n' });
  repo.env = { ...repo.env, PATH: `${binFolder({ jj: neighbour('conda/bin/jj') })}:${repo.env.PATH}` };
  must(repo.ruleseal('install'));
  must(repo.run('jj', ['git', 'init', '--colocate']));
  expect(repo.ruleseal('status').output).toMatch(/and not jj's.*git push/s);
  expect(repo.ruleseal('doctor', '--json').json.checks.find(({ id }) => id === 'gate.jj').status).toBe('fail');

  const second = new Repo(join(temporaryFolder(), 'second'), repo);
  must(repo.run('jj', ['workspace', 'add', second.dir]));
  const outcomes = [];
  for (const path of ['a.txt', RULES, 'policy/a', '.jj/repo'])
    outcomes.push(readAnswer(await callRegistered('claude', second, write(path))));
  expect(outcomes).toEqual(['passed', 'asked', 'asked', 'asked']);
  expect(second.ruleseal('status').stderr).toContain(`Run this in ${repo.dir}`);
});
