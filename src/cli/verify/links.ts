import { readFileSync } from 'node:fs';
import { messageOf } from '../../base/errors.ts';
import { visible } from '../../base/text.ts';
import { BRANCHES, type PushFinding } from '../../core/history/push.ts';
import type { Verification } from '../../core/history/verification.ts';
import { Verifier } from '../../core/history/verifier.ts';
import { mergeResult } from '../../git/merge.ts';
import type { Repository } from '../../git/repository.ts';
import type { ReviewLink } from '../../review/web/links.ts';
import { publishedPage } from '../../review/web/sign-job.ts';

function isFromFork(): boolean {
  const { GITHUB_EVENT_PATH, CI_MERGE_REQUEST_SOURCE_PROJECT_ID, CI_MERGE_REQUEST_PROJECT_ID } = process.env;
  if (!GITHUB_EVENT_PATH) return CI_MERGE_REQUEST_SOURCE_PROJECT_ID !== CI_MERGE_REQUEST_PROJECT_ID;
  const { head, base } = JSON.parse(readFileSync(GITHUB_EVENT_PATH, 'utf8')).pull_request ?? {};
  return head?.repo?.full_name !== base?.repo?.full_name;
}

/** The branch whose tip is `commit`, if there is just one. */
function branchAt(repo: Repository, commit: string): string | undefined {
  const refs = repo.text([
    'for-each-ref',
    '--format=%(refname)',
    `--points-at=${commit}`,
    'refs/heads',
    'refs/remotes',
  ]);
  const [name, other] = new Set(refs.split('\n').map((ref) => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, '')));
  return other ? undefined : name || undefined;
}

/** The branch to commit a signature to. A fork's branch is not in this repository, and one of the same name may be. */
function headBranch(repo: Repository, head: string): string | undefined {
  const named = process.env.GITHUB_HEAD_REF || process.env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME;
  if (!named) return branchAt(repo, head);
  return isFromFork() ? undefined : named;
}

/** Links are a convenience: a failure to make one is a warning, and changes no verdict. */
async function linksFor(
  repo: Repository,
  from: string | null,
  warn: (warning: string) => void,
  make: (links: typeof import('../../review/web/links.ts'), verifier: Verifier) => Promise<ReviewLink[]>,
): Promise<ReviewLink[]> {
  try {
    const verifier = new Verifier(repo, {});
    const page = await publishedPage(verifier.reader, (await verifier.trusted(from)).snapshot);
    return page ? await make(await import('../../review/web/links.ts'), verifier) : [];
  } catch (error) {
    warn(`No link to the review page could be made: ${visible(messageOf(error))}`);
    return [];
  }
}

/** What a pull request leaves to sign on the published page. */
export async function pullRequestLinks(repo: Repository, result: Verification): Promise<ReviewLink[]> {
  const { mode, base, head, steps, warnings } = result;
  if (mode !== 'base' || !base) return [];
  return linksFor(
    repo,
    base,
    (warning) => warnings.push(warning),
    ({ reviewLinksIn }) => {
      const tree = steps[0]?.tree ?? mergeResult(repo, base, head).tree;
      return reviewLinksIn(repo, { from: base, commit: head, tree }, () => headBranch(repo, head));
    },
  );
}

/** The link for a pushed branch that cannot be merged yet, or for the branch whose merge is refused. */
export async function pushLinks({ repo, warnings }: Verifier, finding: PushFinding): Promise<ReviewLink[]> {
  const [step, second] = 'steps' in finding ? finding.steps : [];
  if (!step || second) return [];
  return linksFor(
    repo,
    step.from,
    (warning) => warnings.add(warning),
    async ({ reviewLinks }, verifier) => {
      const commit = finding.refused ? (await repo.objects.commit(`${step.commit}^2`))?.oid : step.commit;
      const branch = finding.refused ? commit && branchAt(repo, commit) : finding.ref.replace(BRANCHES, '');
      return commit && branch ? reviewLinks(verifier, { ...step, commit }, () => branch) : [];
    },
  );
}
