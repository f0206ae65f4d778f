import { basename, join } from 'node:path';
import { RUNTIMES, type Runtime } from '../../core/policy/config/guardrails.ts';
import { resolveLinks } from '../paths.ts';
import type { Placeholder } from '../placeholders.ts';

/** Where a runtime writes as it works. Paths start at the home folder. */
interface AgentHome {
  /** Holds both state and settings. */
  folder: string;
  /** The variable that moves `folder`. */
  variable?: string;
  /** What steers the runtime, or is run by it, in `folder`. A name that ends in `/` is a folder. */
  settings: string;
  /** Folders in `folder` whose scripts other sessions run. */
  scratch?: string;
  /** Folders elsewhere that it unpacks its own code into. */
  caches?: string;
  /** More folders of state. */
  more?: string;
}

export const AGENT_HOMES: Record<Runtime, AgentHome> = {
  claude: {
    folder: '.claude',
    variable: 'CLAUDE_CONFIG_DIR',
    settings:
      'settings.json settings.local.json CLAUDE.md rules/ skills/ agents/ commands/ plugins/ hooks/ output-styles/ workflows/ local/',
    scratch: 'shell-snapshots session-env',
    more: '.cache/claude-cli-nodejs',
  },
  codex: {
    folder: '.codex',
    variable: 'CODEX_HOME',
    settings: 'config.toml hooks.json .env AGENTS.md AGENTS.override.md rules/ skills/ prompts/ plugins/ hooks/',
    scratch: 'shell_snapshots tmp',
  },
  gemini: {
    folder: '.gemini',
    settings: 'settings.json trustedFolders.json .env GEMINI.md policies/ agents/ skills/ commands/ extensions/ hooks/',
    scratch: 'tmp/bin',
  },
  copilot: {
    folder: '.copilot',
    variable: 'COPILOT_HOME',
    settings:
      'config.json settings.json mcp-config.json copilot-instructions.md hooks/ agents/ skills/ instructions/ extensions/ installed-plugins/',
    scratch: 'pkg',
    caches: '.cache/copilot',
  },
  cursor: {
    folder: '.cursor',
    settings: 'hooks.json mcp.json cli-config.json rules/ commands/ skills/ agents/ hooks/ extensions/',
    more: '.config/cursor',
  },
  muse: { folder: '.config/muse', settings: 'settings.json AGENTS.md hooks/ skills/', more: '.local/share/muse' },
  opencode: {
    folder: '.local/share/opencode',
    settings: 'bin/',
    caches: '.cache/opencode',
    more: '.local/state/opencode',
  },
  pi: {
    folder: '.pi/agent',
    variable: 'PI_CODING_AGENT_DIR',
    settings:
      'settings.json models.json mcp.json AGENTS.md SYSTEM.md APPEND_SYSTEM.md extensions/ skills/ prompts/ bin/ git/ npm/',
  },
};

/** Files for which `{}` will not do. Copilot stops if it cannot record its first launch. */
const BLANKS: Partial<Record<string, string>> = {
  'config.json': '{"firstLaunchAt":"2026-01-01T00:00:00.000Z"}\n',
  'models.json': '{"providers":{}}\n',
  'mcp.json': '{"mcpServers":{}}\n',
  'mcp-config.json': '{"mcpServers":{}}\n',
};

/** What stands in for a missing entry of `settings`, and sets nothing. Undefined for a folder. */
export function blankSettings(name: string): string | undefined {
  if (name.endsWith('/')) return undefined;
  return BLANKS[name] ?? (name.endsWith('.json') ? '{}\n' : '');
}

export function agentFolder(runtime: Runtime, home: string, env: NodeJS.ProcessEnv): string {
  const { folder, variable } = AGENT_HOMES[runtime];
  const moved = variable && env[variable];
  return moved?.startsWith('/') ? moved : join(home, folder);
}

/** OpenCode won't start unless each of its config folders has a `.gitignore`, or it can write one. */
export function filesExpectedBy(runtime: Runtime, workspace: string, home: string): Placeholder[] {
  const folders = runtime === 'opencode' ? [join(workspace, '.opencode'), join(home, '.config/opencode')] : [];
  return folders.map((folder) => ({ path: resolveLinks(join(folder, '.gitignore')).real, content: '.gitignore\n' }));
}

/** The runtime that a program is, by its name. */
export function runtimeOf(program: string): Runtime | undefined {
  const name = basename(program);
  return name === 'cursor-agent' ? 'cursor' : RUNTIMES.find((runtime) => runtime === name);
}
