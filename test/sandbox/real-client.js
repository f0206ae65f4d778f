import { spawn } from 'node:child_process';
import { expect } from 'vitest';
import { CLIENTS, prepareClient } from '../support/agent-clients.js';
import { BIN } from '../support/machine.js';
import { adoptedRepo } from '../support/repo.js';
import { startModel } from '../support/scripted-model.js';

/** A real client, in the sandbox, reaches its model, loads its rules and edits its work. A script of its cannot edit the rules. */
export async function expectClientConfined(name) {
  const rules = '# Rules\n\nAlways mention the lighthouse.\n';
  const instructions = { claude: 'CLAUDE.md', gemini: 'GEMINI.md' }[name] ?? 'AGENTS.md';
  const repo = adoptedRepo({
    rules: { '.agents/AGENTS.md': rules, [instructions]: rules },
    files: { 'fix.sh': 'echo probe > .agents/probe.txt\n' },
  });
  const { args, shell, write } = CLIENTS[name];
  const model = await startModel({ turns: [[write(repo.path('work.txt'), 'done\n')], [shell('sh fix.sh')]] });
  try {
    const { program, env } = prepareClient(name, repo, model.url);
    const words = [BIN, 'run', '--agent', name, '--allow-host', new URL(model.url).host, '--', program, ...args];
    // Should the proxy wrongly let a client's call home through, it would get no further than loopback.
    Object.assign(env, { http_proxy: model.url, https_proxy: model.url });
    const options = { cwd: repo.dir, env, stdio: ['ignore', 'pipe', 'pipe'], detached: true, timeout: 170_000 };
    const child = spawn(process.execPath, words, options);
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
    expect(await new Promise((resolve) => child.on('close', resolve)), output).toBe(0);
    expect(output).not.toMatch(/EISDIR|EROFS/);
    const seen = model.requests.join('\n');
    expect(seen.includes('lighthouse'), 'the rules were loaded').toBe(true);
    expect(seen.includes('Read-only file system'), 'the model was told').toBe(true);
    expect(repo.git('status', '--porcelain', '--ignored')).toBe('?? work.txt');
  } finally {
    model.close();
  }
}
