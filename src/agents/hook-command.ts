import { shellQuote } from '../base/text.ts';
import type { Runtime } from '../core/policy/config/guardrails.ts';
import { PROJECT_VARIABLES } from './protocol/event.ts';

/** Seconds that a runtime is told to wait. The guard's own deadline is shorter, since most let a late hook pass. */
export const HOOK_TIMEOUT_SECONDS = 30;

// Git is asked only in a linked worktree or a subfolder. If it fails, the path leads nowhere, and that denies.
const LAUNCHER = '"$(test -d .git && echo .git || git rev-parse --git-common-dir)/ruleseal/bin/ruleseal"';

// It has no character that a shell or JSON would need escaped.
const NOT_RUNNING =
  'ruleseal denied this call: its guard is not installed in this clone, or it failed. ' +
  'Stop, and ask a person to run ruleseal install here.';

function refusal(runtime: Runtime): string {
  // Copilot drops stderr, and shows a reason only from JSON.
  const json = JSON.stringify({ permissionDecision: 'deny', permissionDecisionReason: NOT_RUNNING });
  return `{ ${runtime === 'copilot' ? `echo '${json}'; ` : ''}echo "${NOT_RUNNING}" >&2; exit 2; }`;
}

/**
 * The command that goes into committed settings. It runs the clone's own copy of ruleseal, so it needs no
 * `node_modules`, no network and no path of one machine. If the guard doesn't answer, an event that `blocks` is denied.
 */
export function hookCommand(runtime: Runtime, event: string, blocks: boolean): string {
  const variable = PROJECT_VARIABLES[runtime];
  const call = `${LAUNCHER} hook ${runtime} ${event} || ${blocks ? refusal(runtime) : 'true'}`;
  // Those that name no project start the hook there, but perhaps in the user's own shell, which may be fish.
  return variable ? `cd "\${${variable}:-.}" && ${call}` : `sh -c ${shellQuote(call)}`;
}

/** The same for PowerShell, through the clone's git alias. */
export function powershellCommand(runtime: Runtime, event: string, blocks: boolean): string {
  return `git ruleseal hook ${runtime} ${event}; ${blocks ? 'if ($LASTEXITCODE -ne 0) { exit 2 }' : 'exit 0'}`;
}

/** True for a command that runs the guard, whether ruleseal or a person wrote it. */
export function isGuardCommand(command: unknown): command is string {
  return typeof command === 'string' && /\bruleseal(?:\.cjs)?["']? hook \w/.test(command);
}
