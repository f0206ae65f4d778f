import type { Clone } from '../../clone/clone.ts';
import { currentBranch } from '../../git/branches.ts';
import { ApprovalContext } from '../approval-context.ts';
import { draftStatement } from '../approve.ts';
import { examine, proposalSeed } from '../proposal-review.ts';
import { readProposal } from '../proposal-store.ts';
import { printableLink } from './links.ts';
import { publishedPage, repositoryClaims, signJob } from './sign-job.ts';

/** The link to a staged proposal on the published page. Null if the signed config names no page. */
export async function proposalLink(clone: Clone, id: string): Promise<string | null> {
  const { repo, reader } = clone;
  const page = await publishedPage(reader, (await clone.head()).snapshot);
  if (!page) return null;
  const context = await ApprovalContext.of(clone);
  const proposal = await readProposal(repo, context.pending.staged.tree, id);
  if (!proposal.record) return null;
  const { plans, started, refusals } = await examine(context, proposal);
  // The best plan is one that the default branch will accept.
  const plan = plans.find(({ passesFrom }) => passesFrom.at(-1) === context.bases.at(-1));
  const policy = plan?.passesFrom.at(-1)?.snapshot.policy;
  if (!plan || !policy || refusals.length > 0 || !context.allowsVersion2(plan.next)) return null;
  const { author, reason } = proposal.record;
  const job = await signJob(reader, {
    signed: started ?? (await draftStatement(context, plan, reason, proposalSeed(proposal))),
    ...{ policy, snapshots: [plan.base.snapshot, plan.next] },
    claims: { ...repositoryClaims(page), branch: currentBranch(repo) ?? undefined, proposal: id, author },
  });
  return job && printableLink(page.url, job);
}
