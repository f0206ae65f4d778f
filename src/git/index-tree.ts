import { RulesealError } from '../base/errors.ts';
import { encodePath, splitFields } from './names.ts';
import type { Repository } from './repository.ts';
import type { FileEntry, Tree } from './tree.ts';

/** Options that keep git's settings from hiding or reshaping a change. `hooks/gate.sh` passes the same. */
export const EXACT_DIFF = [
  '--ignore-submodules=none',
  '--ita-invisible-in-index',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
];

export type FileEdit = readonly [path: string, entry: FileEntry | null];

export function emptyTreeId(repo: Repository): string {
  return repo.objectFormat === 'sha256'
    ? '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321'
    : '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
}

/** How the index differs from a stored tree. Throws `conflict` while a path is unmerged. */
export function stagedEdits(repo: Repository, base: Tree, env: Record<string, string> = {}): FileEdit[] {
  const command = ['diff-index', '--cached', '--raw', '-z', '--no-abbrev', '--no-renames', ...EXACT_DIFF];
  // Each change is ":<old mode> <new mode> <old id> <new id> <status>\0<path>\0".
  const fields = splitFields(repo.run([...command, base.oid ?? emptyTreeId(repo), '--'], { env }).stdout);
  const edits: FileEdit[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [, mode = '', , oid = '', status] = fields[index]?.split(' ') ?? [];
    const path = fields[index + 1] ?? '';
    if (status === 'U')
      throw new RulesealError('conflict', `${path} has an unresolved conflict.`, 'Resolve it, and `git add` it.');
    edits.push([path, status === 'D' ? null : { mode, oid }]);
  }
  return edits;
}

/** Writes content to the object store exactly as it is. */
export function writeBlob(repo: Repository, content: string | Uint8Array): string {
  return repo.text(['hash-object', '-w', '--no-filters', '--stdin'], { input: content });
}

/** Changes the index in one step, whatever git ignores or filters. The blobs must be in the object store. */
export function updateIndex(repo: Repository, edits: readonly FileEdit[], env: Record<string, string> = {}): void {
  const none = '0'.repeat(emptyTreeId(repo).length);
  const lines = edits.map(([path, entry]) => encodePath(`${entry?.mode ?? 0} ${entry?.oid ?? none}\t${path}\0`));
  repo.run(['update-index', '-z', '--index-info'], { input: Buffer.concat(lines), env });
}
