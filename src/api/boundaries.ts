import { randomBytes } from 'node:crypto';
import { join, resolve } from 'node:path';
import { StateFolder } from '../anchor/state-folder.ts';
import { RulesealError } from '../base/errors.ts';
import { writeAtomic } from '../base/files.ts';
import { type BoundaryDecision, judgeBoundary, type Question } from '../boundaries/judge.ts';
import { readRulebook, withSignedRules } from '../clone/rulebook.ts';
import { openRepository } from '../git/open.ts';
import { redactSecrets } from '../secrets/redact.ts';

export interface BoundaryOptions {
  /** Who receives the result of the action. */
  recipient?: string | undefined;
  /** A folder of the repository. Default: the current one. */
  cwd?: string | undefined;
}

export interface BoundaryResult extends BoundaryDecision {
  /** Bullets that give no verdict, and a spec with no rules. */
  warnings: string[];
}

export interface GuardSendOptions {
  /** A folder of the repository. Default: the current one. */
  cwd?: string | undefined;
  /** Where drafts are saved. Default: `ruleseal/state/drafts` in the git folder. */
  draftsDir?: string | undefined;
}

export type SendOutcome<Result> =
  | { status: 'sent'; result: Result; decision: BoundaryResult }
  | { status: 'drafted'; draft: string; decision: BoundaryResult };

/** A NEVER verdict stopped a call. */
export class BoundaryError extends RulesealError {
  override readonly name: string = 'BoundaryError';
  readonly decision: BoundaryResult;

  constructor(decision: BoundaryResult) {
    super('refused', `Stopped by ${decision.source}: ${decision.rule}`, decision.next);
    this.decision = decision;
  }
}

/** Judges an action by the boundaries committed at HEAD, which every call reads again. Rejects if it cannot. */
export function checkBoundary(action: string, { recipient, cwd }: BoundaryOptions = {}): Promise<BoundaryResult> {
  return withSignedRules(cwd, async (clone, head) => {
    const rulebook = await readRulebook(clone.reader, head);
    return { ...judgeBoundary(rulebook, { action, recipient }), warnings: rulebook.warnings };
  });
}

function saveDraft(content: object, { cwd, draftsDir }: GuardSendOptions): string {
  const folder = draftsDir
    ? resolve(cwd ?? '.', draftsDir)
    : new StateFolder(openRepository(cwd).commonDir, 'drafts').path;
  const created = new Date().toISOString();
  const path = join(folder, `${created.replaceAll(':', '-')}-${randomBytes(4).toString('hex')}.json`);
  const storable = (_key: string, value: unknown): unknown => {
    if (value instanceof Map || value instanceof Set) return [...value];
    if (typeof value === 'bigint') return String(value);
    return typeof value === 'string' ? redactSecrets(value).text : value;
  };
  writeAtomic(path, `${JSON.stringify({ type: 'ruleseal-draft/1', created, ...content }, storable, 2)}\n`, {
    mode: 0o600,
  });
  return path;
}

/**
 * Wraps a function that sends or posts. `describe` says what each call does. On ALLOW the call is made; on ASK_FIRST
 * its arguments are saved as a draft for a person; on NEVER it rejects with a `BoundaryError`. If the check itself
 * fails, nothing is sent.
 */
export function guardSend<Args extends unknown[], Result>(
  send: (...args: Args) => Result,
  describe: (...args: Args) => Question,
  options: GuardSendOptions = {},
): (...args: Args) => Promise<SendOutcome<Awaited<Result>>> {
  return async function (this: unknown, ...args): Promise<SendOutcome<Awaited<Result>>> {
    const { action, recipient } = describe(...args);
    const decision = await checkBoundary(action, { recipient, cwd: options.cwd });
    if (decision.verdict === 'NEVER') throw new BoundaryError(decision);
    if (decision.verdict === 'ALLOW') return { status: 'sent', result: await send.apply(this, args), decision };
    const { rule, source } = decision;
    return {
      status: 'drafted',
      draft: saveDraft({ action, recipient, rule, source, arguments: args }, options),
      decision,
    };
  };
}
