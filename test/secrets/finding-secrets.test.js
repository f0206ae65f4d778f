import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PATTERNS } from '../../src/secrets/patterns.ts';
import { secretPrefilter } from '../../src/secrets/prefilter.ts';
import { redactSecrets } from '../../src/secrets/redact.ts';
import { findSecrets, SecretScanner } from '../../src/secrets/scan.ts';
import { fakeSecret, fakeSecrets, noise, privateKey, supabaseKey } from '../support/fake-secrets.js';
import { makeKey } from '../support/keys.js';
import { PROJECT, run } from '../support/machine.js';

const find = (content, inlineAllow = true) => findSecrets(content, { inlineAllow });
const names = (content) => find(content).map(({ pattern }) => pattern);
const TOKEN = fakeSecret('github-token');
const HEADER = privateKey(0).split('\n')[0];
const url = (password, host = 'db.acme.io') => ['postgres://app', `${password}@${host}/app`].join(':');

/** The numbers of the lines that real grep lets through. */
function grepLines(input) {
  const args = ['-a', '-n', '-E', ...secretPrefilter().flatMap((expression) => ['-e', expression])];
  const { status, stdout, stderr } = run('grep', args, { input, env: { PATH: process.env.PATH, LC_ALL: 'C' } });
  expect([stderr, status < 2]).toEqual(['', true]);
  return new Set(stdout.split('\n').flatMap((line) => (line ? [Number.parseInt(line, 10)] : [])));
}

describe('what is a finding', () => {
  test('every format is found by name and line, however it is quoted', () => {
    expect(new Set(fakeSecrets().map(([name]) => name))).toEqual(new Set(PATTERNS.map(({ name }) => name)));
    for (const [pattern, secret] of fakeSecrets()) {
      for (const line of [secret, `KEY=${secret}\r`, `f('${secret}');`, JSON.stringify({ é: `a\n${secret}` })]) {
        expect(find(Buffer.from(`one\n${line}\nthree`)), line).toEqual([{ line: 2, pattern }]);
      }
    }
  });

  test('no random key is taken for a placeholder', () => {
    for (let seed = 1; seed <= 150; seed++) {
      for (const [pattern, secret] of fakeSecrets(seed)) expect(names(secret), secret).toEqual([pattern]);
    }
  });

  test('real private keys are found in files, strings and comments', () => {
    const rsa = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey;
    const keys = [
      readFileSync(makeKey('a').file, 'utf8'),
      rsa.export({ format: 'pem', type: 'pkcs1' }),
      rsa.export({ format: 'pem', type: 'pkcs1', cipher: 'aes-128-cbc', passphrase: 'words' }),
      generateKeyPairSync('ed25519').privateKey.export({ format: 'pem', type: 'pkcs8' }),
    ];
    for (const key of keys) {
      const joined = `"${key.replaceAll('\n', '\\n" +\n  "')}"`;
      for (const text of [key, key.replace(/^/gm, '    '), key.replace(/^/gm, '// '), JSON.stringify(key), joined]) {
        expect(names(text), text).toEqual(['private-key']);
      }
    }
  });

  test.each([
    ['AKIA', 'IOSFODNN7EXAMPLE'],
    ['aws_secret_access_key = ', 'wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY'],
    ['ghp_', 'x'.repeat(36)],
    ['ghp_', '0123456789abcdefghijklmnopqrstuvwxyz'],
    ['sk-ant-api03-', 'your-api-key-goes-here-and-nowhere-else'],
    ['sk-proj-', 'REPLACE_WITH_YOUR_OWN_PROJECT_KEY_FROM_THE_CONSOLE'],
    ['sk_test_', `4eC39HqL${noise(0, 16)}`],
    ['xoxb-', `000000000000-000000000000-${'X'.repeat(24)}`],
    ['pk_live_', noise(0, 24)],
    ['task-', noise(0, 48)],
    ['commit ', noise(0, 40, 'hex')],
    ['"integrity": "sha512-', `${noise(0, 20)}/AIza${noise(0, 35)}/${noise(0, 25)}=="`],
    [`if (pem.startsWith('${HEADER}'))`, ' return parseTraditionalOpenSslKey(pem);'],
    [HEADER, '\n...\n'],
    [HEADER, '\n<your key here>\n'],
    ['ssh://git', '@example.com:22/a.git'],
    ['https://example.com', ':8080/@scope/name'],
    ['login?user=a&', 'password=Tr0ub4dor'],
    ['Server=db;', 'Password=${DB_PASSWORD};'],
    ...['password', '${PASS}', '$PASS', '{{pw}}', '<pw>', '%s', '****', 'app', 'YOUR_DB_PASS', 'mysecretpassword'].map(
      (password) => [url(password), ''],
    ),
    ...['your_secure_password', 'personal-access-token', 'YourStrong!Passw0rd', 'supersecretpassword'].map(
      (password) => [url(password), ''],
    ),
    ...['sesame', 'shop_local_database_login', 'Shop2024!'].map((password) => [url(password, 'localhost'), '']),
    ['host=localhost user=gorm ', 'password=gorm dbname=gorm'],
    ['host=%s user=%s ', 'password=%s dbname=%s'],
    ['connect(host=host, user=user, ', 'password=Tr0ub4dor)'],
    ['login --user=a ', 'password=Tr0ub4dor'],
    ['%s:%s', '@tcp(%s)/%s'],
    ['user:password', '@tcp(db.acme.io)/app'],
    ['hf_', 'loadModelAndTokenizerFromLocalPath'],
    ['glpat-', 'x'.repeat(20)],
    [`${noise(0, 20)}/ABSK`, noise(1, 120)],
    [HEADER, `\n${noise(0, 40)}\n${HEADER.replace('BEGIN', 'END')}`],
    [supabaseKey('anon'), ''],
  ])('%s%s is not', (start, rest) => {
    expect(find(start + rest)).toEqual([]);
  });

  test('a weak password on a real host is one', () => {
    for (const password of ['sesame', 'hunter2', 'Tr0ub4dor&3', 'a@b!c9Zq']) {
      expect(names(url(password)), password).toEqual(['connection-string']);
    }
  });

  test("Firebase's client key is public, and the same shape elsewhere is not", () => {
    const key = fakeSecret('google-api-key');
    const configs = [
      `"api_key": [\r\n  {\r\n    "current_key": "${key}"`,
      `<key>API_KEY</key>\n\t<string>${key}</string>\n\t<key>GCM_SENDER_ID</key>`,
      `{\n  apiKey: '${key}',\n  authDomain: 'shop.firebaseapp.com',`,
    ];
    for (const config of configs) {
      expect(names(config), config).toEqual([]);
      expect(names(`${config}\nconst geminiKey = '${key}';`)).toEqual(['google-api-key']);
    }
    expect(names(`new GoogleGenAI({ apiKey: '${key}' })`)).toEqual(['google-api-key']);
  });

  test('a quoted libpq password is masked whole', () => {
    const settings = (password) => ['host=db.acme.io', `password='${password}'`, 'port=5432'].join(' ');
    expect(redactSecrets(settings(`${noise(0, 8)} ${noise(1, 8)}`)).text).toBe(
      settings('[redacted:connection-string]'),
    );
  });

  test('a lockfile has none, and does not trip the prefilter', () => {
    const lockfile = readFileSync(join(PROJECT, 'package-lock.json'));
    expect([find(lockfile), grepLines(lockfile).size]).toEqual([[], 0]);
  });

  test('an inline allow excuses its own line, unless allows are off', () => {
    const text = `${TOKEN} # ruleseal:allow\n${TOKEN}\n/* gitleaks:allow */ ${TOKEN}\n${TOKEN} ${TOKEN}`;
    expect(find(text).map(({ line }) => line)).toEqual([2, 4]);
    expect(find(text, false).map(({ line }) => line)).toEqual([1, 2, 3, 4]);
  });

  test('binary and UTF-16 content is read, and the prefilter lets both through', () => {
    const wide = Buffer.from(`\ufeffone\r\nKEY=${TOKEN}\r\n`, 'utf16le');
    for (const bytes of [wide, Buffer.from(wide).swap16(), Buffer.from(`\0\xff\n\0${TOKEN}\0`, 'latin1')]) {
      expect(find(bytes)).toEqual([{ line: 2, pattern: 'github-token' }]);
      expect(grepLines(bytes)).toContain(2);
    }
  });
});

const secret = fc.constantFrom(...[1, 2, 3, 4, 5].flatMap(fakeSecrets).map(([, text]) => text));
const glue = fc.constantFrom('\n', '\r\n', ' ', '"', '\\n', '=', ':', '@', '\t', 'é', '\0', ' ruleseal:allow ');
const damaged = fc
  .tuple(secret, fc.nat(60), fc.nat(2), fc.oneof(glue, fc.string({ maxLength: 2 })))
  .map(([text, at, cut, insert]) => text.slice(0, at) + insert + text.slice(at + cut));

test('grep -E with the prefilter never misses a line with a finding', () => {
  const texts = fc.sample(fc.array(fc.oneof(secret, damaged, glue), { maxLength: 4 }), 4000);
  const content = Buffer.from(texts.map((parts) => parts.join('')).join('\n'));
  const [findings, passed] = [find(content, false), grepLines(content)];
  expect(findings.length).toBeGreaterThan(2000);
  expect(findings.filter(({ line }) => !passed.has(line))).toEqual([]);
});

test('the findings do not depend on how the content is cut into pieces', () => {
  const padding = fc.nat(9000).map((length) => ' '.repeat(length));
  const parts = fc.array(fc.oneof(secret, glue, glue, padding), { minLength: 20, maxLength: 60 });
  fc.assert(
    fc.property(parts, fc.integer({ min: 1, max: 5000 }), (pieces, size) => {
      const bytes = Buffer.from(pieces.join(''));
      const scanner = new SecretScanner({ inlineAllow: true });
      for (let at = 0; at < bytes.length; at += size) scanner.write(bytes.subarray(at, at + size));
      expect(scanner.end()).toEqual(find(bytes.toString('latin1')));
    }),
    { numRuns: 150 },
  );
});

test('no pattern has an unbounded repeat, which could backtrack badly', () => {
  for (const { words, next, shape } of PATTERNS) {
    expect(words.filter((word) => word.length < 3)).toEqual([]);
    const outsideClasses = (next + shape).replace(/\\./g, 'x').replace(/\[[^\]]*\]/g, 'x');
    expect(outsideClasses).not.toMatch(/[*+]|,\}/);
  }
});

test('a long run of near misses on one line is read to its end', () => {
  for (const bait of ['sk-proj-', '://a:', 'a://a:a@', ';Pwd=x', `${HEADER} `, 'xoxb-1-', 'AKIA', 'ya29.']) {
    expect(names(`${bait.repeat(2 ** 18 / bait.length)} ${TOKEN}`), bait).toContain('github-token');
  }
});

describe('redaction', () => {
  test('leaves nothing of any secret, whatever the line allows', () => {
    for (const [pattern, text] of fakeSecrets()) {
      const redacted = redactSecrets(`before ${text} # ruleseal:allow`);
      expect(redacted.patterns).toEqual([pattern]);
      expect(redacted.text).toMatch(/^before .*\[redacted:[a-z\d-]+\].* # ruleseal:allow$/);
      expect(redacted.text.replace(/AccountKey|SecretAccessKey|\[redacted:[\w-]+/g, '')).not.toMatch(/[A-Za-z0-9]{12}/);
    }
  });

  test('takes a private key whole, also one that was cut short', () => {
    const key = privateKey(1);
    expect(redactSecrets(`a\n${key}\nb\n${key.slice(0, 300)}`).text).toBe(
      'a\n[redacted:private-key]\nb\n[redacted:private-key]',
    );
  });

  test('keeps the rest of a connection string, and changes nothing a second time', () => {
    const { text } = redactSecrets(url(noise(0, 16)));
    expect(text).toBe(url('[redacted:connection-string]'));
    expect(redactSecrets(text)).toEqual({ text, patterns: [] });
  });

  test('a token inside a password is covered with it', () => {
    expect(redactSecrets(`https://${TOKEN}:${noise(1, 16)}@acme.io`).text).not.toMatch(/[A-Za-z0-9]{12}/);
    expect(redactSecrets(url(`${TOKEN}!${noise(1, 16)}`)).text).not.toMatch(/[A-Za-z0-9]{12}/);
  });
});

test('the options may be left out, and what is not content is refused', () => {
  expect([findSecrets(TOKEN).length, findSecrets(`${TOKEN} # ruleseal:allow`).length]).toEqual([1, 0]);
  for (const value of [undefined, 42, { TOKEN }]) {
    expect(() => findSecrets(value)).toThrow('must be text or bytes');
    expect(() => redactSecrets(value)).toThrow('Only text');
  }
});
