import { resolve } from 'node:path';
import type { Decision } from '../base/decision.ts';
import type { Runtime } from '../core/policy/config/guardrails.ts';
import { type Action, prepareJudge } from '../guard/actions.ts';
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
): Promise<Decision[]> {
  const { name, use, runtime } = call;
  const folder = use.folder?.replace(/^~(?=\/|$)/, () => around.home);
  const context = folder ? { ...around, cwd: resolve(around.cwd, folder) } : around;
  const actions = use.actions.flatMap((action): Action[] =>
    action.kind === 'shell'
      ? [action]
      : pathsMeantBy(action.path, name, runtime, context).map((path) => ({ ...action, path })),
  );
  const judge = await prepareJudge(context, { shell: actions.some(({ kind }) => kind === 'shell') });
  return deadline.run(() => [...judgeTool(name, use, context), ...actions.map((action) => judge(action).decision)]);
}
