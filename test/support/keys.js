import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, run, temporaryFolder } from './machine.js';

const made = new Map();

/** A real key, outside every repository. The same arguments give the same key. */
export function makeKey(name, { type = 'ed25519', bits, passphrase = '' } = {}) {
  const id = JSON.stringify([name, type, bits, passphrase]);
  if (!made.has(id)) {
    const file = join(temporaryFolder(), 'key');
    must(
      run('ssh-keygen', [
        '-q',
        '-t',
        type,
        ...(bits ? ['-b', String(bits)] : []),
        '-a',
        '1',
        '-N',
        passphrase,
        '-C',
        '',
        '-f',
        file,
      ]),
    );
    const publicKey = readFileSync(`${file}.pub`, 'utf8').trim();
    const fingerprint = must(run('ssh-keygen', ['-lf', `${file}.pub`])).split(' ')[1];
    made.set(id, { name, file, passphrase, publicKey, fingerprint, line: `${name} ${publicKey}\n` });
  }
  return made.get(id);
}

/** ssh-keygen's armored signature, by a key that has no passphrase. */
export function sign(key, message, namespace = 'ruleseal') {
  return `${must(run('ssh-keygen', ['-q', '-Y', 'sign', '-n', namespace, '-f', key.file], { input: message, env: { PATH: process.env.PATH } }))}\n`;
}
