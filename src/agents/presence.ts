import { closeSync, openSync } from 'node:fs';
import { basename } from 'node:path';
import { HOST_PLATFORM, type Platform } from '../base/platform.ts';
import type { Runtime } from '../core/policy/config/guardrails.ts';
import { processesOf } from './processes.ts';
import type { HookEvent } from './protocol/event.ts';

// The name of each runtime's program, and the words that start it without a person.
const PROGRAMS: Partial<Record<Runtime, [program: RegExp, headless: RegExp]>> = {
  codex: [/^codex\b/, /^(?:exec|e|review)$/],
  gemini: [/^gemini\b/, /^(?:-[a-z]*p|--prompt(?:=|$))/],
  copilot: [/^copilot\b/, /^(?:-p|--prompt)(?:=|$)/],
  cursor: [/^(?:cursor-)?agent\b/, /^(?:-p|--print)$/],
  muse: [/^muse\b/, /^exec$/],
  opencode: [/^\.?opencode\b/, /^run$/],
};

/** The agent's own process, among those above this one. Undefined on Windows. */
function findAgent(runtime: Runtime, platform: Platform): { pid: number; headless: boolean } | undefined {
  const [program, headless] = PROGRAMS[runtime] ?? [];
  try {
    for (let pid = process.ppid; program && headless && pid > 1; ) {
      const { parent, words } = processesOf(platform).describe(pid);
      const [first = '', second = ''] = words.filter((word) => !word.startsWith('-')).map((word) => basename(word));
      // The program may be a script, behind `node` and its flags.
      const name = /^(?:node|bun)/.test(first) ? second : first;
      if (program.test(name)) return { pid, headless: words.some((word) => headless.test(word)) };
      pid = parent;
    }
  } catch {
    // A process that can't be read ends the search.
  }
  return undefined;
}

const inCi = ({ CI, GITHUB_ACTIONS }: NodeJS.ProcessEnv): boolean => Boolean(GITHUB_ACTIONS || (CI && CI !== 'false'));

function hasTerminal({ terminal }: Platform): boolean {
  try {
    closeSync(openSync(terminal.input, 'r'));
    return true;
  } catch {
    return false;
  }
}

/** Whether the agent runs as a task that nobody watches. It only picks between two limits, and proves nothing. */
export function isHeadless(
  { runtime, dialect, payload }: HookEvent,
  env: NodeJS.ProcessEnv,
  platform = HOST_PLATFORM,
): boolean {
  if (typeof payload.interactive === 'boolean') return !payload.interactive;
  if (runtime === 'claude' && env.CLAUDE_CODE_ENTRYPOINT) return /^sdk-|github-action/.test(env.CLAUDE_CODE_ENTRYPOINT);
  if (env.COPILOT_AGENT_PROMPT || inCi(env)) return true;
  return (
    findAgent(runtime, platform)?.headless ?? !(dialect === 'vscode' || dialect === 'cursor' || hasTerminal(platform))
  );
}

/** True only when the agent is seen to be a chat that reads from a terminal and draws on one. */
export function isAtTerminal({ runtime }: HookEvent, env: NodeJS.ProcessEnv, platform = HOST_PLATFORM): boolean {
  const agent = findAgent(runtime, platform);
  if (!agent || agent.headless || inCi(env)) return false;
  try {
    return (
      processesOf(platform)
        .streamsOf(agent.pid)
        .filter((file) => /^\/dev\/(?:pts\/|tty)/.test(file)).length === 2
    );
  } catch {
    return false;
  }
}
