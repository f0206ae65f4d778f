import { createHash, type JsonWebKey } from 'node:crypto';
import { base64Url, decodeBase64, malformed, WireReader } from './wire.ts';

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
export const PASSKEY_TYPE = 'sk-ecdsa-sha2-nistp256@openssh.com';
const KEY_TYPE =
  /^(?:ssh-(?:ed25519|rsa)|ecdsa-sha2-nistp(?:256|384|521)|sk-(?:ssh-ed25519|ecdsa-sha2-nistp256)@openssh\.com)$/;
const RSA_BYTES = { min: 2048 / 8, max: 16384 / 8 };

export const sha256 = (bytes: Buffer): Buffer => createHash('sha256').update(bytes).digest();
export const curveOf = (type: string) => CURVES.get(/nistp\d+/.exec(type)?.[0] ?? '');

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
    return { kty: 'RSA', e: base64Url(e), n: base64Url(n) };
  }
  const curve = curveOf(type);
  if (curve && CURVES.get(reader.text()) !== curve) throw malformed('its curve does not match its type');
  const point = reader.bytes();
  if (curve ? point.length !== 1 + 2 * curve.size || point[0] !== 4 : point.length !== 32)
    throw malformed('its point is malformed');
  if (!curve) return { kty: 'OKP', crv: 'Ed25519', x: base64Url(point) };
  return {
    kty: 'EC',
    crv: curve.crv,
    x: base64Url(point.subarray(1, 1 + curve.size)),
    y: base64Url(point.subarray(1 + curve.size)),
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

/** The host whose pages can use this key, if it is a passkey. The application of any other FIDO2 key starts with `ssh:`. */
export function passkeyHost({ type, application }: PublicKey): string | undefined {
  const host = application?.toString('latin1');
  return type === PASSKEY_TYPE && host && /^[a-z0-9.-]+$/.test(host) ? host : undefined;
}
