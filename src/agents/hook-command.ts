import { REINSTALL } from '../base/repair.ts';
import { shellQuote } from '../base/text.ts';
import type { Runtime } from '../core/policy/config/guardrails.ts';
import { PROJECT_VARIABLES } from './protocol/event.ts';

/** Seconds that a runtime is told to wait. The guard's own deadline is shorter, since most let a late hook pass. */
export const HOOK_TIMEOUT_SECONDS = 30;

/** The committed script that a hook falls back on when the clone's own guard gives no answer. */
export const ATTACH_SCRIPT = '.ruleseal/attach.cjs';

const ATTACH_WORD = `"$(git rev-parse --show-cdup)${ATTACH_SCRIPT}"`;

// These have no character that a shell or JSON would need escaped.
const NO_ANSWER = 'ruleseal denied this call: its guard is not installed in this clone, or it failed.';
const NOT_RUNNING = `${NO_ANSWER} Stop, and tell a person: ${REINSTALL}`;

/** The variable that names the folder to go to. Gemini starts its hooks there already. */
const folderVariable = (runtime: Runtime): string | undefined =>
  runtime === 'gemini' ? undefined : PROJECT_VARIABLES[runtime];

function refusal(runtime: Runtime, reason = NOT_RUNNING): string {
  // Copilot drops stderr, and shows a reason only from JSON.
  const json = JSON.stringify({ permissionDecision: 'deny', permissionDecisionReason: reason });
  return `{ ${runtime === 'copilot' ? `echo '${json}'; ` : ''}echo "${reason}" >&2; exit 2; }`;
}

/**
 * Sources hooks/ruleseal-hook, which exits once the guard has answered. Git is asked only in a linked worktree or a
 * subfolder. `command .` goes on after a file that is missing or does not parse, and `grep` fails if Node printed nothing.
 */
function shCommand(runtime: Runtime, event: string, blocks: boolean): string {
  const variable = folderVariable(runtime);
  const steps = [
    // Cursor may run its hooks, and Claude Code's, in the user's own shell. In zsh `command .` works only in this mode.
    ...(runtime === 'cursor' || runtime === 'claude' ? ['test -z "$ZSH_VERSION" || emulate sh'] : []),
    `set -- ruleseal hook ${runtime} ${event} ${blocks ? 2 : 0}`,
    'git_dir=.git',
    'test -d .git || git_dir=$(git rev-parse --git-common-dir)',
    'command . "$git_dir/ruleseal/bin/ruleseal-hook"',
    `NODE_OPTIONS= node ${ATTACH_WORD} ${runtime} ${event} | grep "^{"`,
  ].join('; ');
  return `${variable ? `cd "\${${variable}:-.}" && { ${steps}; }` : steps} || ${blocks ? refusal(runtime) : 'true'}`;
}

/** With no alias to run, git may be gone before PowerShell opens the pipe to it. That throws, and must not skip the fallback. */
const NEW_ATTEMPT = '} catch { }; try { ';

/** A command as releases wrote it that had one attempt for both steps. It still guards. */
export const withOneAttempt = (command: string): string => command.replace(NEW_ATTEMPT, '');

/**
 * The same for PowerShell, through the clone's git alias. It has no double quote, which PowerShell 5.1 and cmd would lose.
 * With `isPiped`, the event may be in `$payload` and not on stdin.
 */
export function powershellCommand(runtime: Runtime, event: string, blocks: boolean, isPiped = false): string {
  const variable = folderVariable(runtime);
  const ask = (program: string): string => {
    const command = `${program} ${runtime} ${event}`;
    return `$answer = ${isPiped ? `if ($payload) { $payload | ${command} } else { ${command} }` : command}`;
  };
  const attach = ask(`node ([string](git rev-parse --show-cdup) + '${ATTACH_SCRIPT}')`);
  return [
    ...(variable ? [`if ($env:${variable}) { cd -LiteralPath $env:${variable} }`] : []),
    // A program that is missing would otherwise end the script, with an exit code that lets the call pass.
    `try { ${ask('git ruleseal hook')}; ${isPiped ? NEW_ATTEMPT : ''}if (!$answer) { ${attach} } } catch { }`,
    '$answer',
    ...(blocks ? [`if (!$answer) { [Console]::Error.WriteLine('${NOT_RUNNING}'); exit 2 }`] : []),
    'exit 0',
  ].join('; ');
}

/** To PowerShell this is a comment. cmd takes all before it for a `set`, and must not look for programs in the project. */
function cmdEnding(runtime: Runtime, event: string, blocks: boolean): string {
  const failure = blocks ? `(echo ${NOT_RUNNING} 1>&2& exit 2)` : 'exit 0';
  // An exit code doesn't say whether there was an answer, so findstr looks. It drops a long line, such as redacted output.
  // Without the brackets, a missing program in a pipe would end the whole command, with a code that lets the call pass.
  const ask = (program: string): string =>
    blocks ? `(${program} ${runtime} ${event}) | (findstr {)` : `${program} ${runtime} ${event}`;
  const guard = `${ask('git ruleseal hook')} || ${ask(`node ${ATTACH_SCRIPT}`)} || ${failure}`;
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
  if (runtime === 'gemini') {
    // Gemini fills in `$NAME` and `${NAME}` from its environment and the project's `.env`. It leaves these spellings alone.
    const powershell = powershellCommand(runtime, event, blocks).replaceAll('$answer', `\${local:answer}`);
    return `set shell \\'; ${sh.replace('$git_dir', `\${git_dir%/}`)} #'; ${powershell}`;
  }
  // Codex may use the user's own shell, which may be fish.
  if (!PROJECT_VARIABLES[runtime]) return `sh -c ${shellQuote(sh)}`;
  // Cursor, which also runs Claude Code's hooks, pipes the event into the command or appends it as a here-document. So
  // sh must see one command: the backticks expand to nothing, which leaves `eval`, with the PowerShell part as a comment.
  // To PowerShell a backtick only escapes the next character, and its `set` takes the piped event.
  const powershell = powershellCommand(runtime, event, blocks, true);
  return `\`set payload -Description \\'\` eval "${sh.replace(/["$]/g, '\\$&')} #" '; ${powershell}; set end \`'`;
}

/**
 * The command that release 0.1 registered before a tool call. It still works, through the anchor's `bin/ruleseal`.
 * Cursor's event never reached it: a pipe ends at the `cd`, and a here-document goes to the refusal.
 */
export function releasedHookCommand(runtime: Runtime, event: string): string {
  const launcher = '"$(test -d .git && echo .git || git rev-parse --git-common-dir)/ruleseal/bin/ruleseal"';
  const variable = PROJECT_VARIABLES[runtime];
  const failure = refusal(runtime, `${NO_ANSWER} Stop, and ask a person to run ruleseal install here.`);
  const call = `${launcher} hook ${runtime} ${event} || ${failure}`;
  return variable ? `cd "\${${variable}:-.}" && ${call}` : `sh -c ${shellQuote(call)}`;
}

/** True for a command that runs the guard, whether ruleseal or a person wrote it. */
export function isGuardCommand(command: unknown): command is string {
  return typeof command === 'string' && /\bruleseal(?:\.cjs)?["']? hook \w/.test(command);
}
