import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { withScratch } from '../anchor/scratch.ts';
import { RulesealError } from '../base/errors.ts';
import { posixShell } from '../base/posix-shell.ts';
import type { Repository } from '../git/repository.ts';
import { isRegularFile, sameEntry } from '../git/tree.ts';
import type { Move } from './patch.ts';
import { storeFile } from './staging.ts';

/** Opens copies of the proposed files in the `preferred` editor or else git's, one at a time, and returns the moves as edited. */
export async function editMoves(repo: Repository, moves: readonly Move[], preferred?: string): Promise<Move[]> {
  const editor = preferred ?? repo.text(['var', 'GIT_EDITOR']);
  const edit = (path: string, content: Buffer): Buffer =>
    withScratch(repo, (folder) => {
      const copy = join(folder, basename(path).replace(/[^\w.-]/g, '_'));
      writeFileSync(copy, content);
      const { status } = spawnSync(posixShell(), ['-c', `${editor} "$@" </dev/tty >/dev/tty`, editor, copy], {
        stdio: 'inherit',
      });
      if (status !== 0) throw new RulesealError('program', `The editor (${editor}) failed, so nothing was changed.`);
      return readFileSync(copy);
    });
  const edited: Move[] = [];
  for (const { path, from, to } of moves) {
    const entry = isRegularFile(to) ? storeFile(repo, edit(path, await repo.objects.blob(to.oid, path)), to.mode) : to;
    if (!sameEntry(from, entry)) edited.push({ path, from, to: entry });
  }
  return edited;
}
