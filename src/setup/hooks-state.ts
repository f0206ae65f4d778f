import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { LAUNCHERS } from '../anchor/bundle-copy.ts';
import { GATE_HOOKS } from '../anchor/gate-watch.ts';
import { PLACE } from '../anchor/git-settings.ts';
import { isIntact } from '../anchor/integrity.ts';
import { type AnchorPaths, anchorPaths } from '../anchor/paths.ts';
import { bundleDir, bundleId } from '../base/bundle.ts';
import { readIfPresent } from '../base/files.ts';
import { isExecutable } from '../base/programs.ts';
import type { Repository } from '../git/repository.ts';
import { hooksIn } from './hook-files.ts';
import { type HooksSetting, hooksFolders } from './hooks-path.ts';

/** What git would really run in this worktree. `ruleseal install` puts right whatever is wrong here. */
export interface HooksState {
  /** The folder that git takes its hooks from, and the setting that says so. */
  folder: string;
  setting: HooksSetting | null;
  /** That folder is the anchor's. */
  attached: boolean;
  /** The anchor's gate hooks that are missing, altered or not executable, and its git settings that are damaged. */
  brokenHooks: string[];
  /** The anchor's copy of the runtime: `current` is the running one, byte for byte; `different`, another version. */
  runtime: 'current' | 'different' | 'damaged' | 'missing';
  /** The Node that the hooks were installed with; null if it is gone, and they depend on PATH. */
  node: string | null;
  /** The user's own hooks, which run after the gate. */
  chained: { folder: string; hooks: string[] };
}

function isInPlace(path: string, script: string, runtime: string): boolean {
  const original = readIfPresent(join(runtime, 'hooks', script));
  return original !== null && isExecutable(path) && readFileSync(path).subarray(0, original.length).equals(original);
}

function runtimeState(anchor: AnchorPaths, id: string | undefined): HooksState['runtime'] {
  if (id === undefined) return 'missing';
  const folder = join(anchor.runtimes, id);
  if (!/^[0-9a-f]{16}$/.test(id) || !isIntact(folder)) return 'damaged';
  // An older release lacks some of the launchers.
  const launchers = Object.entries(LAUNCHERS).filter(([, script]) => existsSync(join(folder, 'hooks', script)));
  if (!launchers.every(([name, script]) => isInPlace(join(anchor.bin, name), script, folder))) return 'damaged';
  return id === bundleId() ? 'current' : 'different';
}

/** The files of `places/` that are damaged. Without them the gate is off in linked worktrees. */
function damagedPlaces({ root }: AnchorPaths): string[] {
  const names = existsSync(join(root, 'places')) ? readdirSync(join(root, 'places')) : [];
  return names.map((name) => `places/${name}`).filter((name) => !PLACE.test(readFileSync(join(root, name), 'utf8')));
}

export function hooksState(repo: Repository): HooksState {
  const anchor = anchorPaths(repo.commonDir);
  const { active, own } = hooksFolders(repo);
  const id = readIfPresent(anchor.current)?.toString().replace(/\n$/, '');
  const runtime = runtimeState(anchor, id);
  const source = runtime === 'different' ? join(anchor.runtimes, id ?? '') : bundleDir;
  const node = readIfPresent(anchor.node)?.toString().replace(/\n$/, '');
  const folders = [active.folder, anchor.hooks];
  return {
    ...active,
    attached: folders.every(existsSync) && realpathSync(active.folder) === realpathSync(anchor.hooks),
    brokenHooks: [
      ...GATE_HOOKS.filter((name) => !isInPlace(join(anchor.hooks, name), 'dispatch', source)),
      ...damagedPlaces(anchor),
    ],
    runtime,
    node: node && isExecutable(node) ? node : null,
    chained: { folder: own.folder, hooks: hooksIn(own.folder) },
  };
}
