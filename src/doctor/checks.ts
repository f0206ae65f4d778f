import { count } from '../base/text.ts';
import { describeOrphan, findOrphans, soundChecks } from '../offers/orphans.ts';
import { type Check, fail, type Patient, pass } from './check.ts';

/** Whether each check of HEAD still has its sentence. A repository with no checks gets no line. */
export async function checkSentences({ clone, head, ruleseal }: Patient): Promise<Check[]> {
  const { length } = await soundChecks(clone.reader, head.snapshot);
  const orphans = await findOrphans(clone.reader, head.snapshot);
  if (orphans.length === 0)
    return length > 0
      ? [pass('rules.checks', `Each of ${count(length, 'check')} quotes a sentence of its source.`)]
      : [];
  const fix = `To change or drop it: ${ruleseal} enforce`;
  return orphans.map((orphan) => fail('rules.checks', describeOrphan(orphan), fix));
}
