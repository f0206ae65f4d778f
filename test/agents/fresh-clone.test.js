import { cpSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { releasedHookCommand } from '../../src/agents/hook-command.ts';
import { readAnswer, sampleWrite } from '../../src/setup/agents/inspection.ts';
import { expectGated, initYes } from '../setup/support.js';
import { BIN, must, temporaryFolder } from '../support/machine.js';
import { CONFIG, makeRepo, Repo } from '../support/repo.js';
import { before, callRegistered, guardedRepo, RULES } from './guarded.js';

const SOURCE = 'git+https://git.example.invalid/ruleseal.git';
const manifest = (specifier) => JSON.stringify({ devDependencies: { ruleseal: specifier } });
const write = (file_path) => before('Write', { file_path, content: '' });
const bash = (command, more) => before('Bash', { command }, more);
const ask = async (repo, payload, options) => readAnswer(await callRegistered('claude', repo, payload, options));
const addCopy = (folder) => cpSync(dirname(BIN), join(folder, 'dist/runtime'), { recursive: true });

let origin;
beforeAll(() => {
  origin = guardedRepo(['claude', 'codex', 'gemini', 'cursor']);
  origin.commitUnchecked({ 'package.json': manifest(SOURCE), 'package-lock.json': '{}', 'src/a.js': '' });
});

function cloneWith(files) {
  const clone = origin.clone();
  clone.commitUnchecked(files);
  return clone;
}

test('a worktree whose repository has moved names the repair', async () => {
  const clone = origin.clone();
  const tree = new Repo(join(temporaryFolder(), 'tree'), clone);
  clone.git('worktree', 'add', '-q', '--detach', tree.dir);
  renameSync(clone.dir, `${clone.dir}-moved`);
  const denial = await callRegistered('claude', tree, bash('make test'));
  expect([readAnswer(denial), denial.stdout]).toEqual(['denied', expect.stringContaining('git worktree repair')]);
  expect(tree.ruleseal('install').stderr).toContain('git worktree repair');
});

test('the first call attaches the guard and the gate from node_modules', async () => {
  const clone = origin.clone().write({ '.git/info/exclude': 'node_modules\n' });
  addCopy(clone.path('node_modules/ruleseal'));
  expect([await ask(clone, write(RULES)), await ask(clone, write('a.txt'))]).toEqual(['asked', 'passed']);
  expectGated(clone);

  // By now the agent could have changed node_modules, so a damaged guard is not repaired from there unasked.
  clone.write({ '.git/ruleseal/current': '' });
  const { stdout } = await callRegistered('claude', clone, bash('ls'));
  const [, command] = /`(.+)`/.exec(stdout);
  expect([command, clone.read('.git/ruleseal/current')]).toEqual([
    'node node_modules/ruleseal/dist/runtime/ruleseal.cjs install',
    '',
  ]);
  expect(await ask(clone, bash(command))).toBe('passed');
  must(clone.run('sh', ['-c', command]));
  expect(await ask(clone, bash('ls'))).toBe('passed');
});

test("it attaches, and repairs, from HEAD's tarball and never from the working tree's", async () => {
  const packed = new Repo(temporaryFolder());
  addCopy(packed.path('package'));
  const clone = origin.clone();
  const tarball = '.ruleseal/ruleseal-0123456789.tgz';
  // GNU tar would take a Windows drive for a host.
  must(packed.run('tar', ['-czf', 'packed.tgz', 'package']));
  cpSync(packed.path('packed.tgz'), clone.path(tarball));
  clone.commitUnchecked();
  clone.write({ [tarball]: 'replaced' });
  const { input } = sampleWrite('codex', clone.dir, RULES);
  expect((await callRegistered('codex', clone, input, { cwd: clone.path('src') })).stdout).toContain(RULES);
  expectGated(clone);
  clone.write({ '.git/ruleseal/current': '' });
  expect(await ask(clone, write(RULES))).toBe('asked');
});

describe('with no copy', () => {
  test('reading the project and the exact install command pass', async () => {
    const clone = origin.clone().write({ '.env': 'x', out: { link: origin.home } });
    const read = (file_path) => before('Read', { file_path });
    const calls = {
      passed: [
        bash('npm ci'),
        read('README.md'),
        before('Grep', { pattern: 'a', path: 'src' }),
        bash("sed -n '1,9p' README.md"),
        before('PowerShell', { command: 'Get-Content -Path README.md' }),
      ],
      denied: [
        ...[write('a.txt'), read('.env'), read('out/.gitconfig'), before('WebFetch', { url: 'x' })],
        ...['npm ci && touch a', 'npx ruleseal install', 'cat .env', 'ls > a', 'sed -n 1p -i README.md'].map((line) =>
          bash(line),
        ),
        bash('npm ci', { cwd: clone.path('src') }),
        before('PowerShell', { command: 'Get-Content -Path .env' }),
      ],
    };
    for (const [outcome, payloads] of Object.entries(calls)) {
      for (const payload of payloads) expect([payload, await ask(clone, payload)]).toEqual([payload, outcome]);
    }
    expect(clone.has('.git/ruleseal')).toBe(false);
  });

  test.each([
    ['`pnpm install --frozen-lockfile`', { 'package-lock.json': null, 'pnpm-lock.yaml': '' }],
    [
      '`cd web && npm install`',
      { 'package.json': null, 'package-lock.json': null, 'web/package.json': manifest(SOURCE) },
    ],
    [
      `\`npx ${SOURCE} install\``,
      {
        'package.json': null,
        '.ruleseal/config.yaml': `# Attach the gate to a new clone with: npx ${SOURCE} install\n${CONFIG}`,
      },
    ],
    // A version would be fetched by name.
    ['ask a person', { 'package.json': manifest('^0.1.0') }],
  ])('the denial says %s', async (advice, files) => {
    expect((await callRegistered('claude', cloneWith(files), write('a.txt'))).stdout).toContain(advice);
  });

  test('a call is denied if the committed script is empty too', async () => {
    const run = await callRegistered('claude', origin.clone().write({ '.ruleseal/attach.cjs': '' }), bash('ls'));
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('Reinstall the project dependencies') });
  });
});

test("release 0.1's settings still work, doctor tries them, and init replaces them", async () => {
  const repo = makeRepo();
  must(initYes(repo, '--agents', 'claude', '--ci', 'none'));
  const current = repo.read('.claude/settings.json');
  const settings = JSON.parse(current);
  settings.hooks.PreToolUse[0].hooks[0].command = releasedHookCommand('claude', 'PreToolUse');
  repo.commitUnchecked({ '.claude/settings.json': JSON.stringify(settings, null, 2), '.ruleseal/attach.cjs': null });
  expect([await ask(repo, write('CLAUDE.md')), await ask(repo, write('a.txt'))]).toEqual(['asked', 'passed']);
  expect(repo.ruleseal('doctor', '--json').json.checks.find(({ id }) => id === 'guard.claude')).toMatchObject({
    message: expect.stringContaining('asked a person about'),
    fix: expect.stringContaining('init --agents claude'),
  });
  must(repo.ruleseal('init', '--yes', '--no-install'));
  expect([JSON.parse(repo.read('.claude/settings.json')), repo.has('.ruleseal/attach.cjs')]).toEqual([
    JSON.parse(current),
    true,
  ]);
});
