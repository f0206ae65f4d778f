import { isUtf8 } from 'node:buffer';

/**
 * A git path as a string. Git allows any bytes: in a name that is not UTF-8, each byte above 0x7F becomes the lone
 * surrogate U+DC00 + byte, so that different names never decode to the same string.
 */
export function decodePath(bytes: Buffer, start = 0, end = bytes.length): string {
  const text = bytes.toString('utf8', start, end);
  if (!text.includes('\uFFFD')) return text;
  return bytes
    .toString('latin1', start, end)
    .split('/')
    .map((name) => {
      const raw = Buffer.from(name, 'latin1');
      return isUtf8(raw)
        ? raw.toString()
        : name.replace(/[\x80-\xff]/g, (c) => String.fromCharCode(0xdc00 + c.charCodeAt(0)));
    })
    .join('/');
}

/** The inverse of `decodePath`. */
export function encodePath(path: string): Buffer {
  const pieces = path.split(/([\udc80-\udcff])/u);
  return Buffer.concat(
    pieces.map((piece, index) => (index % 2 ? Buffer.of(piece.charCodeAt(0) - 0xdc00) : Buffer.from(piece))),
  );
}

/** The fields of `-z` output. */
export function splitFields(output: Buffer): string[] {
  const fields: string[] = [];
  for (let start = 0, end = output.indexOf(0); end >= 0; start = end + 1, end = output.indexOf(0, start)) {
    fields.push(decodePath(output, start, end));
  }
  return fields;
}
