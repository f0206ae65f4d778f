import {
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { copyBundle, placeFile } from '../anchor/bundle-copy.ts';
import { anchorPaths } from '../anchor/paths.ts';
import { bundleDir } from '../base/bundle.ts';
import { RulesealError } from '../base/errors.ts';
import { readIfPresent } from '../base/files.ts';
import { configuredTrust, parseFingerprints, TRUST_SETTING } from '../core/history/fingerprints.ts';
import { isWithin } from '../core/policy/layout.ts';
import type { Repository } from '../git/repository.ts';

export interface ServerInstallation {
  /** False if everything was in place already. */
  changed: boolean;
  hook: string;
  /** The server's own pre-receive hook, which now runs after ruleseal's. */
  chained: string | null;
  /** The keys that may adopt ruleseal here, or replace a lost key. */
  trust: string[];
}

const MARK = '# Written by `ruleseal install --server`.';

const isOurs = (hook: string): boolean => readIfPresent(hook)?.includes(MARK) ?? false;
const isThere = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;
const keptAs = (hook: string): string => `${hook}.before-ruleseal`;

function hookPath(repo: Repository): string {
  if (repo.text(['rev-parse', '--is-bare-repository']) !== 'true') {
    throw new RulesealError(
      'usage',
      '--server is for the bare repository that people push to, and this one is not bare.',
      'Run it there. In a clone, leave --server out.',
    );
  }
  const folder = repo.text(['rev-parse', '--path-format=absolute', '--git-path', 'hooks']);
  if (!isWithin(folder, repo.commonDir)) {
    throw new RulesealError(
      'config',
      `core.hooksPath has this repository take its hooks from ${folder}, which others may share.`,
      'Give it a folder of its own: git config core.hooksPath hooks',
    );
  }
  // Gitea and Forgejo rewrite the hook itself, and run whatever is in the folder beside it.
  const hook = join(folder, 'pre-receive');
  const runsFolder = existsSync(`${hook}.d`) && /\.d\b/.test(readIfPresent(hook)?.toString() ?? '') && !isOurs(hook);
  return runsFolder ? join(`${hook}.d`, 'ruleseal') : hook;
}

/** Gives the server's hook a second name, so that no push finds the first one missing. */
function keepHook(hook: string): void {
  if (isThere(keptAs(hook))) {
    throw new RulesealError(
      'conflict',
      `Neither ${hook} nor ${keptAs(hook)} is ruleseal's, and only one can be kept.`,
      'Merge them into the first, and remove the second.',
    );
  }
  if (lstatSync(hook).isSymbolicLink()) symlinkSync(readlinkSync(hook), keptAs(hook));
  else linkSync(hook, keptAs(hook));
}

/** Installs or upgrades the pre-receive hook of a bare repository. Keys in `trust` replace those that it had. */
export function installServerHook(
  repo: Repository,
  { trust = [] }: { trust?: readonly string[] } = {},
): ServerInstallation {
  const keys = parseFingerprints(trust).join(' ');
  const hook = hookPath(repo);
  const changes = [copyBundle(repo.commonDir)];
  if (keys && keys !== repo.setting(TRUST_SETTING)) {
    repo.run(['config', '--local', '--replace-all', TRUST_SETTING, keys]);
    changes.push(true);
  }
  mkdirSync(dirname(hook), { recursive: true });
  if (isThere(hook) && !isOurs(hook)) keepHook(hook);
  const script = readFileSync(join(bundleDir, 'hooks', 'pre-receive'));
  changes.push(placeFile(anchorPaths(repo.commonDir), hook, script, true));
  const chained = isThere(keptAs(hook)) ? keptAs(hook) : null;
  return { changed: changes.includes(true), hook, chained, trust: configuredTrust(repo) };
}

/** Takes the hook, the runtime and the trusted keys out, and puts back the hook that the server had. */
export function uninstallServerHook(repo: Repository): { changed: boolean; restored: string | null } {
  const hook = hookPath(repo);
  const { root } = anchorPaths(repo.commonDir);
  const changed = isOurs(hook) || existsSync(root);
  const restored = isOurs(hook) && isThere(keptAs(hook)) ? hook : null;
  if (restored) renameSync(keptAs(hook), hook);
  else if (isOurs(hook)) rmSync(hook);
  repo.run(['config', '--local', '--unset-all', TRUST_SETTING], { accept: [0, 5] });
  rmSync(root, { recursive: true, force: true });
  return { changed, restored };
}
