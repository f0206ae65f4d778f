import { mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { anchorPaths } from '../../anchor/paths.ts';
import { readIfPresent } from '../../base/files.ts';
import type { Checkout } from '../../git/checkout.ts';
import { gitVariables } from '../../git/checkout.ts';
import { splitFields } from '../../git/names.ts';
import { runGit } from '../../git/run.ts';
import { statsOf } from '../paths.ts';
import type { Placeholder, Placeholders } from '../placeholders.ts';
import { namesIn } from './home.ts';
import type { MountPlan } from './plan.ts';
import { reserve } from './reserve.ts';

/** What in a git folder decides the programs that git runs. */
function controlFiles({ commonDir, gitDir }: Checkout): Placeholder[] {
  return [
    ...['hooks', 'info', 'modules'].map((name) => ({ path: join(commonDir, name) })),
    { path: join(commonDir, 'config'), content: '' },
    // A file, so that no other ruleseal takes it for an anchor and writes there.
    { path: anchorPaths(commonDir).root, content: '' },
    ...[commonDir, gitDir].flatMap((folder) => [
      { path: join(folder, 'config.worktree'), content: '' },
      // This file sends git to another folder for its config and hooks. Git refuses an empty one.
      { path: join(folder, 'commondir'), content: '.\n' },
    ]),
  ];
}

/** Every hooks folder and config file that git's settings name. Any of them may lie in the working tree. */
function namedBySettings(checkout: Checkout, home: string, path: string): { hooks: string[]; configs: Placeholder[] } {
  const options = { cwd: checkout.workTree, env: gitVariables(checkout, path) };
  const fields = splitFields(runGit(['config', '-z', '--list', '--show-origin', '--includes'], options).stdout);
  const locate = (from: string, value: string): string => resolve(from, value.replace(/^~(?=\/)/, home));
  const hooks = new Set([join(checkout.commonDir, 'hooks')]);
  const configs = new Set<string>();
  for (let index = 0; index < fields.length; index += 2) {
    const origin = /^file:(.*)/s.exec(fields[index] ?? '')?.[1];
    const file = origin && resolve(checkout.workTree, origin);
    const [, key = '', value] = /^(.*?)\n(.+)/s.exec(fields[index + 1] ?? '') ?? [];
    if (file) configs.add(file);
    if (value && key === 'core.hookspath') hooks.add(locate(checkout.workTree, value));
    if (value && file && /^include(if\..*)?\.path$/.test(key)) configs.add(locate(dirname(file), value));
  }
  return { hooks: [...hooks], configs: [...configs].map((path) => ({ path, content: '' })) };
}

/** Git's folders are read-only. With `allowCommit`, only what git would obey or run stays so. */
export async function mountGit(
  plan: MountPlan,
  placeholders: Placeholders,
  checkout: Checkout,
  { allowCommit, home, trustedPath }: { allowCommit: boolean; home: string; trustedPath: string },
): Promise<void> {
  const { commonDir, gitDir } = checkout;
  plan.set(commonDir, { kind: allowCommit ? 'writable' : 'locked' });
  if (allowCommit) {
    plan.lock(join(commonDir, 'worktrees'));
    plan.set(gitDir, { kind: 'writable' });
    plan.lock(join(gitDir, 'gitdir'));
    await reserve(plan, placeholders, controlFiles(checkout));
  }

  const { hooks, configs } = namedBySettings(checkout, home, trustedPath);
  // Hooks are often links to scripts in the working tree.
  const scripts = hooks.flatMap((folder) => namesIn(folder).map((name) => `${folder}/${name}`));
  await reserve(plan, placeholders, [...hooks.map((path) => ({ path })), ...configs]);
  for (const path of scripts) if (statsOf(path)?.isSymbolicLink()) plan.lock(path);
  for (const path of [...hooks, ...configs.map((config) => config.path)]) plan.show(path);

  const anchor = anchorPaths(commonDir);
  if (!statsOf(anchor.root)?.isDirectory()) return;
  for (const folder of [anchor.state, anchor.scratch]) mkdirSync(folder, { recursive: true });
  plan.set(anchor.state, { kind: 'writable' });
  plan.set(anchor.scratch, { kind: 'private' });
}

/** The key that `approve` last signed with in this clone. */
export function approverKeyOf({ commonDir }: Checkout): string | undefined {
  return readIfPresent(anchorPaths(commonDir).approverKey)?.toString().trim() || undefined;
}

/** Has git in the sandbox ignore these folders of the working tree, which `git clean` could not remove. */
export function excludeFromGit(plan: MountPlan, { commonDir }: Checkout, folders: readonly string[]): void {
  const path = join(commonDir, 'info', 'exclude');
  const own = readIfPresent(path);
  if (!own || folders.length === 0) return;
  const lines = folders.map((folder) => `\n/${folder.replace(/[\\*?[ ]/g, '\\$&')}/`).join('');
  plan.set(path, { kind: 'copy', content: Buffer.concat([own, Buffer.from(`${lines}\n`)]), writable: false });
}
