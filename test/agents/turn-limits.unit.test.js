import { expect, test } from 'vitest';
import { judgeProgress } from '../../src/agents/run-limits.ts';
import { parseConfig } from '../../src/core/policy/config/parse.ts';
import { guardrailsFor } from '../../src/guard/guardrails.ts';

const parse = (lines) => parseConfig(Buffer.from(`version: 1\nrepo: "${'a'.repeat(32)}"\n${lines}\n`), 'config.yaml');

test.each([
  ['', 51],
  ['guardrails: {max_turns_task: 500}', 501],
  ['guardrails: {max_turns_task: none}', undefined],
  ['guardrails: {max_turns_chat: none}', 51],
  ['guardrails: {max_turns_task: none}\nagents: {codex: {read_only: true}}', undefined],
  ['guardrails: {max_turns_task: none}\nagents: {codex: {max_turns_task: 500}}', 501],
  ['agents: {codex: {max_turns_task: none}}', 51],
])('with %j, a task is halted at turn %s', (lines, expected) => {
  const context = { guardrails: guardrailsFor(parse(lines), 'codex'), policySource: 'config.yaml' };
  const halts = (count) => judgeProgress({ count, seconds: 0, unit: 'turn' }, context, () => true);
  expect([50, 51, 500, 501, 1e6].find(halts)).toBe(expected);
});

test.each(['0', '501', 'never', '1.5'])('a limit of %s is refused with the accepted values', (value) => {
  expect(() => parse(`guardrails: {max_turns_chat: ${value}}`)).toThrow('from 1 to 500, or none');
});
