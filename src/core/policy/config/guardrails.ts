export const RUNTIMES = ['claude', 'codex', 'gemini', 'copilot', 'cursor', 'muse', 'opencode', 'pi'] as const;
export type Runtime = (typeof RUNTIMES)[number];

export const PACKS = ['database', 'kubernetes', 'terraform', 'docker', 'cloud'] as const;
export type Pack = (typeof PACKS)[number];

export interface ShellSettings {
  default?: 'allow' | 'deny';
  allow?: string[];
  /** Paths outside the workspace that default-deny mode lets commands use. */
  paths?: string[];
}

/** What the tool guard adds to its baseline. */
export interface Guardrails {
  extra_bash_deny?: string[];
  extra_path_deny?: string[];
  disallowed_tools?: string[];
  ask_tools?: string[];
  max_turns_chat?: number | 'none';
  max_turns_task?: number | 'none';
  execution_timeout_sec?: number;
  read_only?: boolean;
  packs?: Pack[];
  shell?: ShellSettings;
}
