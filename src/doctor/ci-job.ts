import { describeOldJob, FORGES, forgeSettings, isOldJob, JOB_PATHS } from '../setup/ci/forge.ts';
import { type Check, fail, notChecked, notSetUp, type Patient } from './check.ts';
import { oldVerifierNote } from './pinned-verifier.ts';

const ID = 'verifier.job';

/** Never a pass: only the forge knows whether the job runs, and whether it is required. */
export async function checkJob({ clone, head, policy, ruleseal }: Patient): Promise<Check> {
  const outdated = await oldVerifierNote(clone, head.snapshot, ruleseal);
  if (outdated) return fail(ID, outdated.message, outdated.next);
  for (const forge of FORGES) {
    const path = JOB_PATHS[forge];
    const file = head.snapshot.files.get(path);
    if (!file) continue;
    const isOld = isOldJob(String(await clone.reader.blob(file.entry.oid, path)));
    const steps = [
      ...(isOld ? [`${describeOldJob(forge)} Run \`${ruleseal} init --ci ${forge}\`.`] : []),
      ...forgeSettings(forge, policy.config.default_branch ?? 'the default branch'),
    ];
    return notChecked(ID, `${path} is committed. The forge's settings cannot be seen from here.`, steps.join('\n'));
  }
  return notSetUp(
    ID,
    'No CI job runs the verifier. Unless the server does, a clone without hooks can push any rule.',
    `Run \`${ruleseal} init --ci github\`, or \`--ci gitlab\`.`,
  );
}
