import { SIGNATURE_FILE, STATEMENT_FILE } from '../policy/layout.ts';
import type { PublicKey } from '../ssh/public-key.ts';
import { checkSignature } from '../ssh/signature.ts';
import { formatSignatureFile, readSignatureFile } from '../ssh/signature-file.ts';
import { underPolicy } from './holders.ts';
import type { Policy } from './snapshot.ts';

/** A statement, with the signatures that it has so far. */
export interface Signed {
  statement: Buffer;
  /** By file name. Only valid ones, and none carries the statement. */
  signatures: ReadonlyMap<string, Buffer>;
  keys: PublicKey[];
}

/**
 * The statements in a proposal's folder that have a signature that holds, the most signed first. There can be several:
 * each signature from the review page carries its own, and the rules may have moved between two of them.
 */
export function signedIn(files: ReadonlyMap<string, Buffer>, policy: Policy | null): Signed[] {
  const found = new Map<string, Signed>();
  for (const [file, bytes] of [...files].filter(([name]) => SIGNATURE_FILE.test(name))) {
    try {
      const { signature, statement = files.get(STATEMENT_FILE) } = readSignatureFile(bytes);
      const key = statement && underPolicy(policy, { file, ...checkSignature(bytes, statement) }).key;
      if (!key) continue;
      const { signatures = [], keys = [] } = found.get(statement.toString('latin1')) ?? {};
      found.set(statement.toString('latin1'), {
        statement,
        signatures: new Map([...signatures, [file, Buffer.from(formatSignatureFile({ signature }))]]),
        keys: [...keys, key],
      });
    } catch {
      // Anyone can put a file in a proposal. One that is no signature counts for nothing.
    }
  }
  return [...found.values()].sort((a, b) => b.keys.length - a.keys.length);
}
