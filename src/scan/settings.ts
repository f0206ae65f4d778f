import { codeOf } from '../base/errors.ts';
import { HOST_PLATFORM } from '../base/platform.ts';
import { headPolicy } from '../clone/head-policy.ts';
import { splitFields } from '../git/names.ts';
import { Repository } from '../git/repository.ts';
import type { ScanOptions } from '../secrets/scan.ts';

/** What the repository says about a scan. The paths are absolute, with their folders' links resolved. */
export interface ScanSettings extends ScanOptions {
  /** Whether `secrets.ignore` covers the path. */
  excuses(path: string): boolean;
  gitIgnores(path: string): boolean;
}

const OUTSIDE: ScanSettings = { inlineAllow: true, excuses: () => false, gitIgnores: () => false };

function openRepository(): Repository | null {
  try {
    return new Repository();
  } catch (error) {
    if (codeOf(error) === 'no-repository') return null;
    throw error;
  }
}

/** The untracked files and whole folders that git ignores. */
function ignoredByGit(repo: Repository): Set<string> {
  const { stdout } = repo.run(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  return new Set(splitFields(stdout).map((path) => path.replace(/\/$/, '')));
}

/** The settings of the repository around the current folder, from its config at HEAD and never from the working copy. */
export async function loadScanSettings({ gitignore }: { gitignore: boolean }): Promise<ScanSettings> {
  const repo = openRepository();
  if (!repo?.workTree) return OUTSIDE;
  const { workTree, gitDir, commonDir } = repo;
  const { inline_allow, ignore } = (await headPolicy({ workTree, gitDir, commonDir })).config.secrets;
  const { PathPatterns } = await import('../core/policy/patterns.ts');
  const patterns = new PathPatterns(ignore);
  // Git writes C:/src where Node writes C:\src.
  const { portable } = HOST_PLATFORM;
  const inside = `${portable(repo.root)}/`;
  const relative = (path: string): string =>
    portable(path).startsWith(inside) ? portable(path).slice(inside.length) : '';
  let ignored: Set<string> | undefined;
  return {
    inlineAllow: inline_allow,
    excuses: (path) => relative(path) !== '' && patterns.excuses(relative(path)),
    gitIgnores(path) {
      if (!gitignore || relative(path) === '') return false;
      ignored ??= ignoredByGit(repo);
      return ignored.has(relative(path));
    },
  };
}
