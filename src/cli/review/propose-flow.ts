import { invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { RulesealError } from '../../base/errors.ts';
import { visible } from '../../base/text.ts';
import type { Clone } from '../../clone/clone.ts';
import type { Runtime } from '../../core/policy/config/guardrails.ts';
import { PROPOSALS_DIR } from '../../core/policy/layout.ts';
import { diffRules } from '../../diff/rule-diff.ts';
import { ApprovalContext } from '../../review/approval-context.ts';
import { MAX_PATCH_BYTES } from '../../review/patch.ts';
import { saveProposal } from '../../review/proposals.ts';
import { proposeStaged } from '../../review/set-aside.ts';
import { proposalLink } from '../../review/web/proposal-link.ts';
import { EXIT, type Report } from '../command.ts';
import { capped } from '../gate/step-text.ts';
import { readPatchBytes } from '../input.ts';
import { renderSummary } from './diff-view.ts';
import { keptWarnings, paragraphs, shortId } from './wording.ts';

interface Saved {
  id: string;
  paths: string[];
  isStaged: boolean;
}

async function saved(clone: Clone, { id, paths, isStaged }: Saved, summary: string, colours: Colours): Promise<Report> {
  const link = isStaged ? await proposalLink(clone, id) : null;
  const next = isStaged ? 'Commit and push as usual.' : 'The git folder is read-only here, so it is not staged.';
  const text = paragraphs(
    `${colours.green('✔')} Proposal ${shortId(id)} is saved${isStaged ? ' and staged' : ''}. The rules stay as they were until it is approved.`,
    summary,
    `  ${next} An approver runs: ${invocation(clone.repo.commonDir)} review ${shortId(id)}`,
    link !== null && `  Or, once it is pushed, signs with a passkey:\n  ${link}`,
  );
  return { exitCode: EXIT.passed, text, data: { id, folder: `${PROPOSALS_DIR}/${id}`, paths, link } };
}

export async function proposeChange(clone: Clone, reason: string, colours: Colours): Promise<Report> {
  const context = await ApprovalContext.of(clone);
  const { id, rest, kept } = await proposeStaged(context, reason);
  const diffs = await diffRules(rest, context.pending.staged, clone.reader);
  const paths = diffs.map(({ path }) => path);
  return {
    ...(await saved(clone, { id, paths, isStaged: true }, renderSummary(diffs, colours), colours)),
    warnings: keptWarnings(kept),
  };
}

export async function proposePatch(clone: Clone, file: string, reason: string, colours: Colours): Promise<Report> {
  const patch = await readPatchBytes(file, MAX_PATCH_BYTES);
  if (!patch) throw new RulesealError('limit', `The patch has more than ${MAX_PATCH_BYTES} bytes.`);
  const proposal = await saveProposal(clone, { reason, patch }, { stage: true });
  return saved(clone, proposal, capped(proposal.paths.map((path) => `  ${visible(path)}`)).join('\n'), colours);
}

export async function proposeCommand(
  clone: Clone,
  { pattern, reason, agent }: { pattern: string; reason: string; agent?: Runtime },
  colours: Colours,
): Promise<Report> {
  const { proposeAllowed } = await import('../../review/allow-entry.ts');
  const { id, file, isEnforced, isStaged } = await proposeAllowed(clone, pattern, reason, agent);
  const warnings = isEnforced ? [] : ['The list has no effect until guardrails.shell.default is "deny".'];
  return {
    ...(await saved(clone, { id, paths: [file], isStaged }, `  ${file}: allow ${visible(pattern)}`, colours)),
    warnings,
  };
}
