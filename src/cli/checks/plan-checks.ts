import type { Colours } from '../../base/colour.ts';
import { visible } from '../../base/text.ts';
import type { Clone } from '../../clone/clone.ts';
import { isCheckPath } from '../../core/policy/layout.ts';
import type { Offer } from '../../offers/offers.ts';
import { describeOrphan, findOrphans, soundChecks } from '../../offers/orphans.ts';
import type { Plan } from '../../review/plan.ts';
import { paragraphs } from '../review/wording.ts';
import { offersText } from './wording.ts';

/** What a plan does to the checks, in order of path. */
export async function checkChanges(
  { reader }: Clone,
  { base, next, changes }: Plan,
): Promise<Array<Omit<Offer, 'content'>>> {
  const paths = changes.map(({ path }) => path).filter(isCheckPath);
  if (paths.length === 0) return [];
  const [before, after] = await Promise.all([soundChecks(reader, base.snapshot), soundChecks(reader, next)]);
  return paths.flatMap((path) => {
    const [old, now] = [before, after].map((checks) => checks.find((one) => one.path === path)?.check);
    const check = now ?? old;
    return check ? [{ action: now ? (base.snapshot.files.has(path) ? 'change' : 'add') : 'drop', path, check }] : [];
  });
}

const described = new WeakMap<Plan, Promise<string>>();

/** For the person who signs: each changed check in plain words with its replay, and each check whose sentence has gone. */
export function describePlanChecks(clone: Clone, plan: Plan, colours: Colours): Promise<string> {
  const text = described.get(plan) ?? describe(clone, plan, colours);
  described.set(plan, text);
  return text;
}

async function describe(clone: Clone, plan: Plan, colours: Colours): Promise<string> {
  const changes = await checkChanges(clone, plan);
  const orphans = await findOrphans(clone.reader, plan.next);
  const warnings = orphans.map((orphan) => colours.yellow(`  ! ${visible(describeOrphan(orphan))}`)).join('\n');
  if (changes.length === 0) return warnings;
  const { replayChecks } = await import('../../offers/replay.ts');
  const replays = await replayChecks(clone.repo, changes);
  return paragraphs(
    colours.bold('The checks, which bind agents and not people:'),
    offersText(changes, replays, colours),
    warnings,
  );
}
