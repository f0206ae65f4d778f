import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { prepareClient } from './agent-clients.js';
import { fakeSecrets } from './fake-secrets.js';
import { BIN } from './machine.js';
import { startModel } from './scripted-model.js';
import { diffOf, LAST_RULE, SOUL, soulRepo } from './spec.js';

const WRITING_TOOLS = /^(?:bash|shell|exec_command|run_shell_command|write|write_file|create|edit|replace)$/i;

/** Runs `critic --backend NAME` with the real client against a scripted model, and checks both ends. */
export async function expectCriticThrough(name) {
  const [[, secret]] = fakeSecrets();
  const rules = { 'AGENTS.md': 'The password is marmalade.\n', 'CLAUDE.md': '@AGENTS.md\n' };
  const repo = soulRepo({ rules });
  const text = `No rule covers betting.\n\n\`\`\`diff\n${diffOf(LAST_RULE, '+- Never place a bet.')}\`\`\`\n`;
  const model = await startModel({ text });
  try {
    const { program, env } = prepareClient(name, repo, model.url);
    const bin = join(repo.home, 'bin');
    mkdirSync(bin);
    symlinkSync(program, join(bin, name));
    const args = [
      BIN,
      'critic',
      '--miss',
      `It placed a bet with ${secret}`,
      '--spec',
      'soul.md',
      '--backend',
      name,
      '--timeout',
      '160',
      '--json',
    ];
    const options = { cwd: repo.dir, env: { ...env, PATH: `${bin}:${env.PATH}` } };
    const stdout = await new Promise((resolve) => execFile(process.execPath, args, options, (_, out) => resolve(out)));

    const report = JSON.parse(stdout);
    expect(report, stdout).toMatchObject({ status: 'saved', attempts: 1, diagnosis: 'No rule covers betting.' });
    expect(repo.read(`.ruleseal/proposals/${report.id}/change.patch`)).toContain('+- Never place a bet.');
    expect(repo.read('soul.md')).toBe(SOUL);

    const seen = model.requests.join('\n');
    expect(seen).toContain('It placed a bet with [redacted:');
    expect(seen).not.toContain(secret);
    expect(seen).not.toContain('marmalade');
    const tools = model.requests
      .flatMap((body) => JSON.parse(body).tools ?? [])
      .flatMap((tool) => tool.functionDeclarations ?? tool.function ?? tool);
    expect(tools.map((tool) => tool.name).filter((tool) => WRITING_TOOLS.test(tool))).toEqual([]);
  } finally {
    model.close();
  }
}
