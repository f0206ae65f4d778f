import type { Fields } from './steps.ts';

/** A longer record is an image or a huge output. */
export const MAX_RECORD_BYTES = 16 * 1024 * 1024;

/** The lines of a stream that are not blank. One past the limit is never held in memory, and comes as null. */
export async function* linesIn(
  stream: AsyncIterable<Buffer>,
  onBytes?: (amount: number) => void,
): AsyncGenerator<string | null> {
  let pieces: Buffer[] = [];
  let size = 0;
  const add = (piece: Buffer): void => {
    size += piece.length;
    if (size <= MAX_RECORD_BYTES) pieces.push(piece);
  };
  const take = (): string | null => {
    const line = size > MAX_RECORD_BYTES ? null : Buffer.concat(pieces).toString().trim();
    [pieces, size] = [[], 0];
    return line;
  };
  for await (const chunk of stream) {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      add(chunk.subarray(start, end));
      start = end + 1;
      const line = take();
      if (line !== '') yield line;
    }
    add(chunk.subarray(start));
    onBytes?.(chunk.length);
  }
  const last = take();
  if (last !== '') yield last;
}

/** Null for anything but a whole JSON object. */
export function parsed(text: string | null): Fields | null {
  try {
    const value: unknown = JSON.parse(text?.trim() ?? '');
    return typeof value === 'object' && !Array.isArray(value) ? (value as Fields | null) : null;
  } catch {
    return null;
  }
}
