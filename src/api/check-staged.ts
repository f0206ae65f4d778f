import { withHead } from '../clone/rulebook.ts';
import { type CheckReport, checkIndex, reportCheck } from '../gate/check.ts';

/** Judges the index of the repository at `cwd`, as the commit gate would. Rejects if it cannot. */
export function checkStaged({ cwd }: { cwd?: string } = {}): Promise<CheckReport> {
  return withHead(cwd, async (clone) => reportCheck(await checkIndex(clone)));
}
