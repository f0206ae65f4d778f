import { gunzipSync } from 'node:zlib';
import type { Snapshot } from '../../core/approval/snapshot.ts';
import { FORMAT_2 } from '../../core/approval/statement.ts';
import type { BlobSource } from '../../git/objects.ts';
import { TARBALL } from '../source.ts';
import { VENDORED_TARBALL } from '../tarball.ts';
import { FORGES, type Forge, isOldJob, JOB_PATHS } from './forge.ts';

/** The one release that knows only version 1. */
const FIRST_RELEASE = 'b5e6e7cf3465e8702fab139a5f84402b1070d95a';
const MAX_UNPACKED_BYTES = 256 * 1024 * 1024;

function knowsFormat2(tarball: Buffer): boolean {
  try {
    return gunzipSync(tarball, { maxOutputLength: MAX_UNPACKED_BYTES }).includes(FORMAT_2);
  } catch {
    return false;
  }
}

/**
 * The forge whose job in this tree runs a verifier that refuses version 2. A committed tarball is looked into. Any other
 * pin is not fetched, and is taken to be as old as the job that names it.
 */
export async function forgeWithOldVerifier(blobs: BlobSource, { files }: Snapshot): Promise<Forge | undefined> {
  for (const forge of FORGES) {
    const file = files.get(JOB_PATHS[forge]);
    if (!file) continue;
    const job = String(await blobs.blob(file.entry.oid, JOB_PATHS[forge]));
    const isRun = (path: string): boolean =>
      TARBALL.test(path) && job.includes(VENDORED_TARBALL.test(path) ? '.ruleseal/ruleseal-' : JSON.stringify(path));
    const [path, tarball] = [...files].find(([name]) => isRun(name)) ?? [];
    const isOld =
      path && tarball
        ? !knowsFormat2(await blobs.blob(tarball.entry.oid, path))
        : isOldJob(job) || job.includes(FIRST_RELEASE);
    if (isOld) return forge;
  }
  return undefined;
}
