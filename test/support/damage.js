import fc from 'fast-check';
import { RulesealError } from '../../src/base/errors.ts';

/** The bytes with one flipped bit, an insertion, a deletion or a lost end: never the bytes themselves. */
export function damaged(bytes) {
  const at = fc.nat(bytes.length - 1);
  const splice = (start, end, middle) =>
    Buffer.concat([bytes.subarray(0, start), Buffer.from(middle), bytes.subarray(end)]);
  return fc.oneof(
    {
      weight: 4,
      arbitrary: fc
        .tuple(fc.noBias(at), fc.nat(7))
        .map(([index, bit]) => splice(index, index + 1, [bytes[index] ^ (1 << bit)])),
    },
    fc
      .tuple(fc.nat(bytes.length), fc.uint8Array({ minLength: 1, maxLength: 8 }))
      .map(([index, extra]) => splice(index, index, extra)),
    fc.tuple(at, fc.integer({ min: 1, max: 8 })).map(([index, length]) => splice(index, index + length, [])),
    at.map((index) => bytes.subarray(0, index)),
  );
}

/** A parser's result, or null if it refused in the proper way. Any other exception is a crash, and is thrown on. */
export function outcome(parse) {
  try {
    return parse();
  } catch (error) {
    if (error instanceof RulesealError) return null;
    throw error;
  }
}
