import { diffArrays } from 'diff';
import { linesOf } from './lines.ts';

/** A file as it was saved, and as it was decoded. */
interface Original {
  bytes: Uint8Array;
  text: string;
}

/** The encoding in which the bytes read as the text. */
function encodingOf({ bytes, text }: Original): string {
  const reads = (encoding: string): boolean => new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n') === text;
  return ['utf-8', 'utf-16le'].find(reads) ?? 'utf-16be';
}

/** Encodes `text` as the original file was saved, and leaves every line that it keeps byte for byte as it was. */
export function encodeLike(original: Original, text: string): Buffer {
  const encoding = encodingOf(original);
  const raw = new TextDecoder(encoding, { ignoreBOM: true }).decode(original.bytes);
  const mark = raw.startsWith('\uFEFF') ? '\uFEFF' : '';
  const old = [...raw.slice(mark.length).matchAll(/([^\r\n]*)(\r\n?|\n)|([^\r\n]+)$/g)];
  const usual = old[0]?.[2] ?? '\n';
  const contents = old.map(([, line, , last]) => line ?? last ?? '');
  let encoded = mark;
  let index = 0;
  for (const { added, removed, value } of diffArrays(contents, linesOf(text))) {
    for (const line of value) {
      const ending = added ? usual : (old[index++]?.[2] ?? usual);
      if (!removed) encoded += line + ending;
    }
  }
  if (old.length > 0 && !old.at(-1)?.[2]) encoded = encoded.replace(/(?:\r\n?|\n)$/, '');
  if (encoding === 'utf-8') return Buffer.from(encoded);
  const bytes = Buffer.from(encoded, 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}
