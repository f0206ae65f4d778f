import { parseFingerprints } from '../../core/history/fingerprints.ts';
import { changesPolicy, type VerifiedStep } from '../../core/history/verification.ts';
import { Verifier } from '../../core/history/verifier.ts';
import { auditSince, type VerifyOptions } from '../../core/history/verify.ts';
import { MAX_STEPS_BACK } from '../../core/history/walk.ts';
import { foldPath } from '../../core/policy/fold.ts';
import { APPROVALS_DIR, CONFIG_PATHS, isWithin, SIGNERS_PATH } from '../../core/policy/layout.ts';
import type { Repository } from '../../git/repository.ts';
import { resolveRevision, revList } from '../../git/revisions.ts';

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

/** The steps as entries, newest first. */
function entriesOf(steps: readonly VerifiedStep[], path: string | undefined): Array<Omit<LogEntry, 'date'>> {
  const doubt = steps.findIndex((step) => statusOf(step) === 'refused' && changesPolicy(step));
  const entries = steps.flatMap((step, index) => {
    const restsOn = index > doubt ? (steps[doubt]?.commit ?? null) : null;
    return (path ? about(step, path) : [step]).map((shown) => ({ ...shown, status: statusOf(step), restsOn }));
  });
  return entries.reverse();
}

const commitsTouching = (repo: Repository, commit: string, ...paths: string[]): string[] =>
  revList(repo, '--first-parent', commit, '--', ...paths.map((path) => `:(top,literal)${path}`));

/** As `commitsTouching` for the approvals, by comparing the folder's id. `rev-list` would read its long list each time. */
function commitsWithApprovals(repo: Repository, tip: string): string[] {
  const commits = revList(repo, '--first-parent', tip, '--');
  const input = commits.map((commit) => `${commit}:${APPROVALS_DIR}\n`).join('');
  const lines = repo.text(['cat-file', '--batch-check=%(objectname)', '--buffer'], { input }).split('\n');
  const ids = lines.map((line) => (line.endsWith(' missing') ? undefined : line));
  return commits.filter((_, index) => ids[index] !== ids[index + 1]);
}

/** True if each change to the approvers or the config, up to this commit, passes from the commit before it. */
async function hasApprovedPolicy(repo: Repository, commit: string, trust: readonly string[] = []): Promise<boolean> {
  const verifier = new Verifier(repo, { keys: parseFingerprints(trust), selfAdoption: true });
  for (const edit of commitsTouching(repo, commit, SIGNERS_PATH, ...CONFIG_PATHS)) {
    const parent = await verifier.at((await repo.objects.commit(`${edit}^`))?.oid ?? null);
    if (parent.snapshot.fault || !(await verifier.step(parent, (await verifier.at(edit)).snapshot)).passed)
      return false;
  }
  return !(await verifier.at(commit)).snapshot.fault;
}

/**
 * Where the walk can start and still give the newest `limit` entries: null for the start of history. It starts as many
 * steps earlier as a commit can look back. `older` counts the commits up to there that bring an approval.
 */
async function startFor(
  repo: Repository,
  { path, limit, head, trust }: LogOptions,
): Promise<{ since: string | null; older: number }> {
  const whole = { since: null, older: 0 };
  if (limit === undefined) return whole;
  const tip = await resolveRevision(repo, head ?? 'HEAD');
  const approving = commitsWithApprovals(repo, tip);
  const touching = path ? new Set(commitsTouching(repo, tip, path)) : null;
  const shown = approving.flatMap((commit, index) => (!touching || touching.has(commit) ? index : []));
  const start = (shown[limit - 1] ?? approving.length) + 1 + MAX_STEPS_BACK;
  const since = approving[start];
  // After an unapproved change of approvers, every later entry must say so. Only the whole walk can tell.
  if (since === undefined || !(await hasApprovedPolicy(repo, since, trust))) return whole;
  return { since, older: shown.filter((index) => index >= start).length };
}

/**
 * The history of the rules, newest first. Every signature shown is checked against the approvers of its time. With a
 * limit, the commits up to `since` are left out of the walk.
 */
export async function ruleLog(
  repo: Repository,
  options: LogOptions = {},
): Promise<{ entries: LogEntry[]; total: number; since: string | null; warnings: string[] }> {
  const { since, older } = await startFor(repo, options);
  const { steps, warnings } = await auditSince(repo, since, options);
  const all = entriesOf(steps, options.path);
  // The commits that touch a folder may have changed only its unprotected files.
  if (since && all.length < (options.limit ?? 0)) {
    const whole = await ruleLog(repo, { ...options, limit: undefined });
    return { ...whole, entries: whole.entries.slice(0, options.limit) };
  }
  const newest = all.slice(0, options.limit);
  const dates = datesOf(repo, newest);
  const entries = newest.map((one) => ({ ...one, date: dates.get(one.commit) ?? '' }));
  return { entries, total: all.length + older, since, warnings };
}
