export type ErrorCode =
  | 'usage'
  | 'config'
  | 'format'
  | 'limit'
  | 'git'
  | 'history'
  | 'no-repository'
  | 'no-policy'
  | 'no-terminal'
  | 'key'
  | 'conflict'
  | 'program'
  | 'io'
  | 'refused';

/** A failure with a known cause. Every code but `refused` means that the work could not be done: exit code 2. */
export class RulesealError<Code extends string = ErrorCode> extends Error {
  override readonly name: string = 'RulesealError';
  readonly code: Code;
  /** The one step that gets the user further. */
  readonly next: string | undefined;

  constructor(code: NoInfer<Code>, message: string, next?: string) {
    super(message);
    this.code = code;
    this.next = next;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error (`ENOENT`) or of a RulesealError. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** True for an error that a file's content caused, and not a failure to read it. */
export function isContentFault(error: unknown): error is RulesealError {
  return error instanceof RulesealError && ['config', 'format', 'limit'].includes(error.code);
}
