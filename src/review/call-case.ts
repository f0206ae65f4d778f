import { type Decision, isStricter, type Verdict } from '../base/decision.ts';
import type { Clone } from '../clone/clone.ts';
import { policyOf } from '../clone/compile-head-policy.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import { findCheckout } from '../git/checkout.ts';
import { type Action, judgeAction } from '../guard/actions.ts';
import { makeContext } from '../guard/make-context.ts';
import type { CriticClaim } from './proposal-format.ts';

/** A tool call that was misjudged. With no `expect`, it should have been stopped, with either verdict. */
export type CallCase = NonNullable<CriticClaim['call']>;

export function actionOf({ verb, subject, text }: CallCase): Action {
  if (verb === 'run') return { kind: 'shell', command: subject };
  if (verb === 'read' || verb === 'delete') return { kind: verb, path: subject };
  return { kind: 'write', path: subject, changes: () => [{ text: text ?? '' }] };
}

export function describeCall({ verb, subject, text }: CallCase): string {
  return text ? `add \`${text}\` to \`${subject}\`` : `${verb} \`${subject}\``;
}

export function isAnswered({ expect }: CallCase, verdict: Verdict): boolean {
  return expect ? verdict === expect : isStricter(verdict, 'ALLOW');
}

/** What the tool guard would answer in this clone, if the snapshot were HEAD. */
export async function askGuard(
  { repo, reader }: Clone,
  snapshot: Snapshot,
  call: CallCase,
): Promise<{ decision: Decision; ruleId: string | null }> {
  const context = makeContext(await policyOf(reader, snapshot), findCheckout(repo.root), { cwd: repo.root });
  context.memory = { wasReminded: () => false, isDue: () => call.afterEdit === true };
  context.assumed = { exists: call.verb !== 'create', branch: call.branch ?? '' };
  return judgeAction(actionOf(call), context);
}
