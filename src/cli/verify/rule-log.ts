import { changesPolicy, type VerifiedStep } from '../../core/history/verification.ts';
import { type VerifyOptions, verifyAll } from '../../core/history/verify.ts';
import { foldPath } from '../../core/policy/fold.ts';
import { isWithin } from '../../core/policy/layout.ts';
import type { Repository } from '../../git/repository.ts';

export interface LogEntry extends VerifiedStep {
  /** `unvouched`: an adoption that is signed as it should be, by a key that nothing outside the tree names. */
  status: 'approved' | 'unvouched' | 'refused';
  /** The commit's date, as its committer gave it. */
  date: string;
  /** An earlier commit that changed the approvers or the config without approval. The signers here rest on it. */
  restsOn: string | null;
}

export interface LogOptions extends VerifyOptions {
  /** Only changes to this file or folder, from the root of the repository. */
  path?: string;
  limit?: number;
}

function statusOf({ passed, problems, approvals, changes }: VerifiedStep): LogEntry['status'] {
  if (passed) return 'approved';
  const signedPaths = new Set(approvals.flatMap(({ status, paths }) => (status === 'superseded' ? [] : paths)));
  const onlyLacksTrust =
    problems.some(({ code }) => code === 'untrusted-adoption') &&
    problems.every(({ code }) => code === 'untrusted-adoption' || code === 'unapproved') &&
    changes.every(({ path }) => signedPaths.has(path));
  return onlyLacksTrust ? 'unvouched' : 'refused';
}

function about(step: VerifiedStep, folder: string): VerifiedStep[] {
  const matches = (path: string): boolean => isWithin(foldPath(path), foldPath(folder));
  const changes = step.changes.filter(({ path }) => matches(path));
  const approvals = step.approvals.filter(({ paths }) => paths.some(matches));
  return changes.length > 0 || approvals.length > 0 ? [{ ...step, changes, approvals }] : [];
}

function datesOf(repo: Repository, steps: readonly VerifiedStep[]): Map<string, string> {
  const input = steps.map(({ commit }) => `${commit}\n`).join('');
  const format = ['--no-commit-header', '--format=%H %cI', '--encoding=UTF-8'];
  const lines = input ? repo.text(['rev-list', '--no-walk', ...format, '--stdin'], { input }).split('\n') : [];
  return new Map(lines.map((line) => line.split(' ') as [string, string]));
}

/** The history of the rules, newest first. Every signature is checked against the approvers of its time. */
export async function ruleLog(
  repo: Repository,
  { path, limit, ...options }: LogOptions = {},
): Promise<{ entries: LogEntry[]; total: number; warnings: string[] }> {
  const { steps, warnings } = await verifyAll(repo, options);
  const doubt = steps.findIndex((step) => statusOf(step) === 'refused' && changesPolicy(step));
  const all = steps.flatMap((step, index) => {
    const restsOn = index > doubt ? (steps[doubt]?.commit ?? null) : null;
    return (path ? about(step, path) : [step]).map((shown) => ({ ...shown, status: statusOf(step), restsOn }));
  });
  const newest = all.reverse().slice(0, limit);
  const dates = datesOf(repo, newest);
  return { entries: newest.map((one) => ({ ...one, date: dates.get(one.commit) ?? '' })), total: all.length, warnings };
}
