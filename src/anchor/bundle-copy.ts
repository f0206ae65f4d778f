import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bundleDir, bundleId } from '../base/bundle.ts';
import { readIfPresent, withTemporaryFolder, writeAtomic } from '../base/files.ts';
import { type AnchorPaths, anchorPaths } from './paths.ts';

const ABANDONED_AFTER_MS = 60 * 60 * 1000;

function bundleFiles(): string[] {
  const names = readdirSync(bundleDir, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => statSync(join(bundleDir, name)).isFile());
}

/** Whether a folder holds every file of the running runtime, byte for byte. */
export function matchesBundle(folder: string): boolean {
  return bundleFiles().every((name) => readIfPresent(join(folder, name))?.equals(readFileSync(join(bundleDir, name))));
}

/** Writes one of the anchor's files in one step, unless it is already right. Returns whether it wrote. */
export function placeFile(anchor: AnchorPaths, path: string, content: string | Buffer, executable = false): boolean {
  const same = readIfPresent(path)?.equals(Buffer.from(content));
  if (same && (!executable || process.platform === 'win32' || statSync(path).mode & 0o100)) return false;
  writeAtomic(path, content, { mode: executable ? 0o755 : 0o644, scratch: anchor.scratch });
  return true;
}

function placeBundle(anchor: AnchorPaths, target: string): boolean {
  if (matchesBundle(target)) return false;
  mkdirSync(anchor.scratch, { recursive: true });
  mkdirSync(anchor.runtimes, { recursive: true });
  const prefix = join(anchor.scratch, 'runtime-');
  const files = bundleFiles().map((name) => ({ name, bytes: readFileSync(join(bundleDir, name)) }));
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
  const anchor = anchorPaths(commonDir);
  const id = bundleId();
  const previous = readIfPresent(anchor.current)?.toString().trim();
  const launcher = readFileSync(join(bundleDir, 'hooks', 'launcher'));
  const changes = [
    placeBundle(anchor, join(anchor.runtimes, id)),
    placeFile(anchor, anchor.node, `${process.execPath}\n`),
    placeFile(anchor, anchor.launcher, launcher, true),
    placeFile(anchor, join(dirname(anchor.launcher), 'gate'), launcher, true),
    placeFile(anchor, anchor.current, `${id}\n`),
  ];
  if (previous !== id) {
    // The previous runtime stays, since a hook or an MCP server may still be loading from it.
    for (const folder of [anchor.runtimes, anchor.caches]) {
      removeEntries(folder, (name) => name !== id && name !== previous);
    }
    removeEntries(anchor.scratch, (_, age) => age > ABANDONED_AFTER_MS);
  }
  return changes.includes(true);
}
