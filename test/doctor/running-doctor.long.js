import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { RUNTIMES } from '../../src/core/policy/config/guardrails.ts';
import { planAgents } from '../../src/setup/agents/settings.ts';
import { otherRelease } from '../setup/support.js';
import { makeKey } from '../support/keys.js';
import { must, temporaryFolder } from '../support/machine.js';
import { adoptedRepo, makeRepo, Repo } from '../support/repo.js';

const RULES = { '.agents/AGENTS.md': '# Rules\n' };

function guardedRepo(runtimes = [], options = {}) {
  const settings = planAgents(runtimes, () => null).files.map(({ path, content }) => [path, content]);
  const repo = adoptedRepo({ ...options, rules: { ...RULES, ...Object.fromEntries(settings), ...options.rules } });
  must(repo.ruleseal('install'));
  return repo;
}

function doctor(repo, ...words) {
  const result = repo.ruleseal('doctor', '--json', ...words);
  const { checks, repairs, ok } = result.json;
  expect(checks, result.output).toBeDefined();
  const failed = checks.filter(({ status }) => status === 'fail');
  expect([result.status, ok]).toEqual(failed.length > 0 ? [1, false] : [0, true]);
  for (const { status, fix } of checks) expect(Boolean(fix)).toBe(status !== 'pass');
  return {
    repairs,
    failed: failed.map(({ id }) => id),
    status: Object.fromEntries(checks.map(({ id, status }) => [id, status])),
    said: (id) => checks.flatMap((check) => (check.id === id ? `${check.message} ${check.fix}` : [])).join('\n'),
  };
}

/** Every file of the clone and its git folder, but ruleseal's caches, with a hash of its content. */
function contents(repo) {
  const entries = readdirSync(repo.dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name));
  return paths
    .filter((path) => !path.includes('/.git/ruleseal/cache/'))
    .map((path) => `${path} ${createHash('sha1').update(readFileSync(path)).digest('hex')}`);
}

const runtimeFile = (repo, name) => `.git/ruleseal/runtime/${repo.read('.git/ruleseal/current').trim()}/${name}`;

test('a healthy clone passes every layer, stays as it was, and runs none of its own hooks', () => {
  const repo = guardedRepo(RUNTIMES, { keys: [makeKey('lead@example.com'), makeKey('second@example.com')] });
  const mark = '#!/bin/sh\ntouch "$HOME/hook-ran"\n';
  const hooks = ['pre-commit', 'prepare-commit-msg', 'post-index-change', 'reference-transaction'];
  repo
    .stage({ 'src/work.js': 'staged\n' })
    .write(Object.fromEntries(hooks.map((name) => [`.git/hooks/${name}`, mark])));
  must(repo.ruleseal('install'));
  const before = contents(repo);
  const { status, failed } = doctor(repo, '--trust', repo.key.fingerprint);
  expect(failed).toEqual([]);
  const proven = ['gate.hooks', 'gate.runtime', 'gate.refuses', 'gate.secrets', 'sandbox.blocks', 'verifier.history'];
  for (const id of [...proven, 'verifier.adoption', 'approvers.count', 'rules.signed', 'rules.ignored']) {
    expect(status[id], id).toBe('pass');
  }
  for (const runtime of RUNTIMES) {
    expect([status[`guard.${runtime}`], status[`guard.${runtime}.loads`]], runtime).toEqual(['pass', 'not-checked']);
  }
  expect(status).toMatchObject({ 'verifier.job': 'not-set-up', 'approvers.keys': 'not-checked' });
  expect(status['verifier.version']).toBe('not-set-up');
  expect(contents(repo)).toEqual(before);
  expect(readdirSync(repo.home)).not.toContain('hook-ran');
});

test('a new clone fails until --fix installs the hooks; optional layers are no failure', () => {
  const repo = guardedRepo(['claude']).clone();
  const before = doctor(repo);
  expect([before.failed, before.status['gate.refuses']]).toEqual([['gate.hooks', 'guard.claude'], 'not-checked']);
  expect(repo.has('.git/ruleseal/hooks')).toBe(false);

  const after = doctor(repo, '--fix');
  expect([after.failed, after.repairs.length]).toEqual([[], 1]);
  expect(after.status).toMatchObject({ 'verifier.adoption': 'not-checked', 'approvers.count': 'not-set-up' });
  expect(after.said('verifier.adoption')).toContain(repo.key.fingerprint);
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('hooks that look installed and let everything through are caught by use', () => {
  const repo = guardedRepo(['gemini']);
  const silent = 'exports.main = async () => console.log("{}");\n// end of bundle\n';
  repo.write({
    [runtimeFile(repo, 'hooks/gate.sh')]: 'ruleseal_gate() { :; }\n',
    [runtimeFile(repo, 'guard.cjs')]: silent,
  });
  repo.write({ '.git/hooks/prepare-commit-msg': '#!/bin/sh\ntouch "$HOME/hook-ran"\n' });
  const found = doctor(repo);
  expect(found.failed).toEqual(['gate.runtime', 'gate.refuses', 'gate.secrets', 'guard.gemini']);
  expect(found.said('guard.gemini')).toContain('through');
  expect(readdirSync(repo.home)).not.toContain('hook-ran');
  expect(doctor(repo, '--fix').failed).toEqual([]);
});

test('it finds displaced and disabled hooks, and a stale runtime', () => {
  const repo = guardedRepo();
  writeFileSync(repo.path('.git/config'), '[core]\n\thooksPath = /dev/null\n', { flag: 'a' });
  expect(doctor(repo).said('gate.hooks')).toContain('from /dev/null');
  expect(doctor(repo, '--fix').failed).toEqual([]);

  must(repo.run('node', [otherRelease('older').bin, 'install']));
  chmodSync(repo.path('.git/ruleseal/hooks/pre-push'), 0o644);
  const found = doctor(repo);
  expect(found.failed).toEqual(['gate.hooks', 'gate.runtime']);
  expect(found.said('gate.hooks') + found.said('gate.runtime')).toMatch(/pre-push.*another release/s);
});

test("it finds why agents would skip their hooks, and never runs a command that is not ruleseal's", () => {
  const custom = { hooks: { PreToolUse: [{ hooks: [{ command: 'touch "$HOME/ran"; ruleseal hook muse' }] }] } };
  const repo = guardedRepo(['claude', 'codex', 'gemini', 'copilot', 'cursor'], {
    rules: { '.muse/hooks.json': JSON.stringify(custom), '.pi/SYSTEM.md': '' },
    files: {
      '.gitignore': '*.local.json\n',
      '.vscode/settings.json': '{"chat.hookFilesLocations": {".github/hooks": false}}',
    },
  });
  const cursor = JSON.parse(repo.read('.cursor/hooks.json'));
  cursor.hooks.preToolUse[0].matcher = 'Shell';
  repo.commitSigned({ '.cursor/hooks.json': JSON.stringify(cursor) });
  repo.write({ '.claude/settings.local.json': '{\n  "disableAllHooks": true,\n  "model": "a"\n}\n' });
  const home = new Repo(repo.home).write({
    '.codex/config.toml': '[projects."/elsewhere"]\ntrust_level = "trusted"\n',
    '.gemini/settings.json': '{"hooksConfig": {"disabled": ["ruleseal"]}}',
  });
  const found = doctor(repo);
  expect([...new Set(found.failed)]).toEqual([
    ...['claude', 'codex', 'gemini', 'copilot'].map((runtime) => `guard.${runtime}.loads`),
    'guard.cursor',
  ]);
  expect(found.status).toMatchObject({ 'guard.muse': 'not-checked', 'guard.pi': 'not-set-up' });
  expect(home.has('ran')).toBe(false);

  home.write({
    '.codex/config.toml': `[projects."${repo.dir}"]\ntrust_level = "trusted"\n`,
    '.gemini/settings.json': '{',
  });
  const fixed = doctor(repo, '--fix');
  expect(fixed.failed).toEqual(['guard.gemini', 'guard.copilot.loads', 'guard.cursor']);
  expect(repo.read('.claude/settings.local.json')).toBe('{\n  "model": "a"\n}\n');
});

test("it finds an approver's key that a program could sign with", async () => {
  const repo = guardedRepo();
  const file = join(repo.home, '.ssh/id_ed25519');
  cpSync(repo.key.file, file);
  expect(doctor(repo).said('approvers.keys')).toContain('no passphrase');

  const env = { SSH_AUTH_SOCK: join(temporaryFolder(), 'agent') };
  const agent = spawn('ssh-agent', ['-D', '-a', env.SSH_AUTH_SOCK]);
  onTestFinished(() => agent.kill());
  await once(agent.stdout, 'data');
  must(repo.run('ssh-add', [file], { env }));
  must(repo.run('ssh-keygen', ['-p', '-a', '1', '-N', 'some words', '-f', file]));
  expect(doctor(repo).status['approvers.keys']).toBe('pass');
  const loaded = doctor(repo, { env });
  expect([loaded.failed, loaded.said('approvers.keys')]).toEqual([
    ['approvers.keys'],
    expect.stringContaining('ssh-agent'),
  ]);
});

test('it finds rule files that differ from the signed state or are ignored, whatever the index says', () => {
  const repo = guardedRepo([], { files: { '.gitignore': '.cursor/\nCLAUDE.local.md\nnode_modules\n.husky/_\n' } });
  repo.git('config', 'core.autocrlf', 'true');
  repo.stage({ 'a/AGENTS.md': 'Signed.\n' }).signChange(['a/AGENTS.md']);
  repo.write({
    '.agents/AGENTS.md': '# Rules\r\n',
    'CLAUDE.local.md': '',
    'node_modules/a/AGENTS.md': '',
    '.husky/_/h': '',
  });
  const clean = doctor(repo);
  expect([clean.failed, clean.status['rules.personal']]).toEqual([[], 'not-checked']);

  repo.git('update-index', '--assume-unchanged', '.agents/AGENTS.md');
  repo.write({ '.agents/AGENTS.md': 'Anything goes.\n', 'b\u001b[2J/AGENTS.md': '', '.cursor/rules/a.mdc': '' });
  rmSync(repo.path('a/AGENTS.md'));
  const { status, stdout } = repo.ruleseal('doctor');
  expect(status).toBe(1);
  expect(stdout).toMatch(/FAIL +These differ.*: \.agents\/AGENTS\.md, a\/AGENTS\.md, b<U\+001B>\[2J\/AGENTS\.md\./);
  expect(stdout).toMatch(/FAIL +Git ignores.*: \.cursor\/rules\/a\.mdc\./);
});

test('history fails for an unsigned commit or an unknown adopter, and is not checked in a shallow clone', () => {
  const repo = guardedRepo([], { init: ['--object-format=sha256'] });
  expect(doctor(repo, '--trust', makeKey('other').fingerprint).failed).toEqual(['verifier.adoption']);
  const commit = repo.commitUnchecked({ '.agents/AGENTS.md': 'Anything goes.\n' });
  const found = doctor(repo);
  expect([found.failed, found.said('verifier.history')]).toEqual([
    ['verifier.history'],
    expect.stringContaining(commit.slice(0, 12)),
  ]);
  const shallow = doctor(repo.clone('--depth=1', '--no-local'), '--fix');
  expect([shallow.failed, shallow.status['verifier.history']]).toEqual([[], 'not-checked']);
});

test('a repository with no policy fails, and --fix installs nothing', () => {
  const repo = makeRepo();
  const found = doctor(repo, '--fix');
  expect([found.failed, found.repairs, repo.has('.git/ruleseal/hooks')]).toEqual([['policy'], [], false]);
});

test('in a bare repository it says what to run instead', () => {
  const { status, output } = adoptedRepo().clone('--bare').ruleseal('doctor');
  expect([status, output]).toEqual([2, expect.stringContaining('verify --all')]);
});

test('a package.json that cannot be read is no fault of the gate', () => {
  expect(doctor(guardedRepo().write({ 'package.json': '{' })).status['gate.runtime']).toBe('pass');
});

test('an editor settings file differs from the signed state only where its agent settings do', () => {
  const [plain, signed, own] = ['.vscode/settings.json', 'web/.vscode/settings.json', 'own/.vscode/settings.json'];
  const files = { [plain]: '{"editor.tabSize": 2}', '.gitignore': `${own}\n` };
  const repo = adoptedRepo({
    version: 2,
    config: 'baseline: 2\n',
    files,
    rules: { [signed]: '{"chat.agent.enabled": true}' },
  });
  repo.write({ [signed]: '{"chat.agent.enabled": true, "editor.tabSize": 4}', [own]: '{"editor.tabSize": 8}' });
  expect(doctor(repo).status).toMatchObject({ 'rules.signed': 'pass', 'rules.ignored': 'pass' });

  const loose = '{"chat.tools.autoApprove": true}';
  const { said } = doctor(repo.write({ [plain]: loose, [signed]: '{}', [own]: loose }));
  expect(said('rules.signed')).toContain(`${plain}, ${signed}.`);
  expect(said('rules.ignored')).toContain(own);
});
