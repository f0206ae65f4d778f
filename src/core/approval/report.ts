import { BASELINE_SOURCE } from '../../base/decision.ts';
import { describeProtection } from '../policy/protected-paths.ts';
import type { Problem, ProblemCode } from './problem.ts';
import type { RuleChange } from './snapshot.ts';
import type { Step } from './step.ts';

/** A rule change, as `--json` and the library give it. */
export interface ChangeReport {
  path: string;
  kind: 'added' | 'modified' | 'mode' | 'deleted' | 'protected' | 'unprotected';
  from: string | null;
  to: string | null;
  approved: boolean;
  rule: string;
  source: string;
}

export interface ApprovalReport {
  id: string;
  /** `signed` meets rule 2. A `superseded` one has no authority, and what it says is unchecked. */
  status: 'signed' | 'refused' | 'superseded';
  created: string | null;
  reason: string | null;
  signers: Array<{ name: string; fingerprint: string }>;
  paths: string[];
  supersedes: string[];
}

export interface StepReport {
  passed: boolean;
  changes: ChangeReport[];
  approvals: ApprovalReport[];
  problems: Problem[];
}

const RULES: Record<ProblemCode, string> = {
  'bad-policy': 'the policy must be one that can be read',
  'stray-record': 'approvals and proposals hold only their own files',
  'reaches-records': 'no rule file may lead into approvals or proposals',
  'folded-paths': 'two rule files may not share a name',
  attribute: 'a rule file is checked out as it was signed',
  'too-few-approvers': 'there must be enough approvers for every threshold',
  'approval-removed': 'approvals are never deleted or altered',
  'approval-altered': 'an approval is exactly what was signed',
  'bad-statement': 'an approval is exactly what was signed',
  'wrong-repo': 'an approval holds in one repository',
  'not-signed': 'an approval needs enough approvers of the trusted tree',
  'untrusted-adoption': 'the first key must be named from outside the tree',
  'stale-approval': 'an approval covers one exact change, whole',
  'changed-after-signing': 'an approval covers one exact change, whole',
  'partly-committed': 'an approval covers one exact change, whole',
  unapproved: 'changes to rule files need a signed approval',
};

export function isApproved(step: Step, { path }: RuleChange): boolean {
  return !step.problems.some(
    (problem) =>
      problem.path === path && ['unapproved', 'changed-after-signing', 'partly-committed'].includes(problem.code),
  );
}

/** The rule behind a step's first problem, and where it is written. */
export function brokenRule(step: Step): { rule: string; source: string } {
  const [first] = step.problems;
  const change = first?.code === 'unapproved' ? step.changes.find(({ path }) => path === first.path) : undefined;
  if (change) return { rule: describeProtection(change.protection), source: change.protection.source };
  return { rule: RULES[first?.code ?? 'unapproved'], source: BASELINE_SOURCE };
}

export function reportStep(step: Step): StepReport {
  return {
    passed: step.passed,
    changes: step.changes.map((change) => {
      const { path, kind, from, to, protection } = change;
      return {
        path,
        kind,
        from,
        to,
        approved: isApproved(step, change),
        rule: describeProtection(protection),
        source: protection.source,
      };
    }),
    approvals: step.approvals.map(({ id, statement, signers, problem, superseded }) => ({
      id,
      status: superseded ? 'superseded' : problem ? 'refused' : 'signed',
      created: statement?.created ?? null,
      reason: statement?.reason ?? null,
      signers: signers.map(({ name, key }) => ({ name, fingerprint: key.fingerprint })),
      paths: statement?.changes.map(({ path }) => path) ?? [],
      supersedes: statement?.supersedes ?? [],
    })),
    problems: step.problems,
  };
}
