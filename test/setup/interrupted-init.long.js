import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { must, temporaryFolder } from '../support/machine.js';
import { contentsOf, initYes, project, staged } from './support.js';

test('a kill at any write leaves whole files and a working git, and a second run finishes the job', () => {
  const killer = join(temporaryFolder(), 'killer.cjs');
  writeFileSync(
    killer,
    `const fs = require('node:fs'), rename = fs.renameSync;
     let left = Number(process.env.KILL_AT);
     fs.renameSync = (...paths) => (left-- === 0 && process.kill(process.pid, 'SIGKILL'), rename(...paths));`,
  );
  const files = { 'package.json': '{}\n', 'CLAUDE.md': 'Be careful.\n' };
  const tree = (repo) => JSON.parse(JSON.stringify(contentsOf(repo.dir, /^\.git\//)).replace(/repo: \S+/, ''));
  const whole = project(files);
  const start = tree(whole);
  must(initYes(whole, '--ci', 'github'));

  let kills = 0;
  for (let at = 0; ; at += 3) {
    const repo = project(files);
    const killed = initYes(repo, '--ci', 'github', {
      env: { NODE_OPTIONS: `--require ${killer}`, KILL_AT: String(at) },
    });
    if (killed.status === 0) break;
    expect(killed.status).toBeNull();
    kills++;
    for (const [name, content] of Object.entries(tree(repo)))
      expect([start[name], tree(whole)[name]]).toContain(content);
    repo.git('commit', '-q', '--allow-empty', '--only', '-m', 'Still works');
    must(initYes(repo, '--ci', 'github'));
    expect([tree(repo), staged(repo)]).toEqual([tree(whole), staged(whole)]);
  }
  expect(kills).toBeGreaterThan(6);
});
