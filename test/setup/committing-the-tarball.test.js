import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { makeKey } from '../support/keys.js';
import { must, temporaryFolder } from '../support/machine.js';
import { makeRepo } from '../support/repo.js';
import { approveSetup, initYes } from './support.js';

function download(bytes) {
  const file = join(temporaryFolder(), 'ruleseal-0.1.0.tgz');
  writeFileSync(file, bytes);
  return file;
}

const copies = (repo) => repo.git('ls-files', '.ruleseal/*.tgz').split('\n').filter(Boolean);
const dependency = (repo) => JSON.parse(repo.read('web/package.json')).devDependencies.ruleseal;

test('init commits the tarball as a rule file, whatever git ignores or filters, and an upgrade replaces it', async () => {
  const repo = makeRepo();
  repo.commitUnchecked({ 'web/package.json': '{}\n', '.gitignore': '*.tgz\n', '.gitattributes': '*.tgz filter=lfs\n' });
  const first = download(gzipSync('first'));
  const { json } = initYes(repo, '--from', first, '--ci', 'github', '--json');
  const [copy] = copies(repo);
  expect(copy).toMatch(/^\.ruleseal\/ruleseal-0\.1\.0-\w+\.tgz$/);
  expect(repo.git('rev-parse', `:${copy}`)).toBe(repo.git('hash-object', '--no-filters', first));
  expect(repo.git('check-attr', 'filter', copy)).toMatch(/unset$/);
  expect(dependency(repo)).toBe(`file:../${copy}`);
  expect(json.coverage.protected).toContain(copy);
  expect(json.warnings.join()).not.toContain('Only this machine');
  await approveSetup(repo);
  repo.git('commit', '-qm', 'Adopt');

  const init = (from) => repo.ruleseal('init', '--yes', '--no-install', '--json', '--from', from).json;
  expect(init(first).files).toEqual([]);
  repo.write({ 'ignored.tgz': gzipSync('second') });
  expect(init('ignored.tgz').approved).toBe(false);
  const [next, other] = copies(repo);
  expect([next === copy, other, repo.has(copy)]).toEqual([false, undefined, false]);
  expect(dependency(repo)).toBe(`file:../${next}`);
  expect(repo.git('diff', '--name-only')).toBe('');
});

test('the copy can be declined, at the terminal or with a flag', async () => {
  const file = download(gzipSync('package'));
  const repo = makeRepo();
  const flags = [
    '--approver',
    'a',
    '--key',
    `${makeKey('a').file}.pub`,
    '--agents',
    'none',
    '--ci',
    'none',
    '--starters',
  ];
  const { output } = await repo.interact(
    ['init', '--from', file, ...flags],
    [
      [/Commit a copy.*\[yes\]:/, 'n'],
      [/Go ahead/, 'n'],
    ],
  );
  expect(output).toMatch(/would write/);
  expect(output).not.toContain('.ruleseal/ruleseal-');
  expect(initYes(repo, '--from', file, '--no-vendor').stderr).toContain('Only this machine has');
  expect(copies(repo)).toEqual([]);
});

test('with no package.json the config names the copy, and a file that is no tarball is refused', () => {
  const repo = makeRepo();
  expect(initYes(repo, '--from', download('<html>Sign in</html>')).stderr).toContain('not a gzip file');
  expect(readdirSync(repo.dir)).toEqual(['.git']);
  must(initYes(repo, '--from', download(gzipSync('package'))));
  expect(repo.read('.ruleseal/config.yaml')).toContain(`npx file:${copies(repo)[0]} install`);
});
