import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf, RulesealError } from '../base/errors.ts';
import { childrenOf } from '../core/approval/records.ts';
import {
  PATCH_FILE,
  PROPOSAL_FILE,
  PROPOSALS_DIR,
  RECORD_ID,
  SIGNATURE_FILE,
  STATEMENT_FILE,
} from '../core/policy/layout.ts';
import { MAX_CARRIER_BYTES, MAX_SIGNATURES, MAX_STATEMENT_BYTES } from '../core/policy/limits.ts';
import type { FileEdit } from '../git/index-tree.ts';
import type { Repository } from '../git/repository.ts';
import { isRegularFile, type Tree } from '../git/tree.ts';
import { MAX_PATCH_BYTES } from './patch.ts';
import { MAX_PROPOSAL_BYTES, type ProposalRecord, parseProposal } from './proposal-format.ts';
import { storeFile } from './staging.ts';
import { firstNonFolder } from './work-tree.ts';

/** The files of an approval's or a proposal's folder, by name. */
export type RecordFiles = ReadonlyMap<string, Buffer>;

export interface Proposal {
  id: string;
  record: ProposalRecord;
  patch: Buffer;
  files: RecordFiles;
}

/** A folder under `proposals/` that cannot be read as one. */
export interface BrokenProposal {
  id: string;
  record: null;
  fault: string;
}

const LIMITS = new Map([
  [PROPOSAL_FILE, MAX_PROPOSAL_BYTES],
  [PATCH_FILE, MAX_PATCH_BYTES],
  [STATEMENT_FILE, MAX_STATEMENT_BYTES],
]);

const isRecordName = (name: string): boolean => LIMITS.has(name) || SIGNATURE_FILE.test(name);

/** The names in a folder of the index, and in the same folder of the working tree unless a link leads there. */
async function namesIn(repo: Repository, staged: Tree, folder: string): Promise<string[]> {
  const isFolder = firstNonFolder(repo.root, folder).stats?.isDirectory();
  const tracked = (await childrenOf(await staged.at(folder))).keys();
  return [...new Set([...tracked, ...(isFolder ? readdirSync(join(repo.root, folder)) : [])])].sort();
}

/** The index has the exact bytes, which a checkout may have converted or left out. An untracked file is read as it is. */
async function readRecordFile(repo: Repository, staged: Tree, path: string, limit: number): Promise<Buffer> {
  const entry = await staged.at(path);
  if (isRegularFile(entry)) return repo.objects.blob(entry.oid, path, limit);
  const found = firstNonFolder(repo.root, path);
  if (entry || found.path !== path || !found.stats?.isFile())
    throw new RulesealError('format', `${path} is not a regular file`);
  if (found.stats.size > limit) throw new RulesealError('limit', `${path} has more than ${limit} bytes`);
  return readFileSync(join(repo.root, path));
}

async function recordNames(repo: Repository, staged: Tree, id: string): Promise<string[]> {
  const names = await namesIn(repo, staged, `${PROPOSALS_DIR}/${id}`);
  return names.filter(isRecordName);
}

async function trackedNames(tree: Tree, id: string): Promise<string[]> {
  const entries = [...(await childrenOf(await tree.at(`${PROPOSALS_DIR}/${id}`)))];
  return entries.flatMap(([name, entry]) => (isRecordName(name) && isRegularFile(entry) ? name : []));
}

/** With `inTreeOnly`, the working tree has no say, and there need not be one. */
export async function readProposal(
  repo: Repository,
  staged: Tree,
  id: string,
  { inTreeOnly = false } = {},
): Promise<Proposal | BrokenProposal> {
  try {
    const files = new Map<string, Buffer>();
    for (const name of await (inTreeOnly ? trackedNames(staged, id) : recordNames(repo, staged, id))) {
      if (files.size > MAX_SIGNATURES) throw new RulesealError('limit', 'it has too many signatures');
      const limit = LIMITS.get(name) ?? MAX_CARRIER_BYTES;
      files.set(name, await readRecordFile(repo, staged, `${PROPOSALS_DIR}/${id}/${name}`, limit));
    }
    const [description, patch] = [files.get(PROPOSAL_FILE), files.get(PATCH_FILE)];
    if (!description || !patch)
      throw new RulesealError('format', `it has no ${description ? PATCH_FILE : PROPOSAL_FILE}`);
    return { id, record: parseProposal(description), patch, files };
  } catch (error) {
    if (codeOf(error) !== 'format' && codeOf(error) !== 'limit') throw error;
    return { id, record: null, fault: messageOf(error) };
  }
}

/** The ids of the proposals in the index or the working tree. */
export async function proposalIds(repo: Repository, staged: Tree): Promise<string[]> {
  return (await namesIn(repo, staged, PROPOSALS_DIR)).filter((name) => RECORD_ID.test(name));
}

/** The edits that put these files in a folder. Their content goes to the object store. */
export function folderEdits(repo: Repository, folder: string, files: RecordFiles): FileEdit[] {
  return [...files].map(([name, content]) => [`${folder}/${name}`, storeFile(repo, content)]);
}

/** The edits that leave a proposal's folder with exactly these files. With none, they remove it. */
export async function proposalEdits(
  repo: Repository,
  staged: Tree,
  id: string,
  files: RecordFiles = new Map(),
): Promise<FileEdit[]> {
  const folder = `${PROPOSALS_DIR}/${id}`;
  const gone = (await recordNames(repo, staged, id)).filter((name) => !files.has(name));
  return [...gone.map((name): FileEdit => [`${folder}/${name}`, null]), ...folderEdits(repo, folder, files)];
}
