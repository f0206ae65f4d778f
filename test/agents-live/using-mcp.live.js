import { cpSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { guardedRepo } from '../agents/guarded.js';
import { CLIENTS, runClient } from '../support/agent-clients.js';
import { must } from '../support/machine.js';

// Some clients show the model a server's tools only on demand, so the test listens to the server instead.
const LISTENER = '#!/bin/sh\nbin=$(dirname "$0")\n"$bin/../real/git-alias" "$@" | tee -a "$bin/../said"\n';

test.each(Object.keys(CLIENTS))("the real %s lists the tools of ruleseal's MCP server", async (name) => {
  const repo = guardedRepo([name]);
  must(repo.ruleseal('install'));
  cpSync(repo.path('.git/ruleseal/bin'), repo.path('.git/ruleseal/real'), { recursive: true });
  repo.write({ '.git/ruleseal/bin/git-alias': LISTENER, '.git/ruleseal/said': '' });
  const expectListed = () => expect(repo.read('.git/ruleseal/said')).toContain('"name":"check_boundary"');

  // The model holds its answer back, for a client that connects in the background.
  const wait = async () => void (await Promise.allSettled([vi.waitFor(expectListed, { timeout: 15_000 })]));
  await runClient(name, repo, [wait]);

  expectListed();
});
