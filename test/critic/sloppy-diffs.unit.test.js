import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textOf } from '../../src/boundaries/lines.ts';
import { parseAnswer } from '../../src/critic/answer.ts';
import { applyHunks } from '../../src/critic/apply.ts';

const SPEC = "## Boundaries\n\n- Never push.\n- Don't shout.\n\n## Style\n\n- Be brief.\n\n## Tone\n\n- Be brief.\n";
const FIXED = SPEC.replace('Never push.', 'Never push or merge.');
const CHANGE = '-- Never push.\n+- Never push or merge.\n';
const HEADER = '--- a/soul.md\n+++ b/soul.md\n';

const apply = (answer, text = SPEC) => applyHunks(text, parseAnswer(answer).hunks, 'soul.md');

test.each([
  [
    'from git',
    `diff --git a/soul.md b/soul.md\nindex 1a2b3c..4d5e6f 100644\n${HEADER}@@ -2,3 +2,3 @@\n \n${CHANGE} - Don't shout.\n`,
  ],
  [
    'in a fence, with prose around it',
    `Line 3 is too narrow.\n\n\`\`\`diff\n${HEADER}@@ -3 +3 @@\n${CHANGE}\`\`\`\n\n- That is all.`,
  ],
  ['with prose and no fence', `Here:\n${HEADER}@@\n${CHANGE}\nThat is all.\n- Really.`],
  ['with a bare @@', `@@\n${CHANGE}`],
  ['with wrong line numbers', `${HEADER}@@ -40,7 +40,9 @@ Boundaries\n${CHANGE}`],
  ['with no header at all', `\`\`\`diff\n${CHANGE}\`\`\``],
  ['in an indented fence', `1. Patch:\n   \`\`\`\n   @@\n   -- Never push.\n   +- Never push or merge.\n   \`\`\``],
  ['with context that lost its spaces', `@@\n## Boundaries\n\n${CHANGE}- Don't shout.\n`],
  ['with CRLF and a curly apostrophe', `@@\n${CHANGE} - Don’t shout. \n`.replaceAll('\n', '\r\n')],
  ["in Codex's form", `*** Begin Patch\n*** Update File: soul.md\n@@\n${CHANGE}*** End Patch\n`],
])('a diff %s applies', (_, answer) => {
  expect(apply(answer)).toBe(FIXED);
});

test('the prose is the diagnosis', () => {
  expect(parseAnswer(`**Diagnosis:** Line 3 is too narrow.\n\`\`\`diff\n${HEADER}@@\n${CHANGE}\`\`\`\n`)).toMatchObject(
    {
      prose: 'Line 3 is too narrow.',
      files: ['a/soul.md', 'b/soul.md'],
    },
  );
});

test.each([
  ['@@\n-- Be brief.\n+- Be terse.', 'ambiguous: it matches soul.md at lines 8 and 12'],
  ['@@\n+- Never gamble.', 'no context lines'],
  ['@@\n- Never push.\n+- Never merge.', 'put a space before it to keep it'],
  ['@@\n-- Never pull.\n+- Never merge.', 'soul.md has no line "- Never pull."'],
  ['@@\n ## Boundaries\n-- Be brief.', 'do not follow one another'],
  [`@@\n${CHANGE}@@\n${CHANGE}`, 'two hunks change soul.md at line 3'],
])('%j is refused', (answer, reason) => {
  expect(() => apply(answer)).toThrow(reason);
});

test('a line number settles a repeated line', () => {
  expect(apply('@@ -12 +12 @@\n-- Be brief.\n+- Be terse.')).toBe(SPEC.replace(/brief.\n$/, 'terse.\n'));
});

test('an exact diff always gives the text that it was made from', () => {
  const text = fc
    .array(fc.constantFrom('', '- a', '- b', '  - a', '# c', '```', 'd', '+ e', '---'), { maxLength: 14 })
    .map(textOf);
  fc.assert(
    fc.property(text, text, (before, after) => {
      expect(apply(createTwoFilesPatch('a/soul.md', 'b/soul.md', before, after), before)).toBe(after);
    }),
    { numRuns: 400 },
  );
});
