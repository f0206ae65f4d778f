import { createHash, generateKeyPairSync, sign } from 'node:crypto';

export const uint32 = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
const string = (value) => Buffer.concat([uint32(Buffer.from(value).length), Buffer.from(value)]);
export const strings = (...values) => Buffer.concat(values.map(string));
const digest = (hash, bytes) => createHash(hash).update(bytes).digest();

export function mpint(bytes) {
  const trimmed = bytes.subarray(bytes.findIndex(Boolean));
  return trimmed[0] & 0x80 ? Buffer.concat([Buffer.of(0), trimmed]) : trimmed;
}

export function armor(bytes) {
  return `-----BEGIN SSH SIGNATURE-----\n${bytes.toString('base64').replace(/.{70}(?!$)/g, '$&\n')}\n-----END SSH SIGNATURE-----\n`;
}

/** A FIDO2 key in software: it signs as a token does (OpenSSH's PROTOCOL.u2f), with whatever flags the test asks for. */
export function makeSecurityKey(kind, application = 'ssh:') {
  const isEcdsa = kind === 'ecdsa';
  const type = isEcdsa ? 'sk-ecdsa-sha2-nistp256@openssh.com' : 'sk-ssh-ed25519@openssh.com';
  const { publicKey, privateKey } = isEcdsa
    ? generateKeyPairSync('ec', { namedCurve: 'P-256' })
    : generateKeyPairSync('ed25519');
  const { x, y } = publicKey.export({ format: 'jwk' });
  const point = isEcdsa
    ? ['nistp256', Buffer.concat([Buffer.of(4), Buffer.from(x, 'base64url'), Buffer.from(y, 'base64url')])]
    : [Buffer.from(x, 'base64url')];
  const blobFor = (name) => strings(type, ...point, name);
  return {
    publicKey: `${type} ${blobFor(application).toString('base64')}`,
    publicKeyFor: (name) => `${type} ${blobFor(name).toString('base64')}`,
    sign(message, flags = 0x01) {
      const data = Buffer.concat([Buffer.from('SSHSIG'), strings('ruleseal', '', 'sha512', digest('sha512', message))]);
      const tail = Buffer.concat([Buffer.of(flags), uint32(7)]);
      const signed = Buffer.concat([digest('sha256', application), tail, digest('sha256', data)]);
      const raw = sign(isEcdsa ? 'sha256' : null, signed, { key: privateKey, dsaEncoding: 'ieee-p1363' });
      const signature = Buffer.concat([
        strings(type, isEcdsa ? strings(mpint(raw.subarray(0, 32)), mpint(raw.subarray(32))) : raw),
        tail,
      ]);
      return armor(
        Buffer.concat([
          Buffer.from('SSHSIG'),
          uint32(1),
          strings(blobFor(application), 'ruleseal', '', 'sha512', signature),
        ]),
      );
    },
  };
}
