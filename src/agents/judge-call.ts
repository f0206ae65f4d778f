import { resolve } from 'node:path';
import type { Decision } from '../base/decision.ts';
import { HOST_PLATFORM } from '../base/platform.ts';
import type { Runtime } from '../core/policy/config/guardrails.ts';
import { type Action, type Judgement, judgeActions } from '../guard/actions.ts';
import type { GuardContext } from '../guard/context.ts';
import type { Deadline } from '../guard/deadline.ts';
import type { ShellName } from '../shell/files.ts';
import { pathsMeantBy } from './protocol/spellings.ts';
import type { ToolUse } from './protocol/tools.ts';
import { judgeTool } from './tool-rules.ts';

/** On Windows only some agents' Bash tool is certain to be Git Bash. Any other shell tool may be PowerShell. */
function shellOf(tool: string, runtime: Runtime, { platform = HOST_PLATFORM }: GuardContext): ShellName {
  if (/powershell|pwsh/i.test(tool)) return 'powershell';
  const isBash = /^bash$/i.test(tool) && (runtime === 'claude' || runtime === 'pi' || runtime === 'copilot');
  return platform.name === 'win32' && !isBash ? 'either' : 'sh';
}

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
      ? [{ ...action, shell: shellOf(name, runtime, context) }]
      : pathsMeantBy(action.path, name, runtime, context).map((path) => ({ ...action, path })),
  );
  const judged = await judgeActions(actions, context, deadline);
  return {
    decisions: [...judgeTool(name, use, context), ...judged.map(({ decision }) => decision)],
    reminders: judged.flatMap(({ reminders }) => reminders),
    orderEvents: judged.flatMap(({ orderEvents }) => orderEvents),
  };
}
