import { invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { checkPaths } from '../../clone/checks.ts';
import type { Clone } from '../../clone/clone.ts';
import { pendingCommit } from '../../gate/staged.ts';
import { findOffers, stageOffers } from '../../offers/offers.ts';
import { soundChecks } from '../../offers/orphans.ts';
import { enforcedText, sentencesText } from '../checks/wording.ts';
import { paragraphs } from './wording.ts';

/** For `init --yes`: stages a check for each sentence that can have one. Returns what could not be read. */
export async function stageFoundChecks(clone: Clone): Promise<string[]> {
  const pending = await pendingCommit(clone);
  const { offers, warnings } = await findOffers(clone, pending.staged);
  if (offers.length > 0) await stageOffers(clone, pending, offers);
  return warnings;
}

/** What `init` says about checks: the sentences that this commit enforces, or else those that could be enforced. */
export async function checksSummary(
  clone: Clone,
  { isSigned, isDryRun }: { isSigned: boolean; isDryRun: boolean },
  colours: Colours,
): Promise<{ text: string | false; checks: Array<{ path: string; rule: string; source: string }> }> {
  const { head, staged } = await pendingCommit(clone);
  const old = checkPaths(head.snapshot);
  const added = (await soundChecks(clone.reader, staged)).filter(({ path }) => !old.includes(path));
  const checks = added.map(({ path, check: { rule, source } }) => ({ path, rule, source }));
  const run = invocation(clone.repo.commonDir);
  if (added.length > 0) {
    const limit = `The built-in reader misses many rules. To let a model find more: ${run} enforce --backend claude`;
    const list = enforcedText(
      added.map(({ check }) => check),
      isSigned,
      colours,
    );
    return { checks, text: paragraphs(colours.dim(limit), list) };
  }
  const open = (await findOffers(clone, staged)).offers.flatMap(({ action, check }) =>
    action === 'add' ? [check] : [],
  );
  const command = `${run} enforce${isDryRun ? ' --dry-run' : ''}`;
  return { checks, text: open.length > 0 && `${sentencesText(open).phrase} can be enforced. To see how: ${command}` };
}
