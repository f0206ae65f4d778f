// Inside `ruleseal run` the git folder is read-only. A proposal can still be made there: it is only files in the
// working tree, and the objects from which its patch is computed need not be kept.
import { accessSync, constants, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { withTemporaryFolder } from '../base/files.ts';
import { Repository } from '../git/repository.ts';

export function isReadOnly(repo: Repository): boolean {
  try {
    accessSync(join(repo.commonDir, 'objects'), constants.W_OK);
    return false;
  } catch {
    return true;
  }
}

/** A repository whose new objects and scratch files go to a folder outside it. */
export class Overlay extends Repository {
  readonly folder: string;
  readonly variables: Record<string, string>;

  constructor(repo: Repository, folder: string) {
    const variables = {
      GIT_OBJECT_DIRECTORY: join(folder, 'objects'),
      // Unquoted, a colon in the path would start a second entry.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${join(repo.commonDir, 'objects').replace(/["\\]/g, '\\$&')}"`,
    };
    mkdirSync(variables.GIT_OBJECT_DIRECTORY);
    super(repo.workTree ?? repo.gitDir, variables);
    this.folder = folder;
    this.variables = variables;
  }
}

export function withOverlay<T>(repo: Repository, work: (overlay: Overlay) => Promise<T>): Promise<T> {
  return withTemporaryFolder(async (folder) => {
    const overlay = new Overlay(repo, folder);
    try {
      return await work(overlay);
    } finally {
      overlay.objects.close();
    }
  });
}
