export const CLIENTS = ['claude', 'codex', 'gemini', 'copilot', 'opencode', 'pi'] as const;
export type Client = (typeof CLIENTS)[number];

export const BACKENDS = ['local', ...CLIENTS, 'command'] as const;

export const MAX_TIMEOUT_SECONDS = 3600;
