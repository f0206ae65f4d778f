import * as v from 'valibot';
import { FRAGMENT, type Job, jobSchema, MAX_JOB_BYTES } from '../link/job.ts';
import { Setback } from './setbacks.ts';

// A browser unpacks each piece that it is fed in one go, and a piece can grow a thousandfold.
const PIECE_BYTES = 1024;

async function gunzip(packed: Buffer): Promise<Buffer> {
  let offset = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(controller) {
      if (offset < packed.length) controller.enqueue(Uint8Array.from(packed.subarray(offset, offset + PIECE_BYTES)));
      else controller.close();
      offset += PIECE_BYTES;
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream('gzip')).getReader();
  const parts: Buffer[] = [];
  for (let size = 0; size <= MAX_JOB_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) return Buffer.concat(parts);
    parts.push(Buffer.from(value));
    size += value.length;
  }
  await reader.cancel();
  throw new Setback('huge');
}

/** The job in a link's fragment. gzip's checksum is what finds a cut or a changed character. */
export async function unpackJob(fragment: string): Promise<Job> {
  if (!fragment.startsWith(FRAGMENT.job)) throw new Setback(/^v\d+\./.test(fragment) ? 'newer' : 'damaged');
  try {
    const json = await gunzip(Buffer.from(fragment.slice(FRAGMENT.job.length), 'base64'));
    return v.parse(jobSchema, JSON.parse(json.toString()));
  } catch (error) {
    throw error instanceof Setback ? error : new Setback('damaged');
  }
}
