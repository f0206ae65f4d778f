import { dirname } from 'node:path';
import type { Mount, MountPlan } from './plan.ts';

/** Hands bytes to bubblewrap, and returns the descriptor that it reads them from. */
export type Feed = (content: Uint8Array | string) => string;

function argumentsFor(path: string, mount: Mount, feed: Feed): string[] {
  switch (mount.kind) {
    case 'writable':
      return ['--bind', path, path];
    case 'shown':
    case 'locked':
      return ['--ro-bind', path, path];
    case 'private':
      return ['--tmpfs', path];
    case 'link':
      return ['--symlink', mount.target, path];
    case 'copy':
      return [mount.writable ? '--bind-data' : '--ro-bind-data', feed(mount.content), path];
    case 'hidden':
      if (mount.what === 'folder') return ['--tmpfs', path];
      return mount.what === 'file' ? ['--ro-bind-data', feed(''), path] : ['--ro-bind', '/dev/null', path];
  }
}

/** Bubblewrap's options for a plan. */
export function mountArguments(plan: MountPlan, feed: Feed): string[] {
  const words = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];
  // Root needs no capability to write the kernel's settings.
  if (process.getuid?.() === 0) words.push('--ro-bind', '/proc/sys', '/proc/sys');
  const pins = plan.pins();
  const outerFirst = [...plan.mounts].sort(([a], [b]) => a.length - b.length);
  for (const [path, mount] of outerFirst) {
    const own = argumentsFor(path, mount, feed);
    // A link in a folder that was shown later is there already.
    if (mount.kind !== 'link' || plan.kindAt(dirname(path)) === 'private') words.push(...own);
    const pinned = [...(pins.get(path) ?? [])].sort();
    // A mount point cannot be renamed, even under another mount. So the pins are covered again, and moving a file
    // between folders stays a rename within one mount.
    if (pinned.length > 0) words.push(...pinned.flatMap((folder) => ['--ro-bind', folder, folder]), ...own);
  }
  for (const [path, mount] of outerFirst) {
    if (mount.kind === 'hidden' && mount.what === 'folder') words.push('--remount-ro', path);
  }
  return words;
}
