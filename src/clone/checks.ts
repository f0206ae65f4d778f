import { RulesealError } from '../base/errors.ts';
import { type Check, MAX_CHECKS } from '../checks/check.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import type { FailAt } from '../core/policy/config/document.ts';
import { CHECKS_DIR, checkName, isCheckPath } from '../core/policy/layout.ts';
import type { BlobSource } from '../git/objects.ts';
import { isRegularFile } from '../git/tree.ts';

/** A check, and the file that holds it. */
export interface StoredCheck {
  name: string;
  path: string;
  check: Check;
  failAt: FailAt;
}

/** The paths of the snapshot's check files. */
export function checkPaths({ files }: Snapshot): string[] {
  const paths = [...files.keys()].filter(isCheckPath);
  if (paths.length <= MAX_CHECKS) return paths;
  throw new RulesealError('limit', `${CHECKS_DIR} has more than ${MAX_CHECKS} checks.`, 'Remove or join some.');
}

/** Throws if the file is no valid check. */
export async function readCheck(blobs: BlobSource, { files }: Snapshot, path: string): Promise<StoredCheck> {
  const entry = files.get(path)?.entry;
  if (!isRegularFile(entry)) throw new RulesealError('config', `${path} must be a regular file.`);
  const { parseCheck } = await import('../checks/file.ts');
  return { name: checkName(path), path, ...parseCheck(await blobs.blob(entry.oid, path), path) };
}

/** Every check of the snapshot. Throws if one cannot be read. */
export async function readChecks(blobs: BlobSource, snapshot: Snapshot): Promise<StoredCheck[]> {
  return Promise.all(checkPaths(snapshot).map((path) => readCheck(blobs, snapshot, path)));
}
