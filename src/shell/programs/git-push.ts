import type { Call } from '../call.ts';
import { isGlob, isKnown } from '../marks.ts';
import { Options } from '../options.ts';
import { checkNoVerify } from './git-settings.ts';
import { hasRef } from './git-worktree.ts';

const OPTIONS = `-o= --push-option= --repo= --receive-pack= --exec= --force --force-with-lease --mirror --delete --no-verify
  --dry-run --all --branches --tags`;

/** The branch on the remote that a refspec changes: `fix` for `HEAD:refs/heads/fix`. */
const branchOf = (refspec: string): string => refspec.replace(/^.*:/s, '').replace(/^(?:refs\/)?heads\//, '');

/** The remote's default branch as the clone recorded it. With no record, `develop` may be the one too. */
function isDefaultBranch({ files }: Call, remote: string, branch: string): boolean {
  const recorded = [remote, 'origin']
    .map(
      (name) =>
        /^ref: refs\/remotes\/[^/]+\/(.+)/.exec(
          files.textOf(`${files.commonDir}/refs/remotes/${name}/HEAD`) ?? '',
        )?.[1],
    )
    .find(Boolean);
  return ['main', 'master', 'trunk', recorded ?? 'develop'].includes(branch);
}

function namesSideBranch(call: Call, remote: string, refspec: string): boolean {
  const branch = branchOf(refspec);
  if (!isKnown(branch) || isGlob(branch) || /^(?:|head|@.*|refs\/.*|tags?(?:\/.*)?)$|\*/i.test(branch)) return false;
  return !isDefaultBranch(call, remote, branch) && !hasRef(call, `refs/tags/${branch}`);
}

export function push(call: Call, args: string[]): void {
  const options = new Options(args, OPTIONS);
  const remote = options.value('--repo') ?? options.operands[0] ?? 'origin';
  const refspecs = options.operands.slice(options.has('--repo') ? 0 : 1);
  checkNoVerify(call, options);
  if (options.has('-f', '--force', '--mirror') || refspecs.some((refspec) => /^\+./.test(refspec))) {
    call.flag('force-push', 'it overwrites the history of a remote branch');
  } else if (options.has('--force-with-lease')) {
    const named = refspecs.length > 0 && !options.has('--all', '--branches', '--tags');
    if (!named || !refspecs.every((refspec) => namesSideBranch(call, remote, refspec)))
      call.flag('force-with-lease', 'it overwrites the default branch, a tag, or a branch that it does not name');
  }
  const deleted = refspecs.filter((refspec) => options.has('-d', '--delete') || refspec.startsWith(':'));
  if (deleted.some((refspec) => isDefaultBranch(call, remote, branchOf(refspec)))) {
    call.flag('delete-main-branch', 'it deletes the main branch of a remote');
  }
}
