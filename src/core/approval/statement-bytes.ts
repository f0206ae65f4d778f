import { createHash } from 'node:crypto';
import { type Statement, statementText } from './statement.ts';

/** The bytes to sign. */
export function formatStatement(statement: Statement): Buffer {
  return Buffer.from(statementText(statement));
}

export function statementId(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, 32);
}
