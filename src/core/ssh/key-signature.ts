import { createPublicKey, verify } from 'node:crypto';
import { curveOf, type PublicKey, passkeyHost, sha256 } from './public-key.ts';
import { authenticatorSigned, readAssertion, USER_PRESENT, WEBAUTHN_ALGORITHM } from './webauthn.ts';
import { malformed, WireReader } from './wire.ts';

const RSA_HASHES = new Map([
  ['rsa-sha2-256', 'sha256'],
  ['rsa-sha2-512', 'sha512'],
]);

function padded(bytes: Buffer, size: number): Buffer {
  if (bytes.length > size) throw malformed('it holds a number that is too long');
  return Buffer.concat([Buffer.alloc(size - bytes.length), bytes]);
}

/** The hash and the raw signature that `node:crypto` expects for this algorithm. */
function rawSignature(key: PublicKey, algorithm: string, bytes: Buffer): [hash: string | null, signature: Buffer] {
  const rsaHash = RSA_HASHES.get(algorithm);
  if (key.jwk.n && rsaHash) return [rsaHash, padded(bytes, Buffer.byteLength(key.jwk.n, 'base64url'))];
  if (key.jwk.n || algorithm !== key.type)
    throw malformed(`its algorithm "${algorithm.slice(0, 40)}" is not accepted for this key`);
  const curve = curveOf(key.type);
  if (!curve) return [null, bytes];
  const numbers = new WireReader(bytes);
  const pair = Buffer.concat([padded(numbers.integer(), curve.size), padded(numbers.integer(), curve.size)]);
  numbers.end();
  return [curve.hash, pair];
}

/** What a FIDO2 key signs for `data`, from the fields that follow its signature. */
function securityKeySigned(application: Buffer, data: Buffer, reader: WireReader): Buffer {
  const flagsAndCounter = reader.take(5);
  if (!(flagsAndCounter.readUInt8() & USER_PRESENT)) throw malformed('the security key signed without being touched');
  return Buffer.concat([sha256(application), flagsAndCounter, sha256(data)]);
}

/** Throws unless `signature`, in SSH wire format, is the key's over `data`. */
export function checkKeySignature(key: PublicKey, data: Buffer, signature: Buffer): { isWebAuthn: boolean } {
  const reader = new WireReader(signature);
  const algorithm = reader.text();
  const host = algorithm === WEBAUTHN_ALGORITHM ? passkeyHost(key) : undefined;
  const [hash, raw] = rawSignature(key, host ? key.type : algorithm, reader.bytes());
  let signed = data;
  if (host) signed = authenticatorSigned(host, data, readAssertion(reader));
  else if (key.application) signed = securityKeySigned(key.application, data, reader);
  reader.end();
  let valid: boolean;
  try {
    valid = verify(
      hash,
      signed,
      { key: createPublicKey({ key: key.jwk, format: 'jwk' }), dsaEncoding: 'ieee-p1363' },
      raw,
    );
  } catch {
    throw malformed('its key is not a valid one');
  }
  if (!valid) throw malformed('it does not match the statement');
  return { isWebAuthn: host !== undefined };
}
