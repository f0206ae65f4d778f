import { renameSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { guardedRepo } from '../agents/guarded.js';
import { CLIENTS, runClient } from '../support/agent-clients.js';
import { must } from '../support/machine.js';

// Some clients show the model a server's tools only on demand, so the test listens to the server instead.
const LISTENER = `#!/bin/sh
real=\${0%/*}/../real/ruleseal
[ "$1" = mcp ] || exec "$real" "$@"
"$real" mcp | tee -a "\${0%/*}/../said"
`;

test.each(Object.keys(CLIENTS))("the real %s lists the tools of ruleseal's MCP server", async (name) => {
  const repo = guardedRepo([name]);
  must(repo.ruleseal('install'));
  renameSync(repo.path('.git/ruleseal/bin'), repo.path('.git/ruleseal/real'));
  repo.write({ '.git/ruleseal/bin/ruleseal': LISTENER, '.git/ruleseal/said': '' });
  const expectListed = () => expect(repo.read('.git/ruleseal/said')).toContain('"name":"check_boundary"');

  // The model holds its answer back, for a client that connects in the background.
  const wait = async () => void (await Promise.allSettled([vi.waitFor(expectListed, { timeout: 30_000 })]));
  await runClient(name, repo, [wait]);

  expectListed();
});
