import { codeOf } from '../../base/errors.ts';
import { visible } from '../../base/text.ts';
import { changedRecords, childrenOf } from '../../core/approval/records.ts';
import type { Verification } from '../../core/history/verification.ts';
import { PATCH_FILE, PROPOSAL_FILE, PROPOSALS_DIR, RECORD_ID } from '../../core/policy/layout.ts';
import { newestShared } from '../../git/branches.ts';
import type { Repository } from '../../git/repository.ts';
import { type Entry, isRegularFile, Tree } from '../../git/tree.ts';
import { MAX_PATCH_BYTES } from '../../review/patch.ts';
import { MAX_PROPOSAL_BYTES, parseProposal } from '../../review/proposal-format.ts';
import { PRIVATE_KEY } from '../../secrets/patterns.ts';
import { redactSecrets } from '../../secrets/redact.ts';

/** A proposal that a pull request brings. All of it is its author's claim, made safe to print. */
export interface WaitingProposal {
  id: string;
  reason: string;
  /** The lines of its patch, and last a note if they are cut short. */
  diff: string[];
}

const MAX_PROPOSALS = 10;
const MAX_LINES = 200;
const MAX_LINE_CHARACTERS = 1000;
const MAX_READ_BYTES = 256 * 1024;

function diffOf(patch: Buffer): string[] {
  const { text, patterns } = redactSecrets(patch.toString('utf8', 0, MAX_READ_BYTES));
  // The signs at the start of a patch's lines can keep a key's material from being found whole.
  const hasKey = patterns.includes(PRIVATE_KEY) || text.includes('PRIVATE KEY');
  const safe = hasKey ? text.replace(/[A-Za-z0-9+/=]{24,}/g, `[redacted:${PRIVATE_KEY}]`) : text;
  const lines = safe
    .trimEnd()
    .split(/\r?\n/)
    .filter((line) => !/^(?:diff --git|index) /.test(line));
  const shown = lines
    .slice(0, MAX_LINES)
    .map((line) => visible(line.length > MAX_LINE_CHARACTERS ? `${line.slice(0, MAX_LINE_CHARACTERS)}…` : line));
  return lines.length > MAX_LINES || patch.length > MAX_READ_BYTES ? [...shown, '… (the patch goes on)'] : shown;
}

/** Null for one that is rejected, cannot be read, or only gathers signatures for a change that the branch has. */
async function readWaiting({ objects }: Repository, id: string, folder: Entry): Promise<WaitingProposal | null> {
  const files = await childrenOf(folder);
  const [description, change] = [files.get(PROPOSAL_FILE), files.get(PATCH_FILE)];
  if (!isRegularFile(description) || !isRegularFile(change)) return null;
  try {
    const { reason, rejected } = parseProposal(await objects.blob(description.oid, PROPOSAL_FILE, MAX_PROPOSAL_BYTES));
    const patch = await objects.blob(change.oid, PATCH_FILE, MAX_PATCH_BYTES);
    return rejected || patch.length === 0
      ? null
      : { id, reason: visible(redactSecrets(reason).text), diff: diffOf(patch) };
  } catch (error) {
    if (codeOf(error) !== 'format' && codeOf(error) !== 'limit') throw error;
    return null;
  }
}

/** The first proposals that a pull request adds or changes, and that still wait. */
export async function waitingProposals(
  repo: Repository,
  { mode, base, head }: Verification,
): Promise<WaitingProposal[]> {
  const fork = mode === 'base' && base ? newestShared(repo, base, [head]) : null;
  if (!fork) return [];
  const treeOf = async (commit: string): Promise<Tree> => (await repo.objects.commit(commit))?.tree ?? Tree.empty;
  const found: WaitingProposal[] = [];
  for (const [id, , folder] of await changedRecords(PROPOSALS_DIR, await treeOf(fork), await treeOf(head))) {
    const proposal = folder && RECORD_ID.test(id) && (await readWaiting(repo, id, folder));
    if (proposal && found.push(proposal) === MAX_PROPOSALS) break;
  }
  return found;
}

export function waitingWarning({ id }: WaitingProposal, command: string): string {
  const short = id.slice(0, 8);
  return `Proposal ${short} is not approved, so merging it changes no rule. An approver applies it with: ${command} review ${short}`;
}
