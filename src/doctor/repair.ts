import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { anchorPaths } from '../anchor/paths.ts';
import { codeOf } from '../base/errors.ts';
import { writeAtomic } from '../base/files.ts';
import type { Repository } from '../git/repository.ts';
import { firstNonFolder } from '../review/work-tree.ts';
import { JsonFile } from '../setup/edit/json-file.ts';
import { installHooks } from '../setup/install.ts';
import { LOCAL_SETTINGS } from './off-switches.ts';
import { readerOf } from './work-tree.ts';

function switchHooksOn(repo: Repository, path: string): boolean {
  const file = join(repo.root, path);
  // A link, in the path's folder too, could lead to the user's own settings.
  const found = firstNonFolder(repo.root, path);
  if (found.path !== path || !found.stats?.isFile() || repo.text(['ls-files', '--', path]) !== '') return false;
  try {
    const settings = new JsonFile(path, readerOf(repo.root)(path));
    if (settings.get(['disableAllHooks']) !== true) return false;
    settings.remove(['disableAllHooks']);
    writeAtomic(file, settings.content);
    return true;
  } catch (error) {
    // The checks that follow report a file that doesn't parse.
    if (codeOf(error) === 'config') return false;
    throw error;
  }
}

/** Repairs what needs no approval, and says what it did. It changes no file that git tracks. */
export function repair(repo: Repository): string[] {
  // A wrong cache can blind the fast path, and everything in it can be worked out again.
  rmSync(anchorPaths(repo.commonDir).caches, { recursive: true, force: true });
  return [
    ...(installHooks(repo).changed ? ['Installed the hooks and their copy of ruleseal.'] : []),
    ...LOCAL_SETTINGS.filter((path) => switchHooksOn(repo, path)).map((path) => `Took disableAllHooks out of ${path}.`),
  ];
}
