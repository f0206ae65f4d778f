import { codeOf, messageOf } from '../../base/errors.ts';
import type { BlobSource } from '../../git/objects.ts';
import { type Difference, type Entry, isRegularFile, sameEntry, Tree } from '../../git/tree.ts';
import {
  APPROVALS_DIR,
  PATCH_FILE,
  PROPOSAL_FILE,
  PROPOSALS_DIR,
  RECORD_ID,
  SIGNATURE_FILE,
  STATEMENT_FILE,
} from '../policy/layout.ts';
import { MAX_CARRIER_BYTES, MAX_SIGNATURES, MAX_STATEMENT_BYTES } from '../policy/limits.ts';
import type { Verified } from '../ssh/signature.ts';
import type { Problem } from './problem.ts';
import { parseStatement, type Statement } from './statement.ts';
import { statementId } from './statement-bytes.ts';

/** One `.sig` file: the key that made it, or why it doesn't count. */
export type Signature = ({ file: string } & Verified) | { file: string; key: null; fault: string };

/** An approval's statement, or why it has none that belongs to its id. */
export type StatementReading =
  { statement: Statement; bytes: Buffer; isCarried?: true } | { statement: null; problem: Problem };

const FIXED_NAMES = { [APPROVALS_DIR]: [STATEMENT_FILE], [PROPOSALS_DIR]: [STATEMENT_FILE, PROPOSAL_FILE, PATCH_FILE] };

/** The message of an error that the content caused. A failure to read is thrown on. */
function faultOf(error: unknown): string {
  if (codeOf(error) !== 'format' && codeOf(error) !== 'limit') throw error;
  return messageOf(error);
}

export function childrenOf(entry: Entry | null | undefined): Promise<ReadonlyMap<string, Entry>> {
  return Tree.of(entry).entries();
}

/** The folders under `approvals/`, by id. */
export async function approvalsIn(tree: Tree): Promise<ReadonlyMap<string, Entry>> {
  return childrenOf(await tree.at(APPROVALS_DIR));
}

/**
 * The statement with this id, from a signature file that carries it. Every file is tried: anyone may add files to an
 * approval that has landed, and that must not hide what it supersedes.
 */
async function carriedStatement(id: string, folder: Entry, blobs: BlobSource): Promise<Buffer | undefined> {
  const { readSignatureFile } = await import('../ssh/signature-file.ts');
  for (const [file, entry] of await childrenOf(folder)) {
    if (!SIGNATURE_FILE.test(file) || !isRegularFile(entry)) continue;
    try {
      const { statement } = readSignatureFile(await blobs.blob(entry.oid, file, MAX_CARRIER_BYTES));
      if (statement && statementId(statement) === id) return statement;
    } catch (error) {
      faultOf(error);
    }
  }
  return undefined;
}

/** An approval's statement: its `statement.json`, or else the one that a signature carries. */
export async function readStatement(id: string, folder: Entry, blobs: BlobSource): Promise<StatementReading> {
  const reading = await readStatementFile(id, folder, blobs);
  const bytes = reading.statement ? undefined : await carriedStatement(id, folder, blobs);
  try {
    return bytes ? { statement: parseStatement(bytes), bytes, isCarried: true } : reading;
  } catch (error) {
    const message = `approval ${id} cannot be read: ${faultOf(error)}`;
    return { statement: null, problem: { code: 'bad-statement', path: `${APPROVALS_DIR}/${id}`, message } };
  }
}

async function readStatementFile(id: string, folder: Entry, blobs: BlobSource): Promise<StatementReading> {
  const path = `${APPROVALS_DIR}/${id}/${STATEMENT_FILE}`;
  const refuse = (code: Problem['code'], cause: string): StatementReading => ({
    statement: null,
    problem: { code, path, message: `approval ${id} ${cause}` },
  });
  const entry = (await childrenOf(folder)).get(STATEMENT_FILE);
  if (!isRegularFile(entry)) return refuse('bad-statement', `has no ${STATEMENT_FILE}`);
  try {
    const bytes = await blobs.blob(entry.oid, STATEMENT_FILE, MAX_STATEMENT_BYTES);
    if (statementId(bytes) !== id)
      return refuse(
        'approval-altered',
        `does not match its id: its ${STATEMENT_FILE} was rewritten after it was signed`,
      );
    return { statement: parseStatement(bytes), bytes };
  } catch (error) {
    return refuse('bad-statement', `cannot be read: ${faultOf(error)}`);
  }
}

/** Checks each signature in an approval's folder against the statement's bytes. It doesn't ask whose key it is. */
export async function readSignatures(folder: Entry, statement: Buffer, blobs: BlobSource): Promise<Signature[]> {
  // Most commits bring no approval, so the hooks load this only for one that does.
  const { checkSignature } = await import('../ssh/signature.ts');
  const files = [...(await childrenOf(folder))].filter(([file]) => SIGNATURE_FILE.test(file));
  const check = async ([file, entry]: [string, Entry]): Promise<Signature> => {
    if (!isRegularFile(entry)) return { file, key: null, fault: 'it is not a regular file' };
    try {
      return { file, ...checkSignature(await blobs.blob(entry.oid, file, MAX_CARRIER_BYTES), statement) };
    } catch (error) {
      return { file, key: null, fault: faultOf(error) };
    }
  };
  return Promise.all(files.slice(0, MAX_SIGNATURES).map(check));
}

/** The records under one of the two folders that differ between the trees, by id. */
export async function changedRecords(root: string, trusted: Tree, next: Tree): Promise<Difference[]> {
  return Tree.of(await next.at(root)).differencesFrom(Tree.of(await trusted.at(root)));
}

/** The files under `approvals/` that the new tree has lost or changed. */
export async function lostApprovalFiles(trusted: Tree, next: Tree): Promise<string[]> {
  const lost: string[] = [];
  for (const [id, before, after] of await changedRecords(APPROVALS_DIR, trusted, next)) {
    if (before && !(before instanceof Tree)) lost.push(`${APPROVALS_DIR}/${id}`);
    for (const [name, was] of await Tree.of(after).differencesFrom(Tree.of(before))) {
      if (was) lost.push(`${APPROVALS_DIR}/${id}/${name}`);
    }
  }
  return lost;
}

/** Whatever the new tree brings under `approvals/` and `proposals/` that is not a regular file with a fixed name. */
export async function strayRecords(trusted: Tree, next: Tree): Promise<Problem[]> {
  const strays: string[] = [];
  for (const [root, names] of Object.entries(FIXED_NAMES)) {
    const inPlace = await next.file(root);
    if (inPlace && !sameEntry(inPlace, await trusted.at(root))) strays.push(root);
    for (const [id, before, folder] of await changedRecords(root, trusted, next)) {
      if (!folder) continue;
      if (!RECORD_ID.test(id) || !(folder instanceof Tree)) {
        strays.push(`${root}/${id}`);
        continue;
      }
      for (const [name, , entry] of await folder.differencesFrom(Tree.of(before))) {
        const fixed = isRegularFile(entry) && (names.includes(name) || SIGNATURE_FILE.test(name));
        if (entry && !fixed) strays.push(`${root}/${id}/${name}`);
      }
    }
  }
  return strays.map((path) => ({
    code: 'stray-record',
    path,
    message: `${path} is not one of the files that approvals and proposals are made of`,
    next: 'Move it elsewhere, or remove it.',
  }));
}
