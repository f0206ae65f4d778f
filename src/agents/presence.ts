import { closeSync, openSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import type { Runtime } from '../core/policy/config/guardrails.ts';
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

/** The agent's own process, among those above this one. Undefined where there is no /proc. */
function findAgent(runtime: Runtime): { pid: number; headless: boolean } | undefined {
  const [program, headless] = PROGRAMS[runtime] ?? [];
  try {
    for (let pid = process.ppid; program && headless && pid > 1; ) {
      const words = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
      const [first = '', second = ''] = words.filter((word) => !word.startsWith('-')).map((word) => basename(word));
      // The program may be a script, behind `node` and its flags.
      const name = /^(?:node|bun)/.test(first) ? second : first;
      if (program.test(name)) return { pid, headless: words.some((word) => headless.test(word)) };
      pid = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
    }
  } catch {
    // A process that can't be read ends the search.
  }
  return undefined;
}

const inCi = ({ CI, GITHUB_ACTIONS }: NodeJS.ProcessEnv): boolean => Boolean(GITHUB_ACTIONS || (CI && CI !== 'false'));

function hasTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}

/** Whether the agent runs as a task that nobody watches. It only picks between two limits, and proves nothing. */
export function isHeadless({ runtime, dialect, payload }: HookEvent, env: NodeJS.ProcessEnv): boolean {
  if (typeof payload.interactive === 'boolean') return !payload.interactive;
  if (runtime === 'claude' && env.CLAUDE_CODE_ENTRYPOINT) return /^sdk-|github-action/.test(env.CLAUDE_CODE_ENTRYPOINT);
  if (env.COPILOT_AGENT_PROMPT || inCi(env)) return true;
  return findAgent(runtime)?.headless ?? !(dialect === 'vscode' || dialect === 'cursor' || hasTerminal());
}

/** True only when the agent is seen to be a chat that reads from a terminal and draws on one. */
export function isAtTerminal({ runtime }: HookEvent, env: NodeJS.ProcessEnv): boolean {
  const agent = findAgent(runtime);
  if (!agent || agent.headless || inCi(env)) return false;
  try {
    return [0, 1].every((descriptor) =>
      /^\/dev\/(?:pts\/|tty)/.test(readlinkSync(`/proc/${agent.pid}/fd/${descriptor}`)),
    );
  } catch {
    return false;
  }
}
