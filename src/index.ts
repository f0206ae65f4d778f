export { type ErrorCode, RulesealError } from './base/errors.ts';
export type { Decision, Verdict } from './policy/decision.ts';
