import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { shortfalls } from '../../../src/core/approval/quorum.ts';
import { SIGNATURE_FILE } from '../../../src/core/policy/layout.ts';
import { formatSigner, parseSigners, signatureFileName } from '../../../src/core/ssh/allowed-signers.ts';
import { formatPublicKey, parsePublicKey } from '../../../src/core/ssh/public-key.ts';
import { damaged, outcome } from '../../support/damage.js';
import { makeKey } from '../../support/keys.js';
import { makeSecurityKey } from '../../support/security-key.js';

const [lead, second, third] = ['lead@example.com', 'second@example.com', 'third@example.com'].map((name) =>
  makeKey(name),
);
const CLEAN = lead.line + second.line;
const read = (content) =>
  parseSigners(Buffer.from(content))
    .map(({ name, key }) => `${name} ${formatPublicKey(key)}\n`)
    .join('');

test.each([
  ['a BOM', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['tabs', CLEAN.replaceAll(' ', '\t')],
  ['no last line break', CLEAN.trim()],
  ['comments and blank lines', `# team\n\n${CLEAN.replaceAll('\n', ' laptop key\n \n')}`],
  ['quoted names', CLEAN.replace(/^\S+/gm, '"$&"')],
  ['a namespace', CLEAN.replaceAll(' ssh-', ' NAMESPACES="git,ruleseal" ssh-')],
])('%s reads as the clean file does', (_, content) => {
  expect(read(content)).toBe(CLEAN);
});

test.each([
  [`*@example.com ${lead.publicKey}`, 'patterns and lists of names are not supported'],
  [`a,b ${lead.publicKey}`, 'patterns and lists of names are not supported'],
  [`a cert-authority ${lead.publicKey}`, 'certificate authorities are not supported'],
  [`a valid-before="20300101" ${lead.publicKey}`, 'validity dates are not supported'],
  [`a namespaces="git" ${lead.publicKey}`, 'namespaces must list "ruleseal"'],
  [`a namespaces=“ruleseal” ${lead.publicKey}`, 'curly quotes'],
  [`“a b” ${lead.publicKey}`, 'curly quotes'],
  [`a\u202eb ${lead.publicKey}`, 'visible characters'],
  [lead.publicKey, 'name is missing'],
  [`a ${lead.publicKey.slice(0, -4)}`, 'cut short'],
  [`a ${lead.publicKey.replace('ssh-ed25519', 'ssh-rsa')}`, 'labelled ssh-rsa'],
  [`a ${lead.publicKey.replace('ssh-ed25519', 'SSH-ED25519')}`, 'key type "SSH-ED25519" is not supported'],
  ['a ssh-ed25519-cert-v01@openssh.com AAAA', 'certificates are not supported'],
  ['-----BEGIN PGP PUBLIC KEY BLOCK-----', 'GPG keys are not supported'],
  ['a', 'expected a key type'],
])('%s is an error that names its line', (line, cause) => {
  expect(() => read(`${CLEAN}${line}\n`)).toThrow(/^\.ruleseal\/allowed_signers:3: /);
  expect(() => read(`${CLEAN}${line}\n`)).toThrow(cause);
});

test('a damaged line never crashes, and gives the same approver only if it still spells them out', () => {
  fc.assert(
    fc.property(damaged(Buffer.from(lead.line)), (bad) => {
      if (outcome(() => read(bad)) !== lead.line) return;
      expect(bad.toString().split(/\s+/)).toEqual(expect.arrayContaining(lead.line.trim().split(' ')));
    }),
    { numRuns: 1000 },
  );
  fc.assert(fc.property(fc.uint8Array(), (noise) => !outcome(() => read(noise))));
});

test('any name can be written, read back and given a signature file', () => {
  for (const name of ['Zoë Müller', '李', '.hidden', 'a/b']) {
    expect(parseSigners(Buffer.from(formatSigner(name, parsePublicKey(lead.publicKey))))[0].name).toBe(name);
    expect(signatureFileName(name)).toMatch(SIGNATURE_FILE);
  }
});

describe('counting approvers', () => {
  const count = (...lines) => shortfalls([{ threshold: 9 }], parseSigners(Buffer.from(lines.join('\n'))))[0].found;

  test('one person counts once, and so does one key', () => {
    expect(count(`a ${lead.publicKey}`, `a ${second.publicKey}`)).toBe(1);
    expect(count(`a ${lead.publicKey}`, `A ${second.publicKey}`)).toBe(1);
    expect(count(`a ${lead.publicKey}`, `b ${lead.publicKey}`)).toBe(1);
    const token = makeSecurityKey('ed25519');
    expect(count(`a ${token.publicKey}`, `b ${token.publicKeyFor('ssh:other')}`)).toBe(1);
  });

  test('people are matched to keys in the best way', () => {
    expect(count(`a ${lead.publicKey}`, `a ${second.publicKey}`, `b ${lead.publicKey}`, `c ${third.publicKey}`)).toBe(
      3,
    );
  });
});
