import { RulesealError } from '../base/errors.ts';
import { secretMatches } from './matches.ts';
import { REACH } from './pattern.ts';

export interface SecretFinding {
  /** Counted from 1. A private key is reported on the line of its header. */
  line: number;
  pattern: string;
}

export interface ScanOptions {
  /** Whether `ruleseal:allow` or `gitleaks:allow` excuses the line that it is on. */
  inlineAllow: boolean;
}

const ALLOW_MARK = /(?:ruleseal|gitleaks):allow/;
const MARK_LENGTH = 'ruleseal:allow'.length;
/** Small enough that each piece of text dies young, which keeps memory flat. */
export const CHUNK_BYTES = 96 * 1024;

type Decode = (bytes: Uint8Array) => string;

/** Every format is ASCII, so a byte can stand for a character in all encodings but UTF-16. */
const bytewise: Decode = (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');

function decoderFor([first, second]: Uint8Array): Decode {
  const mark = (first ?? 0) * 256 + (second ?? 0);
  if (mark !== 0xfffe && mark !== 0xfeff) return bytewise;
  const decoder = new TextDecoder(mark === 0xfffe ? 'utf-16le' : 'utf-16be');
  return (bytes) => decoder.decode(bytes, { stream: true });
}

/** Scans one file that arrives in pieces, in constant memory however long its lines are. */
export class SecretScanner {
  readonly #inlineAllow: boolean;
  readonly #findings: SecretFinding[] = [];
  #decode: Decode | undefined;
  #firstByte: Uint8Array = new Uint8Array();
  /** Some scanned text, as context, and from `#scanned` on the text that waits for its own. */
  #text = '';
  #scanned = 0;
  #line = 1;
  #lineAllowed = false;
  readonly #linePatterns = new Set<string>();

  constructor({ inlineAllow }: ScanOptions) {
    this.#inlineAllow = inlineAllow;
  }

  /** The bytes are not kept, so the caller may reuse their buffer. */
  write(piece: Uint8Array | string): void {
    const text = typeof piece === 'string' ? piece : this.#decodePiece(piece);
    if (this.#text.length - this.#scanned > 2 * REACH) {
      this.#scanTo(this.#text.length - REACH);
      this.#text = this.#text.slice(-2 * REACH);
      this.#scanned = REACH;
    }
    this.#text += text;
  }

  /** One finding for each line and pattern, in order of line. */
  end(): SecretFinding[] {
    this.#scanTo(this.#text.length, true);
    this.#closeLine();
    return this.#findings;
  }

  #decodePiece(piece: Uint8Array): string {
    if (this.#decode) return this.#decode(piece);
    const bytes = this.#firstByte.length > 0 ? Buffer.concat([this.#firstByte, piece]) : piece;
    if (bytes.length < 2) {
      this.#firstByte = Uint8Array.from(bytes);
      return '';
    }
    this.#decode = decoderFor(bytes);
    return this.#decode(bytes);
  }

  #scanTo(end: number, last = false): void {
    const lines = { next: this.#text.indexOf('\n', this.#scanned) };
    for (const { index, pattern } of secretMatches(this.#text, this.#scanned, end)) {
      this.#advance(index, lines);
      this.#linePatterns.add(pattern);
    }
    if (!last || this.#linePatterns.size > 0) this.#advance(end, lines);
  }

  /** Moves on to `end`, counting lines. `lines.next` is the first line feed not yet passed, or -1. */
  #advance(end: number, lines: { next: number }): void {
    const text = this.#text;
    let start = this.#scanned;
    while (lines.next !== -1 && lines.next < end) {
      if (this.#linePatterns.size > 0) {
        this.#noteAllow(text.slice(start, lines.next));
        this.#closeLine();
      }
      this.#lineAllowed = false;
      this.#line++;
      start = lines.next + 1;
      lines.next = text.indexOf('\n', start);
    }
    this.#noteAllow(text.slice(start, Math.min(end + MARK_LENGTH, lines.next === -1 ? text.length : lines.next)));
    this.#scanned = end;
  }

  #noteAllow(partOfLine: string): void {
    this.#lineAllowed ||= this.#inlineAllow && ALLOW_MARK.test(partOfLine);
  }

  #closeLine(): void {
    if (!this.#lineAllowed)
      for (const pattern of this.#linePatterns) this.#findings.push({ line: this.#line, pattern });
    this.#linePatterns.clear();
  }
}

/** Where the content holds secrets, and never their values. Bytes may be binary, or UTF-16 with a byte-order mark. */
export function findSecrets(
  content: Uint8Array | string,
  { inlineAllow = true }: Partial<ScanOptions> = {},
): SecretFinding[] {
  if (typeof content !== 'string' && !(content instanceof Uint8Array))
    throw new RulesealError('usage', 'The content must be text or bytes.');
  const scanner = new SecretScanner({ inlineAllow });
  if (typeof content === 'string') scanner.write(content);
  else for (let at = 0; at < content.length; at += CHUNK_BYTES) scanner.write(content.subarray(at, at + CHUNK_BYTES));
  return scanner.end();
}
