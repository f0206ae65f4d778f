import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Repository } from '../../src/git/repository.ts';
import { releaseGit } from '../../src/setup/hooks-path.ts';
import { makeKey } from '../support/keys.js';
import { BIN, must, temporaryFolder } from '../support/machine.js';
import { adoptedRepo, makeRepo } from '../support/repo.js';
import {
  approveSetup,
  commitWork,
  contentsOf,
  expectGated,
  HUSKY,
  initYes,
  peer,
  project,
  recorder,
  SOURCE,
  staged,
  takeLog,
  takeNames,
} from './support.js';

const STEP = '(ruleseal install --prepare || exit 0)';

async function adopt(repo, ...flags) {
  must(initYes(repo, ...flags));
  await approveSetup(repo);
  repo.git('commit', '-qm', 'Adopt ruleseal');
  return repo;
}

describe('at a terminal', () => {
  test('init makes a key, and ends with the first approval staged', async () => {
    const repo = project({ 'CLAUDE.md': 'Be careful.\n', '.github/workflows/test.yml': 'name: test\n' });
    const result = await repo.interact(
      ['init', '--from', SOURCE],
      [
        [/\[dev@example.com\]:/, ''],
        [/Which key/, ''],
        [/Enter passphrase/, 'correct horse'],
        [/same passphrase/, 'correct horse'],
        [/Which agents\? \[claude\]/, 'clod'],
        [/not one of.*\n.*Which agents/s, ''],
        [/\[github\]:/, ''],
        [/soul.md.*:/, 'y'],
        [/on branches\? \[no\]/, 'y'],
        [/Go ahead/, ''],
        [/\[y\/N\]/, 'y'],
        [/Enter passphrase/, 'correct horse'],
      ],
    );
    expect(result, result.output).toMatchObject({ status: 0, unanswered: 0 });
    expect(result.output).toContain('Found 1 rule file: CLAUDE.md');
    expect(repo.git('show', ':.ruleseal/config.yaml')).toMatch(/^review: branches$/m);
    expect(readdirSync(join(repo.home, '.ssh'))).toEqual(['ruleseal_ed25519', 'ruleseal_ed25519.pub']);
    expect(staged(repo)).toEqual(
      expect.arrayContaining([
        '.claude/agents/ruleseal-critic.md',
        '.claude/settings.json',
        '.github/workflows/ruleseal.yml',
        'soul.md',
      ]),
    );
    repo.git('commit', '-qm', 'Adopt ruleseal');
    expect(repo.git('status', '--porcelain')).toBe('');
    expectGated(repo);
  });

  test('init offers a key that the user has, and writes nothing if they stop', async () => {
    const repo = makeRepo();
    must(
      repo.run('sh', ['-c', 'mkdir ~/.ssh && cp "$0" ~/.ssh/id_work', makeKey('dev', { passphrase: 'secret' }).file]),
    );
    const before = contentsOf(repo.dir);
    const result = await repo.interact(
      ['init', '--approver', 'dev', '--agents', 'none', '--ci', 'none', '--starters'],
      [
        [/1 .*passkey.*2 .*new SSH key.*3 .*id_work.*Which key.*\[2\]/s, '3'],
        [/Go ahead/, 'n'],
      ],
    );
    expect(result, result.output).toMatchObject({ status: 1, unanswered: 0 });
    expect(contentsOf(repo.dir)).toEqual(before);
  });
});

test('an empty repository with no package.json gets its first commit only once that is signed', async () => {
  const repo = makeRepo();
  const { json } = initYes(repo, '--json');
  expect(json).toMatchObject({
    approved: false,
    approvers: [{ name: repo.key.name, fingerprint: repo.key.fingerprint }],
  });
  expect(staged(repo)).toEqual(['.ruleseal/.gitattributes', '.ruleseal/allowed_signers', '.ruleseal/config.yaml']);
  expect(repo.read('.ruleseal/config.yaml')).toContain(`npx '${SOURCE}' install`);
  expect(repo.tryGit('commit', '-m', 'Adopt').stderr).toContain('Commit blocked');
  await approveSetup(repo);
  repo.git('commit', '-qm', 'Adopt');
  must(commitWork(repo));
  expectGated(repo);

  // The copy in the git folder has no package around it, and goes by the source that was recorded.
  expect(repo.tryGit('ruleseal', 'init', '--yes', '--ci', 'github', '--json').json.source).toBe(SOURCE);
  repo.git('ruleseal', 'uninstall');
  expect(repo.has('.git/ruleseal')).toBe(false);
});

test('--dry-run writes nothing, and a second run changes nothing', async () => {
  const repo = project({ 'package.json': '{}\n', '.cursorrules': 'Be brief.\n', 'soul.md': 'Mine.\n' });
  const flags = ['--ci', 'gitlab', '--agents', 'claude,codex', '--starters', '--json'];
  const before = contentsOf(repo.dir);
  const planned = repo.ruleseal('init', '--dry-run', '--from', SOURCE, ...flags).json.files;
  expect(contentsOf(repo.dir)).toEqual(before);
  expect(initYes(repo, ...flags).json.files).toEqual(planned);
  expect(staged(repo)).toEqual(planned.map(({ path }) => path).sort());
  expect(repo.read('soul.md')).toBe('Mine.\n');

  await approveSetup(repo);
  expect(initYes(repo, ...flags).json).toMatchObject({ files: [], approved: true });
  repo.git('commit', '-qm', 'Adopt');
  expect(repo.ruleseal('init', '--yes', '--no-install', '--from', SOURCE, '--json').json.files).toEqual([]);
  expect(repo.git('status', '--porcelain')).toBe('');

  const newer = SOURCE.replace(/a+$/, 'b'.repeat(40));
  must(repo.ruleseal('init', '--yes', '--no-install', '--from', newer));
  expect(staged(repo)).toEqual(['.ruleseal/gitlab-ci.yml', 'package.json']);
  expect(repo.tryGit('grep', 'a'.repeat(40)).stdout).toBe('');
});

test('init keeps the formatting of package.json, and uninstall takes out all that would bring the gate back', async () => {
  const manifest = (scripts, tail = '') =>
    `{\r\n\t"files": ["a",  "b"],\r\n\t"scripts": { "prepare": "${scripts}" },\r\n\t"devDependencies": {\r\n\t\t"zod": "3"${tail}\r\n\t}`;
  const settings = '{\n    // ours\n    "model": "opus"\n}\n';
  const repo = project({ 'package.json': `${manifest('tsc')}\r\n}`, '.claude/settings.json': settings });
  repo.write({ '.git/hooks/pre-commit': recorder('pre-commit') });
  const config = repo.read('.git/config');
  await adopt(repo);
  const added = `,\r\n\t\t"husky": "^9.1.7",\r\n\t\t"ruleseal": "${SOURCE}"`;
  const rest = `,\r\n\t"allowScripts": {\r\n\t\t"${SOURCE}": true\r\n\t}\r\n}`;
  expect(repo.read('package.json')).toBe(manifest(`tsc && (husky || exit 0) && ${STEP}`, added) + rest);
  expect(repo.tryGit('grep', '-E', '(npx|dlx|exec) .*ruleseal([^/]|$)', '--', '.husky', 'package.json').stdout).toBe(
    '',
  );

  // The husky that init brought leaves the clone's own hooks running.
  must(repo.run('node', [HUSKY]));
  takeLog(repo);
  must(commitWork(repo));
  expect(takeNames(repo)).toEqual(['pre-commit']);

  const before = contentsOf(repo.dir);
  const planned = repo.ruleseal('uninstall', '--dry-run', '--json').json.files;
  expect(contentsOf(repo.dir)).toEqual(before);
  expect(repo.ruleseal('uninstall', '--json').json.files).toEqual(planned);
  expect(repo.read('package.json')).toBe(manifest('tsc', added) + rest);
  expect([repo.read('.claude/settings.json'), repo.read('.git/config')]).toEqual([settings, config]);
  expect(readdirSync(repo.path('.husky'))).toEqual(['_']);
  must(commitWork(repo));
  expect(takeNames(repo)).toEqual(['pre-commit']);
  expect(repo.ruleseal('uninstall', '--json').json.changed).toBe(false);
});

test('in a clone where only husky has run, the committed scripts run the gate and restore it', async () => {
  const files = { 'package.json': '{"devDependencies": {"husky": "^9"}}\n', '.husky/pre-push': recorder('pre-push') };
  const origin = await adopt(project(files));
  const repo = origin.clone();
  must(repo.run('node', [HUSKY]));
  expect(commitWork(repo)).toMatchObject({ status: 1, stderr: expect.stringContaining('not installed in this clone') });

  repo.write({ 'node_modules/.bin/ruleseal': { link: BIN } });
  const detach = () => releaseGit(new Repository(repo.dir));
  expectGated(repo);
  expectGated(repo, { HUSKY: '0' });
  detach();
  repo.git('push', '-q', 'origin', 'main:first');
  repo.git('push', '-q', 'origin', 'main:second');
  const [restoring, attached] = takeLog(repo);
  expect(restoring).toContain('refs/heads/first');
  expect(restoring.replace('first', 'second')).toBe(attached);

  repo.commitUnchecked({ 'AGENTS.md': 'Unsigned.\n' });
  detach();
  expect(repo.tryGit('push', 'origin', 'main:third').output).toContain('AGENTS.md');
  expect(origin.git('branch', '--list', 'third')).toBe('');
  const traced = repo.stage({ 'a.txt': 'a' }).run('git', ['commit', '-qm', 'a'], { env: { HUSKY: '2' } });
  expect(traced).toMatchObject({ status: 0, output: '' });
});

test('a package.json in a subfolder carries the hooks for the whole repository', () => {
  const repo = project({ 'web/package.json': '{"scripts": {"prepare": "cd src && make"}}\n' });
  must(initYes(repo));
  expect(JSON.parse(repo.read('web/package.json')).scripts.prepare).toBe(
    `(cd .. && husky || exit 0) && ${STEP} && cd src && make`,
  );
  expect(repo.read('.husky/ruleseal.sh')).toContain('./web/node_modules/.bin/ruleseal');
  // Someone who works outside that folder never installs its dependencies.
  expect(repo.read('.ruleseal/config.yaml')).toMatch(/^# Attach the gate to a new clone with: npx \S+ install$/m);
});

test.each([
  ['lefthook', { 'package.json': '{}', 'lefthook.yml': '' }],
  ["lefthook's installer", { 'package.json': '{"devDependencies": {"@evilmartians/lefthook-installer": "^1"}}' }],
  ['lefthook in one workspace', { 'package.json': '{}', 'apps/api/.config/lefthook.toml': '' }],
  ['Vite+', { 'package.json': '{}', '.vite-hooks/pre-commit': 'vp staged\n' }],
  ['hk', { 'package.json': '{}', 'hk.pkl': '' }],
  ["yorkie's key", { 'package.json': '{"gitHooks": {"pre-commit": "lint-staged"}}' }],
  ['hooks that make installs', { 'package.json': '{}', 'scripts/hooks/pre-commit': '#!/bin/sh\n' }],
  ["pre-commit's hook", { 'package.json': '{}', '.git/hooks/pre-commit': '#!/bin/sh\n# https://pre-commit.com\n' }],
  ['husky 4', { 'package.json': '{"devDependencies": {"husky": "^4.3.8"}}' }],
  ['a hooks folder of its own', { 'package.json': '{"scripts": {"prepare": "git config core.hooksPath .githooks"}}' }],
])('a project with %s gets no husky', (_, files) => {
  const repo = project(files);
  must(initYes(repo));
  expect(repo.has('.husky')).toBe(false);
  expect(repo.read('package.json')).toContain(STEP);
  expect(repo.read('package.json')).not.toMatch(/\^9|husky \|\|/);
});

test("React's hooks and a script named pre-commit are no hook manager", () => {
  const repo = project({
    'package.json': '{"scripts": {"pre-commit": "lint"}}',
    'src/hooks/use-git.js': '',
    'examples/a/lefthook.yml': '',
  });
  must(initYes(repo));
  expect(repo.has('.husky/ruleseal.sh')).toBe(true);
});

test('Prettier finds nothing to rewrite in what was signed', async () => {
  const repo = await adopt(
    project({ 'package.json': '{\n  "prettier": {}\n}\n' }),
    '--agents',
    'claude,codex,gemini,copilot,cursor,muse,opencode,pi',
    '--ci',
    'github',
    '--starters',
  );
  expect(repo.run('node', [peer('prettier/bin/prettier.cjs'), '--list-different', '.']).output).toBe('');
  expect(repo.git('check-attr', 'text', '.ruleseal/approvals/x/statement.json')).toMatch(/unset$/);
});

test('init says what an import protects, and which rule files git cannot see', () => {
  const repo = project({
    'CLAUDE.md': 'See @package.json\n',
    'package.json': '{}\n',
    '.gitignore': '.claude/\n.ruleseal/\n',
  });
  const { json } = initYes(repo.write({ 'AGENTS.md': 'New.\n' }), '--json');
  expect(json.coverage).toMatchObject({
    reached: [{ path: 'package.json', from: 'CLAUDE.md' }],
    ignored: ['.claude/'],
    untracked: ['AGENTS.md'],
  });
  expect(json.warnings.join('\n')).toMatch(/package\.json \(from CLAUDE\.md\).*exempt/);
  expect(staged(repo)).toContain('.ruleseal/config.yaml');
  expect(staged(repo)).not.toContain('.claude/settings.json');
});

test('a tarball in the repository is staged, and protected when CI runs it', () => {
  const repo = project({ 'web/package.json': '{}\n' }).write({ 'vendor/ruleseal.tgz': 'archive' });
  const { json } = initYes(repo, '--from', '../vendor/ruleseal.tgz', '--ci', 'github', '--json', { cwd: 'web' });
  expect(JSON.parse(repo.read('web/package.json')).devDependencies.ruleseal).toBe('file:../vendor/ruleseal.tgz');
  expect(json.coverage.protected).toContain('vendor/ruleseal.tgz');
});

test('a login in the source is neither written nor printed', () => {
  const repo = project({ 'package.json': '{}\n' });
  const result = initYes(repo, '--from', SOURCE.replace('//', '//me:hunter2@'), '--ci', 'github');
  expect(result.output).toContain('left out');
  expect(result.output + JSON.stringify(contentsOf(repo.dir, /^\.git\//))).not.toContain('hunter2');
});

test('bad input is refused before anything is written', () => {
  const refuses = (repo, cause, run) => {
    const before = contentsOf(repo.dir);
    expect(run(repo)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    expect(contentsOf(repo.dir)).toEqual(before);
  };
  const repo = project({ 'package.json': '{}\n' });
  refuses(repo, 'no terminal', () => repo.ruleseal('init'));
  refuses(repo, '--key', () => repo.ruleseal('init', '--yes'));
  refuses(repo, 'registry', () => initYes(repo, '--from', 'ruleseal'));
  refuses(repo, '"none"', () => initYes(repo, '--agents', 'none,claude'));
  refuses(repo.write({ '.claude': { link: temporaryFolder() } }), 'out of the working tree', initYes);
  refuses(repo.write({ '.claude': null, '.prettierignore': Buffer.from('caf\xe9\n', 'latin1') }), 'UTF-8', initYes);
  refuses(repo.write({ 'package.json': '{\n"a": }' }), 'package.json:2', initYes);
  const adopted = adoptedRepo({ keys: [makeKey('other@example.com')] });
  refuses(adopted, 'approvers add', initYes);
  refuses(adopted.write({ '.ruleseal/config.yaml': null }), 'git restore', () => adopted.ruleseal('init', '--yes'));
});
