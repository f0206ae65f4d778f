// The library. Everything exported here is a promise to later releases: test/compatibility holds it.
export { type CheckOptions, checkCommand, checkPath, type PathAccess } from './agents/checks.ts';
export type { Problem, ProblemCode } from './approval/problem.ts';
export type { ApprovalReport, ChangeReport, StepReport } from './approval/report.ts';
export { type ErrorCode, RulesealError } from './base/errors.ts';
export {
  BoundaryError,
  type BoundaryOptions,
  type BoundaryResult,
  checkBoundary,
  type GuardSendOptions,
  guardSend,
  type SendOutcome,
} from './gate/boundary-check.ts';
export type { CheckReport } from './gate/check.ts';
export { checkStaged } from './gate/check-staged.ts';
export type { Runtime } from './policy/config/guardrails.ts';
export type { Decision, Verdict } from './policy/decision.ts';
export { type Redaction, redactSecrets } from './secrets/redact.ts';
export { findSecrets, type SecretFinding } from './secrets/scan.ts';
export { type VerifyRequest, verify } from './verify/library.ts';
export type { Verification, VerifiedStep } from './verify/verification.ts';
