import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { matchesBundle } from '../anchor/bundle-copy.ts';
import { anchorPaths } from '../anchor/paths.ts';
import { bundleDir, bundleId } from '../base/bundle.ts';
import { readIfPresent } from '../base/files.ts';
import type { Repository } from '../git/repository.ts';
import { GATE_HOOKS, hooksIn, isDispatcher, isExecutable } from './hook-files.ts';
import { type HooksSetting, hooksFolders } from './hooks-path.ts';

/** What git would really run in this worktree. `ruleseal install` puts right whatever is wrong here. */
export interface HooksState {
  /** The folder that git takes its hooks from, and the setting that says so. */
  folder: string;
  setting: HooksSetting | null;
  /** That folder is the anchor's. */
  attached: boolean;
  /** The anchor's gate hooks that are missing, altered or not executable. */
  brokenHooks: string[];
  /** The anchor's copy of the runtime: `current` is the running one, byte for byte; `different`, another version. */
  runtime: 'current' | 'different' | 'damaged' | 'missing';
  /** The Node that the hooks were installed with; null if it is gone, and they depend on PATH. */
  node: string | null;
  /** The user's own hooks, which run after the gate. */
  chained: { folder: string; hooks: string[] };
}

function runtimeState(repo: Repository): HooksState['runtime'] {
  const anchor = anchorPaths(repo.commonDir);
  const id = readIfPresent(anchor.current)?.toString().trim();
  if (id === undefined) return 'missing';
  const folder = join(anchor.runtimes, id);
  const needed = ['gate.cjs', 'ruleseal.cjs', 'hooks/gate.sh', 'hooks/node.sh'];
  if (!isExecutable(anchor.launcher) || needed.some((name) => !readIfPresent(join(folder, name))?.length))
    return 'damaged';
  if (id !== bundleId()) return 'different';
  return matchesBundle(folder) ? 'current' : 'damaged';
}

export function hooksState(repo: Repository): HooksState {
  const anchor = anchorPaths(repo.commonDir);
  const { active, own } = hooksFolders(repo);
  const runtime = runtimeState(repo);
  const dispatcher = readFileSync(join(bundleDir, 'hooks', 'dispatch'));
  const isSound = (path: string): boolean =>
    isExecutable(path) &&
    (runtime === 'different' ? isDispatcher(readFileSync(path)) : dispatcher.equals(readFileSync(path)));
  const node = readIfPresent(anchor.node)?.toString().replace(/\n$/, '');
  const folders = [active.folder, anchor.hooks];
  return {
    ...active,
    attached: folders.every(existsSync) && realpathSync(active.folder) === realpathSync(anchor.hooks),
    brokenHooks: GATE_HOOKS.filter((name) => !isSound(join(anchor.hooks, name))),
    runtime,
    node: node && isExecutable(node) ? node : null,
    chained: { folder: own.folder, hooks: hooksIn(own.folder) },
  };
}
