import { RUNTIMES } from '../../core/policy/config/guardrails.ts';
import { NETWORK_MODES } from '../../core/policy/config/sandbox.ts';
import { type Command, defineCommand } from '../command.ts';

const run = defineCommand({
  name: 'run',
  summary: 'Run an agent or a command where it can edit the work and not the rules',
  details:
    'The workspace is writable. Its rule files, git’s folder and the rest of the machine are read-only, and keys and\n' +
    'credentials are hidden. By default the network is a proxy that asks before each host that is not listed.\n' +
    'It needs Linux, bubblewrap and perl. If a write probe cannot confirm the sandbox, the exit code is 2 and the\n' +
    'command does not run. Otherwise it is the command’s own, 124 at the time limit, or 1 in place of 0 if a rule\n' +
    'file changed.',
  operands: [{ name: 'COMMAND', help: 'The program and its arguments; flags after it are its own', many: true }],
  flags: {
    network: { value: 'MODE', values: NETWORK_MODES, help: 'Default: sandbox.network, else proxy-only' },
    'allow-host': { value: 'HOST[:PORT]', many: true, help: 'Let one more host pass the proxy without a question' },
    writable: { value: 'PATH', many: true, help: 'Make a path outside the workspace writable' },
    'allow-commit': { help: 'Let git write objects, refs and the index, but no hooks or config' },
    agent: {
      value: 'RUNTIME',
      values: RUNTIMES,
      help: 'Whose state and guardrails apply, if the program has another name',
    },
    'keep-env': { value: 'NAME', many: true, help: 'Pass on a variable that holds or names a cloud credential' },
  },
  examples: [
    'ruleseal run -- claude',
    'ruleseal run --allow-commit --allow-host api.openai.com -- codex',
    'ruleseal run --network restricted --writable ~/.cache -- python3 fix.py',
  ],
  json: false,
  passThrough: true,
  async run({ flags, operands }) {
    const { runCommand } = await import('./run.ts');
    return runCommand(operands, {
      network: flags.network,
      allowHosts: flags['allow-host'],
      writable: flags.writable,
      allowCommit: flags['allow-commit'],
      runtime: flags.agent,
      keepEnv: flags['keep-env'],
    });
  },
});

export const sandboxCommands: Command[] = [run];
