import type { Config } from './types.ts';

/** What an absent key means, and the policy that applies where there is no config at all. */
export const DEFAULTS: Omit<Config, 'repo'> = {
  version: 1,
  baseline: 1,
  protect: [],
  exempt: [],
  approvals: { threshold: 1, rules: [] },
  spec: ['soul.md', '.agents/AGENTS.md'],
  secrets: { inline_allow: true, ignore: [] },
  boundaries: { unmatched: 'ALLOW' },
  critic: { max_growth_lines: 2, max_growth_chars: 300, max_touched_lines: 8 },
  guardrails: {},
  agents: {},
  sandbox: {},
};
