import { isReadOnly } from '../anchor/overlay.ts';
import { RulesealError } from '../base/errors.ts';
import { unstagedRuleFiles } from '../clone/unstaged.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import type { Step, StepApproval } from '../core/approval/step.ts';
import { APPROVALS_DIR } from '../core/policy/layout.ts';
import type { Judged } from '../gate/staged.ts';
import type { FileEdit } from '../git/index-tree.ts';
import { Tree } from '../git/tree.ts';
import { type ApprovalContext, checkSignable, refusal, removals } from './approval-context.ts';
import { type Move, makePatch, movesOf } from './patch.ts';
import { newRecord, recordProposal } from './proposals.ts';
import { stage } from './staging.ts';

/** A tree's unapproved rule change, taken out of it. */
export interface SetAside {
  /** What leaves the tree fit to commit. */
  edits: FileEdit[];
  rest: Snapshot;
  /** What makes the change again. */
  patch: Buffer;
}

/** The paths whose change is not approved, and the approvals that cannot stay without them. */
function unapprovedIn({ problems, approvals, changes }: Step): { paths: string[]; spoiled: string[] } {
  const faulty = new Set(problems.map(({ path }) => path));
  const spoiled = new Set<string>();
  const pathsOf = ({ statement }: StepApproval): string[] => statement?.changes.map(({ path }) => path) ?? [];
  const isSpoiled = (approval: StepApproval): boolean =>
    (!approval.superseded && approval.problem !== null) ||
    [`${APPROVALS_DIR}/${approval.id}`, ...pathsOf(approval)].some((path) => faulty.has(path));
  for (let found = approvals.filter(isSpoiled); found.length > spoiled.size; found = approvals.filter(isSpoiled)) {
    for (const approval of found) spoiled.add(approval.id);
    for (const path of found.flatMap(pathsOf)) faulty.add(path);
  }
  return { paths: changes.map(({ path }) => path).filter((path) => faulty.has(path)), spoiled: [...spoiled] };
}

/** Putting a file back must not push out other staged work that has taken its place, or its folder's. */
async function checkRoom(tree: Tree, undo: readonly Move[]): Promise<void> {
  const cleared = await tree.with(undo.map(({ path }) => [path, null]));
  for (const { path } of undo.filter(({ to }) => to)) {
    const folders = [...path.matchAll(/\//g)].map(({ index }) => cleared.file(path.slice(0, index)));
    if (!((await cleared.at(path)) instanceof Tree) && !(await Promise.all(folders)).some(Boolean)) continue;
    const cause = `Other staged files have taken the place of the rule file ${path}.`;
    throw new RulesealError('conflict', cause, 'Unstage them, and propose the rule change by itself.');
  }
}

/** Takes out of `tree` all that the gate would refuse it for. In a merge, the rule files go back to the upstream's. */
export async function setAside(context: ApprovalContext, tree: Snapshot, judged?: Judged): Promise<SetAside> {
  const { base, step } = judged ?? (await context.gate(tree));
  checkSignable(step);
  const { paths, spoiled } = unapprovedIn(step);
  const originals = paths.map(async (path): Promise<FileEdit> => [path, await base.snapshot.tree.file(path)]);
  const undo = await movesOf(tree.tree, await Promise.all(originals));
  await checkRoom(tree.tree, undo);
  const edits: FileEdit[] = step.passed
    ? []
    : [
        ...undo.map(({ path, to }): FileEdit => [path, to]),
        ...(await removals(tree.tree, spoiled)),
        ...(await context.restorations(base, tree)),
      ];
  const rest = await context.edit(tree, edits);
  const [problem] = (await context.gate(rest)).step.problems;
  if (problem) throw refusal('The rest of what is staged could still not be committed', problem);
  const redo = undo.map(({ path, from, to }) => ({ path, from: to, to: from }));
  return { edits, rest, patch: makePatch(context.clone.repo, redo) };
}

/**
 * The step that has something to propose: the staged one, or else the branch's. A rebase, or a commit made before the
 * hooks were installed, leaves an unapproved change that can't be pushed to an approver as it is.
 */
async function refusedStep(context: ApprovalContext): Promise<Judged> {
  const { upstream, pending } = context;
  const judged = await context.gate(pending.staged);
  if (!judged.step.passed || !upstream) return judged;
  const step = await context.step(upstream, pending.staged);
  // An approval by a key that is new on this branch only waits for that key to land.
  return step.approvals.some(({ problem, superseded }) => problem && !superseded) ? judged : { base: upstream, step };
}

/** Moves the unapproved rule change into a proposal. `kept` are the files whose unstaged edits stay in the working tree. */
export async function proposeStaged(
  context: ApprovalContext,
  reason: string,
): Promise<{ id: string; rest: Snapshot; kept: string[] }> {
  const { clone, pending } = context;
  if (isReadOnly(clone.repo)) {
    const cause = 'The git folder is read-only here, as it is in the sandbox, so no rule change can be staged.';
    throw new RulesealError(
      'io',
      cause,
      'Give the change as a unified diff on stdin: `ruleseal propose --patch - --reason TEXT`.',
    );
  }
  const record = newRecord(clone.repo, reason);
  const { edits, rest, patch } = await setAside(context, pending.staged, await refusedStep(context));
  if (patch.length === 0) {
    const { policy } = pending.staged;
    const [unstaged = 'the change'] = policy ? unstagedRuleFiles(clone.repo, policy.paths) : [];
    const next = `Stage ${unstaged} with \`git add\`, and run this again.`;
    throw new RulesealError('usage', 'No unapproved rule change is staged, so there is nothing to propose.', next);
  }
  const proposal = await recordProposal(clone, rest.tree, record, patch);
  return { id: proposal.id, rest, kept: await stage(clone, pending, [...edits, ...proposal.edits]) };
}
