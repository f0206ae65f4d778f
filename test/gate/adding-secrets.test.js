import { beforeAll, beforeEach, expect, test } from 'vitest';
import { COMMIT, discard, expectBlocked, guardedRepo } from '../support/gate.js';
import { must } from '../support/machine.js';

const token = (last) => ['ghp', `k3Jd8Lq0Zx7Vb2Nm5Rt9Yw4Hs6Pc1Fg8Ua3${last}`].join('_');
const [OLD, NEW] = [token('A'), token('B')];
let repo;

beforeAll(() => {
  repo = guardedRepo({ config: 'secrets: {ignore: [fixtures]}\n', files: { 'old.js': `const a = '${OLD}';\n` } });
});
beforeEach(() => discard(repo));

test('a secret is reported by file, line and pattern, never by value', () => {
  repo.stage({ 'src/a.js': `// one\nconst key = '${NEW}';\n` });
  const printed = expectBlocked(
    repo,
    [...COMMIT, '--no-verify'],
    'it adds 1 secret',
    'src/a.js:2  github',
    '`ruleseal:allow`',
  );
  const { json, stdout } = repo.ruleseal('check', '--json');
  expect(json).toMatchObject({
    passed: false,
    decision: { verdict: 'NEVER', next: expect.stringContaining('`ruleseal:allow`') },
    secrets: [{ path: 'src/a.js', line: 2 }],
  });
  expect(printed + stdout).not.toContain(NEW.slice(4, 14));
});

test('only added lines count', () => {
  expect(repo.stage({ 'old.js': `// note\n  const a = '${OLD}';\n` }).ruleseal('check').status).toBe(0);
  expect(repo.stage({ 'old.js': null, 'moved.js': `const a = '${OLD}';\n` }).ruleseal('check').status).toBe(0);
  discard(repo);
  expectBlocked(
    repo.stage({ 'old.js': `const a = '${OLD}';\nconst b = '${NEW}';\n` }),
    COMMIT,
    'it adds 1 secret',
    'old.js:2',
  );
});

test('a secret is found far into a large file, and beside NUL bytes', () => {
  const filler = `${'a line of text '.repeat(60)}\n`.repeat(12_000);
  expectBlocked(
    repo.stage({ 'big.txt': `${filler}${NEW}\n`, 'data.bin': `\0\0\0\n${NEW}\n` }),
    COMMIT,
    'big.txt:12001',
    'data.bin:2',
  );
});

test('an ignored path or an inline allow excuses it, unless the config forbids that', () => {
  const files = { 'a.js': `${NEW} // ruleseal:allow\n`, 'b.js': `${NEW} // gitleaks:allow\n` };
  must(repo.commit({ ...files, 'fixtures/c.js': NEW }));
  const strict = guardedRepo({ config: 'secrets: {inline_allow: false}\n' }).stage(files);
  expect(expectBlocked(strict, COMMIT, 'a.js:1', 'b.js:1', '`secrets.ignore`')).not.toContain('ruleseal:allow');
});
