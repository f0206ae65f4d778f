import { cpSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { makeKey } from '../support/keys.js';
import { must, PROJECT, run, temporaryFolder } from '../support/machine.js';
import { makeRepo } from '../support/repo.js';
import { approveSetup, commitWork, expectGated } from './support.js';

/** The git URL of this checkout's source. Each install from it fetches every dev dependency and runs the whole build. */
export let real;
export let source;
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

/** Packs this checkout, and sets `real` and `source`. */
export function packProject() {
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
}

export function onMachine(repo, bin) {
  repo.env = { ...repo.env, ...network, PATH: [bin, repo.env.PATH].filter(Boolean).join(':') };
  return repo;
}

/** The maintainer's part: `npx SPEC init`, a signature, and a commit. */
export async function adopt({ bin, spec, files, flags = [], cwd }) {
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

export function joinTeam(origin, bin, [program, ...args], cwd) {
  const repo = onMachine(origin.clone(), bin);
  must(repo.run(program, args, { cwd }));
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.git('clean', '-qfdx');
  must(commitWork(repo));
  expectGated(repo);
  return repo;
}

export const manifest = (more = {}) =>
  `${JSON.stringify({ name: 'app', version: '1.0.0', private: true, ...more }, null, 2)}\n`;
export const dependency = (repo) => JSON.parse(repo.read('package.json')).devDependencies.ruleseal;

/** `findBin` gives a folder to put first on PATH. */
export function testGitRoute(findBin, locks) {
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
}

export function testTarballRoute(findBin) {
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
}
