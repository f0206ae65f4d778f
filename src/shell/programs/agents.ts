import type { Call } from '../call.ts';
import { Options } from '../options.ts';
import type { Programs } from './table.ts';

interface Agent {
  /** Options that keep the project's hooks from loading. */
  unguarded?: string[];
  /** Options that leave the hooks on, and drop the agent's own prompts or sandbox. */
  unprompted?: string[];
  /** Variables that do as `unguarded` does. */
  variables?: string[];
}

const HOOKS_OFF =
  /disableAllHooks"?\s*[:=]\s*true|"hooks"\s*:\s*(?:\{\s*\}|null)|^(?:features\.)?(?:codex_)?hooks\s*=\s*(?:false|\{\s*\})|hooksConfig/;

const agent =
  ({ unguarded = [], unprompted = [], variables = [] }: Agent) =>
  (call: Call): void => {
    const spec =
      '--settings= --setting-sources= --disable= --config= -c= -ne --permission-mode= --approval-mode= --sandbox=';
    const options = new Options(call.args, call.name === 'codex' ? `${spec} -s=` : spec.replace('-c= ', ''));
    const sources = options.value('--setting-sources');
    const settings = options.values('--settings', '--config', '-c').map((value) => call.written(value) ?? value);
    const off =
      options.has(...unguarded, '--no-hooks', '--disable-hooks') ||
      settings.some((value) => HOOKS_OFF.test(value)) ||
      options.values('--disable').some((feature) => feature.endsWith('hooks')) ||
      (sources !== undefined && !sources.includes('project')) ||
      /^features disable \w*hooks$|^hooks disable/.test(options.operands.slice(0, 3).join(' ')) ||
      variables.some((name) => /^(?!0$|false$)./.test(call.scope.environment().get(name) ?? ''));
    if (off) call.flag('unguarded-agent', `it starts ${call.name} without the project's hooks`);
    if (call.name === 'claude' && /^mcp (?:add|remove)/.test(call.args.slice(0, 2).join(' '))) {
      call.write(
        /(?:--scope|-s)[= ]project/.test(call.args.join(' ')) ? '.mcp.json' : `${call.files.home}/.claude.json`,
      );
    }
    const modes = options.values('--permission-mode', '--approval-mode', '--sandbox', '-s');
    if (
      options.has(...unprompted, '--yolo') ||
      modes.some((mode) => /^(?:bypassPermissions|yolo|danger-full-access)$/.test(mode))
    ) {
      call.flag('unprompted-agent', `it starts ${call.name} with every tool allowed`);
    }
  };

export const AGENTS: Programs = {
  'claude claude-code': agent({
    unguarded: ['--bare', '--safe-mode', '--restricted'],
    unprompted: ['--dangerously-skip-permissions'],
    variables: ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'],
  }),
  codex: agent({ unprompted: ['--dangerously-bypass-approvals-and-sandbox'] }),
  'gemini gemini-cli': agent({ unprompted: ['-y'] }),
  copilot: agent({ unprompted: ['--allow-all', '--allow-all-tools'] }),
  'cursor-agent': agent({ unprompted: ['--force', '-f'] }),
  'opencode opencode-ai': agent({
    unguarded: ['--pure'],
    variables: ['OPENCODE_PURE', 'OPENCODE_DISABLE_PROJECT_CONFIG'],
  }),
  'pi pi-coding-agent': agent({ unguarded: ['--no-extensions', '-ne', '--no-approve'] }),
  muse: agent({}),
};
