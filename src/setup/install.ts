import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { copyBundle, placeFile } from '../anchor/bundle-copy.ts';
import { unparsedSettings } from '../anchor/failures.ts';
import { optOutMarker } from '../anchor/opt-out.ts';
import { anchorPaths } from '../anchor/paths.ts';
import { bundleDir } from '../base/bundle.ts';
import { readIfPresent } from '../base/files.ts';
import { findCheckout } from '../git/checkout.ts';
import type { Repository } from '../git/repository.ts';
import { hooksIn, type MovedHook, rescueForeignHooks, writeHookFiles } from './hook-files.ts';
import { dropDamagedSettings, hooksFolders, pointGitAtAnchor } from './hooks-path.ts';

export interface Installation {
  /** False if everything was in place already. */
  changed: boolean;
  /** The user's own hooks, which run after the gate. */
  chained: { folder: string; hooks: string[] };
  moved: MovedHook[];
}

export const SCHEMA_FILE = 'config.schema.json';

/** The config names its schema by a path that an upgrade must not change. */
function copySchema(repo: Repository): void {
  const anchor = anchorPaths(repo.commonDir);
  const schema = readIfPresent(join(bundleDir, SCHEMA_FILE));
  if (schema) placeFile(anchor, join(anchor.root, SCHEMA_FILE), schema);
}

/** Opens the repository for a repair. If git stops at a damaged file of the anchor, that file is removed first. */
export function openForRepair<T>(open: () => T): T {
  try {
    return open();
  } catch (error) {
    const checkout = unparsedSettings(error) && findCheckout(process.cwd());
    if (!checkout) throw error;
    dropDamagedSettings(checkout.commonDir);
    return open();
  }
}

/**
 * Attaches the gate to a clone and all of its worktrees, or repairs or upgrades it. It writes only in the git folder.
 * Git is pointed at the anchor last, so a kill leaves the clone working as it did.
 */
export function installHooks(repo: Repository): Installation {
  const { own } = hooksFolders(repo);
  const moved = rescueForeignHooks(repo, own);
  const changes = [copyBundle(repo.commonDir), writeHookFiles(repo, own.folder), pointGitAtAnchor(repo)];
  copySchema(repo);
  // Left behind, the marker would turn the guard off in silence if the hooks were later lost.
  rmSync(optOutMarker(repo.commonDir), { force: true });
  return { changed: changes.includes(true), chained: { folder: own.folder, hooks: hooksIn(own.folder) }, moved };
}
