import { RulesealError } from '../base/errors.ts';
import type { FileEdit } from '../git/index-tree.ts';
import type { ApprovalContext } from '../review/approval-context.ts';
import { plansFor } from '../review/plan.ts';
import { chooseSigner, missingWith, type Signer } from '../review/signer.ts';
import type { KeyOptions } from '../signing/sign.ts';
import { type Offer, offerEdits } from './offers.ts';

/**
 * The signer whose one signature covers the staged change and the offers, with the edits that the offers make. Null if
 * the checks would need a signature that the staged change alone does not.
 */
export async function signerWithOffers(
  context: ApprovalContext,
  alone: Signer,
  offers: readonly Offer[],
  options: KeyOptions,
): Promise<{ signer: Signer; edits: FileEdit[] } | null> {
  if (offers.length === 0) return { signer: alone, edits: [] };
  const edits = offerEdits(context.clone.repo, offers);
  const lacking = (signer: Signer): string => JSON.stringify(missingWith(context, signer.plan, [signer.key.publicKey]));
  try {
    const signer = chooseSigner(
      context,
      await plansFor(context, await context.edit(context.pending.staged, edits)),
      options,
    );
    return lacking(signer) === lacking(alone) ? { signer, edits } : null;
  } catch (error) {
    if (error instanceof RulesealError && error.code === 'key') return null;
    throw error;
  }
}
