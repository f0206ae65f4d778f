import { withOverlay } from '../../anchor/overlay.ts';
import type { Step } from '../../core/approval/step.ts';
import type { VerifiedStep } from '../../core/history/verification.ts';
import { Verifier } from '../../core/history/verifier.ts';
import { newestShared } from '../../git/branches.ts';
import type { Repository } from '../../git/repository.ts';
import type { SignJob } from '../../link/job.ts';
import { linkTo } from '../../link/pack.ts';
import { redactSecrets } from '../../secrets/redact.ts';
import { publishedPage, repositoryClaims } from './sign-job.ts';

import { unlessUnusable, Waiting } from './waiting.ts';

/** Where something waits for a signature. With no `link`, a proposal has all its signatures, and waits to be applied. */
export interface ReviewLink {
  proposal: string | null;
  link: string | null;
}

/** A link is printed in logs, and holds whole files. So there is none for a file with a secret. */
export function printableLink(page: string, job: SignJob): string | null {
  const hasSecret = [job.statement, ...job.contents].some((text) => redactSecrets(text).patterns.length > 0);
  return hasSecret ? null : linkTo(page, job);
}

/** A branch or its merge, as it was judged from the trusted commit `from`. */
export type Judged = Pick<VerifiedStep, 'from' | 'commit' | 'tree'>;

async function jobsFor(verifier: Verifier, step: Step, { from, commit }: Judged): Promise<Array<SignJob | null>> {
  const waiting = new Waiting(verifier, step);
  if (!step.passed) {
    // An approval that was signed in a clone names the files of the branch, and not those of its merge.
    const ends = [from && newestShared(verifier.repo, from, [commit]), commit];
    const others = await Promise.all(ends.map(async (end) => (await verifier.at(end)).snapshot));
    return [await unlessUnusable(waiting.ownChange(commit, others))];
  }
  const jobs: Array<SignJob | null> = [];
  // Only `review` in a clone can measure and replay a patch of the critic's.
  for (const proposal of await waiting.proposals())
    if (!proposal.record.critic) jobs.push(await unlessUnusable(waiting.proposed(proposal)));
  return jobs;
}

/** The links for a branch: one if it is refused, or else one for each proposal. None unless the trusted config names a page. */
export async function reviewLinks(
  verifier: Verifier,
  judged: Judged,
  branch: () => string | undefined,
): Promise<ReviewLink[]> {
  const trusted = await verifier.trusted(judged.from);
  const page = await publishedPage(verifier.reader, trusted.snapshot);
  if (!page) return [];
  const step = await verifier.step(trusted, await verifier.reader.read(verifier.repo.objects.tree(judged.tree)));
  return (await jobsFor(verifier, step, judged)).flatMap((job): ReviewLink[] => {
    if (!job) return [];
    const { proposal = null, needs } = job.claims;
    if (needs.length === 0) return [{ proposal, link: null }];
    const link = printableLink(page.url, {
      ...job,
      claims: { ...job.claims, ...repositoryClaims(page), branch: branch() },
    });
    return link ? [{ proposal, link }] : [];
  });
}

/** As `reviewLinks`. The objects that trying a proposal out makes go to a temporary folder. */
export function reviewLinksIn(
  repo: Repository,
  judged: Judged,
  branch: () => string | undefined,
): Promise<ReviewLink[]> {
  return withOverlay(repo, (overlay) => reviewLinks(new Verifier(overlay, {}), judged, branch));
}
