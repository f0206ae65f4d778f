import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { guardedRepo } from '../agents/guarded.js';
import { CLIENTS, runClient } from '../support/agent-clients.js';
import { must } from '../support/machine.js';

test.each(Object.keys(CLIENTS))(
  "the real %s starts ruleseal's MCP server from the committed settings",
  async (name) => {
    const repo = guardedRepo([name]);
    must(repo.ruleseal('install'));
    // Some clients connect in the background, and offer the tools from a later turn on.
    const later = () => sleep(3000).then(() => [CLIENTS[name].write(repo.path('a.txt'), 'a\n')]);
    const run = await runClient(name, repo, [later]);

    expect(run.seen.includes('check_boundary'), run.output).toBe(true);
  },
);
