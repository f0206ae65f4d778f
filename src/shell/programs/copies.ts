import { posix } from 'node:path';
import { isWithin } from '../../core/policy/layout.ts';

import type { Call } from '../call.ts';
import { EVERY, UNKNOWN } from '../marks.ts';
import { waiverForCopy } from './env-files.ts';

/** Judges reading a file, or a whole folder, in order to copy it somewhere. Returns what is known of the content. */
export function readWhole(call: Call, source: string): string {
  const isHome = posix.resolve(call.resolve(source)) === call.files.home;
  if (isHome) call.touch('read-tree', `${source}/.ssh`);
  return call.read(source, 'read-tree');
}

/** Where each source lands: in the destination if that is a folder, else at it. Globs are expanded. */
export function landings(
  call: Call,
  sources: readonly string[],
  destination: string,
  into: boolean,
): Array<[string, string]> {
  const folder = into || sources.length > 1 || call.isFolder(destination);
  return sources
    .flatMap((source) => call.paths(source))
    .map((source) => [
      source,
      folder ? `${destination}/${posix.basename(source).replace(EVERY, UNKNOWN)}` : destination,
    ]);
}

/** Judges putting a file or a folder at a path. Of a folder, its top entries and the rule files it replaces count. */
export function place(call: Call, source: string, target: string, keepsTarget = false): void {
  call.touch('write', target, waiverForCopy(call, source, target, keepsTarget));
  call.fill(target, call.written(source) ?? UNKNOWN, false);
  if (call.files.kindOf(source) !== 'folder') return;
  const replaced = call.files
    .ruleFilesIn(call.resolve(target))
    .filter((file) => call.files.kindOf(`${source}/${file}`));
  const folder = posix.resolve(call.resolve(target));
  const matters = isWithin(folder, call.files.workspace) || folder === call.files.home;
  const entries = matters && call.isFolder(target) ? call.files.list(source).slice(0, 1000) : [];
  for (const name of [...replaced, ...entries]) call.touch('write', `${target}/${name}`);
}
