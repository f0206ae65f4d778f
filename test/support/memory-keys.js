import { createHash, generateKeyPairSync, sign } from 'node:crypto';

function string(value) {
  const bytes = Buffer.from(value);
  const length = Buffer.alloc(4);
  length.writeUInt32BE(bytes.length);
  return Buffer.concat([length, bytes]);
}

/** A new Ed25519 key that signs as `ssh-keygen -Y sign` does, with no process and none of ruleseal's code. */
export function memoryKey(name) {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const type = string('ssh-ed25519');
  const blob = Buffer.concat([type, string(publicKey.export({ format: 'der', type: 'spki' }).subarray(-32))]);
  return {
    name,
    line: `${name} ssh-ed25519 ${blob.toString('base64')}\n`,
    fingerprint: `SHA256:${createHash('sha256').update(blob).digest('base64').replace(/=+$/, '')}`,
    sign(message, namespace = 'ruleseal') {
      const [magic, header] = [Buffer.from('SSHSIG'), Buffer.concat([namespace, '', 'sha512'].map(string))];
      const digest = string(createHash('sha512').update(message).digest());
      const signature = Buffer.concat([type, string(sign(null, Buffer.concat([magic, header, digest]), privateKey))]);
      const body = Buffer.concat([magic, Buffer.of(0, 0, 0, 1), string(blob), header, string(signature)]);
      return `-----BEGIN SSH SIGNATURE-----\n${body.toString('base64').replace(/.{70}(?=.)/g, '$&\n')}\n-----END SSH SIGNATURE-----\n`;
    },
  };
}
