import { mkdirSync, readdirSync, rmSync, statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf, RulesealError } from '../base/errors.ts';
import { withTemporaryFolder } from '../base/files.ts';
import { Repository } from '../git/repository.ts';
import { Overlay } from './overlay.ts';
import { anchorPaths } from './paths.ts';

const PREFIX = 'review-';
const LOW_SPACE_BYTES = 256 * 1024 * 1024;
const ABANDONED_AFTER_MS = 7 * 24 * 3600 * 1000;

// A scratch index is a plain list of entries, whatever the user's own is, and takes no path that could name `.git`.
const SETTINGS = Object.entries({
  'core.sparseCheckout': 'false',
  'core.splitIndex': 'false',
  'core.fsmonitor': 'false',
  'core.ignoreStat': 'false',
  'core.protectHFS': 'true',
  'core.protectNTFS': 'true',
  'core.quotePath': 'true',
  'core.hooksPath': '/dev/null',
  'index.sparse': 'false',
  'apply.ignoreWhitespace': 'no',
});

/** Throws `io` if git's complaint comes from a full disk. Git often doesn't say so, and may be quoting a patch. */
export function checkDiskSpace(repo: Repository, complaint: string): void {
  const { bavail, bsize } = statfsSync(repo.commonDir);
  if (bavail * bsize < LOW_SPACE_BYTES && /No space left|Out of diskspace|unable to (?:write|create)/i.test(complaint))
    throw new RulesealError('io', 'The disk is full, so nothing was changed.', 'Free some space, and run it again.');
}

/** Runs `work` with an empty folder outside the working tree, and removes the folder afterwards. */
export function withScratch<T>(repo: Repository, work: (folder: string) => T): T {
  const scratch = repo instanceof Overlay ? repo.folder : anchorPaths(repo.commonDir).scratch;
  mkdirSync(scratch, { recursive: true });
  for (const name of readdirSync(scratch).filter((other) => other.startsWith(PREFIX))) {
    const age = Date.now() - (statSync(join(scratch, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
    if (age > ABANDONED_AFTER_MS) rmSync(join(scratch, name), { recursive: true, force: true });
  }
  try {
    return withTemporaryFolder(work, join(scratch, PREFIX));
  } catch (error) {
    if (codeOf(error) === 'git') checkDiskSpace(repo, messageOf(error));
    throw error;
  }
}

/** Runs `work` with the same repository, seen through an empty index of its own. */
export function withScratchIndex<T>(repo: Repository, work: (scratch: Repository, folder: string) => T): T {
  const given = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const settings = SETTINGS.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${given + index}`, key],
    [`GIT_CONFIG_VALUE_${given + index}`, value],
  ]);
  const env = {
    ...(repo instanceof Overlay ? repo.variables : {}),
    ...Object.fromEntries(settings),
    GIT_CONFIG_COUNT: String(given + SETTINGS.length),
  };
  return withScratch(repo, (folder) =>
    work(new Repository(repo.workTree ?? repo.gitDir, { ...env, GIT_INDEX_FILE: join(folder, 'index') }), folder),
  );
}
