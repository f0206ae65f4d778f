import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import {
  CORE_NAMES,
  CORE_PATHS,
  KNOWN_PATHS,
  KNOWN_PREFIX,
  PLAIN_INSTRUCTION_NAMES,
} from '../../src/core/policy/baseline.ts';
import { parseConfig } from '../../src/core/policy/config/parse.ts';
import { FIRST_KEY, firstFormatRepo } from './support.js';

const repo = firstFormatRepo();

test('its config opens whole', () => {
  const bytes = readFileSync(repo.path('.ruleseal/config.yaml'));
  expect(parseConfig(bytes, 'config.yaml')).toMatchObject(parse(bytes.toString()));
});

test('its approvals verify, and its rule state is the same', () => {
  const { passed, steps } = repo.ruleseal('verify', '--all', '--trust', FIRST_KEY, '--json').json;
  expect(passed).toBe(true);
  expect(
    steps.flatMap(({ approvals }) =>
      approvals.map(({ reason, signers }) => [reason, ...signers.map(({ name }) => name)]),
    ),
  ).toEqual([
    ['Adopt ruleseal', 'lead@example.com', 'third@example.com'],
    ['Plain names', 'second@example.com'],
    ['It sent prices to a reseller', 'lead@example.com'],
    ['Signed by mistake', 'lead@example.com'],
  ]);
  expect(repo.ruleseal('status', '--json').json.policy.files).toEqual([
    '.ruleseal/allowed_signers',
    '.ruleseal/cases.jsonl',
    '.ruleseal/config.yaml',
    'AGENTS.md',
    'CLAUDE.md',
    'guides/style.md',
    'soul.md',
  ]);
});

test('its proposals open, and those that wait still apply', () => {
  expect(repo.ruleseal('review', '--all', '--json').json.proposals).toMatchObject([
    { status: 'rejected', reason: 'Drop the style guide', rejected: { reason: 'The guide stays' } },
    { status: 'waiting', reason: 'Ask for tests', paths: ['guides/style.md'], refusals: [] },
    {
      status: 'waiting',
      paths: ['.ruleseal/cases.jsonl', 'soul.md'],
      refusals: [],
      critic: { case: { recipient: 'journalist' } },
    },
    { status: 'waiting', paths: ['.husky/pre-commit'], refusals: [], signers: ['lead@example.com'] },
  ]);
});

test('its cases replay', () => {
  expect(repo.ruleseal('boundary', '--test', '--json').json).toMatchObject({
    passed: true,
    cases: [{ recipient: 'reseller', expect: 'ASK_FIRST', passed: true }],
  });
});

test('edition 1 of the baseline is frozen, since history is judged by it', () => {
  const lists = JSON.stringify([CORE_NAMES, CORE_PATHS, KNOWN_PATHS, KNOWN_PREFIX, PLAIN_INSTRUCTION_NAMES]);
  expect(createHash('sha256').update(lists).digest('hex').slice(0, 16)).toBe('c54f1f5d801948fd');
});
