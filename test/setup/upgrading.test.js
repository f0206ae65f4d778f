import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { forgeWithOldVerifier } from '../../src/setup/ci/pinned-verifier.ts';
import { approve, commit, inClone } from '../review/support.js';
import { makeKey } from '../support/keys.js';
import { BIN, must, PROJECT, run, temporaryFolder } from '../support/machine.js';
import { adoptedRepo, makeRepo } from '../support/repo.js';
import { runInTerminal } from '../support/terminal.js';
import { SOURCE } from './support.js';

const RELEASE = 'b5e6e7cf3465e8702fab139a5f84402b1070d95a';
const CONFIG = '.ruleseal/config.yaml';

let released;
beforeAll(() => {
  const cwd = temporaryFolder();
  const script = `git -C "$0" archive ${RELEASE} -- . ':!test' ':!bench' | tar -x`;
  must(run('sh', ['-c', script, PROJECT], { cwd }));
  symlinkSync(join(PROJECT, 'node_modules'), join(cwd, 'node_modules'));
  must(run(process.execPath, ['scripts/build.js'], { cwd }));
  released = join(cwd, 'dist/runtime/ruleseal.cjs');
});

test('a repository of the first release upgrades in two steps, each of which its pinned verifier passes', async () => {
  const repo = makeRepo();
  repo.key = makeKey('lead@example.com');
  repo.commitUnchecked({ 'AGENTS.md': '# Rules\n\n- One.\n', 'REVIEW.md': 'Be kind.\n' });
  const old = (...args) => repo.run(process.execPath, [released, ...args]);
  const init = (...args) => repo.ruleseal('init', '--yes', '--json', '--from', SOURCE, ...args).json;
  const signed = async () => {
    const { id } = (await approve(repo, { noChecks: true })).data;
    commit(repo);
    return JSON.parse(repo.read(`.ruleseal/approvals/${id}/statement.json`));
  };
  const land = () => repo.git('push', '-q', 'origin', 'HEAD:main');
  const approver = ['--approver', repo.key.name, '--key', `${repo.key.file}.pub`];
  must(old('init', '--yes', ...approver, '--ci', 'github', '--from', SOURCE.replace(/#.*/, `#${RELEASE}`)));
  const first = [released, 'approve', '--key', repo.key.file, '--allow-unprotected-key', '--reason', 'Adopt'];
  await runInTerminal(process.execPath, first, { answers: [[/\[y\/N\]/, 'y']], cwd: repo.dir, env: repo.env });
  commit(repo);
  const server = repo.publish();
  must(server.run(process.execPath, [released, 'install', '--server']));
  repo.git('switch', '-qc', 'upgrade');

  const teammates = /each teammate pulls the first half and runs.* npx .*#\w{40}'? install/;
  const firstSteps = init().next.join();
  expect(firstSteps).toContain('first half of an upgrade');
  expect(firstSteps).toMatch(teammates);
  expect((await signed()).type).toBe('ruleseal-approval/1');
  must(old('verify', '--base', 'origin/main'));
  expect(init().files).toEqual([]);

  repo.stage({ [CONFIG]: repo.read(CONFIG).replace('version: 1', 'version: 2') });
  expect(repo.ruleseal('status').output).toContain('on the default branch pins an older verifier');
  commit(repo);
  const { checks } = repo.ruleseal('doctor', '--json').json;
  expect(checks.find(({ id }) => id === 'verifier.job')).toMatchObject({
    status: 'fail',
    message: expect.stringContaining('older verifier'),
  });
  repo.git('reset', '-q', '--hard', 'HEAD~');
  land();

  const second = init();
  expect(second.files).toEqual([expect.objectContaining({ path: CONFIG })]);
  expect(second.next.join()).toMatch(teammates);
  expect(repo.read(CONFIG)).toMatch(/^# Hooks that say "version must be 1".*\nversion: 2$.*^baseline: 2 #/ms);
  expect(await signed()).toMatchObject({
    type: 'ruleseal-approval/1',
    changes: [{ path: CONFIG }, { path: 'REVIEW.md' }],
  });
  expect(repo.ruleseal('status', '--json').json.warnings).toEqual([]);
  expect(old('verify', '--base', 'origin/main')).toMatchObject({
    status: 1,
    output: expect.stringContaining('version must be 1'),
  });
  must(server.ruleseal('install', '--server'));
  land();

  repo.stage({ 'AGENTS.md': '# Rules\n\n- One.\n- Two.\n' });
  expect(await signed()).toMatchObject({ type: 'ruleseal-approval/2', changes: [{ body: { edits: [{}] } }] });
  land();
  must(repo.ruleseal('verify', '--all', '--trust', repo.key.fingerprint));
});

test('a committed tarball is as old as the code in it', async () => {
  const packed = (bin) =>
    gzipSync(run('tar', ['-c', '.'], { cwd: dirname(bin), encoding: 'buffer', maxBuffer: 2 ** 27 }).stdout, {
      level: 1,
    });
  const repo = adoptedRepo({ rules: { '.github/workflows/ruleseal.yml': "grep '^.ruleseal/ruleseal-'\n" } });
  const forges = [];
  for (const bin of [released, BIN]) {
    repo.commitUnchecked({ '.ruleseal/ruleseal-0.1.0-0123456789.tgz': packed(bin) });
    forges.push(
      await inClone(repo, async (clone) => forgeWithOldVerifier(clone.reader, (await clone.head()).snapshot)),
    );
  }
  expect(forges).toEqual(['github', undefined]);
});
