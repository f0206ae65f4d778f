// The text of a `.sig` file, and the bytes that its key signs. The review page uses this file too.
import { createHash } from 'node:crypto';
import { MAX_SIGNATURE_BYTES } from '../policy/limits.ts';
import { decodeBase64, malformed, NAMESPACE, wireString } from './wire.ts';

export const MAGIC = Buffer.from('SSHSIG');

const SIGNATURE = 'SSH SIGNATURE';
const STATEMENT = 'RULESEAL STATEMENT';
const ARMOR = /^-----BEGIN SSH SIGNATURE-----\r?\n([A-Za-z0-9+/=\r\n]+)\n-----END SSH SIGNATURE-----(?:\r?\n)*$/;
// Once its white space is gone. A file that has been through a web editor or a clipboard may have gained or lost some.
const CARRIER =
  /^(?:\xef\xbb\xbf)?-----BEGINSSHSIGNATURE-----([^-]+)-----ENDSSHSIGNATURE----------BEGINRULESEALSTATEMENT-----([^-]+)-----ENDRULESEALSTATEMENT-----$/;

export interface SignatureFile {
  /** In SSH wire format. */
  signature: Buffer;
  /** Set if the file carries what it signs, so that it is all that an approver has to commit. */
  statement?: Buffer;
}

/** Anything but an armored signature, with or without its statement, throws `format`. */
export function readSignatureFile(bytes: Uint8Array): SignatureFile {
  const text = Buffer.from(bytes).toString('latin1');
  if (text.includes('BEGIN PGP')) throw malformed('GPG signatures are not supported');
  if (text.includes(`BEGIN ${STATEMENT}`)) {
    const [, signature, statement] = CARRIER.exec(text.replace(/[ \t\r\n]/g, '')) ?? [];
    if (!signature || !statement) throw malformed('it is cut short, or has other text in it');
    return { signature: decodeBase64(signature), statement: decodeBase64(statement) };
  }
  if (bytes.length > MAX_SIGNATURE_BYTES) throw malformed(`it has more than ${MAX_SIGNATURE_BYTES} bytes`);
  const body = ARMOR.exec(text)?.[1];
  if (!body) throw malformed('it is not an armored SSH signature');
  return { signature: decodeBase64(body.replace(/[\r\n]/g, '')) };
}

function armor(label: string, bytes: Buffer): string {
  return `-----BEGIN ${label}-----\n${bytes.toString('base64').replace(/.{1,70}/g, '$&\n')}-----END ${label}-----\n`;
}

/** The signature comes first, because ssh-keygen reads from the start and stops at its end. */
export function formatSignatureFile({ signature, statement }: SignatureFile): string {
  return armor(SIGNATURE, signature) + (statement ? armor(STATEMENT, statement) : '');
}

/** What a key signs for `message`, as in OpenSSH's PROTOCOL.sshsig. */
export function signedBlob(message: Uint8Array, hash: 'sha256' | 'sha512'): Buffer {
  return Buffer.concat([MAGIC, ...[NAMESPACE, '', hash, createHash(hash).update(message).digest()].map(wireString)]);
}
