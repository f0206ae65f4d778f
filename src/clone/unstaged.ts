import type { ProtectedPaths } from '../core/policy/protected-paths.ts';
import { splitFields } from '../git/names.ts';
import type { Repository } from '../git/repository.ts';

/** The rule files whose working copy differs from the index, or that git doesn't track yet. */
export function unstagedRuleFiles(repo: Repository, paths: ProtectedPaths): string[] {
  const listing = repo.run(['ls-files', '-z', '--modified', '--others', '--exclude-standard']).stdout;
  return [...new Set(splitFields(listing))].filter((path) => paths.protectionOf(path.replace(/\/$/, ''))).sort();
}
