import { createReadStream, readFileSync } from 'node:fs';
import { RulesealError } from '../base/errors.ts';
import { linesIn, MAX_RECORD_BYTES, parsed } from './lines.ts';
import { databaseRecords, storedRecords } from './opencode-store.ts';
import type { TranscriptFile } from './places.ts';
import { type Fields, listOf } from './steps.ts';

const MAX_DOCUMENT_BYTES = 2 * MAX_RECORD_BYTES;
const CHUNK_BYTES = 256 * 1024;

/** A session in one JSON document: its own fields, and then its messages. */
function documentRecords({ path, bytes }: TranscriptFile): Array<Fields | null> {
  if (bytes > MAX_DOCUMENT_BYTES)
    throw new RulesealError('limit', `it is one JSON document of more than ${MAX_DOCUMENT_BYTES} bytes`);
  const document = parsed(readFileSync(path, 'utf8'));
  return [document, ...listOf(document?.messages)];
}

/** The records of a file, in order. Null stands for one that is cut or too large. */
export async function* recordsOf(
  file: TranscriptFile,
  onBytes: (amount: number) => void,
): AsyncGenerator<Fields | null> {
  const { path } = file;
  if (/\.db$/i.test(path)) yield* databaseRecords(path);
  else if (/[\\/]session[\\/][^\\/]+[\\/]ses_[^\\/]+\.json$/.test(path)) yield* storedRecords(path);
  else if (/\.json$/i.test(path)) yield* documentRecords(file);
  else
    for await (const line of linesIn(createReadStream(path, { highWaterMark: CHUNK_BYTES }), onBytes))
      yield parsed(line);
}
