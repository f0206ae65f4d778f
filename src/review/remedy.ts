// What gets a refused commit through, when git's commands alone can. Each remedy is tried on the gate before it is given.
import { basename, join } from 'node:path';
import { withOverlay } from '../anchor/overlay.ts';
import { withScratchIndex } from '../anchor/scratch.ts';
import { codeOf } from '../base/errors.ts';
import { Clone } from '../clone/clone.ts';
import { lostApprovalFiles } from '../core/approval/records.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import { APPROVALS_DIR, isRecordPath } from '../core/policy/layout.ts';
import { type Judged, judgeCommit, type PendingCommit, parentsOf } from '../gate/staged.ts';
import { type FileEdit, stagedEdits, updateIndex } from '../git/index-tree.ts';
import { encodePath, splitFields } from '../git/names.ts';
import type { Repository } from '../git/repository.ts';
import { sameEntry, Tree } from '../git/tree.ts';
import { removals } from './approval-context.ts';
import { movesOf } from './patch.ts';

export interface Remedy {
  /** The paths to `git add`. */
  add: string[];
  /** Approvals to bring back from a commit, in the index and the working tree. */
  restore: { commit: string; paths: string[] } | null;
  /** Approvals to take out of the index. */
  unstage: string[];
  /** A parent commit holds all of those, so their working copies can go too. Left there, `git add` would bring them back. */
  areCommitted: boolean;
  /** After those steps the commit passes. Otherwise it still needs `approve` or `propose`. */
  passes: boolean;
  /** The refused command was `git commit PATH`, which leaves a staged approval out. */
  isPartial: boolean;
}

/** An approval's files are named by their folder. */
const shortened = (paths: readonly string[]): string[] => [
  ...new Set(paths.map((path) => (isRecordPath(path) ? path.split('/', 3).join('/') : path))),
];

/** What `git add` would stage for these paths. The objects must go to an overlay. */
async function workingCopies(repo: Repository, tree: Tree, paths: readonly string[]): Promise<FileEdit[]> {
  if (paths.length === 0) return [];
  const known = await Promise.all(paths.map(async (path): Promise<FileEdit> => [path, await tree.file(path)]));
  const present = withScratchIndex(repo, (scratch) => {
    updateIndex(scratch, known);
    const input = Buffer.concat(paths.map((path) => encodePath(`${path}\0`)));
    scratch.run(['update-index', '--add', '--remove', '-z', '--stdin'], { input, accept: 'any' });
    return new Map(stagedEdits(scratch, Tree.empty));
  });
  return paths.map((path) => [path, present.get(path) ?? null]);
}

/**
 * The unstaged rest of a change that is approved: its files, as after `git stash pop`, or its approval, as after
 * `git reset`. Null unless staging them leaves fewer problems.
 */
export async function unstagedRest(
  clone: Clone,
  pending: PendingCommit,
  { step }: Judged,
): Promise<{ paths: string[]; passes: boolean } | null> {
  const listing = clone.repo.run(['ls-files', '-z', '--others', '--exclude-standard', '--', APPROVALS_DIR]);
  const untracked = splitFields(listing.stdout);
  if (untracked.length === 0 && step.approvals.length === 0) return null;
  return withOverlay(clone.repo, async (overlay) => {
    const trial = new Clone(overlay);
    const staging = async (tree: Tree, paths: readonly string[]) =>
      (
        await judgeCommit(
          trial,
          pending,
          await trial.reader.read(await tree.with(await workingCopies(overlay, tree, paths))),
        )
      ).step;
    const completed = async (records: readonly string[]) => {
      const first = await staging(step.next.tree, records);
      const signed = first.problems.flatMap(({ code, path }) =>
        ['partly-committed', 'changed-after-signing'].includes(code) ? path : [],
      );
      const after = await staging(first.next.tree, signed);
      const isBetter = after.problems.every(({ code, path }) =>
        step.problems.some((old) => old.code === code && old.path === path),
      );
      const paths = shortened([...signed, ...records]);
      return isBetter && after.problems.length < step.problems.length ? { paths, passes: after.passed } : null;
    };
    const folders = shortened(untracked).slice(0, 10);
    const singly =
      folders.length > 1 ? folders.map((folder) => untracked.filter((path) => path.startsWith(folder))) : [];
    for (const records of [...(untracked.length > 0 ? [[]] : []), ...singly, untracked]) {
      const found = await completed(records);
      if (found) return found;
    }
    return null;
  });
}

/** With no rule change in the commit, its approvals only have to be as they were. */
async function recordsAlone(
  clone: Clone,
  pending: PendingCommit,
  { base, step }: Judged,
): Promise<Partial<Remedy> | null> {
  if (step.changes.length > 0 || !base.commit) return null;
  const { tree } = step.next;
  const lost = await lostApprovalFiles(base.snapshot.tree, tree);
  const idle = step.approvals
    .filter(({ problem, statement }) => problem || statement?.changes.length)
    .map(({ id }) => id);
  const restored = await Promise.all(
    lost.map(async (path): Promise<FileEdit> => [path, await base.snapshot.tree.file(path)]),
  );
  const next = await clone.reader.read(await tree.with([...restored, ...(await removals(tree, idle))]));
  if (!(await judgeCommit(clone, pending, next)).step.passed) return null;
  const restore =
    lost.length > 0 ? { commit: base.name === 'HEAD' ? 'HEAD' : base.commit, paths: shortened(lost) } : null;
  const unstage = idle.map((id) => `${APPROVALS_DIR}/${id}`);
  const isCommitted = async (folder: string): Promise<boolean> =>
    (await Promise.all(parentsOf(pending).map((parent) => parent.tree.at(folder)))).some(Boolean);
  return { restore, unstage, areCommitted: (await Promise.all(unstage.map(isCommitted))).every(Boolean), passes: true };
}

/**
 * `git commit -a` and `git commit PATH` stage into a temporary index, which git drops when the commit is refused.
 * `approve` and `propose` read the real one. This gives the paths to add to that, and the tree that then results.
 */
async function inRealIndex(
  clone: Clone,
  { head, edits, staged }: PendingCommit,
  isPartial: boolean,
): Promise<{ add: string[]; next: Snapshot }> {
  const { repo, reader } = clone;
  let real: FileEdit[] = [];
  try {
    real = stagedEdits(repo, head.snapshot.tree, { GIT_INDEX_FILE: join(repo.gitDir, 'index') });
  } catch (error) {
    // `git commit -a` also marks conflicts as resolved.
    if (codeOf(error) !== 'conflict') throw error;
  }
  const tree = await head.snapshot.tree.with(real);
  if (isPartial) {
    const add = (await movesOf(tree, edits)).map(({ path }) => path);
    return { add, next: await reader.read(await tree.with(edits)) };
  }
  const add: string[] = [];
  for (const path of new Set([...edits, ...real].map(([changed]) => changed))) {
    const matters = isRecordPath(path) || head.snapshot.files.has(path) || staged.files.has(path);
    if (matters && !sameEntry(await tree.file(path), await staged.tree.file(path))) add.push(path);
  }
  return { add, next: staged };
}

/** The git commands that should come first after a refusal. */
export async function remedyFor(clone: Clone, pending: PendingCommit): Promise<Remedy> {
  const index = basename(process.env.GIT_INDEX_FILE ?? '');
  const isPartial = index.startsWith('next-index-');
  const { add, next } = index.endsWith('.lock')
    ? await inRealIndex(clone, pending, isPartial)
    : { add: [], next: pending.staged };
  const remedy: Remedy = { add, restore: null, unstage: [], areCommitted: false, passes: false, isPartial };
  const judged = await judgeCommit(clone, pending, next);
  if (judged.step.passed) return { ...remedy, passes: true };
  const rest = await unstagedRest(clone, pending, judged);
  if (rest) return { ...remedy, add: [...new Set([...add, ...rest.paths])], passes: rest.passes };
  return { ...remedy, ...(await recordsAlone(clone, pending, judged)) };
}
