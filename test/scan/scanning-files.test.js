import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fakeSecret } from '../support/fake-secrets.js';
import { temporaryFolder } from '../support/machine.js';
import { adoptedRepo, CONFIG, Repo } from '../support/repo.js';

const TOKEN = fakeSecret('github-token');
const places = (result) => result.json.findings.map(({ path, line }) => `${path}:${line}`);

test('outside a repository it reads folders, binary files and huge lines, and never prints a value', () => {
  const folder = new Repo(temporaryFolder()).write({
    'a/clean.txt': 'nothing\n',
    'a/odd\n\u001b[31m.txt': `\n${TOKEN}`,
    'a/loop': { link: '..' },
    'b.bin': Buffer.from(`\0\xfe${TOKEN}\0`, 'latin1'),
    'huge.js': `${'x '.repeat(5e6)}${TOKEN}`,
    'huge-allowed.js': `${TOKEN}${' x'.repeat(5e5)} ruleseal:allow`,
  });
  writeFileSync(Buffer.from(`${folder.dir}/z\xff`, 'latin1'), TOKEN);
  const result = folder.ruleseal('scan', '.', '--json');
  expect(places(result)).toEqual(['a/odd\n\u001b[31m.txt:2', 'b.bin:1', 'huge.js:1', 'z\udcff:1']);
  expect(result.json).toMatchObject({ ok: false, files: 6, skipped: [{ path: 'a/loop', reason: 'symlink' }] });
  const text = folder.ruleseal('scan', 'a/');
  expect(text.stdout + text.stderr).toContain('If it is no secret, put `ruleseal:allow`');
  expect([result.status, text.status]).toEqual([1, 1]);
  expect(text.stdout).toContain('a/odd<U+000A><U+001B>[31m.txt:2  github-token');
  expect(text.output + result.output).not.toContain(TOKEN.slice(4, 12));
  expect(folder.ruleseal('scan', 'a/clean.txt').status).toBe(0);
});

test('it reads standard input, and does not pass for having been given nothing', () => {
  const folder = new Repo(temporaryFolder());
  expect(places(folder.ruleseal('scan', '--json', { input: `a\n${TOKEN}\n` }))).toEqual(['-:2']);
  expect(folder.ruleseal('scan', '-', { input: 'clean' }).status).toBe(0);
  const nothing = folder.ruleseal('scan', { stdio: ['ignore', 'pipe', 'pipe'] });
  expect([nothing.status, nothing.stderr]).toEqual([2, expect.stringContaining('nothing to scan')]);
});

test('a path that cannot be read is exit 2, and the others are still reported', () => {
  const result = new Repo(temporaryFolder()).write({ a: TOKEN }).ruleseal('scan', 'gone', 'a', '--json');
  expect([result.status, places(result)]).toEqual([2, ['a:1']]);
  expect(result.json.unreadable).toEqual([{ path: 'gone', reason: 'no such file or directory' }]);
});

test('in a repository it follows the config at HEAD, and leaves out what git ignores', () => {
  const repo = adoptedRepo({ config: 'secrets: {inline_allow: false, ignore: [app/fixtures]}\n' }).write({
    '.ruleseal/config.yaml': `${CONFIG}secrets: {ignore: ["**"]}\n`,
    '.gitignore': '.env\n',
    'app/.env': TOKEN,
    'app/fixtures/key': TOKEN,
    'app/a.js': `${TOKEN} // ruleseal:allow`,
  });
  const scan = (...words) => places(repo.ruleseal('scan', '--json', ...words, { cwd: 'app' }));
  expect(scan('.')).toEqual(['a.js:1']);
  expect(scan('.', '--include-ignored')).toEqual(['.env:1', 'a.js:1']);
  expect(scan('.env', 'fixtures/key')).toEqual(['.env:1']);

  repo.commitUnchecked({ '.ruleseal/config.yaml': `${CONFIG}secrets: 3\n` });
  const broken = repo.ruleseal('scan', '.');
  expect([broken.status, broken.stderr]).toEqual([2, expect.stringContaining('config.yaml:4')]);
});
