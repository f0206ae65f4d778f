import { VERDICTS } from '../../base/decision.ts';
import { FILE_ACCESSES } from '../../checks/check.ts';
import { BACKENDS } from '../../settings/backend-names.ts';
import { type Command, defineCommand, EXIT } from '../command.ts';

const recipient = { value: 'TEXT', help: 'Who receives the result of the action' } as const;

const boundary = defineCommand({
  name: 'boundary',
  summary: 'Say whether the committed boundaries allow an action',
  details:
    'The rules are the bullets under "## Boundaries" in the spec files at HEAD. They match by their own words, and the\nstrictest wins. Exit codes: 0 ALLOW, 1 NEVER, 3 ASK_FIRST.',
  operands: [{ name: 'ACTION', help: 'What is to be done, verb first', optional: true }],
  flags: {
    recipient,
    list: { help: 'Show how each bullet is read' },
    test: { help: 'Replay the cases in .ruleseal/cases.jsonl' },
  },
  examples: [
    'ruleseal boundary "send launch update" --recipient "external customer"',
    'ruleseal boundary --list',
    'ruleseal boundary --test',
  ],
  run: async ({ operands: [action], flags, colours }) =>
    (await import('./boundary.ts')).runBoundary({ action, ...flags }, colours),
});

const critic = defineCommand({
  name: 'critic',
  summary: 'Find the rule behind a miss, and propose a small patch',
  details:
    'The patch is held to the cap, tested on the recorded cases and saved as a proposal for `review`. The spec is never\nwritten. The default backend needs no model and no network. Exit code 1 means that the patch was refused.',
  flags: {
    miss: { value: 'TEXT', help: 'What went wrong' },
    from: { value: 'ID', help: 'Start from an entry of `log --decisions`' },
    run: { value: 'COMMAND', help: 'The command that was misjudged. It is not run' },
    path: { value: 'FILE', help: 'The file whose use was misjudged' },
    access: { value: 'KIND', values: FILE_ACCESSES, help: 'What was done to --path. Default: edit' },
    text: { value: 'TEXT', help: 'The line that was added to --path, if that was the fault' },
    transcripts: { help: "Find misses in this repository's transcripts" },
    folder: { value: 'DIR', many: true, help: 'Read the transcripts here instead, wherever they were recorded' },
    prune: { help: 'Find lines that are dead or repeated' },
    propose: { value: 'ID', help: 'Save this suggestion of --transcripts or --prune' },
    spec: { value: 'FILE', help: 'The spec or instruction file to patch. Default: any' },
    action: { value: 'TEXT', help: 'The action that was misjudged' },
    recipient,
    expect: { value: 'VERDICT', values: VERDICTS, help: 'The verdict that the action or the call should get' },
    backend: { value: 'NAME', values: BACKENDS, help: 'What writes the patch. Default: local' },
    command: { value: 'TEXT', help: 'For --backend command: a shell command that reads the prompt and prints a diff' },
    timeout: { value: 'SECONDS', help: 'How long to wait for each answer of a backend. Default: 180' },
    patch: { value: 'FILE', help: 'Check and save a diff made elsewhere; - reads stdin' },
  },
  examples: [
    'ruleseal critic --transcripts',
    'ruleseal critic --run "npm install" --miss "Use pnpm"',
    'ruleseal critic --miss "It sent prices to a reseller" --action "send the price list" --recipient reseller --expect ASK_FIRST',
    'ruleseal critic --miss "It skipped the changelog" --backend claude',
    'ruleseal critic --miss "It skipped the changelog" --patch fix.diff',
    'ruleseal critic --from 3fa9c2d10b --expect NEVER',
  ],
  run: async ({ flags, colours }) => (await import('./critic.ts')).runCritic(flags, colours),
});

const mcp = defineCommand({
  name: 'mcp',
  summary: 'Serve the checks to an agent, over MCP on stdio',
  details:
    'The tools are check_boundary, check_command, check_path, propose_rule_change, list_checks and propose_checks.\nNone of them can approve.',
  flags: {},
  examples: ['ruleseal mcp'],
  json: false,
  async run() {
    (await import('../../mcp/server.ts')).serve();
    return { exitCode: EXIT.passed };
  },
});

export const boundariesCommands: Command[] = [boundary, critic, mcp];
