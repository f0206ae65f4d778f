import { shellQuote } from '../base/text.ts';
import type { Runtime } from '../core/policy/config/guardrails.ts';
import { PROJECT_VARIABLES } from './protocol/event.ts';

/** Seconds that a runtime is told to wait. The guard's own deadline is shorter, since most let a late hook pass. */
export const HOOK_TIMEOUT_SECONDS = 30;

/** The committed script that a hook falls back on when the clone's own guard gives no answer. */
export const ATTACH_SCRIPT = '.ruleseal/attach.cjs';

const ATTACH_WORD = `"$(git rev-parse --show-cdup)${ATTACH_SCRIPT}"`;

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
 * Sources hooks/ruleseal-hook, which exits once the guard has answered. Git is asked only in a linked worktree or a
 * subfolder. `command .` goes on after a file that is missing or does not parse, and `grep` fails if Node printed nothing.
 */
function shCommand(runtime: Runtime, event: string, blocks: boolean): string {
  const variable = PROJECT_VARIABLES[runtime];
  const steps = [
    // Cursor may use the user's own shell, and in zsh `command .` works only in this mode.
    ...(runtime === 'cursor' ? ['test -z "$ZSH_VERSION" || emulate sh'] : []),
    `set -- ruleseal hook ${runtime} ${event} ${blocks ? 2 : 0}`,
    'git_dir=.git',
    'test -d .git || git_dir=$(git rev-parse --git-common-dir)',
    'command . "$git_dir/ruleseal/bin/ruleseal-hook"',
    `NODE_OPTIONS= node ${ATTACH_WORD} ${runtime} ${event} | grep "^{"`,
  ].join('; ');
  return `${variable ? `cd "\${${variable}:-.}" && { ${steps}; }` : steps} || ${blocks ? refusal(runtime) : 'true'}`;
}

/**
 * The same for PowerShell, through the clone's git alias. It has no double quote, which PowerShell 5.1 and cmd would lose.
 * With `isPiped`, the event may be in `$payload` and not on stdin.
 */
export function powershellCommand(runtime: Runtime, event: string, blocks: boolean, isPiped = false): string {
  const variable = PROJECT_VARIABLES[runtime];
  const ask = (program: string): string => {
    const command = `${program} ${runtime} ${event}`;
    return `$answer = ${isPiped ? `if ($payload) { $payload | ${command} } else { ${command} }` : command}`;
  };
  const attach = ask(`node ([string](git rev-parse --show-cdup) + '${ATTACH_SCRIPT}')`);
  return [
    ...(variable ? [`if ($env:${variable}) { cd -LiteralPath $env:${variable} }`] : []),
    // A program that is missing would otherwise end the script, with an exit code that lets the call pass.
    `try { ${ask('git ruleseal hook')}; if (!$answer) { ${attach} } } catch { }`,
    '$answer',
    ...(blocks ? [`if (!$answer) { [Console]::Error.WriteLine('${NOT_RUNNING}'); exit 2 }`] : []),
    'exit 0',
  ].join('; ');
}

/** To PowerShell this is a comment. cmd takes all before it for a `set`, and must not look for programs in the project. */
function cmdEnding(runtime: Runtime, event: string, blocks: boolean): string {
  const failure = blocks ? `(echo ${NOT_RUNNING} 1>&2& exit 2)` : 'exit 0';
  const guard = `git ruleseal hook ${runtime} ${event} || node ${ATTACH_SCRIPT} ${runtime} ${event} || ${failure}`;
  return `# & set NoDefaultCurrentDirectoryInExePath=1& ${guard}`;
}

/** For a settings key that only Windows reads, and that PowerShell or cmd may run. */
export function windowsCommand(runtime: Runtime, event: string, blocks: boolean): string {
  return `set shell 1; ${powershellCommand(runtime, event, blocks)} ${cmdEnding(runtime, event, blocks)}`;
}

/**
 * The command that goes into committed settings. It runs the clone's own copy of ruleseal, so it needs no network and
 * no path of one machine. If the guard doesn't answer, an event that `blocks` is denied.
 *
 * Where the settings have one key for every system, the command is written for several shells. To sh, \' is a character;
 * to PowerShell it opens a string, which hides the sh part. `set` is harmless in all of them.
 */
export function hookCommand(runtime: Runtime, event: string, blocks: boolean): string {
  const sh = shCommand(runtime, event, blocks);
  if (runtime === 'copilot') return sh;
  if (runtime === 'muse') {
    // One pair of double quotes hides the sh part from cmd too, so it must do without any of its own.
    const bare = `IFS=; set -f; ${sh.replaceAll('"', '').replaceAll('$', '\\$')}`;
    return `set shell \\'; exec sh -c "${bare}"; #'; ${powershellCommand(runtime, event, blocks)} ${cmdEnding(runtime, event, blocks)}`;
  }
  // Codex may use the user's own shell, which may be fish.
  if (!PROJECT_VARIABLES[runtime]) return `sh -c ${shellQuote(sh)}`;
  // Cursor, which also runs Claude Code's hooks, pipes the event into the first command under PowerShell, and under sh
  // appends it to the last as a here-document. There the next quote opens a string, and `' ends it.
  const powershell = powershellCommand(runtime, event, blocks, true);
  return `set payload -Description \\'; guard() { ${sh}; }; : '; ${powershell}; set end \`'; guard`;
}

/** The command that release 0.1 registered before a tool call. It still works, through the anchor's `bin/ruleseal`. */
export function releasedHookCommand(runtime: Runtime, event: string): string {
  const launcher = '"$(test -d .git && echo .git || git rev-parse --git-common-dir)/ruleseal/bin/ruleseal"';
  const variable = PROJECT_VARIABLES[runtime];
  const call = `${launcher} hook ${runtime} ${event} || ${refusal(runtime)}`;
  return variable ? `cd "\${${variable}:-.}" && ${call}` : `sh -c ${shellQuote(call)}`;
}

/** True for a command that runs the guard, whether ruleseal or a person wrote it. */
export function isGuardCommand(command: unknown): command is string {
  return typeof command === 'string' && /\bruleseal(?:\.cjs)?["']? hook \w/.test(command);
}
