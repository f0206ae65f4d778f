import { RulesealError } from '../../base/errors.ts';

/** What every signature of ruleseal's is made for. */
export const NAMESPACE = 'ruleseal';

export function malformed(cause: string): RulesealError {
  return new RulesealError('format', cause);
}

/** Decodes base64 that is written in the one way an encoder writes it. */
export function decodeBase64(text: string): Buffer {
  const bytes = Buffer.from(text, 'base64');
  if (bytes.toString('base64') !== text) throw malformed('its base64 is damaged');
  return bytes;
}

export function base64Url(bytes: Buffer): string {
  return bytes.toString('base64').replace(/=+$/, '').replaceAll('+', '-').replaceAll('/', '_');
}

/** An SSH `string`: a 32-bit length, then the bytes. */
export function wireString(value: string | Uint8Array): Buffer {
  const bytes = Buffer.from(value);
  const length = Buffer.alloc(4);
  length.writeUInt32BE(bytes.length);
  return Buffer.concat([length, bytes]);
}

/** Reads the SSH wire format (RFC 4251, section 5), and rejects at the first odd byte. */
export class WireReader {
  #rest: Buffer;

  constructor(bytes: Buffer) {
    this.#rest = bytes;
  }

  take(length: number): Buffer {
    if (length > this.#rest.length) throw malformed('it is cut short');
    const taken = this.#rest.subarray(0, length);
    this.#rest = this.#rest.subarray(length);
    return taken;
  }

  uint32(): number {
    return this.take(4).readUInt32BE();
  }

  bytes(): Buffer {
    return this.take(this.uint32());
  }

  text(): string {
    return this.bytes().toString('latin1');
  }

  /** A positive `mpint` in its shortest form, without the sign byte. */
  integer(): Buffer {
    const bytes = this.bytes();
    const [first = 0, second = 0] = bytes;
    if (first >= 0x80 || (first === 0 && second < 0x80)) throw malformed('it holds a malformed number');
    return first === 0 ? bytes.subarray(1) : bytes;
  }

  end(): void {
    if (this.#rest.length > 0) throw malformed('it has bytes left over');
  }
}
