import { RulesealError } from '../base/errors.ts';
import { count } from '../base/text.ts';
import type { Clone } from '../clone/clone.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import { saveProposal } from '../review/proposals.ts';
import { conditionsOf } from './likeness.ts';
import { freeCheckPath, openSource, projectOf } from './offers.ts';
import { soundChecks } from './orphans.ts';
import { findInstructionFiles } from './sources.ts';
import type { Sorted } from './vet.ts';

/** Tests an agent's drafts for one of HEAD's instruction files, and saves those that pass as one proposal. */
export async function proposeChecks(
  clone: Clone,
  head: Snapshot,
  path: string,
  drafts: readonly unknown[],
): Promise<Sorted & { id: string | null }> {
  const { sources } = await findInstructionFiles(clone.reader, head);
  const file = sources.find((source) => source.path === path);
  if (!file) {
    const known = sources.map((source) => source.path).join(', ') || 'none';
    throw new RulesealError('usage', `${path} is not a committed instruction file. Those are: ${known}.`);
  }
  const sorted = await openSource(file, projectOf(clone.repo)).vetter.sort(drafts);
  const seen = new Set((await soundChecks(clone.reader, head)).map(({ check }) => conditionsOf(check)));
  const passed = sorted.passed.filter(({ check }) => seen.size < seen.add(conditionsOf(check)).size);
  const repeats = sorted.passed.filter((one) => !passed.includes(one));
  const refused = [
    ...sorted.refused,
    ...repeats.map(({ check }) => ({ draft: check, refusal: 'that check exists already' })),
  ];
  if (passed.length === 0) return { id: null, passed, refused };
  const taken = new Set([...head.files.keys()].map((name) => name.toLowerCase()));
  const files = passed.map(({ check, content }) => ({ path: freeCheckPath(check, taken), content }));
  const { id } = await saveProposal(clone, { reason: `Add ${count(files.length, 'check')} for ${path}`, files });
  return { id, passed, refused };
}
