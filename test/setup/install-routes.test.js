// The package as people get it: installed outside this checkout, by real package managers.
import { cpSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { makeKey } from '../support/keys.js';
import { must, PROJECT, run, temporaryFolder } from '../support/machine.js';
import { makeRepo } from '../support/repo.js';
import { approveSetup, binFolder, commitWork, expectGated, peer, tool } from './support.js';

/** The git URL of this checkout's source. Each install from it fetches every dev dependency and runs the whole build. */
let real;
let source;
let network;

/**
 * A git source whose `prepare` script only copies the build into place. It has no bin until that has run, so a package
 * manager still needs the same permission as for the real source.
 */
function quickSource(tarball) {
  const repo = makeRepo();
  must(repo.run('tar', ['-xzf', tarball, '--strip-components=1']));
  renameSync(repo.path('dist'), repo.path('built'));
  const { devDependencies, allowScripts, ...rest } = JSON.parse(repo.read('package.json'));
  const commit = repo.commitUnchecked({
    'package.json': JSON.stringify({ ...rest, scripts: { prepare: 'node build.js' } }, null, 2),
    'build.js': `import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
      cpSync('built', 'dist', { recursive: true });
      const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
      if (version !== '${rest.version}') {
        for (const name of readdirSync('dist/runtime').filter((file) => file.endsWith('.cjs')))
          writeFileSync('dist/runtime/' + name, readFileSync('dist/runtime/' + name, 'utf8').replaceAll('"${rest.version}"', JSON.stringify(version)));
        writeFileSync('dist/runtime/id', 'f'.repeat(16) + '\\n');
      }`,
    'package-lock.json': JSON.stringify({ name: rest.name, lockfileVersion: 3, packages: { '': {} } }),
  });
  return { repo, url: `git+${pathToFileURL(repo.dir)}`, commit };
}

beforeAll(() => {
  const repo = makeRepo();
  const files = must(run('git', ['ls-files', '-co', '--exclude-standard'], { cwd: PROJECT })).split('\n');
  for (const file of files.filter((name) => existsSync(join(PROJECT, name))))
    cpSync(join(PROJECT, file), repo.path(file));
  const commit = repo.commitUnchecked();
  symlinkSync(join(PROJECT, 'node_modules'), repo.path('node_modules'));
  const folder = temporaryFolder();
  must(repo.run('npm', ['pack', '--pack-destination', folder]));
  rmSync(repo.path('node_modules'));
  const { version } = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'));
  const tarball = join(folder, `ruleseal-${version}.tgz`);
  real = `git+${pathToFileURL(repo.dir)}#${commit}`;
  source = { ...quickSource(tarball), tarball };

  const registry = must(run('npm', ['config', 'get', 'registry']));
  network = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => /^(?:NODE_EXTRA_CA_CERTS|\w+_proxy)$/i.test(name)),
    ),
    npm_config_registry: registry,
    npm_config_cache: temporaryFolder(),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
    YARN_NPM_REGISTRY_SERVER: registry,
    // Run as root, Yarn 1 caches outside HOME.
    YARN_CACHE_FOLDER: temporaryFolder(),
  };
});

function onMachine(repo, bin) {
  repo.env = { ...repo.env, ...network, PATH: [bin, repo.env.PATH].filter(Boolean).join(':') };
  return repo;
}

/** The maintainer's part: `npx SPEC init`, a signature, and a commit. */
async function adopt({ bin, spec, files, flags = [], cwd }) {
  const repo = onMachine(makeRepo(), bin);
  repo.key = makeKey('lead@example.com');
  repo.commitUnchecked({ '.gitignore': 'node_modules\n.yarn\n.pnp.*\n', 'AGENTS.md': 'Be careful.\n', ...files });
  const init = ['init', '--yes', '--json', '--key', `${repo.key.file}.pub`, ...flags];
  const { warnings } = JSON.parse(must(repo.run('npx', ['--yes', spec, ...init], { cwd })));
  expect(warnings.filter((warning) => warning.includes('failed'))).toEqual([]);
  await approveSetup(repo);
  repo.git('commit', '-qm', 'Adopt ruleseal');
  expect(repo.git('status', '--porcelain')).toBe('');
  expectGated(repo);
  return repo;
}

function joinTeam(origin, bin, [program, ...args], cwd) {
  const repo = onMachine(origin.clone(), bin);
  must(repo.run(program, args, { cwd }));
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.git('clean', '-qfdx');
  must(commitWork(repo));
  expectGated(repo);
  return repo;
}

const manifest = (more = {}) =>
  `${JSON.stringify({ name: 'app', version: '1.0.0', private: true, ...more }, null, 2)}\n`;
const dependency = (repo) => JSON.parse(repo.read('package.json')).devDependencies.ruleseal;

test('the package holds only what it needs, and passes publint', () => {
  const files = must(run('tar', ['-tzf', source.tarball])).split('\n');
  expect(files.filter((file) => !/^package\/(?:dist\/|package\.json$|README\.md$|LICENSE$)/.test(file))).toEqual([]);
  must(run(join(PROJECT, 'node_modules/.bin/publint'), ['run', '--strict', source.tarball]));
});

describe.each([
  ['the Node and git on PATH', () => undefined, true],
  ['Node 24 and a current git', () => dirname(tool('node24/bin/node')), false],
])('with %s', (_, findBin, locks) => {
  test('a team adopts ruleseal from its git URL', async () => {
    const bin = findBin();
    const files = { 'package.json': manifest(), '.npmrc': `package-lock=${locks}\n` };
    const repo = await adopt({ bin, spec: source.url, files });
    expect(dependency(repo)).toBe(`${source.url}#${source.commit}`);
    const teammate = joinTeam(repo, bin, ['npm', locks ? 'ci' : 'install', '--strict-allow-scripts']);
    expect(teammate.read('.git/ruleseal/node').trim()).toBe(
      bin ? must(repo.run('node', ['-p', 'process.execPath'])) : process.execPath,
    );
  });

  test('a team adopts ruleseal from its tarball, and a production install still works', async () => {
    const bin = findBin();
    const spec = `file:${source.tarball}`;
    const repo = await adopt({ bin, spec, files: { 'package.json': manifest() } });
    expect(dependency(repo)).toMatch(/^file:\.ruleseal\/ruleseal-.*\.tgz$/);
    joinTeam(repo, bin, ['npm', 'ci']);

    const production = onMachine(repo.clone(), bin);
    must(production.run('npm', ['ci', '--omit=dev']));
    expect(production.has('.git/ruleseal')).toBe(false);
    must(production.write({ '.git': null, '.husky': null }).run('npm', ['ci']));
  });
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

test('with no package.json, a teammate attaches the gate with the command in the config', async () => {
  const repo = await adopt({ spec: `file:${source.tarball}` });
  const [command] = /npx .* install/.exec(repo.read('.ruleseal/config.yaml'));
  joinTeam(repo, undefined, ['sh', '-c', command.replace('npx', 'npx --yes')]);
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
