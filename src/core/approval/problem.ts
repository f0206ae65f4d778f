export type ProblemCode =
  // What a tree must not bring
  | 'bad-policy'
  | 'stray-record'
  | 'reaches-records'
  | 'folded-paths'
  | 'attribute'
  | 'too-few-approvers'
  // Rule 1: approvals are kept
  | 'approval-removed'
  // Rule 2: approvals are signed
  | 'approval-altered'
  | 'bad-statement'
  | 'wrong-repo'
  | 'not-signed'
  | 'untrusted-adoption'
  // Rule 3: approvals explain the change
  | 'stale-approval'
  | 'changed-after-signing'
  | 'partly-committed'
  | 'unapproved';

/** The codes of rule 3. */
export const REPLAY_CODES: readonly ProblemCode[] = [
  'stale-approval',
  'changed-after-signing',
  'partly-committed',
  'unapproved',
];

/** One reason why a step is refused. Its text may quote the change, so it is printed through `visible`. */
export interface Problem {
  code: ProblemCode;
  path: string;
  message: string;
  /** The step to take, where a new approval alone would not help. */
  next?: string;
  /** The fingerprint of a key that enrols itself. That counts only if it is trusted in place of a lost one. */
  enrols?: string;
}
