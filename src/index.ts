// The library. Everything exported here is a promise to later releases: test/compatibility holds it.

export {
  BoundaryError,
  type BoundaryOptions,
  type BoundaryResult,
  checkBoundary,
  type GuardSendOptions,
  guardSend,
  type SendOutcome,
} from './api/boundaries.ts';
export { checkStaged } from './api/check-staged.ts';
export {
  type CheckOptions,
  type CommandOptions,
  checkCommand,
  checkPath,
  type PathAccess,
  type PathOptions,
} from './api/guard.ts';
export { type VerifyRequest, verify } from './api/verify.ts';
export type { Decision, Verdict } from './base/decision.ts';
export { type ErrorCode, RulesealError } from './base/errors.ts';
export type { Problem, ProblemCode } from './core/approval/problem.ts';
export type { ApprovalReport, ChangeReport, StepReport } from './core/approval/report.ts';
export type { Verification, VerifiedStep } from './core/history/verification.ts';
export type { Runtime } from './core/policy/config/guardrails.ts';
export type { CheckReport } from './gate/check.ts';
export { type Redaction, redactSecrets } from './secrets/redact.ts';
export { findSecrets, type SecretFinding } from './secrets/scan.ts';
