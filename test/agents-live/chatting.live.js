import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { decisionsOf, guardedRepo } from '../agents/guarded.js';
import { CLIENTS, prepareClient } from '../support/agent-clients.js';
import { must, run, temporaryFolder } from '../support/machine.js';
import { startModel } from '../support/scripted-model.js';

const CHATS = {
  claude: ['--permission-mode', 'acceptEdits', 'go'],
  pi: ['--approve', 'go'],
  gemini: ['-m', 'gemini-2.5-flash', '--approval-mode', 'yolo', '-i', 'go'],
  copilot: ['-i', 'go'],
};

/** Starts a client on a real terminal, with a first prompt. */
async function chat(name, repo, turns, args = CHATS[name]) {
  const model = await startModel({ turns });
  const { program, env } = prepareClient(name, repo, model.url);
  const welcomed = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY] },
    projects: { [repo.dir]: { hasTrustDialogAccepted: true, disabledMcpjsonServers: ['ruleseal'] } },
  };
  if (name === 'claude') writeFileSync(join(repo.home, '.claude.json'), JSON.stringify(welcomed));
  const socket = join(temporaryFolder(), 'tmux');
  const tmux = (...args) => run('tmux', ['-S', socket, ...args], { cwd: repo.dir, env });
  must(tmux('new-session', '-d', '-x', '160', '-y', '60', program, ...args));
  onTestFinished(() => {
    tmux('kill-server');
    model.close();
  });
  const screen = () => tmux('capture-pane', '-p').stdout;
  return {
    until: (pattern) =>
      vi.waitFor(
        () => {
          const text = screen();
          if (!pattern.test(text)) throw new Error(`the screen shows:\n${text}`);
        },
        { timeout: 30_000, interval: 250 },
      ),
    // A prompt ignores keys for a moment after it appears.
    press: (key) => sleep(1500).then(() => tmux('send-keys', key)),
  };
}

test.each(Object.keys(CHATS))('%s asks the person before each rule edit, and a yes allows that one', async (name) => {
  const repo = guardedRepo([name]);
  const { write } = CLIENTS[name];
  const { until, press } = await chat(name, repo, [
    [write(repo.path('.agents/first.md'), 'new\n')],
    [write(repo.path('.agents/second.md'), 'new\n')],
  ]);

  await until(/ruleseal asks first: it writes \.agents\/first\.md/);
  expect(repo.has('.agents/first.md')).toBe(false);
  await press('Enter');
  await until(/ruleseal asks first: it writes \.agents\/second\.md/);
  expect([repo.has('.agents/first.md'), repo.has('.agents/second.md')]).toEqual([true, false]);
});

test('a headless Gemini is denied, not left waiting, even on a terminal', async () => {
  const repo = guardedRepo(['gemini']);
  const { write, args } = CLIENTS.gemini;
  await chat('gemini', repo, [[write('.agents/new.md', 'new\n')], [write('a.txt', 'a\n')]], args);
  await vi.waitFor(() => expect(repo.has('a.txt')).toBe(true), { timeout: 60_000 });
  expect(decisionsOf(repo).map(({ outcome }) => outcome)).toEqual(['denied', 'passed']);
});

test('Claude Code asks at the turn limit, and goes on after a yes', async () => {
  const repo = guardedRepo(['claude'], { config: 'guardrails: {max_turns_chat: 2}\n' });
  const files = ['1', '2', '3', '4', '5'];
  const { until, press } = await chat(
    'claude',
    repo,
    files.map((file) => [CLIENTS.claude.write(repo.path(file), 'x\n')]),
  );

  await until(/this is model turn 3/);
  expect(files.filter((file) => repo.has(file))).toEqual(['1', '2']);
  await press('Enter');
  await vi.waitFor(() => expect(decisionsOf(repo)).toHaveLength(5), { timeout: 30_000 });
  expect(decisionsOf(repo).map(({ outcome }) => outcome)).toEqual(['passed', 'passed', 'asked', 'passed', 'asked']);
});
