import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { armor, mpint, strings, uint32 } from './security-key.js';

const digest = (hash, bytes) => createHash(hash).update(bytes).digest();

/** A signature with its statement after it, as docs/formats.md describes. */
export function carrying(signature, statement) {
  const lines = Buffer.from(statement)
    .toString('base64')
    .replace(/.{1,70}/g, '$&\n');
  return `${signature}-----BEGIN RULESEAL STATEMENT-----\n${lines}-----END RULESEAL STATEMENT-----\n`;
}

/** A passkey in software, with none of ruleseal's code. It signs as a browser does, or with the fault that a test asks for. */
export function softPasskey(name, host = 'rules.example.com') {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const type = 'sk-ecdsa-sha2-nistp256@openssh.com';
  const blob = strings(type, 'nistp256', publicKey.export({ format: 'der', type: 'spki' }).subarray(-65), host);
  return {
    name,
    host,
    pkcs8: privateKey.export({ format: 'der', type: 'pkcs8' }).toString('base64'),
    publicKey: `${type} ${blob.toString('base64')}`,
    line: `${name} ${type} ${blob.toString('base64')}\n`,
    sign(message, { flags = 0x05, origin = `https://${host}`, extensions = '', client = {}, direct = false } = {}) {
      const data = Buffer.concat([Buffer.from('SSHSIG'), strings('ruleseal', '', 'sha512', digest('sha512', message))]);
      const challenge = data.toString('base64url');
      const clientData = JSON.stringify({ type: 'webauthn.get', challenge, origin, crossOrigin: false, ...client });
      const tail = Buffer.concat([Buffer.of(flags), uint32(7)]);
      const signed = [
        digest('sha256', host),
        tail,
        Buffer.from(extensions),
        digest('sha256', direct ? data : clientData),
      ];
      const raw = sign('sha256', Buffer.concat(signed), { key: privateKey, dsaEncoding: 'ieee-p1363' });
      const signature = Buffer.concat([
        strings(direct ? type : `webauthn-${type}`, strings(mpint(raw.subarray(0, 32)), mpint(raw.subarray(32)))),
        tail,
        direct ? Buffer.alloc(0) : strings(origin, clientData, extensions),
      ]);
      return armor(
        Buffer.concat([Buffer.from('SSHSIG'), uint32(1), strings(blob, 'ruleseal', '', 'sha512', signature)]),
      );
    },
  };
}
