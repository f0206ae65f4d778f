import type { Guardrails, Runtime } from '../core/policy/config/guardrails.ts';
import type { Config } from '../core/policy/config/types.ts';

/** For a config that names no limit. `init` writes a higher one. */
export const DEFAULT_MAX_TURNS = 50;

export function turnLimit(setting: number | 'none' = DEFAULT_MAX_TURNS): number {
  return setting === 'none' ? Number.POSITIVE_INFINITY : setting;
}

function union<T>(general: readonly T[] = [], own: readonly T[] = []): T[] {
  return [...new Set([...general, ...own])];
}

/**
 * The general guardrails, tightened by those of one runtime: lists add up, the lower limit wins, and `read_only` can
 * only come on. `shell` stays the general section, since a command must pass the runtime's as well.
 */
export function guardrailsFor(config: Pick<Config, 'guardrails' | 'agents'>, runtime?: Runtime): Guardrails {
  const general = config.guardrails;
  const own = runtime && config.agents[runtime];
  if (!own) return general;
  const turns = (key: 'max_turns_chat' | 'max_turns_task'): number | 'none' =>
    turnLimit(own[key] ?? 'none') < turnLimit(general[key]) ? turnLimit(own[key]) : (general[key] ?? DEFAULT_MAX_TURNS);
  const timeouts = [general.execution_timeout_sec, own.execution_timeout_sec].filter((limit) => limit !== undefined);
  return {
    extra_bash_deny: union(general.extra_bash_deny, own.extra_bash_deny),
    extra_path_deny: union(general.extra_path_deny, own.extra_path_deny),
    disallowed_tools: union(general.disallowed_tools, own.disallowed_tools),
    ask_tools: union(general.ask_tools, own.ask_tools),
    packs: union(general.packs, own.packs),
    max_turns_chat: turns('max_turns_chat'),
    max_turns_task: turns('max_turns_task'),
    execution_timeout_sec: timeouts.length > 0 ? Math.min(...timeouts) : undefined,
    read_only: general.read_only || own.read_only,
    shell: general.shell,
  };
}
