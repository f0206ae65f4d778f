import { guardHandlers } from '../../agents/handlers.ts';
import { hookCommand } from '../../agents/hook-command.ts';
import { type Fields, isFields, PROJECT_VARIABLES } from '../../agents/protocol/event.ts';
import type { Runtime } from '../../core/policy/config/guardrails.ts';
import type { ReadFile } from '../edit/file-plan.ts';
import { JsonFile } from '../edit/json-file.ts';
import { REGISTRATIONS } from './runtimes.ts';
import { planAgents } from './settings.ts';

/** How a runtime's project settings run the guard before a tool call. */
export interface ConfiguredHook {
  path: string;
  /** For `sh -c`. For a plugin, a command that does what the plugin does. */
  command: string;
  onWindows: string;
  /** It is what this release would write, for every event. If not, the command may be anyone's. */
  current: boolean;
  /** A matcher or a condition keeps it from seeing every call. */
  partial: boolean;
}

/** Null if the runtime's settings don't run the guard. Throws `config` for a file that doesn't parse. */
export function configuredHook(runtime: Runtime, read: ReadFile): ConfiguredHook | null {
  const { hooks } = REGISTRATIONS[runtime];
  const { path } = hooks;
  const content = read(path);
  if (content === null) return null;
  const alone: ReadFile = (other) => (other === path ? content : null);
  const current = !planAgents([runtime], alone).files.some((file) => file.path === path);
  if ('template' in hooks) {
    const command = hookCommand(runtime, 'PreToolUse', true);
    return { path, command, onWindows: `git ruleseal hook ${runtime} PreToolUse`, current, partial: false };
  }
  const handlers = guardHandlers(new JsonFile(path, content).get(['hooks'])).filter(
    ({ event }) => event === hooks.blocking[0],
  );
  const handler = handlers.find(({ partial }) => !partial) ?? handlers[0];
  return handler
    ? { path, command: handler.command, onWindows: handler.onWindows, current, partial: handler.partial }
    : null;
}

function writeCall(runtime: Runtime, path: string): Fields {
  const call = (tool_name: string, tool_input: Fields, hook_event_name = 'PreToolUse'): Fields => ({
    hook_event_name,
    tool_name,
    tool_input,
  });
  const calls: Record<Runtime, Fields> = {
    claude: call('Write', { file_path: path, content: '' }),
    codex: call('apply_patch', { command: `*** Begin Patch\n*** Add File: ${path}\n+\n*** End Patch\n` }),
    gemini: call('write_file', { file_path: path, content: '' }, 'BeforeTool'),
    copilot: { toolName: 'create', toolArgs: { path, file_text: '' } },
    cursor: call('Write', { file_path: path }, 'preToolUse'),
    muse: call('write_file', { path, content: '' }),
    opencode: call('write', { filePath: path, content: '' }),
    pi: call('write', { path, content: '' }),
  };
  return calls[runtime];
}

/** The stdin and variables with which a runtime would ask to write a file. Such a probe is not counted or logged. */
export function sampleWrite(
  runtime: Runtime,
  root: string,
  path: string,
): { input: string; env: Record<string, string> } {
  const variable = PROJECT_VARIABLES[runtime];
  const input = JSON.stringify({ ...writeCall(runtime, path), cwd: root, ruleseal_probe: true });
  return { input, env: variable ? { [variable]: root } : {} };
}

/** What a hook's run amounts to. `failed` is a guard that gave no answer of its own, even if the call was blocked. */
export function readAnswer(run: { status: number | null; stdout: string }): 'passed' | 'asked' | 'denied' | 'failed' {
  let answer: unknown;
  try {
    answer = JSON.parse(run.stdout);
  } catch {
    return 'failed';
  }
  if (run.status !== 0 || !isFields(answer)) return 'failed';
  const { permissionDecision, permission, decision } = isFields(answer.hookSpecificOutput)
    ? answer.hookSpecificOutput
    : answer;
  const word = permissionDecision ?? permission ?? decision;
  if (word === 'ask') return 'asked';
  return word === 'deny' ? 'denied' : 'passed';
}

/** The ways in which each runtime leaves a registered guard out, mostly without a word. */
export const SKIP_REASONS: Record<Runtime, readonly string[]> = {
  claude: [
    'it is started in a subfolder',
    'a settings file has disableAllHooks, or managed settings have allowManagedHooksOnly',
    'it is started with --bare, --safe-mode, --restricted, or --setting-sources without project',
  ],
  codex: [
    'the project is not trusted',
    'the hooks are new or changed, and not yet approved in /hooks',
    'it is started with --disable hooks',
  ],
  gemini: [
    'it is started in a subfolder',
    'the folder is not trusted',
    'hooksConfig.enabled is false, or hooksConfig.disabled has ruleseal',
  ],
  copilot: [
    'the folder is not trusted',
    'repository settings have disableAllHooks',
    "VS Code's chat.hookFilesLocations leaves .github/hooks out",
  ],
  cursor: ['the workspace is not trusted'],
  muse: ['the workspace is not trusted', 'the hooks changed after the session began', 'a payload is over 256 KiB'],
  opencode: ['it is started with --pure', 'the plugin fails to load'],
  pi: ['the project is not trusted (headless: no --approve)', 'it is started with --no-extensions'],
};
