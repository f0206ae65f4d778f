import { type BoundaryCase, caseFrom, formatCase, sameQuestion } from '../boundaries/cases.ts';
import { encodeLike } from '../boundaries/encoding.ts';
import { linesOf, textOf } from '../boundaries/lines.ts';
import type { Clone } from '../clone/clone.ts';
import { readCases } from '../clone/specs.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import { CASES_PATH } from '../core/policy/layout.ts';
import { makePatch, movesOf } from './patch.ts';
import type { CriticClaim } from './proposal-format.ts';
import { storeFile } from './staging.ts';

/** The snapshot's cases file with one more case; null if it asks that question already. */
export async function casesWith(
  clone: Clone,
  snapshot: Snapshot,
  added: BoundaryCase,
): Promise<{ path: string; content: Buffer } | null> {
  const { file, cases } = await readCases(clone.reader, snapshot);
  if (cases.some((known) => sameQuestion(known, added))) return null;
  const original = file ?? { path: CASES_PATH, bytes: Buffer.alloc(0), text: '' };
  return { path: original.path, content: encodeLike(original, textOf([...linesOf(original.text), formatCase(added)])) };
}

/** A git patch without its change to the cases file, as Latin-1, which keeps every byte. */
export function withoutCases(patch: Buffer): string {
  const header = `diff --git a/${CASES_PATH} b/${CASES_PATH}\n`;
  return patch
    .toString('latin1')
    .split(/^(?=diff --git )/m)
    .filter((part) => !part.startsWith(header))
    .join('');
}

/**
 * A critic's patch, with its case added to the cases that `current` has. Every proposal appends to that one file, so
 * as they were written, each would conflict with the one approved before it.
 */
export async function withCurrentCases(
  clone: Clone,
  claim: CriticClaim,
  patch: Buffer,
  current: Snapshot,
): Promise<Buffer> {
  const rest = Buffer.from(withoutCases(patch), 'latin1');
  if (!claim.case || rest.equals(patch)) return patch;
  const cases = await casesWith(clone, current, caseFrom(claim.case, "the proposal's case"));
  if (!cases) return rest;
  const entry = storeFile(clone.repo, cases.content, (await current.tree.file(cases.path))?.mode);
  return Buffer.concat([makePatch(clone.repo, await movesOf(current.tree, [[cases.path, entry]])), rest]);
}
