import { isContentFault, RulesealError } from '../base/errors.ts';
import type { Clone } from '../clone/clone.ts';
import { readSpecs } from '../clone/specs.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import { parseAnswer } from '../critic/answer.ts';
import { isNamed, openInquiry } from '../critic/miss-context.ts';
import { type PatchResult, refusedTrial, tryAnswer } from '../critic/trial.ts';
import { saveProposal } from '../review/proposals.ts';
import { redactSecrets } from '../secrets/redact.ts';

type Request = Parameters<typeof openInquiry>[2] & {
  patch: string;
  diagnosis?: string | undefined;
  command?: string | undefined;
};

/** True if the patch names a file that is not a spec, so that the critic's cap and cases don't apply to it. */
async function leavesTheSpecs(clone: Clone, head: Snapshot, patch: string): Promise<boolean> {
  const specs = await readSpecs(clone.reader, head).catch((error: unknown) => {
    // A spec that cannot be read has no cases to replay, and its repair must be possible.
    if (isContentFault(error)) return [];
    throw error;
  });
  const { files } = parseAnswer(patch);
  // A rename or a new mode has no `---` and `+++` lines.
  if (files.length === 0) return /^diff --git /m.test(patch) && !/^@@/m.test(patch);
  return files.some((file) => !specs.some((spec) => isNamed(spec, file)));
}

/** Saves a patch as a proposal. One to a spec file goes through the critic's checks first. */
export async function proposeRuleChange(clone: Clone, head: Snapshot, request: Request): Promise<PatchResult> {
  const { patch, diagnosis, command, ...miss } = request;
  if (command) Object.assign(miss, { action: undefined, call: { verb: 'run', subject: command, expect: miss.expect } });
  if (command || miss.spec || miss.action || miss.expect || !(await leavesTheSpecs(clone, head, patch)))
    return tryAnswer(await openInquiry(clone, head, miss), patch, 'mcp', diagnosis);
  const reason = redactSecrets([miss.miss, diagnosis].filter(Boolean).join(' ')).text;
  try {
    const saved = await saveProposal(clone, { reason, patch: Buffer.from(patch) });
    return { ...refusedTrial(''), id: saved.id, patch: redactSecrets(saved.patch).text, refusals: [] };
  } catch (error) {
    if (!(error instanceof RulesealError) || ['git', 'io'].includes(error.code)) throw error;
    return refusedTrial(redactSecrets([error.message, error.next].filter(Boolean).join(' ')).text);
  }
}
