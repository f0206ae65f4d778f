import { checkKeySignature } from './key-signature.ts';
import { decodePublicKey, type PublicKey } from './public-key.ts';
import { MAGIC, readSignatureFile, signedBlob } from './signature-file.ts';
import { malformed, NAMESPACE, WireReader } from './wire.ts';

export { NAMESPACE };

/** A signature that holds. Whether its form counts is for a policy to say: see `underPolicy`. */
export interface Verified {
  key: PublicKey;
  isWebAuthn: boolean;
  /** Its file carries the statement. */
  isCarrier: boolean;
}

/** Checks a signature file against `message`, in ruleseal's namespace. Anything else throws `format`. */
export function checkSignature(file: Uint8Array, message: Uint8Array): Verified {
  const { signature: envelope, statement } = readSignatureFile(file);
  if (statement && !statement.equals(message)) throw malformed('it carries another statement');
  const reader = new WireReader(envelope);
  if (!reader.take(MAGIC.length).equals(MAGIC) || reader.uint32() !== 1)
    throw malformed('it is not an SSH signature of version 1');
  const key = decodePublicKey(reader.bytes());
  const [namespace, reserved, hash, signature] = [reader.text(), reader.text(), reader.text(), reader.bytes()];
  reader.end();
  if (namespace !== NAMESPACE)
    throw malformed(`it was made for the namespace "${namespace.slice(0, 40)}", not "${NAMESPACE}"`);
  if (reserved !== '') throw malformed('its reserved field is not empty');
  if (hash !== 'sha256' && hash !== 'sha512') throw malformed('its hash is neither sha256 nor sha512');
  return { key, isCarrier: !!statement, ...checkKeySignature(key, signedBlob(message, hash), signature) };
}

/** The key that made an armored SSH signature over `message`. */
export function verifySignature(armored: Uint8Array, message: Uint8Array): PublicKey {
  return checkSignature(armored, message).key;
}
