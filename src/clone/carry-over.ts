import { foldPath } from '../core/policy/fold.ts';
import { ProtectedPaths } from '../core/policy/protected-paths.ts';
import { mayMatter } from '../core/policy/relevance.ts';
import { type Checkout, gitVariables, OBJECT_ID } from '../git/checkout.ts';
import { EXACT_DIFF } from '../git/index-tree.ts';
import { splitFields } from '../git/names.ts';
import { runGit } from '../git/run.ts';
import { MODE } from '../git/tree.ts';
import type { GitAccess, HeadPolicy } from './policy-cache.ts';

/** The same policy for the commit at `stamp`, if the two commits differ in no file that it was read from. */
export function carryOver(
  policy: HeadPolicy,
  checkout: Checkout,
  stamp: string,
  { path, timeout }: GitAccess,
): HeadPolicy | undefined {
  if (policy.commit === null || policy.rulesFault) return undefined;
  const git = (...args: string[]): Buffer =>
    runGit(args, { cwd: checkout.workTree, env: gitVariables(checkout, path), timeout }).stdout;
  const paths = new ProtectedPaths(policy.config, policy.source, policy.reached);
  const specFiles = policy.specFiles.map(foldPath);
  try {
    const commit = OBJECT_ID.test(stamp) ? stamp : git('rev-parse', '--verify', 'HEAD').toString().trim();
    // Each change is ":<old mode> <new mode> <old id> <new id> <status>\0<path>\0".
    const fields = splitFields(
      git('diff-tree', '-r', '-z', '--no-renames', ...EXACT_DIFF, policy.commit, commit, '--'),
    );
    for (let index = 0; index < fields.length; index += 2) {
      const modes = fields[index]?.slice(1).split(' ', 2) ?? [];
      const changed = fields[index + 1] ?? '';
      // A spec may lead through an exempt link to an exempt file, which the gate does not watch.
      const mayBeSpec = modes.includes(MODE.link) || specFiles.includes(foldPath(changed));
      if (mayBeSpec || mayMatter(paths, changed, modes)) return undefined;
    }
    return { ...policy, commit };
  } catch {
    // Git may have pruned the old commit. Compiling the policy reports any other fault.
    return undefined;
  }
}
