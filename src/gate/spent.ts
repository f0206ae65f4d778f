import { approvalsIn, readStatement } from '../core/approval/records.ts';
import type { SnapshotReader } from '../core/approval/snapshot-reader.ts';
import type { Step } from '../core/approval/step.ts';

/** Says of each unapproved change that an older approval covered it, so that its refusal is no puzzle. */
export async function spentApprovals(reader: SnapshotReader, step: Step): Promise<string[]> {
  const unapproved = new Set(step.problems.flatMap(({ code, path }) => (code === 'unapproved' ? [path] : [])));
  const wanted = new Set(
    step.changes.flatMap(({ path, from, to }) => (unapproved.has(path) ? [`${from} ${to} ${path}`] : [])),
  );
  if (wanted.size === 0) return [];
  const notes = [...(await approvalsIn(step.trusted.tree))].map(async ([id, folder]) => {
    const { statement } = await readStatement(id, folder, reader);
    const same = statement?.changes.find(({ path, from, to }) => wanted.has(`${from} ${to} ${path}`));
    return same ? [`approval ${id} for the same change to ${same.path} was used before, and each works once`] : [];
  });
  return (await Promise.all(notes)).flat();
}
