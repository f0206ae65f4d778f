import { cpSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { must, temporaryFolder } from '../support/machine.js';
import {
  adopt,
  dependency,
  joinTeam,
  manifest,
  onMachine,
  packProject,
  real,
  source,
  testGitRoute,
  testTarballRoute,
} from './routes.js';
import { binFolder, peer, tool } from './support.js';

beforeAll(packProject);

testGitRoute(() => undefined, true);

describe('with Node 24 and a current git', () => {
  const findBin = () => dirname(tool('node24/bin/node'));
  testGitRoute(findBin, false);
  testTarballRoute(findBin);
});

test('npm builds the real source from git, with only the permission that init adds', async () => {
  const bin = dirname(tool('node24/bin/node'));
  const files = { 'package.json': manifest(), '.npmrc': 'package-lock=false\n' };
  const repo = await adopt({ bin, spec: `file:${source.tarball}`, files, flags: ['--from', real, '--no-install'] });
  joinTeam(repo, bin, ['npm', 'install', '--strict-allow-scripts']);
});

test('an upgrade to a newer commit reaches the lockfile, the hooks and a teammate', async () => {
  const origin = source.repo.clone();
  const url = `git+${pathToFileURL(origin.dir)}`;
  const repo = await adopt({
    spec: `file:${source.tarball}`,
    files: { 'package.json': manifest() },
    flags: ['--from', url],
  });
  const teammate = onMachine(repo.clone());
  for (const folder of ['node_modules', '.git/ruleseal'])
    cpSync(repo.path(folder), teammate.path(folder), { recursive: true, verbatimSymlinks: true });

  const commit = origin.commitUnchecked({ 'package.json': origin.read('package.json').replace(/"version": "/, '$&9') });
  const upgrade = ['init', '--yes', '--json', '--from', url];
  expect(repo.ruleseal(...upgrade, '--no-install').json.next[0]).toContain(`ruleseal@${url}#${commit}`);
  const runtime = () => repo.ruleseal('doctor', '--json').json.checks.find(({ id }) => id === 'gate.runtime');
  expect(runtime().message).toContain('npm has kept another commit');
  must(repo.ruleseal(...upgrade));
  expect(JSON.parse(repo.read('package-lock.json')).packages['node_modules/ruleseal'].resolved).toBe(
    `${url}#${commit}`,
  );
  expect(dependency(repo)).toBe(`${url}#${commit}`);
  repo.git('commit', '-qm', 'Upgrade');
  teammate.git('pull', '-q');
  must(teammate.run('npm', ['install']));
  for (const clone of [repo, teammate]) expect(clone.git('ruleseal', '--version')).toMatch(/\b9\d+\./);
});

test('pnpm builds ruleseal from its git URL, in a subfolder', async () => {
  const bin = binFolder({ pnpm: peer('pnpm/bin/pnpm.cjs') });
  const files = {
    'web/package.json': manifest(),
    'web/pnpm-lock.yaml': "lockfileVersion: '9.0'\n",
    'web/.npmrc': `store-dir=${temporaryFolder()}\n`,
  };
  const repo = await adopt({ bin, spec: `file:${source.tarball}`, files, flags: ['--from', source.url], cwd: 'web' });
  joinTeam(repo, bin, ['pnpm', 'install', '--frozen-lockfile'], 'web');
});

test.each([
  ['Yarn 1', 'yarn', { 'yarn.lock': '' }, '--frozen-lockfile'],
  [
    "Yarn 4 with Plug'n'Play",
    'yarn-berry',
    { 'yarn.lock': '', '.yarnrc.yml': 'enableTelemetry: false\n' },
    '--immutable',
  ],
])('%s brings the gate to a teammate', async (_, name, files, frozen) => {
  const bin = binFolder({ yarn: peer(`${name}/bin/yarn.js`) });
  const vendored = { 'package.json': manifest(), 'vendor/ruleseal.tgz': readFileSync(source.tarball) };
  const repo = await adopt({ bin, spec: 'file:vendor/ruleseal.tgz', files: { ...files, ...vendored } });
  expect(dependency(repo)).toBe('file:vendor/ruleseal.tgz');
  joinTeam(repo, bin, ['yarn', 'install', frozen]);
});
