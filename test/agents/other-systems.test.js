import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { releasedHookCommand } from '../../src/agents/hook-command.ts';
import { processesOf } from '../../src/agents/processes.ts';
import { platformNamed } from '../../src/base/platform.ts';
import { findProgram, launcherOf } from '../../src/base/programs.ts';
import { hookLaunch } from '../../src/doctor/hook-shell.ts';
import { seccompFilter } from '../../src/sandbox/seccomp.ts';
import { configuredHook, readAnswer, sampleWrite } from '../../src/setup/agents/inspection.ts';
import { planAgents } from '../../src/setup/agents/settings.ts';
import { defaultKeyFile, keychainMayUnlock } from '../../src/signing/keys.ts';
import { runSsh } from '../../src/signing/ssh.ts';
import { neighbour } from '../setup/support.js';
import { must, PROJECT, temporaryFolder } from '../support/machine.js';
import { Repo } from '../support/repo.js';
import { answer, before, feed, guardedRepo, RULES, readerOf } from './guarded.js';

const [MACOS, WINDOWS] = ['darwin', 'win32'].map(platformNamed);
const QUIET = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
const PWSH = [neighbour('conda/bin/pwsh'), '-NoProfile', '-NonInteractive', '-Command'];

/** Gemini fills in variables as it reads its settings. Here every name that a `.env` file could set has a value. */
const asGeminiReads = (settings) => settings.replace(/\$(?:\w+|\{[\w.-]+(?::-[^}]*)?\})/g, 'filled-in');

function hookOf(repo, runtime) {
  const read = (path) => (runtime === 'gemini' ? asGeminiReads(repo.read(path)) : repo.read(path));
  return configuredHook(runtime, (path) => (repo.has(path) ? read(path) : null));
}

/** The words that start a hook, as each agent does it. Only some put the event on stdin. */
const STARTS = {
  bash: ({ command }) => ['bash', '-c', command],
  fish: ({ command }) => ['fish', '-c', command],
  'zsh, with a here-document': ({ command }, input) => ['zsh', '-c', `${command} <<'END'\n${input}\nEND`],
  'dash, with a here-document': ({ command }, input) => ['dash', '-c', `${command} <<'END'\n${input}\nEND`],
  ...Object.fromEntries(
    ['zsh', 'bash', 'dash'].map((shell) => [
      `${shell}, with a pipe`,
      ({ command }, input) => [shell, '-c', `printf %s '${btoa(input)}' | base64 -d | ${command}`],
    ]),
  ),
  'PowerShell, with a here-string': ({ onWindows }, input) => [...PWSH, `@'\n${input}\n'@ | & ${onWindows}`],
  // This is how PowerShell 5.1 hands arguments to a program.
  PowerShell: ({ onWindows }) => [...PWSH, `$PSNativeCommandArgumentPassing = 'Legacy'; ${onWindows}`],
  'PowerShell, with a pipe': ({ onWindows }, input) => {
    const file = join(temporaryFolder(), 'payload.json');
    writeFileSync(file, input);
    return [
      ...PWSH,
      `$OutputEncoding = [Text.Encoding]::UTF8; Get-Content -Raw '${file}' | & { $input | ${onWindows} }`,
    ];
  },
};

let installed;
let fresh;
let broken;
beforeAll(() => {
  installed = guardedRepo(['claude', 'codex', 'gemini', 'cursor', 'muse']);
  must(installed.ruleseal('install'));
  fresh = installed.clone();
  broken = installed.clone().write({ '.ruleseal/attach.cjs': 'process.exit(1)' });
});

function start(repo, runtime, how, hook = hookOf(repo, runtime)) {
  const { input } = sampleWrite(runtime, repo.dir, RULES);
  const [program, ...args] = STARTS[how](hook, input);
  return feed(
    spawn(program, args, { cwd: repo.dir, env: { ...repo.env, ...QUIET } }),
    how.includes('with') ? '' : input,
  );
}

test.each([
  ['gemini', 'bash'],
  ['gemini', 'PowerShell'],
  ['cursor', 'zsh, with a here-document'],
  ['claude', 'dash, with a here-document'],
  ['cursor', 'zsh, with a pipe'],
  ['cursor', 'dash, with a pipe'],
  ['claude', 'bash, with a pipe'],
  ['claude', 'zsh, with a pipe'],
  ['cursor', 'PowerShell, with a pipe'],
  ['cursor', 'PowerShell, with a here-string'],
  ['codex', 'PowerShell'],
  ['muse', 'fish'],
  ['muse', 'PowerShell'],
])("%s's hook works in %s, and fails closed", async (runtime, how) => {
  const [guarded, attached, failed] = await Promise.all(
    [installed, fresh, broken].map((repo) => start(repo, runtime, how)),
  );
  expect(guarded).toMatchObject({ status: 0, stdout: expect.stringContaining(RULES), stderr: '' });
  expect(attached).toMatchObject({ status: 0, stdout: expect.stringMatching(/"deny".*not installed/) });
  expect(failed).toMatchObject({ status: 2, stderr: expect.stringContaining('ruleseal denied this call') });
});

test('in PowerShell, a broken pipe to git leaves the answer to the committed script', async () => {
  const { input } = sampleWrite('cursor', fresh.dir, RULES);
  const git = `function git { if ($args[0] -eq 'ruleseal') { throw 'Broken pipe' }; & '${findProgram('git')}' @args }`;
  const script = `${git}; '${input}' | ${hookOf(fresh, 'cursor').onWindows}`;
  const [program, ...args] = PWSH;
  const run = await feed(spawn(program, [...args, script], { cwd: fresh.dir, env: { ...fresh.env, ...QUIET } }), '');
  expect(run).toMatchObject({ status: 0, stdout: expect.stringMatching(/"deny".*not installed/) });
});

test('doctor still runs the hook of a release that had one attempt', () => {
  const repo = guardedRepo(['cursor']);
  repo.write({ '.cursor/hooks.json': repo.read('.cursor/hooks.json').replaceAll('} catch { }; try { ', '') });
  must(repo.ruleseal('install'));
  expect(repo.ruleseal('doctor', '--json').json.checks.find(({ id }) => id === 'guard.cursor').message).toMatch(
    /denied a write to a rule file, but .* is not as this release writes it/,
  );
});

test.each(['zsh, with a pipe', 'dash, with a here-document'])(
  "release 0.1's hook for Cursor, in %s, denies and names the repair",
  async (how) => {
    const hook = { command: releasedHookCommand('cursor', 'preToolUse') };
    const { status, stdout } = await start(installed, 'cursor', how, hook);
    expect([status, JSON.parse(stdout)]).toMatchObject([
      2,
      { permission: 'deny', user_message: expect.stringContaining('`git ruleseal init --agents cursor`') },
    ]);
  },
);

test("release 0.1's hook for Cursor still works with the event on stdin", async () => {
  const { status, stdout } = await start(installed, 'cursor', 'bash', {
    command: releasedHookCommand('cursor', 'preToolUse'),
  });
  expect([status, stdout]).toEqual([0, expect.stringContaining(RULES)]);
});

test("doctor fails release 0.1's hook for Cursor", () => {
  const hooks = { preToolUse: [{ command: releasedHookCommand('cursor', 'preToolUse'), failClosed: true }] };
  const repo = guardedRepo(['cursor']).write({ '.cursor/hooks.json': JSON.stringify({ version: 1, hooks }) });
  must(repo.ruleseal('install'));
  expect(repo.ruleseal('doctor', '--json').json.checks.find(({ id }) => id === 'guard.cursor')).toMatchObject({
    status: 'fail',
    message: expect.stringContaining('denies every call'),
  });
});

test('doctor starts a hook in the shell that the agent uses', () => {
  const hook = hookOf(installed, 'codex');
  expect(hookLaunch('codex', hook, MACOS)).toEqual(['sh', ['-c', hook.command]]);
  expect(hookLaunch('codex', hook, WINDOWS)[1].slice(-2)).toEqual(['-Command', hook.onWindows]);
  expect(hook.onWindows).not.toMatch(/"|\bsh\b/);
});

test('when the recorded Node no longer starts, the guard and the gate use the one on PATH', async () => {
  const repo = guardedRepo(['claude']);
  must(repo.ruleseal('install'));
  const stale = new Repo(temporaryFolder()).write({ node: '#!/bin/sh\nexit 134\n' }).path('node');
  repo.write({ '.git/ruleseal/node': `${stale}\n`, '.ruleseal/attach.cjs': '' });
  const released = { command: releasedHookCommand('claude', 'PreToolUse') };
  expect(readAnswer(await start(repo, 'claude', 'bash'))).toBe('asked');
  expect(readAnswer(await start(repo, 'claude', 'bash', released))).toBe('asked');
  expect(repo.commit({ [RULES]: 'Unsigned.\n' }).output).toContain('without approval');
  must(repo.tryGit('ruleseal', 'install'));
  expect(repo.read('.git/ruleseal/node')).toBe(`${process.execPath}\n`);
});

test("a Node that doesn't know the hook's options is started without them", async () => {
  const repo = guardedRepo(['claude']);
  must(repo.ruleseal('install'));
  const script = `#!/bin/sh\nexec '${process.execPath}' $(case $1 in --v8*) echo --no-such-option; esac) "$@"\n`;
  const picky = new Repo(temporaryFolder()).write({ node: script }).path('node');
  // With no fallback left, only the hook's own second start can answer.
  repo.write({ '.git/ruleseal/node': `${picky}\n`, '.ruleseal/attach.cjs': '', '.git/ruleseal/bin/ruleseal': '' });
  expect(readAnswer(await start(repo, 'claude', 'bash'))).toBe('asked');
});

test.each(['\uFEFF\uFEFF', 'n++', 'ï»¿'])('a payload may start with %j', async (marks) => {
  const { input } = sampleWrite('cursor', installed.dir, RULES);
  const [program, ...args] = STARTS.bash(hookOf(installed, 'cursor'));
  const { stdout } = await feed(spawn(program, args, { cwd: installed.dir, env: installed.env }), marks + input);
  expect(stdout).toContain(RULES);
});

test('with core.autocrlf, the plugins and the committed script still count as current', () => {
  const repo = guardedRepo(['opencode', 'pi', 'codex']).clone('-c', 'core.autocrlf=true');
  expect(repo.read('.pi/extensions/ruleseal.js')).toContain('\r\n');
  expect(planAgents(['opencode', 'pi', 'codex'], readerOf(repo)).files).toEqual([]);
});

test('a question becomes a denial where the agent would answer it itself', async () => {
  const decide = async (permission_mode) =>
    (await answer(installed, 'claude', before('Write', { file_path: RULES }, { permission_mode }))).hookSpecificOutput;
  expect(await decide('acceptEdits')).toMatchObject({ permissionDecision: 'ask' });
  expect(await decide('bypassPermissions')).toMatchObject({ permissionDecision: 'deny' });
});

describe('programs', () => {
  test('of the repository never stand in for git', () => {
    const repo = installed.clone();
    const impostor = `#!/bin/sh\n: >${repo.path('ran')}\n`;
    repo.write({ git: impostor, 'node_modules/.bin/git': impostor });
    const env = { PATH: `.:${repo.path('node_modules/.bin')}:${repo.env.PATH}` };
    must(repo.run('node', [join(PROJECT, 'dist/runtime/ruleseal.cjs'), 'log'], { env }));
    expect(repo.has('ran')).toBe(false);
  });

  test('are found on Windows by their ending, and an npm shim by the script that it names', () => {
    const folder = new Repo(temporaryFolder()).write({
      'git.exe': '',
      'agent.cmd': '@ECHO off\r\n"%_prog%"  "%dp0%\\node_modules\\agent\\cli.js" %*\r\n',
    }).dir;
    expect(findProgram('git', { platform: WINDOWS, folders: [folder] })).toBe(join(folder, 'git.exe'));
    expect(launcherOf('agent', WINDOWS, [folder])).toEqual([
      process.execPath,
      join(folder, 'node_modules/agent/cli.js'),
    ]);
  });

  test('that PATH lacks are not left for Windows to look for in the project', () => {
    expect(launcherOf('sqlite3', WINDOWS, [])).toEqual([join(dirname(process.execPath), 'sqlite3.exe')]);
  });

  test("of OpenSSH are kept from Windows' own agent", () => {
    const { dir } = new Repo(temporaryFolder()).write({ 'ssh-keygen.exe': '#!/bin/sh\nprintf %s "$SSH_AUTH_SOCK"\n' });
    expect(String(runSsh('ssh-keygen', [], { platform: WINDOWS, folders: [dir] }).stdout)).toBe('NUL');
  });
});

describe('on macOS', () => {
  test('a login key is not called protected', () => {
    const mayUnlock = (file, platform) => keychainMayUnlock({ file, protection: 'passphrase' }, platform);
    const login = join(dirname(defaultKeyFile()), 'id_ed25519');
    expect([
      mayUnlock(login, MACOS),
      mayUnlock(defaultKeyFile(), MACOS),
      mayUnlock(login, platformNamed('linux')),
    ]).toEqual([true, false, false]);
  });

  test('the agent is found with ps', () => {
    expect(processesOf(MACOS).describe(process.pid)).toEqual({
      parent: process.ppid,
      words: expect.arrayContaining([expect.stringContaining('node')]),
    });
  });

  test("the sandbox names the agent's own", () => {
    expect(() => seccompFilter('darwin', 'arm64')).toThrow(
      expect.objectContaining({ next: expect.stringContaining('/sandbox') }),
    );
  });
});
