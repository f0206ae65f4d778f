import { RulesealError } from '../base/errors.ts';
import { approvalsIn, readStatement } from '../core/approval/records.ts';
import type { Statement } from '../core/approval/statement.ts';
import { APPROVALS_DIR, RECORD_ID } from '../core/policy/layout.ts';
import type { ApprovalContext } from './approval-context.ts';
import { basesThatPass, type Plan } from './plan.ts';

/** An approval that is to be withdrawn. Its statement is null if no branch of this clone has it. */
export interface Withdrawn {
  id: string;
  statement: Statement | null;
}

/** The approvals on any branch of the clone whose ids start so, each with a commit that has it. */
function searchBranches({ clone }: ApprovalContext, prefix: string): Map<string, string> {
  const options = ['--all', '--diff-filter=A', '--no-renames', '--no-show-signature', '--name-only', '--format=%H'];
  const log = clone.repo.text(['log', ...options, '--', `${APPROVALS_DIR}/${prefix}*/*`]);
  const found = new Map<string, string>();
  let commit = '';
  for (const line of log.split('\n').filter(Boolean)) {
    if (line.includes('/')) found.set(line.split('/')[2] ?? '', commit);
    else commit = line;
  }
  return found;
}

/** The unmerged approval that an id, or the start of one, names. */
export async function findWithdrawn(context: ApprovalContext, prefix: string): Promise<Withdrawn> {
  const { clone, pending } = context;
  if (!/^[0-9a-f]{4,32}$/.test(prefix))
    throw new RulesealError(
      'usage',
      `"${prefix}" is not an approval's id, which is 32 hex digits or the first 4 or more.`,
    );
  const commits = searchBranches(context, prefix);
  const staged = [...(await approvalsIn(pending.staged.tree)).keys()].filter((id) => id.startsWith(prefix));
  const [id = prefix, ...others] = new Set([...commits.keys(), ...staged]);
  if (others.length > 0 || !RECORD_ID.test(id)) {
    const cause = `${others.length > 0 ? 'More than one' : 'No'} approval in this clone has an id that starts with ${prefix}.`;
    throw new RulesealError('usage', cause, 'Give all 32 digits.');
  }
  const merged = await context.mergedIn(id);
  if (merged) {
    const cause = `Approval ${id} is part of ${merged.name}, so it is spent and cannot be withdrawn.`;
    throw new RulesealError('refused', cause, 'Revert its change, and approve the revert.');
  }
  const tree = (await clone.repo.objects.commit(commits.get(id) ?? 'HEAD'))?.tree;
  const folder = (await approvalsIn(staged[0] || !tree ? pending.staged.tree : tree)).get(id);
  return { id, statement: folder ? (await readStatement(id, folder, clone.reader)).statement : null };
}

/** The plan of a statement that changes nothing, and only withdraws. */
export async function planWithdrawal(context: ApprovalContext, supersedes: string[]): Promise<Plan> {
  const next = context.pending.staged;
  const created = await context.timeAfter(next, supersedes, Date.now());
  const passesFrom = await basesThatPass(context, next, { changes: [], supersedes, created }, context.bases);
  if (passesFrom.length > 0) return { base: context.head, changes: [], supersedes, repairs: [], next, passesFrom };
  const cause = 'A rule change is staged that would have no approval beside this withdrawal.';
  throw new RulesealError('refused', cause, 'Unstage it, and withdraw again.');
}
