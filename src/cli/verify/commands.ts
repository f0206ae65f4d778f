import { type Command, defineCommand } from '../command.ts';

const head = { value: 'REV', help: 'The commit to look at. Default: HEAD' } as const;
const trust = {
  value: 'FINGERPRINT',
  many: true,
  help: 'A key that may adopt ruleseal, or replace a lost key',
} as const;

const verify = defineCommand({
  name: 'verify',
  summary: 'Check that an approver signed every rule change of a pull request, or of history',
  details:
    'Give one of --base, --since and --all. It reads git objects only, so it works in a bare repository, and runs nothing that the head brings.',
  flags: {
    base: { value: 'REV', help: 'Judge the result of merging the head into this branch' },
    since: { value: 'REV', help: 'Judge the commits after this trusted one' },
    all: { help: 'Judge all of history, and report each change that was never approved' },
    head,
    trust,
    format: {
      value: 'FORMAT',
      values: ['text', 'github'],
      help: 'With github, also write annotations and a job summary. That is the default in GitHub Actions',
    },
  },
  examples: [
    'ruleseal verify --base origin/main',
    'ruleseal verify --since v1.4.0 --head main --json',
    'ruleseal verify --all --trust SHA256:mVPwvezndPv/ARoIadVY98vAC0g+P/5633yTC4d/wXE',
  ],
  run: async (input) => (await import('./verify.ts')).runVerify(input),
});

const log = defineCommand({
  name: 'log',
  summary: 'Show who approved which rule change, when and why',
  details: 'Newest first. Every signature is checked against the approvers of its time.',
  operands: [{ name: 'PATH', help: 'Only changes to this file or folder', optional: true }],
  flags: {
    diff: { help: 'Show each change in full' },
    limit: { value: 'N', help: 'Show only the newest N entries' },
    head,
    trust,
    decisions: { help: "Show the tool guard's decisions in this clone instead" },
  },
  examples: ['ruleseal log', 'ruleseal log .agents/AGENTS.md --diff --limit 3', 'ruleseal log --decisions'],
  run: async (input) => (await import('./log.ts')).runLog(input),
});

export const verifyCommands: Command[] = [verify, log];
