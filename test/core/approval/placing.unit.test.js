import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { firstDifference } from '../../../src/core/approval/difference.ts';
import { readDocument } from '../../../src/core/approval/document.ts';
import { placeBodies } from '../../../src/core/approval/placing.ts';
import { deriveBody, hasTrueBody } from '../../../src/diff/edits.ts';

const CHANGE = { path: 'AGENTS.md', from: `100644 ${'a'.repeat(64)}`, to: `100644 ${'b'.repeat(64)}` };
const bodyOf = (from, to) => deriveBody(CHANGE, Buffer.from(from), Buffer.from(to));
const read = (text) => readDocument(Buffer.from(text));

/** What is wrong with `result`, as the merge into `main` of the edit from `base` to `signed`. Null if nothing is. */
function merge(base, signed, main, result) {
  const placed = placeBodies(read(main), [bodyOf(base, signed)], read(result));
  return placed.cause ?? firstDifference(placed.result, read(result));
}

const BASE = '# Rules\n\n## Always\n\n- Test.\n- Lint.\n\n## Never\n\n- Push.\n';
const after = (text, line, added) => text.replace(line, line + added);

describe('two additions at one place land in either order', () => {
  test.each([
    ['bullets', BASE, '- Lint.\n', '- A.\n', '- B.\n'],
    ['bullets with children', BASE, '- Lint.\n', '- A\n  - one\n', '- B\n  - one\n  wrapped\n'],
    ['bullets at the end', BASE, '- Push.\n', '- A.\n', '- B.\n'],
    ['sections', BASE, '- Lint.\n', '\n## A\n\nText.\n', '\n## B\n\nText.\n'],
    ['sections at the end', BASE, '- Push.\n', '\n## A\n\nText.\n', '\n## B\n\nText.\n'],
    ['paragraphs', 'One.\n\nTwo.\n', 'One.\n', '\nA is\nwrapped.\n', '\nB.\n'],
    ['one rule to a line', 'One.\nTwo.\n', 'Two.\n', 'A.\n', 'B.\n'],
    ['table rows', '| a |\n|---|\n| 1 |\n', '| 1 |\n', '| A |\n', '| B |\n'],
    ['commands', 'Run:\n\n```\nmake\n```\n', 'make\n', 'a\n', 'b\n'],
    ['imports', '@one.md\n', '@one.md\n', '@a.md\n', '@b.md\n'],
    ['with no final newline', '- One', '- One', '\n- A', '\n- B'],
    ['with CRLF', '- One\r\n', '- One\r\n', '- A\r\n', '- B\r\n'],
    ['after a BOM', '\uFEFF- One\n', '- One\n', '- A\n', '- B\n'],
    ['under front matter', '---\na: 1\n---\n- One\n', '- One\n', '- A\n', '- B\n'],
  ])('%s', (_, base, line, a, b) => {
    for (const both of [a + b, b + a])
      expect(merge(base, after(base, line, a), after(base, line, b), after(base, line, both))).toBeNull();
  });

  test('a bullet and a section, and two editors that each add the final newline', () => {
    const [bullet, section] = ['- A.\n', '\n## B\n\nText.\n'].map((added) => after(BASE, '- Lint.\n', added));
    const both = after(section, '- Lint.\n', '- A.\n');
    expect([merge(BASE, bullet, section, both), merge(BASE, section, bullet, both)]).toEqual([null, null]);
    expect(merge('- One', '- One\n- A\n', '- One\n- B\n', '- One\n- B\n- A\n')).toBeNull();
  });
});

describe('a resolution with anything unsigned shows the line', () => {
  const [signed, main] = ['- A.\n', '- B.\n'].map((added) => after(BASE, '- Lint.\n', added));
  const good = after(BASE, '- Lint.\n', '- B.\n- A.\n');

  test.each([
    [after(good, '- A.\n', '- C.\n'), 'line 9, "- C.", is not signed'],
    [after(good, '- A.\n', '- A.\n'), 'line 9, "- A.", is not signed'],
    [good.replace('- Test.\n', ''), '"- Test." is missing'],
    [signed, '"- B." is missing'],
    [after(main, '## Always\n\n', '- A.\n'), 'line 5, "- A.", is not where it was signed'],
    [`${main}- A.\n`, 'line 12, "- A.", is not under the heading, label or bullet that it was signed under'],
    [after(good, '- A.\n', '\n'), 'the blank line 10 is not signed'],
    [good.trimEnd(), 'its final newline was removed: put it back'],
    [good.replaceAll('\n', '\r\n'), 'its line endings have changed'],
    [`---\na: 1\n---\n${good}`, 'its front matter has changed'],
  ])('%#: $1', (result, message) => expect(merge(BASE, signed, main, result)).toBe(message));

  test('renumbering', () => {
    expect(merge('1. a\n', '1. a\n2. b\n', '1. a\n2. c\n', '1. a\n2. c\n3. b\n')).toMatch(/keep it as "2. b"/);
  });
});

describe('a signed line stays under what it was signed under', () => {
  test.each([
    ['a heading', '## Allowed\n\n- a\n- b\n', 'Allowed', 'Forbidden'],
    ['an outer heading', '# Staging\n\n## Allowed\n\n- a\n- b\n', 'Staging', 'Production'],
    ['an underlined heading', 'Allowed\n=======\n\nText.\n\n- a\n- b\n', 'Allowed', 'Forbidden'],
    ['a label', 'Allowed: \n\n- a\n- b\n', 'Allowed', 'Forbidden'],
    ['an outer label', 'In staging:\n\nText.\n\nAllowed:\n- a\n- b\n', 'staging', 'production'],
    ['a bold line', '**Staging**\n\nAllowed:\n- z\n\nAlso:\n- a\n- b\n', 'Staging', 'Production'],
    ['a wrapped lead', 'You may do\nall of these.\n\n- a\n- b\n', 'may', 'may not'],
    ['a lead of two sentences', 'Do these.\nIt matters.\n\n- a\n- b\n', 'Do', 'Avoid'],
    ['a parent bullet', '- Allowed\n  - a\n  - b\n', 'Allowed', 'Forbidden'],
    ['a tag', '<allowed>\n\n# List\n\n- a\n- b\n', 'allowed', 'forbidden'],
    ['a comment', '<!--\n- z\n- a\n- b\n', '<!--\n', '<!-- -->\n'],
    ['a fence', '```\n- z\n- a\n- b\n', '```\n', ''],
    ['a new heading', '## Allowed\n\n- z\n- a\n- b\n', '- z\n', '- z\n\n## Forbidden\n\n'],
  ])('%s', (_, base, old, fresh) => {
    const signed = base.replace(/^( *)- a\n/m, '$&$1- new\n');
    expect(merge(base, signed, base.replace(old, fresh), signed.replace(old, fresh))).not.toBeNull();
    expect(merge(base, base.replace(old, fresh), signed, signed.replace(old, fresh))).not.toBeNull();
  });

  test('an addition does not pass into a second section of the same name', () => {
    const [base, gap] = ['## A\n- one\n\n# End\n', '## B\n## A\n'];
    const add = (text) => after(base, '- one\n', text);
    expect(merge(base, add('- new\n'), add(gap), add(`${gap}- new\n`))).not.toBeNull();
  });

  test('an edit that fits twice, or whose line has gone, does not apply', () => {
    const signed = BASE.replace('- Lint.\n', '');
    expect(merge(BASE, signed, after(BASE, '- Lint.\n', '- Lint.\n'), BASE)).toMatch(/"- Lint." no longer has/);
    expect(merge('- a\n- b\n- a\n', '- a\n- b\n', '- a\n- b\n', '- b\n')).toMatch(/no longer has/);
  });
});

test.each([
  ['mixed line endings', 'a\r\nb\n'],
  ['a lone carriage return', 'a\rb\n'],
  ['front matter after a BOM', '\uFEFF---\na: 1\n---\n'],
  ['front matter with a trailing space', '--- \na: 1\n---\n'],
  ['TOML front matter', '+++\na = 1\n+++\n'],
  ['a command that runs on loading', 'Status: !`git status`\n'],
  ['too many lines', '- a\n'.repeat(10_001)],
  ['too much scope', `# ${'a'.repeat(5000)}\n${'- a\n'.repeat(5000)}`],
])('a file with %s is signed only as a whole', (_, text) => {
  expect(bodyOf(text, `${text}- new\n`)).toBeUndefined();
});

test('no statement keeps a secret that its change removes', () => {
  expect(bodyOf(`- a\n- Use ghp_${'aB3dE5gH7jK9mN1pQ2rS4tU6vW8xY0zC1fL7'}.\n`, '- a\n')).toBeUndefined();
});

test('no more than the limit of lines is placed', () => {
  const [base, signed] = ['- a\n', '- b\n'];
  const bodies = Array.from({ length: 3000 }, (_, turn) => (turn % 2 ? bodyOf(signed, base) : bodyOf(base, signed)));
  expect(placeBodies(read(base), bodies, read(base))).toEqual({ index: 2500, cause: expect.stringMatching(/5000/) });
});

const LINES = [
  '',
  '',
  '# A',
  '## B',
  'Never:',
  '**C**',
  '- a',
  '- b',
  '  - a',
  'Text',
  'End.',
  '```',
  '| a |',
  '<!--',
  '-->',
];
const file = fc
  .array(fc.constantFrom(...LINES), { maxLength: 12 })
  .map((lines) => lines.map((line) => `${line}\n`).join(''));

test('derived edits are true of their own two files, and of no other result', () => {
  const property = fc.property(file, file, file, (from, to, other) => {
    fc.pre(from !== to && to !== other);
    const change = { ...CHANGE, body: bodyOf(from, to) };
    expect(change.body).toBeDefined();
    expect(hasTrueBody(change, Buffer.from(from), Buffer.from(to))).toBe(true);
    expect(hasTrueBody(change, Buffer.from(from), Buffer.from(other))).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
