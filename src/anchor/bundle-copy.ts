import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bundleDir, bundleId } from '../base/bundle.ts';
import { readIfPresent, withTemporaryFolder, writeAtomic } from '../base/files.ts';
import { filesOfBundle, hashOfBundle, ownDamage, PATCHED_HASH } from './integrity.ts';
import { type AnchorPaths, anchorPaths, runningAnchor } from './paths.ts';

const ABANDONED_AFTER_MS = 60 * 60 * 1000;

/** The scripts in the anchor's `bin/`, each with the file of `hooks/` that it is a copy of. */
export const LAUNCHERS = {
  ruleseal: 'launcher',
  gate: 'launcher',
  'git-alias': 'git-alias',
  'ruleseal-hook': 'ruleseal-hook',
};

/** Whether a folder holds the files of the running runtime, byte for byte, and no other. */
function matchesBundle(folder: string): boolean {
  const names = filesOfBundle(bundleDir);
  const isSame = (name: string) => readIfPresent(join(folder, name))?.equals(readFileSync(join(bundleDir, name)));
  return names.every(isSame) && filesOfBundle(folder).length === names.length;
}

/** Writes one of the anchor's files in one step, unless it is already right. Returns whether it wrote. */
export function placeFile(anchor: AnchorPaths, path: string, content: string | Buffer, executable = false): boolean {
  const same = readIfPresent(path)?.equals(Buffer.from(content));
  if (same && (!executable || process.platform === 'win32' || statSync(path).mode & 0o100)) return false;
  writeAtomic(path, content, { mode: executable ? 0o755 : 0o644, scratch: anchor.scratch });
  return true;
}

function placeBundle(anchor: AnchorPaths, target: string): boolean {
  if (target === bundleDir || matchesBundle(target)) return false;
  mkdirSync(anchor.scratch, { recursive: true });
  mkdirSync(anchor.runtimes, { recursive: true });
  const prefix = join(anchor.scratch, 'runtime-');
  const files = filesOfBundle(bundleDir).map((name) => ({ name, bytes: readFileSync(join(bundleDir, name)) }));
  // The folder is renamed into place whole. Syncing each file would double the time of an install, so the hooks check
  // the files before they run them.
  withTemporaryFolder((holder) => {
    for (const { name, bytes } of files) {
      mkdirSync(dirname(join(holder, 'copy', name)), { recursive: true });
      writeFileSync(join(holder, 'copy', name), bytes);
    }
    try {
      renameSync(join(holder, 'copy'), target);
    } catch {
      // The folder is there already: damaged, or just put there by another install.
      for (const { name, bytes } of files) placeFile(anchor, join(target, name), bytes);
      const strays = filesOfBundle(target).filter((other) => !files.some(({ name }) => name === other));
      for (const name of strays) rmSync(join(target, name), { force: true });
    }
  }, prefix);
  return true;
}

function removeEntries(folder: string, doomed: (name: string, age: number) => boolean): void {
  if (!statSync(folder, { throwIfNoEntry: false })) return;
  for (const name of readdirSync(folder)) {
    const changed = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (doomed(name, Date.now() - changed)) rmSync(join(folder, name), { recursive: true, force: true });
  }
}

/**
 * Puts this runtime, the path of this Node and the launchers into the anchor, and makes the runtime current. A hook
 * that runs meanwhile sees the old runtime or the new one, whole. Returns whether anything changed.
 */
export function copyBundle(commonDir: string): boolean {
  // A damaged copy would write its damage over the hooks.
  const damage = ownDamage();
  if (damage) throw damage;
  const anchor = anchorPaths(commonDir);
  const id = bundleId();
  const previous = readIfPresent(anchor.current)?.toString().trim();
  const changes = [
    placeBundle(anchor, join(anchor.runtimes, id)),
    placeFile(anchor, anchor.node, `${process.execPath}\n`),
    ...Object.entries(LAUNCHERS).map(([name, script]) =>
      placeFile(anchor, join(anchor.bin, name), readFileSync(join(bundleDir, 'hooks', script)), true),
    ),
    placeFile(anchor, anchor.current, `${id}\n`),
  ];
  const hash = runningAnchor() === null ? hashOfBundle(bundleDir) : id;
  if (hash !== id) placeFile(anchor, join(anchor.runtimes, id, PATCHED_HASH), hash);
  if (previous !== id) {
    // The previous runtime stays, since a hook or an MCP server may still be loading from it.
    for (const folder of [anchor.runtimes, anchor.caches]) {
      removeEntries(folder, (name) => name !== id && name !== previous);
    }
    removeEntries(anchor.scratch, (_, age) => age > ABANDONED_AFTER_MS);
  }
  return changes.includes(true);
}
