import { createHash } from 'node:crypto';
import { checkKeySignature, decodePublicKey, type PublicKey } from './public-key.ts';
import { decodeBase64, malformed, WireReader, wireString } from './wire.ts';

export const NAMESPACE = 'ruleseal';

const MAGIC = Buffer.from('SSHSIG');
const ARMOR = /^-----BEGIN SSH SIGNATURE-----\r?\n([A-Za-z0-9+/=\r\n]+)\n-----END SSH SIGNATURE-----(?:\r?\n)*$/;

function unarmor(armored: Uint8Array): Buffer {
  const text = Buffer.from(armored).toString('latin1');
  if (text.includes('BEGIN PGP')) throw malformed('GPG signatures are not supported');
  const body = ARMOR.exec(text)?.[1];
  if (!body) throw malformed('it is not an armored SSH signature');
  return decodeBase64(body.replace(/[\r\n]/g, ''));
}

/** The key that made an armored SSH signature over `message` in ruleseal's namespace. Anything else throws `format`. */
export function verifySignature(armored: Uint8Array, message: Uint8Array): PublicKey {
  const reader = new WireReader(unarmor(armored));
  if (!reader.take(MAGIC.length).equals(MAGIC) || reader.uint32() !== 1)
    throw malformed('it is not an SSH signature of version 1');
  const key = decodePublicKey(reader.bytes());
  const [namespace, reserved, hash, signature] = [reader.text(), reader.text(), reader.text(), reader.bytes()];
  reader.end();
  if (namespace !== NAMESPACE)
    throw malformed(`it was made for the namespace "${namespace.slice(0, 40)}", not "${NAMESPACE}"`);
  if (reserved !== '') throw malformed('its reserved field is not empty');
  if (hash !== 'sha256' && hash !== 'sha512') throw malformed('its hash is neither sha256 nor sha512');
  const digest = createHash(hash).update(message).digest();
  checkKeySignature(key, Buffer.concat([MAGIC, ...[namespace, reserved, hash, digest].map(wireString)]), signature);
  return key;
}
