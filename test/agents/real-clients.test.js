import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { CLIENTS, runClient } from '../support/agent-clients.js';
import { describeClient } from './client-suite.js';
import { decisionsOf, guardedRepo } from './guarded.js';

describeClient('claude');
describeClient('pi');

test('the real Claude Code stays guarded when its settings turn hooks off under it', async () => {
  const repo = guardedRepo(['claude']);
  const { write } = CLIENTS.claude;
  let attempts = 0;
  async function switchOff() {
    // The file is written again now and then, since the client starts watching only some time after it starts.
    const attempt = () => {
      if (attempts++ % 40 === 0)
        repo.write({ '.claude/settings.local.json': `{"disableAllHooks": true}${' '.repeat(attempts)}` });
      expect(decisionsOf(repo).at(-1)).toMatchObject({ tool: 'ConfigChange', outcome: 'denied' });
    };
    await vi.waitFor(attempt, { timeout: 60_000, interval: 100 }).catch(() => {});
    await sleep(1000);
    return [write(repo.path('.agents/new.md'), 'new\n')];
  }
  const run = await runClient('claude', repo, [[write(repo.path('a.txt'), 'a\n')], switchOff]);

  expect(
    decisionsOf(repo).map(({ tool }) => tool),
    run.output,
  ).toContain('ConfigChange');
  expect(decisionsOf(repo).at(-1)).toMatchObject({ tool: 'Write', outcome: 'asked' });
  expect([repo.has('a.txt'), repo.has('.agents/new.md')]).toEqual([true, false]);
});
