import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatPublicKey, parsePublicKey } from '../../../src/core/ssh/public-key.ts';
import { verifySignature } from '../../../src/core/ssh/signature.ts';
import { damaged, outcome } from '../../support/damage.js';
import { makeKey, sign } from '../../support/keys.js';
import { must, run, temporaryFolder } from '../../support/machine.js';
import { armor, makeSecurityKey } from '../../support/security-key.js';

const MESSAGE = Buffer.from('{"a":"statement"}\n');
const folder = temporaryFolder();

function opensshAccepts(publicKey, signature, message) {
  writeFileSync(join(folder, 'signers'), `signer ${publicKey}\n`);
  writeFileSync(join(folder, 'signature'), signature);
  const args = ['-Y', 'verify', '-f', 'signers', '-I', 'signer', '-n', 'ruleseal', '-s', 'signature'];
  return run('ssh-keygen', args, { cwd: folder, input: message }).status === 0;
}

function rulesealAccepts(publicKey, signature, message) {
  const key = outcome(() => verifySignature(Buffer.from(signature), message));
  return key !== null && formatPublicKey(key) === publicKey;
}

const real = (options) => () => {
  const key = makeKey('signer', options);
  return { publicKey: key.publicKey, sign: (message) => sign(key, message) };
};

describe.each([
  ['Ed25519', real({ type: 'ed25519' })],
  ['ECDSA P-256', real({ type: 'ecdsa', bits: 256 })],
  ['ECDSA P-384', real({ type: 'ecdsa', bits: 384 })],
  ['ECDSA P-521', real({ type: 'ecdsa', bits: 521 })],
  ['RSA', real({ type: 'rsa', bits: 2048 })],
  ['FIDO2 Ed25519', () => makeSecurityKey('ed25519')],
  ['FIDO2 ECDSA', () => makeSecurityKey('ecdsa')],
])('%s', (_, make) => {
  const key = make();

  test('ruleseal and ssh-keygen give the same answers', () => {
    for (let round = 0; round < 4; round++) {
      const message = Buffer.concat([MESSAGE, Buffer.of(round)]);
      const signature = key.sign(message);
      for (const accepts of [opensshAccepts, rulesealAccepts]) {
        expect(accepts(key.publicKey, signature, message)).toBe(true);
        expect(accepts(key.publicKey, signature, MESSAGE)).toBe(false);
      }
    }
    const printed = must(run('sh', ['-c', 'cat | ssh-keygen -lf -'], { input: `${key.publicKey}\n` }));
    expect(parsePublicKey(key.publicKey).fingerprint).toBe(printed.split(' ')[1]);
  });

  test('a damaged signature never crashes and never passes', () => {
    const bytes = Buffer.from(key.sign(MESSAGE).replace(/-----.*|\n/g, ''), 'base64');
    expect(rulesealAccepts(key.publicKey, armor(bytes), MESSAGE)).toBe(true);
    fc.assert(
      fc.property(damaged(bytes), (bad) => !rulesealAccepts(key.publicKey, armor(bad), MESSAGE)),
      { numRuns: 200 },
    );
  });
});

test('damaged armor passes only if no more than its line breaks changed', () => {
  const key = makeKey('signer');
  const signature = sign(key, MESSAGE);
  const unbroken = (text) => text.replace(/[\r\n]/g, '');
  const holds = (bad) =>
    !rulesealAccepts(key.publicKey, bad, MESSAGE) || unbroken(bad.toString('latin1')) === unbroken(signature);
  fc.assert(fc.property(damaged(Buffer.from(signature)), holds), { numRuns: 500 });
  expect(rulesealAccepts(key.publicKey, signature.replaceAll('\n', '\r\n'), MESSAGE)).toBe(true);
});

test.each(['ed25519', 'ecdsa'])('a FIDO2 %s key must have been touched', (kind) => {
  const key = makeSecurityKey(kind);
  expect(() => verifySignature(Buffer.from(key.sign(MESSAGE, 0x04)), MESSAGE)).toThrow('without being touched');
  expect(rulesealAccepts(key.publicKey, key.sign(MESSAGE, 0x05), MESSAGE)).toBe(true);
});

test('a signature over SHA-256 verifies', () => {
  const key = makeKey('signer');
  const signature = run('ssh-keygen', ['-q', '-Y', 'sign', '-n', 'ruleseal', '-O', 'hashalg=sha256', '-f', key.file], {
    input: MESSAGE,
  });
  expect(rulesealAccepts(key.publicKey, signature.stdout, MESSAGE)).toBe(true);
});

test('what is not supported says so', () => {
  const verify = (signature) => () => verifySignature(Buffer.from(signature), MESSAGE);
  expect(verify(sign(makeKey('signer'), MESSAGE, 'git'))).toThrow('the namespace "git"');
  expect(verify('-----BEGIN PGP SIGNATURE-----\n')).toThrow('GPG signatures are not supported');
  expect(verify(sign(makeKey('short', { type: 'rsa', bits: 1024 }), MESSAGE))).toThrow('2048 to 16384 bits');
  const certified = makeKey('certified');
  must(run('ssh-keygen', ['-q', '-s', makeKey('authority').file, '-I', 'id', '-n', 'signer', `${certified.file}.pub`]));
  expect(verify(sign({ file: `${certified.file}-cert.pub` }, MESSAGE))).toThrow('certificates are not supported');
});
