import type { ApprovalContext } from '../review/approval-context.ts';
import { movesOf } from '../review/patch.ts';
import { type Examined, examine, offerFor } from '../review/proposal-review.ts';
import { missingWith, type SignerOptions } from '../review/signer.ts';
import { findOffers, offerEdits } from './offers.ts';

/**
 * The proposal together with the checks that match its instructions, if this reviewer's signature alone approves that.
 * Otherwise it stays as it is: others sign it as it was proposed, and the critic's proposals bring their own checks.
 */
export async function withOffers(
  context: ApprovalContext,
  examined: Examined,
  options: SignerOptions,
): Promise<Examined> {
  const { proposal, plans, started, moves } = examined;
  const [{ clone, pending }, [plan]] = [context, plans];
  if (!plan || started || proposal.record.critic) return examined;
  const { offers } = await findOffers(clone, plan.next, { since: pending.staged });
  const added = await movesOf(pending.staged.tree, offerEdits(clone.repo, offers));
  if (added.length === 0 || added.some(({ path }) => moves.some((move) => move.path === path))) return examined;
  const extended = await examine(context, proposal, [...moves, ...added]);
  const offer = await offerFor(context, extended, options);
  const isEnough = 'signer' in offer && missingWith(context, offer.plan, [offer.signer.key.publicKey]).length === 0;
  return isEnough ? extended : examined;
}
