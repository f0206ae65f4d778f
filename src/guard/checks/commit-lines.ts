import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parsePatch } from 'diff';
import { addedLines, changeInPatch } from '../../base/text-change.ts';
import type { Checkout } from '../../git/checkout.ts';
import { askGit, listFiles } from './asking-git.ts';
import type { PlannedCommit } from './git-state.ts';

const DIFF = ['diff', '-U0', '-M', '--no-color', '--no-ext-diff', '--no-textconv', '--no-prefix', '--no-relative'];
const DELETED = '/dev/null';
const MAX_NEW_FILE_BYTES = 1024 * 1024;

type LinesByPath = Map<string, { added: string[]; replaced: string[] }>;

/** The lines that a patch adds to each file and those that it takes out, and the text of the files that it deletes. */
function readPatch(patch: Buffer): { lines: LinesByPath; deleted: string } {
  const files = parsePatch(patch.toString()).map(({ newFileName = '', hunks }) => ({
    path: newFileName,
    ...changeInPatch(hunks.flatMap(({ lines }) => lines)),
  }));
  return {
    lines: new Map(
      files.map(({ path, text, replaces = '' }) => [
        path,
        { added: addedLines(replaces, [{ text }]), replaced: replaces.split('\n') },
      ]),
    ),
    deleted: files.map(({ path, replaces }) => (path === DELETED ? replaces : '')).join(''),
  };
}

function textOfNewFile(path: string): string {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const text = stats?.isFile() && stats.size <= MAX_NEW_FILE_BYTES ? readFileSync(path, 'utf8') : '';
  return text.includes('\0') ? '' : text;
}

/** The lines that a commit would add to each file. A moved file adds none, and in a merge neither side's lines count. */
export function linesToCommit({ tracked, untracked, fromIndex }: PlannedCommit, checkout: Checkout): LinesByPath {
  const git = (...args: string[]): Buffer => askGit(checkout, args);
  const changed = listFiles(checkout, tracked, '--modified');
  const created = listFiles(checkout, untracked, '--others', '--exclude-standard');

  const against = (parent: string): LinesByPath => {
    const { lines } = readPatch(git(...DIFF, '--cached', ...(parent === 'HEAD' ? [] : [parent]), '--', ...fromIndex));
    if (changed.length + created.length === 0) return lines;
    const onDisk = readPatch(git(...DIFF, parent, '--'));
    for (const path of changed) lines.set(path, onDisk.lines.get(path) ?? { added: [], replaced: [] });
    // Git sees no move to a file that it does not track yet.
    for (const path of created) {
      const text = textOfNewFile(join(checkout.workTree, path));
      lines.set(path, { added: addedLines(onDisk.deleted, [{ text }]), replaced: [] });
    }
    return lines;
  };

  const lines = against('HEAD');
  if (!existsSync(join(checkout.gitDir, 'MERGE_HEAD'))) return lines;
  const theirs = against('MERGE_HEAD');
  return new Map(
    [...lines].map(([path, { added, replaced }]) => {
      const alsoNew = new Set(theirs.get(path)?.added);
      return [path, { added: added.filter((line) => alsoNew.has(line)), replaced }];
    }),
  );
}
