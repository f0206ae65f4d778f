import { resolve } from 'node:path';
import type { Decision } from '../base/decision.ts';
import type { Runtime } from '../core/policy/config/guardrails.ts';
import { type Action, type Judgement, judgeActions } from '../guard/actions.ts';
import type { GuardContext } from '../guard/context.ts';
import type { Deadline } from '../guard/deadline.ts';
import { pathsMeantBy } from './protocol/spellings.ts';
import type { ToolUse } from './protocol/tools.ts';
import { judgeTool } from './tool-rules.ts';

/** A decision for each thing that a call would do, and for each rule about its tool. */
export async function judgeCall(
  call: { name: string; use: ToolUse; runtime: Runtime },
  around: GuardContext,
  deadline: Deadline,
): Promise<{ decisions: Decision[] } & Pick<Judgement, 'reminders' | 'orderEvents'>> {
  const { name, use, runtime } = call;
  const folder = use.folder?.replace(/^~(?=\/|$)/, () => around.home);
  const context = folder ? { ...around, cwd: resolve(around.cwd, folder) } : around;
  const actions = use.actions.flatMap((action): Action[] =>
    action.kind === 'shell'
      ? [action]
      : pathsMeantBy(action.path, name, runtime, context).map((path) => ({ ...action, path })),
  );
  const judged = await judgeActions(actions, context, deadline);
  return {
    decisions: [...judgeTool(name, use, context), ...judged.map(({ decision }) => decision)],
    reminders: judged.flatMap(({ reminders }) => reminders),
    orderEvents: judged.flatMap(({ orderEvents }) => orderEvents),
  };
}
