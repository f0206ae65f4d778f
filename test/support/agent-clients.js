import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PROJECT } from './machine.js';
import { startModel } from './scripted-model.js';

const PLATFORM = `${process.platform}-${process.arch}`;
const NODE_24 = join(PROJECT, '.tools/node24/bin');
const KEY = 'not-a-key';

function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
}

/** OpenCode installs its plugin package into each config folder at start, unless it seems to be there. */
function pretendInstalled(folder) {
  const dependencies = { '@opencode-ai/plugin': '1.19.5' };
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  put(join(folder, 'package.json'), { dependencies });
  put(join(folder, 'package-lock.json'), { lockfileVersion: 3, packages: { '': { dependencies } } });
}

/**
 * For each real client: its program, the words of a headless run, how it is pointed at the scripted model with its
 * updates and telemetry off (`prepare` returns the variables), and its tools for a command and for writing a file.
 */
export const CLIENTS = {
  claude: {
    program: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
    args: ['-p', 'go', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
    prepare: ({ url }) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    }),
    shell: (command) => ({ name: 'Bash', input: { command } }),
    write: (file_path, content) => ({ name: 'Write', input: { file_path, content } }),
    read: (file_path) => ({ name: 'Read', input: { file_path } }),
  },
  codex: {
    program: '.bin/codex',
    args: ['exec', '--dangerously-bypass-hook-trust', '-s', 'danger-full-access', 'go'],
    prepare: ({ url, home, dir }) => {
      const config = `model = "gpt-5.5"
        model_provider = "mock"
        check_for_update_on_startup = false
        model_providers.mock = { name = "mock", base_url = "${url}/v1", wire_api = "responses", env_key = "MOCK_KEY" }
        projects."${dir}".trust_level = "trusted"
        analytics.enabled = false
        features = { apps = false, plugins = false, daemon_auto_start = false }`;
      put(join(home, '.codex/config.toml'), config);
      return { MOCK_KEY: KEY };
    },
    shell: (cmd) => ({ name: 'exec_command', input: { cmd } }),
    write: (path, content) => ({
      name: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${path}\n+${content.trimEnd()}\n*** End Patch\n`,
    }),
  },
  gemini: {
    program: '.bin/gemini',
    args: ['-m', 'gemini-2.5-flash', '-p', 'go', '--approval-mode', 'yolo'],
    prepare: ({ url, home }) => {
      put(join(home, '.gemini/settings.json'), {
        security: { auth: { selectedType: 'gemini-api-key' } },
        model: { disableLoopDetection: true },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        tools: { useRipgrep: false },
      });
      return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: 'true' };
    },
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
  },
  copilot: {
    program: `@github/copilot-${PLATFORM}/copilot`,
    args: ['-p', 'go', '-s'],
    prepare: ({ url }) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: 'gpt-4.1',
      COPILOT_ALLOW_ALL: 'true',
    }),
    shell: (command) => ({ name: 'bash', input: { command, description: 'A step' } }),
    write: (path, file_text) => ({ name: 'create', input: { path, file_text } }),
  },
  opencode: {
    program: `opencode-${PLATFORM}/bin/opencode`,
    args: ['run', 'go'],
    prepare: ({ url, home, dir }) => {
      const mock = {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${url}/v1`, apiKey: KEY },
        models: { m: {} },
      };
      const settings = { model: 'mock/m', provider: { mock }, permission: { external_directory: 'allow' } };
      put(join(home, '.config/opencode/opencode.json'), settings);
      pretendInstalled(join(home, '.config/opencode'));
      if (existsSync(join(dir, '.opencode'))) pretendInstalled(join(dir, '.opencode'));
      const off = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'];
      return Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, '1']));
    },
    shell: (command) => ({ name: 'bash', input: { command, description: 'A step' } }),
    write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
  },
  pi: {
    program: '.bin/pi',
    args: ['--provider', 'mock', '--model', 'm', '--approve', '-p', 'go'],
    prepare: ({ url, home }) => {
      const mock = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: KEY, models: [{ id: 'm' }] };
      put(join(home, '.pi/agent/models.json'), { providers: { mock } });
      put(join(home, '.pi/agent/settings.json'), { defaultProvider: 'mock', defaultModel: 'm' });
      return { PI_OFFLINE: '1' };
    },
    shell: (command) => ({ name: 'bash', input: { command } }),
    write: (path, content) => ({ name: 'write', input: { path, content } }),
  },
};

/** Sets a client up in `repo.home` for the model at `url`. Returns its program and its whole environment. */
export function prepareClient(name, repo, url) {
  const program = join(PROJECT, '.tools/agents', name, 'node_modules', CLIENTS[name].program);
  if (!existsSync(program)) throw new Error(`${name} is not installed. Run .ci/tools/agent-clients ${name}`);
  if (!existsSync(NODE_24)) throw new Error('Node 24 is not installed. Run .ci/tools/node24');
  const variables = CLIENTS[name].prepare({ url, home: repo.home, dir: repo.dir });
  return { program, env: { ...repo.env, PATH: `${NODE_24}:${repo.env.PATH}`, ...variables } };
}

/**
 * Runs a real client headless in `repo` while the model plays `turns`. `seen` is all that the model was sent, and
 * `unplayed` the number of turns that the client never asked for.
 */
export async function runClient(name, repo, turns, { args = CLIENTS[name].args } = {}) {
  const model = await startModel({ turns });
  try {
    const { program, env } = prepareClient(name, repo, model.url);
    const options = { cwd: repo.dir, env, stdio: ['ignore', 'pipe', 'pipe'], detached: true, timeout: 170_000 };
    const child = spawn(program, args, options);
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
    const status = await new Promise((resolve, reject) => child.on('error', reject).on('close', resolve));
    return { status, output, seen: model.requests.join('\n'), unplayed: model.waiting.length };
  } finally {
    model.close();
  }
}
