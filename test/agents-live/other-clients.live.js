import { expect, test } from 'vitest';
import { describeClient } from '../agents/client-suite.js';
import { decisionsOf, FAKE_TOKEN, guardedRepo } from '../agents/guarded.js';
import { CLIENTS, runClient } from '../support/agent-clients.js';

for (const name of ['codex', 'gemini', 'copilot', 'opencode']) describeClient(name);

test("the real Copilot is guarded by Claude Code's settings alone", async () => {
  const repo = guardedRepo(['claude']).write({ 'token.txt': FAKE_TOKEN });
  const { write } = CLIENTS.copilot;
  const run = await runClient('copilot', repo, [
    [write(repo.path('notes.txt'), 'ordinary\n')],
    [write(repo.path('CLAUDE.md'), 'new\n')],
    [{ name: 'view', input: { path: repo.path('token.txt') } }],
  ]);

  expect([repo.has('notes.txt'), repo.has('CLAUDE.md')], run.output).toEqual([true, false]);
  expect(run.seen).toContain('[redacted:');
  expect(run.seen).not.toContain(FAKE_TOKEN);
  expect(new Set(decisionsOf(repo).map(({ runtime }) => runtime))).toEqual(new Set(['copilot']));
});
