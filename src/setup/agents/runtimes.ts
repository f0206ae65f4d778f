import { HOOK_TIMEOUT_SECONDS, hookCommand, powershellCommand, windowsCommand } from '../../agents/hook-command.ts';
import type { Runtime } from '../../core/policy/config/guardrails.ts';

/** Hooks that are listed in a JSON file, under `hooks.<event>`. */
export interface HookSettings {
  path: string;
  /** Events that are denied if the guard fails. The first is the one before a tool call. */
  blocking: readonly [string, ...string[]];
  observing: readonly string[];
  /** One item of an event's list. */
  entry(event: string, blocks: boolean): object;
  /** The file needs `"version": 1`. */
  versioned?: true;
}

/** A module that the agent loads, made from `templates/agents/`. */
export interface Plugin {
  path: string;
  template: string;
}

export interface ServerSettings {
  /** The first of these that exists is edited, or else the first is made. */
  paths: readonly [string, ...string[]];
  /** The key that holds the servers, and ruleseal's entry. Codex's TOML has neither. */
  json?: { key: string; entry: object };
}

/** Where one runtime is told about the guard and the MCP server. */
export interface Registration {
  title: string;
  /** Paths that show that a project uses it. */
  signs: readonly string[];
  hooks: HookSettings | Plugin;
  servers: readonly ServerSettings[];
  /** What a person must still do or know. */
  notes: readonly string[];
}

/** The alias that `install` adds finds the clone's copy from any folder, and needs no shell. */
export const SERVER_COMMAND = ['git', 'ruleseal', 'mcp'] as const;

const [command, ...args] = SERVER_COMMAND;
const timeout = HOOK_TIMEOUT_SECONDS;
// Editors start a server outside the project.
// biome-ignore lint/suspicious/noTemplateCurlyInString: the editor fills it in
const editorServer = { type: 'stdio', command, args: ['-C', '${workspaceFolder}', ...args] };

function serverIn(path: string, entry: object = { command, args }): ServerSettings {
  return { paths: [path], json: { key: 'mcpServers', entry } };
}

function group(runtime: Runtime, event: string, blocks: boolean, fields: object): object {
  return { hooks: [{ type: 'command', command: hookCommand(runtime, event, blocks), ...fields }] };
}

const failClosed = (blocks: boolean): object => (blocks ? { timeout, onFailure: 'block' } : { timeout });

export const REGISTRATIONS: Record<Runtime, Registration> = {
  claude: {
    title: 'Claude Code',
    signs: ['.claude', 'CLAUDE.md'],
    hooks: {
      path: '.claude/settings.json',
      blocking: ['PreToolUse', 'ConfigChange'],
      observing: ['PostToolUse', 'PostToolUseFailure', 'PostToolBatch', 'UserPromptSubmit'],
      entry: (event, blocks) => group('claude', event, blocks, failClosed(blocks)),
    },
    servers: [serverIn('.mcp.json')],
    notes: ['Start Claude Code at the top of the repository: in a subfolder it ignores these hooks.'],
  },
  codex: {
    title: 'Codex',
    signs: ['.codex'],
    hooks: {
      path: '.codex/hooks.json',
      blocking: ['PreToolUse'],
      observing: ['PostToolUse', 'UserPromptSubmit'],
      entry: (event, blocks) =>
        group('codex', event, blocks, {
          commandWindows: windowsCommand('codex', event, blocks),
          ...failClosed(blocks),
        }),
    },
    servers: [{ paths: ['.codex/config.toml'] }],
    notes: ['Codex skips the guard, silently, until each person trusts the project and approves its hooks in /hooks.'],
  },
  gemini: {
    title: 'Gemini CLI',
    signs: ['.gemini', 'GEMINI.md'],
    hooks: {
      path: '.gemini/settings.json',
      blocking: ['BeforeTool'],
      observing: ['AfterTool', 'BeforeModel', 'BeforeAgent'],
      entry: (event, blocks) => group('gemini', event, blocks, { name: 'ruleseal', timeout: timeout * 1000 }),
    },
    servers: [serverIn('.gemini/settings.json')],
    notes: ['Start Gemini CLI at the top of the repository: in a subfolder it ignores these hooks.'],
  },
  copilot: {
    title: 'GitHub Copilot',
    signs: ['.github/copilot-instructions.md', '.github/copilot', '.github/hooks', '.github/instructions'],
    hooks: {
      path: '.github/hooks/ruleseal.json',
      blocking: ['preToolUse'],
      observing: ['postToolUse', 'userPromptSubmitted'],
      entry: (event, blocks) => ({
        type: 'command',
        bash: hookCommand('copilot', event, blocks),
        powershell: powershellCommand('copilot', event, blocks),
        timeoutSec: timeout,
      }),
      versioned: true,
    },
    servers: [serverIn('.mcp.json'), { paths: ['.vscode/mcp.json'], json: { key: 'servers', entry: editorServer } }],
    notes: ['Copilot skips the guard, silently, in a folder that is not trusted.'],
  },
  cursor: {
    title: 'Cursor',
    signs: ['.cursor', '.cursorrules'],
    hooks: {
      path: '.cursor/hooks.json',
      // Cursor's command line fires fewer events than its editor, so shell commands are registered twice.
      blocking: ['preToolUse', 'beforeShellExecution'],
      observing: ['postToolUse', 'beforeSubmitPrompt'],
      entry: (event, blocks) => ({ command: hookCommand('cursor', event, blocks), timeout, failClosed: blocks }),
      versioned: true,
    },
    servers: [serverIn('.cursor/mcp.json', editorServer)],
    notes: ['Cursor runs the guard only in a trusted workspace.'],
  },
  muse: {
    title: 'Muse Code',
    signs: ['.muse'],
    hooks: {
      path: '.muse/hooks.json',
      blocking: ['PreToolUse'],
      observing: ['PostToolUse', 'UserPromptSubmit'],
      // Muse drops a handler with a key that it doesn't know, so this has the fewest.
      entry: (event, blocks) => group('muse', event, blocks, { timeout }),
    },
    servers: [],
    notes: [
      'Muse Code runs the guard only in a trusted workspace. Add the MCP server, `git ruleseal mcp`, in its user settings.',
    ],
  },
  opencode: {
    title: 'OpenCode',
    signs: ['.opencode', 'opencode.json', 'opencode.jsonc'],
    hooks: { path: '.opencode/plugins/ruleseal.js', template: 'opencode.js' },
    servers: [
      {
        paths: ['opencode.json', 'opencode.jsonc'],
        json: { key: 'mcp', entry: { type: 'local', command: SERVER_COMMAND } },
      },
    ],
    notes: [],
  },
  pi: {
    title: 'Pi',
    signs: ['.pi'],
    hooks: { path: '.pi/extensions/ruleseal.js', template: 'pi.js' },
    servers: [serverIn('.pi/mcp.json')],
    notes: ['Pi skips the guard, silently, until the project is trusted (headless: --approve).'],
  },
};
