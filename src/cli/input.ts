import { createReadStream } from 'node:fs';
import { messageOf, RulesealError } from '../base/errors.ts';

export const inputName = (file: string): string => (file === '-' ? 'stdin' : file);

/** The patch in a file, or for `-`, on stdin. Null if it has more than `limit` bytes. */
export async function readPatchBytes(file: string, limit: number): Promise<Buffer | null> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) return null;
    }
  } catch (error) {
    throw new RulesealError('io', `The patch cannot be read from ${inputName(file)}: ${messageOf(error)}`);
  }
  return Buffer.concat(chunks);
}
