// A WebAuthn assertion as an SSH signature, as in OpenSSH's PROTOCOL.u2f. The review page uses this file too.
import { sha256 } from './public-key.ts';
import { base64Url, malformed, type WireReader, wireString } from './wire.ts';

export const WEBAUTHN_ALGORITHM = 'webauthn-sk-ecdsa-sha2-nistp256@openssh.com';

export const USER_PRESENT = 0x01;
const USER_VERIFIED = 0x04;
const HAS_CREDENTIAL = 0x40;
const HAS_EXTENSIONS = 0x80;

/** The fields that follow the two numbers of the signature. */
export interface Assertion {
  flagsAndCounter: Buffer;
  origin: string;
  clientData: Buffer;
  extensions: Buffer;
}

export function readAssertion(reader: WireReader): Assertion {
  return {
    flagsAndCounter: reader.take(5),
    origin: reader.text(),
    clientData: reader.bytes(),
    extensions: reader.bytes(),
  };
}

export function writeAssertion({ flagsAndCounter, origin, clientData, extensions }: Assertion): Buffer {
  return Buffer.concat([flagsAndCounter, ...[origin, clientData, extensions].map(wireString)]);
}

/** Browsers let a page use a passkey of its parent domain too, so the host must be the very same. */
function checkOrigin(origin: string, host: string): void {
  const [, scheme, name] = /^(https?):\/\/([a-z0-9.-]+)(?::\d{1,5})?$/.exec(origin) ?? [];
  if (name !== host) throw malformed(`it was made on "${origin.slice(0, 80)}", and its passkey belongs to ${host}`);
  if (scheme !== 'https' && host !== 'localhost') throw malformed('it was made on a page without https');
}

/** Browsers write these members first and in this order, so that a verifier needs no JSON parser. */
function checkClientData({ clientData, origin }: Assertion, challenge: Buffer): void {
  let rest = clientData.toString('latin1');
  for (const [member, fault] of [
    ['{"type":"webauthn.get"', 'its type is not webauthn.get'],
    [`,"challenge":"${base64Url(challenge)}"`, 'it does not match the statement'],
    [`,"origin":"${origin}"`, 'the browser recorded another origin than the one that it names'],
  ] as const) {
    if (!rest.startsWith(member)) throw malformed(fault);
    rest = rest.slice(member.length);
  }
  if (/"crossOrigin":true|"topOrigin":/.test(rest)) throw malformed('it was made inside a frame');
}

/** The bytes that the passkey of `host` has signed. Throws `format` unless they stand for a verified user's yes to `challenge`. */
export function authenticatorSigned(host: string, challenge: Buffer, assertion: Assertion): Buffer {
  const { flagsAndCounter, origin, clientData, extensions } = assertion;
  const flags = flagsAndCounter.readUInt8(0);
  if (!(flags & USER_PRESENT) || !(flags & USER_VERIFIED))
    throw malformed('the passkey signed without a fingerprint, face or PIN');
  if (flags & HAS_CREDENTIAL || !!(flags & HAS_EXTENSIONS) !== extensions.length > 0)
    throw malformed('its flags do not match its data');
  checkOrigin(origin, host);
  checkClientData(assertion, challenge);
  return Buffer.concat([sha256(Buffer.from(host)), flagsAndCounter, extensions, sha256(clientData)]);
}
