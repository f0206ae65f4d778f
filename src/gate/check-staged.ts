import { type CheckReport, checkIndex, reportCheck } from './check.ts';
import { withHead } from './rulebook.ts';

/** Judges the index of the repository at `cwd`, as the commit gate would. Rejects if it cannot. */
export function checkStaged({ cwd }: { cwd?: string } = {}): Promise<CheckReport> {
  return withHead(cwd, async (clone) => reportCheck(await checkIndex(clone)));
}
