// Commits ruleseal's own tarball under `.ruleseal/`, where teammates, CI and a fresh clone's hook find it. It is a rule
// file there, so replacing it needs an approval.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { RulesealError } from '../base/errors.ts';
import { POLICY_DIR } from '../core/policy/layout.ts';
import type { Repository } from '../git/repository.ts';
import type { WorkTreeEdits } from './edit/file-edits.ts';
import { ignoredFiles } from './hidden-files.ts';
import { pathIn, type Source, TARBALL } from './source.ts';

/** The name has a hash of the content, since npm and Yarn 1 keep what they have cached for a path. */
export const VENDORED_TARBALL = /^\.ruleseal\/ruleseal-(?:[\d.]+-)?[0-9a-f]{10}\.tgz$/;

const MAX_TARBALL_BYTES = 32 * 1024 * 1024;

/** True for a tarball that no other clone would get: one outside the repository, or one that git ignores. */
export function isUnsharedTarball(repo: Repository, source: Source): boolean {
  if (source.kind !== 'path' || !TARBALL.test(source.location)) return false;
  const path = pathIn(repo.root, source);
  if (path === null) return true;
  // `init` stages the policy folder whatever git ignores.
  return !path.startsWith(`${POLICY_DIR}/`) && ignoredFiles(repo, [path]).length > 0;
}

function readTarball(file: string): Buffer {
  const stats = statSync(file);
  const bytes = stats.isFile() && stats.size <= MAX_TARBALL_BYTES ? readFileSync(file) : null;
  if (bytes?.[0] === 0x1f && bytes[1] === 0x8b) return bytes;
  throw new RulesealError(
    'format',
    `${file} cannot be committed: it is not a gzip file of at most ${MAX_TARBALL_BYTES / 2 ** 20} MiB.`,
    'Make the tarball with `npm pack`, and name it with --from.',
  );
}

/** Plans a copy of the tarball in the policy folder, and returns that copy as the source. */
export function planTarballCopy(repo: Repository, draft: WorkTreeEdits, { location }: Source): Source {
  const bytes = readTarball(location);
  const version = /\d+\.\d+\.\d+/.exec(basename(location)) ?? [];
  const name = ['ruleseal', ...version, createHash('sha256').update(bytes).digest('hex').slice(0, 10)].join('-');
  const path = `${POLICY_DIR}/${name}.tgz`;
  draft.writeBinary(path, bytes);
  return { kind: 'path', location: join(repo.root, path) };
}

/** Removes the copies that `source` replaces. They stay while a CI job that `init` has not rewritten looks for one. */
export function planOldTarballRemoval(
  repo: Repository,
  draft: WorkTreeEdits,
  source: Source,
  jobs: readonly string[],
): void {
  const current = pathIn(repo.root, source) ?? '';
  if (!VENDORED_TARBALL.test(current) && jobs.some((job) => draft.read(job)?.includes('.ruleseal/ruleseal-'))) return;
  for (const path of draft.list(POLICY_DIR).map((name) => `${POLICY_DIR}/${name}`)) {
    if (VENDORED_TARBALL.test(path) && path !== current) draft.write(path, null);
  }
}
