import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { probeSandbox } from '../../src/sandbox/probe.ts';
import { findPerl } from '../../src/sandbox/programs.ts';
import { seccompFilter } from '../../src/sandbox/seccomp.ts';
import { must, run } from '../support/machine.js';
import { expectOutcomes, PEOPLE, READ_ONLY, ROOT, USER, workplaces } from './workplace.js';

const workplace = workplaces();
const where = (program) => must(run('sh', ['-c', `command -v ${program}`]));
const BWRAP = where('bwrap');
const FIXES = {
  'bwrap-missing': /Install/,
  'userns-off': /namespaces/,
  'helper-writable': /writable/,
  'probe-failed': /probe/,
};

/** The command did not run, nothing is left, and this cause alone is named. */
function expectRefusal(repo, code, start) {
  const before = repo.listing();
  const result = start();
  expect(result.stderr).toContain(`[${code}]`);
  expect(result.status).toBe(2);
  for (const [other, words] of Object.entries(FIXES)) expect(words.test(result.stderr), other).toBe(other === code);
  expect(repo.listing()).toEqual(before);
  return result.stderr;
}

/** Puts programs in a folder outside the workspace, and returns the options that put it first on PATH. */
function withPrograms(repo, programs, rest = `:${repo.env.PATH}`) {
  const folder = join(dirname(repo.dir), 'bin');
  repo.at(folder).write(programs);
  return { env: { PATH: folder + rest } };
}

describe.each(PEOPLE)('as $name, the command does not run', (person) => {
  test('without bubblewrap', () => {
    const repo = workplace(person);
    const options = withPrograms(repo, { git: { link: where('git') }, unshare: { link: where('unshare') } }, '');
    expectRefusal(repo, 'bwrap-missing', () => repo.sandboxed('echo > ran', options));
  });

  test('with user namespaces off', () => {
    const repo = workplace(person);
    // The limit is that of the new namespace alone.
    const limited = ['--map-root-user', 'sh', '-c', 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"', 'sh'];
    const said = expectRefusal(repo, 'userns-off', () =>
      repo.run('unshare', [...limited, ...repo.cli, 'run', 'touch', 'ran']),
    );
    expect(said).toContain('sysctl user.max_user_namespaces');
  });

  test('when bwrap resolves to a writable place', () => {
    const repo = workplace(person).write({ 'tools/bwrap': '#!/bin/sh\ntouch "$0.ran"\n' });
    const options = withPrograms(repo, { bwrap: { link: repo.path('tools/bwrap') } });
    expect(expectRefusal(repo, 'helper-writable', () => repo.sandboxed('touch ran', options))).toContain(
      repo.path('tools/bwrap'),
    );
  });

  test('when bwrap starts it without confining it', () => {
    const repo = workplace(person);
    const options = withPrograms(repo, { bwrap: '#!/bin/sh\nshift 2\nexec "$@"\n' });
    expect(expectRefusal(repo, 'probe-failed', () => repo.sandboxed('touch ran', options))).toContain('went through');
  });
});

test('a bwrap that ends with 0 and does nothing is a failure too', () => {
  const repo = workplace(USER);
  expectRefusal(repo, 'sandbox-failed', () =>
    repo.sandboxed('touch ran', withPrograms(repo, { bwrap: '#!/bin/sh\n' })),
  );
});

test('--writable cannot take in bwrap', () => {
  const repo = workplace(USER);
  expectRefusal(repo, 'helper-writable', () => repo.sandboxed('touch ran', '--writable', dirname(BWRAP)));
});

test('perl must be there, and out of the command’s reach', () => {
  const repo = workplace(USER).write({ 'tools/perl': '#!/bin/sh\n' });
  const fault = (code) => expect.objectContaining({ code });
  expect(() => findPerl(repo.home, [], [])).toThrow(fault('perl-missing'));
  expect(() => findPerl(repo.path('tools'), [repo.dir], [])).toThrow(fault('helper-writable'));
  // A stand-in that comes first on PATH is passed over for the system's own.
  const options = withPrograms(repo, { perl: '#!/bin/sh\nexit 1\n' });
  expect(repo.sandboxed('echo ran', options)).toMatchObject({ status: 0, stdout: 'ran\n' });
});

test('a platform with no backend is refused by name', () => {
  expect(() => seccompFilter('darwin', 'arm64')).toThrow(/no sandbox for darwin/);
  expect(() => seccompFilter('linux', 's390x')).toThrow(expect.objectContaining({ code: 'unsupported-platform' }));
});

test('where links cannot be pinned, that is said, and a replaced one fails the run', () => {
  const repo = workplace(USER).write({ 'CLAUDE.md': { link: '.agents/AGENTS.md' } });
  const result = repo.sandboxed(
    'rm CLAUDE.md; echo x > CLAUDE.md',
    withPrograms(repo, { mount: '#!/bin/sh\nexit 1\n' }),
  );
  expect(result.stderr).toMatch(/not the links themselves[\s\S]*changed {2}CLAUDE\.md/);
  expect(result.status).toBe(1);
});

test('a ruleseal in the workspace is locked, and runs no git from there', () => {
  const repo = workplace(USER);
  cpSync(dirname(repo.cli[1]), repo.path('node_modules/ruleseal/dist/runtime'), { recursive: true });
  repo.write({ 'node_modules/ruleseal/package.json': '{}', 'node_modules/.bin/git': '#!/bin/sh\ntouch "$0.ran"\n' });
  repo.cli = [repo.cli[0], repo.path('node_modules/ruleseal/dist/runtime/ruleseal.cjs')];
  const env = { PATH: `${repo.path('node_modules/.bin')}:${repo.env.PATH}` };
  expectOutcomes(repo, { 'touch node_modules/ruleseal/package.json': READ_ONLY }, '--allow-commit', { env });
  expect(repo.has('node_modules/.bin/git.ran')).toBe(false);
});

test('more rule files than can be mounted are refused', () => {
  const repo = workplace(ROOT).write(
    Object.fromEntries(Array.from({ length: 1300 }, (_, n) => [`p${n}/AGENTS.md`, ''])),
  );
  const result = repo.sandboxed('touch ran');
  expect(result.stderr).toContain('the limit is 2500');
  expect([result.status, repo.has('ran'), repo.has('.husky')]).toEqual([2, false, false]);
});

test('the probe for `doctor` names the cause, and leaves the repository as it was', async () => {
  const repo = workplace(ROOT);
  const before = repo.listing();
  const passed = await probeSandbox(repo.dir, repo.env);
  expect(passed.ok).toBe(true);
  expect(passed.locked).toBeGreaterThan(3);
  expect(await probeSandbox(repo.dir, { ...repo.env, PATH: repo.home })).toMatchObject({ code: 'bwrap-missing' });
  expect(repo.listing()).toEqual(before);
});
