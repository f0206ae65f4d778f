import { RUNTIMES } from '../../core/policy/config/guardrails.ts';
import { type Command, defineCommand } from '../command.ts';
import { explainCommand } from '../explain/command.ts';

const hook = defineCommand({
  name: 'hook',
  summary: "Judge an agent's tool call, from JSON on stdin",
  details:
    'Agents run this; `init --agents` registers it. It answers in the protocol of the runtime that calls, and denies ' +
    'a call that it cannot check.',
  operands: [
    { name: 'RUNTIME', help: 'The agent whose settings run the hook', values: RUNTIMES },
    { name: 'EVENT', help: "The runtime's name for the event, if the payload gives none", optional: true },
  ],
  flags: {},
  json: false,
  examples: ['ruleseal hook claude', 'ruleseal hook copilot preToolUse'],
  run: async ({ operands }) => ({ exitCode: await (await import('./entry.ts')).runHook(operands) }),
});

export const agentsCommands: Command[] = [hook, explainCommand];
