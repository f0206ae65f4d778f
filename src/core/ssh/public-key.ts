import { createHash, createPublicKey, type JsonWebKey, verify } from 'node:crypto';
import { decodeBase64, malformed, WireReader } from './wire.ts';

export interface PublicKey {
  type: string;
  /** The key in SSH wire format. */
  blob: Buffer;
  /** As `ssh-keygen -l` prints it: `SHA256:…`. */
  fingerprint: string;
  /** The same for two keys that one private key answers for, whatever their type or application. */
  material: string;
  jwk: JsonWebKey;
  /** Set for a FIDO2 key. */
  application?: Buffer;
}

const CURVES = new Map([
  ['nistp256', { crv: 'P-256', size: 32, hash: 'sha256' }],
  ['nistp384', { crv: 'P-384', size: 48, hash: 'sha384' }],
  ['nistp521', { crv: 'P-521', size: 66, hash: 'sha512' }],
]);
const KEY_TYPE =
  /^(?:ssh-(?:ed25519|rsa)|ecdsa-sha2-nistp(?:256|384|521)|sk-(?:ssh-ed25519|ecdsa-sha2-nistp256)@openssh\.com)$/;
const RSA_HASHES = new Map([
  ['rsa-sha2-256', 'sha256'],
  ['rsa-sha2-512', 'sha512'],
]);
const RSA_BYTES = { min: 2048 / 8, max: 16384 / 8 };
const USER_PRESENT = 0x01;

const url = (bytes: Buffer): string => bytes.toString('base64url');
const sha256 = (bytes: Buffer): Buffer => createHash('sha256').update(bytes).digest();
const curveOf = (type: string) => CURVES.get(/nistp\d+/.exec(type)?.[0] ?? '');

function checkType(type: string): void {
  if (type.includes('-cert-v')) throw malformed('SSH certificates are not supported: use the plain public key');
  if (!KEY_TYPE.test(type))
    throw malformed(`the key type "${type.slice(0, 40)}" is not supported: use Ed25519, ECDSA, RSA or FIDO2`);
}

function readJwk(type: string, reader: WireReader): JsonWebKey {
  if (type === 'ssh-rsa') {
    const [e, n] = [reader.integer(), reader.integer()];
    if (n.length < RSA_BYTES.min || n.length > RSA_BYTES.max)
      throw malformed('an RSA key must have 2048 to 16384 bits');
    return { kty: 'RSA', e: url(e), n: url(n) };
  }
  const curve = curveOf(type);
  if (curve && CURVES.get(reader.text()) !== curve) throw malformed('its curve does not match its type');
  const point = reader.bytes();
  if (curve ? point.length !== 1 + 2 * curve.size || point[0] !== 4 : point.length !== 32)
    throw malformed('its point is malformed');
  if (!curve) return { kty: 'OKP', crv: 'Ed25519', x: url(point) };
  return {
    kty: 'EC',
    crv: curve.crv,
    x: url(point.subarray(1, 1 + curve.size)),
    y: url(point.subarray(1 + curve.size)),
  };
}

export function decodePublicKey(blob: Buffer): PublicKey {
  const reader = new WireReader(blob);
  const type = reader.text();
  checkType(type);
  const jwk = readJwk(type, reader);
  const application = type.startsWith('sk-') ? reader.bytes() : undefined;
  reader.end();
  const fingerprint = `SHA256:${sha256(blob).toString('base64').replace(/=+$/, '')}`;
  return { type, blob, fingerprint, material: jwk.n ?? jwk.x ?? '', jwk, application };
}

/** Reads `<type> <base64> [comment]`, as in a `.pub` file. */
export function parsePublicKey(line: string): PublicKey {
  if (line.includes('BEGIN PGP')) throw malformed('GPG keys are not supported: use an SSH key');
  if (line.includes('PRIVATE KEY')) throw malformed('it is a private key: use the public one, in the .pub file');
  const [type = '', base64 = ''] = line.trim().split(/\s+/);
  checkType(type);
  const key = decodePublicKey(decodeBase64(base64));
  if (key.type !== type) throw malformed(`it is labelled ${type}, and holds a key of type ${key.type}`);
  return key;
}

export function formatPublicKey(key: PublicKey): string {
  return `${key.type} ${key.blob.toString('base64')}`;
}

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

/** Throws unless `signature`, in SSH wire format, is the key's over `data`. */
export function checkKeySignature(key: PublicKey, data: Buffer, signature: Buffer): void {
  const reader = new WireReader(signature);
  const [hash, raw] = rawSignature(key, reader.text(), reader.bytes());
  let signed = data;
  if (key.application) {
    const flagsAndCounter = reader.take(5);
    if (!(flagsAndCounter.readUInt8() & USER_PRESENT)) throw malformed('the security key signed without being touched');
    signed = Buffer.concat([sha256(key.application), flagsAndCounter, sha256(data)]);
  }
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
}
