import { closeSync, openSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Runtime } from '../policy/config/guardrails.ts';
import type { HookEvent } from './protocol/event.ts';

// The name of each runtime's program, and the words that start it without a person.
const PROGRAMS: Partial<Record<Runtime, [program: RegExp, headless: RegExp]>> = {
  codex: [/^codex\b/, /^(?:exec|e|review)$/],
  gemini: [/^gemini\b/, /^(?:-p|--prompt)(?:=|$)/],
  copilot: [/^copilot\b/, /^(?:-p|--prompt)(?:=|$)/],
  cursor: [/^(?:cursor-)?agent\b/, /^(?:-p|--print)$/],
  muse: [/^muse\b/, /^exec$/],
  opencode: [/^\.?opencode\b/, /^run$/],
};

/** The command lines of the processes above this one, nearest first. It is empty where there is no /proc. */
function* ancestors(): Generator<string[]> {
  try {
    for (let pid = process.ppid; pid > 1; ) {
      yield readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
      pid = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
    }
  } catch {
    return;
  }
}

function startedHeadless(runtime: Runtime): boolean | undefined {
  const [program, headless] = PROGRAMS[runtime] ?? [];
  if (!program || !headless) return undefined;
  for (const words of ancestors()) {
    // The program may be a script, behind `node` and its flags.
    const names = words
      .filter((word) => !word.startsWith('-'))
      .slice(0, /^(node|bun)/.test(basename(words[0] ?? '')) ? 2 : 1);
    if (names.some((name) => program.test(basename(name)))) return words.some((word) => headless.test(word));
  }
  return undefined;
}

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
  if (env.COPILOT_AGENT_PROMPT || (env.CI && env.CI !== 'false')) return true;
  return startedHeadless(runtime) ?? !(dialect === 'vscode' || dialect === 'cursor' || hasTerminal());
}
