// Makes passkeys and signatures with WebAuthn, in the forms that OpenSSH reads.
import { messageOf } from '../base/errors.ts';
import { decodePublicKey, PASSKEY_TYPE, type PublicKey, parsePublicKey, passkeyHost } from '../core/ssh/public-key.ts';
import { formatSignatureFile, MAGIC, signedBlob } from '../core/ssh/signature-file.ts';
import { type Assertion, authenticatorSigned, WEBAUTHN_ALGORITHM, writeAssertion } from '../core/ssh/webauthn.ts';
import { NAMESPACE, WireReader, wireString } from '../core/ssh/wire.ts';
import type { Claims } from '../link/job.ts';
import { Setback } from './setbacks.ts';

const ES256 = -7;
const POINT_BYTES = 65;
const NUMBER_BYTES = 32;
// Authenticator data is the hash of the host, the flags and the counter, and then any extensions.
const [FLAGS_AT, EXTENSIONS_AT] = [32, 37];

const strings = (...values: Array<string | Uint8Array>): Buffer => Buffer.concat(values.map(wireString));
const random = () => crypto.getRandomValues(new Uint8Array(32));

export interface Holder {
  name: string;
  key: PublicKey;
}

/** Why no passkey can work here; null if one can. */
export function passkeyObstacle(): Setback | null {
  const isNamed = /(?:^|\.)[a-z][a-z0-9-]*$/.test(location.hostname);
  if (!isNamed || (location.protocol !== 'https:' && location.hostname !== 'localhost'))
    return new Setback('bad-address');
  return typeof PublicKeyCredential === 'function' ? null : new Setback('no-passkeys');
}

/** The approvers whose passkeys work on this page. */
export function holdersHere({ passkeys }: Claims): Holder[] {
  try {
    const holders = passkeys.map(({ name, key }) => ({ name, key: parsePublicKey(key) }));
    return holders.filter(({ key }) => passkeyHost(key) === location.hostname);
  } catch {
    throw new Setback('damaged');
  }
}

async function prompted<Response>(request: Promise<Credential | null>): Promise<Response> {
  const credential = await request.catch((error: unknown) => {
    const isClosed = error instanceof DOMException && ['NotAllowedError', 'AbortError'].includes(error.name);
    throw isClosed ? new Setback('cancelled') : new Setback('unusable', { cause: messageOf(error) });
  });
  if (!credential) throw new Setback('cancelled');
  return (credential as PublicKeyCredential).response as Response;
}

export async function createPasskey(name: string): Promise<PublicKey> {
  const publicKey: PublicKeyCredentialCreationOptions = {
    rp: { id: location.hostname, name: 'ruleseal' },
    // With an id made from the name, a second passkey would silently replace the one that is enrolled.
    user: { id: random(), name, displayName: name },
    challenge: random(),
    pubKeyCredParams: [{ type: 'public-key', alg: ES256 }],
    authenticatorSelection: { residentKey: 'required', requireResidentKey: true, userVerification: 'required' },
  };
  const response = await prompted<AuthenticatorAttestationResponse>(navigator.credentials.create({ publicKey }));
  const spki = response.getPublicKey();
  if (!spki || response.getPublicKeyAlgorithm() !== ES256) throw new Setback('unusable');
  return decodePublicKey(
    strings(PASSKEY_TYPE, 'nistp256', Buffer.from(spki).subarray(-POINT_BYTES), location.hostname),
  );
}

/** The two numbers of a DER signature. Their bytes are those of SSH's `mpint`. */
function numbersOf(der: Buffer): Buffer {
  const firstEnd = 4 + der.readUInt8(3);
  return strings(der.subarray(4, firstEnd), der.subarray(firstEnd + 2));
}

async function isSignedBy({ jwk }: PublicKey, signed: Buffer, numbers: Buffer): Promise<boolean> {
  const reader = new WireReader(numbers);
  const pair = [reader.integer(), reader.integer()].flatMap((one) => [Buffer.alloc(NUMBER_BYTES - one.length), one]);
  const key = await crypto.subtle.importKey('jwk', jwk, { name: 'ECDSA', namedCurve: 'P-256' }, false, ['verify']);
  const algorithm = { name: 'ECDSA', hash: 'SHA-256' };
  return crypto.subtle.verify(algorithm, key, Uint8Array.from(Buffer.concat(pair)), Uint8Array.from(signed));
}

/** Asks for a passkey's signature over the statement, and returns it as a file that carries the statement. */
export async function signStatement(
  statement: Buffer,
  holders: readonly Holder[],
): Promise<{ name: string; file: string }> {
  const challenge = signedBlob(statement, 'sha512');
  const response = await prompted<AuthenticatorAssertionResponse>(
    navigator.credentials.get({
      publicKey: { challenge: Uint8Array.from(challenge), rpId: location.hostname, userVerification: 'required' },
    }),
  );
  const data = Buffer.from(response.authenticatorData);
  const assertion: Assertion = {
    flagsAndCounter: data.subarray(FLAGS_AT, EXTENSIONS_AT),
    origin: location.origin,
    clientData: Buffer.from(response.clientDataJSON),
    extensions: data.subarray(EXTENSIONS_AT),
  };
  let signed: Buffer;
  try {
    signed = authenticatorSigned(location.hostname, challenge, assertion);
  } catch (error) {
    throw new Setback('unusable', { cause: `The signature would be refused: ${messageOf(error)}.` });
  }
  const numbers = numbersOf(Buffer.from(response.signature));
  // An assertion does not name its key, so each approver's is tried.
  for (const { name, key } of holders) {
    if (!(await isSignedBy(key, signed, numbers))) continue;
    const inner = Buffer.concat([strings(WEBAUTHN_ALGORITHM, numbers), writeAssertion(assertion)]);
    const signature = Buffer.concat([
      MAGIC,
      Buffer.from([0, 0, 0, 1]),
      strings(key.blob, NAMESPACE, '', 'sha512', inner),
    ]);
    return { name, file: formatSignatureFile({ signature, statement }) };
  }
  const names = [...new Set(holders.map(({ name }) => name))].join(', ');
  throw new Setback('stranger', { cause: `The link lists passkeys for: ${names}.` });
}
