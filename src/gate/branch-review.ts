// With `review: branches`, unsigned instructions may wait on a branch. No verdict on the default branch depends on this.
import { isContentFault } from '../base/errors.ts';
import { readConfig } from '../clone/config.ts';
import { type Document, isDocument, readDocument, textOf } from '../core/approval/document.ts';
import { REPLAY_CODES } from '../core/approval/problem.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import type { Step } from '../core/approval/step.ts';
import type { Verifier } from '../core/history/verifier.ts';
import { foldPath } from '../core/policy/fold.ts';
import { importedPath, writtenImports } from '../core/policy/imports.ts';
import { isInstructionFile } from '../core/policy/instruction-file.ts';
import { POLICY_DIR } from '../core/policy/layout.ts';
import { MODE, type Tree } from '../git/tree.ts';

/** True if the default branch, as last fetched under this name, reviews on branches. A local branch has no CI check. */
export async function reviewsOnBranches(verifier: Verifier, upstream: string): Promise<boolean> {
  const tip = await verifier.repo.objects.commit(`refs/remotes/${upstream}`);
  if (!tip) return false;
  try {
    return (await readConfig(verifier.reader, await verifier.reader.read(tip.tree))).review === 'branches';
  } catch (error) {
    if (isContentFault(error)) return false;
    throw error;
  }
}

/** True for a path that agents only read as instructions: it is no hook or policy, and no settings file links to it. */
function isProse({ policy }: Snapshot, path: string): boolean {
  const folded = foldPath(path);
  const isLinked = policy?.paths.reached.some(
    (reach) => reach.below && foldPath(reach.path) === folded && !isInstructionFile(reach.from),
  );
  return (
    isInstructionFile(path) &&
    !isLinked &&
    !folded.split('/').some((name) => [POLICY_DIR, '.husky', '.githooks'].includes(name))
  );
}

/** Undefined if the tree has no such file, and null if it is more than plain text. */
async function documentIn({ reader }: Verifier, tree: Tree, path: string): Promise<Document | null | undefined> {
  const entry = await tree.file(path);
  if (!entry) return undefined;
  return entry.mode === MODE.file ? readDocument(await reader.blob(entry.oid, path)) : null;
}

/** Why an unsigned change to this path cannot wait on a branch, as a clause; null if it can. */
async function whyEnforcing(verifier: Verifier, { trusted, next }: Step, path: string): Promise<string | null> {
  if (!isProse(trusted, path) || !isProse(next, path)) return `${path} is not an instruction file`;
  const [old, fresh] = [await documentIn(verifier, trusted.tree, path), await documentIn(verifier, next.tree, path)];
  if (old === null || fresh === null)
    return `${path} is a link, runs commands, or is not plain text with one kind of line ending`;
  const frontOf = (document: Document | undefined): string => document?.front.replace('\uFEFF', '') ?? '';
  if (frontOf(old) !== frontOf(fresh)) return `the front matter of ${path} has changed`;
  if (!fresh || !next.files.has(path)) return null;

  const known = new Set(old && trusted.files.has(path) ? writtenImports(textOf(old)).map(([, target]) => target) : []);
  for (const [, target] of writtenImports(textOf(fresh))) {
    if (target === '' || known.has(target)) continue;
    const imported = importedPath(target, path);
    if (!imported || !isProse(next, imported) || !isDocument(imported, next.files.get(imported)?.state ?? null))
      return `${path} imports @${target}, which is not a tracked instruction file (in backticks, it is only text)`;
  }
  return null;
}

/** Why a refused step from the default branch cannot wait there for its signature; null if it can. */
export async function whyBlockedOnBranch(verifier: Verifier, step: Step): Promise<string | null> {
  for (const { code, path, message } of step.problems) {
    if (!REPLAY_CODES.includes(code)) return message;
    // A stale approval has no effect, and each of its files that has changed is a problem of its own.
    const cause = code === 'stale-approval' ? null : await whyEnforcing(verifier, step, path);
    if (cause) return cause;
  }
  return null;
}
