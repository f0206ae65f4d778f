import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { markdownBlocks } from '../../src/boundaries/markdown.ts';
import { parseBoundaries } from '../../src/boundaries/parse.ts';
import { nearestRules } from '../../src/doctor/audit/nearest-rules.ts';
import { specRulesOf } from '../../src/reader/boundaries.ts';

const FILLER = 'word '.repeat(150).trim();
const LINES = [
  '',
  '## Title',
  '---',
  '```',
  '<!--',
  '-->',
  ...['', '- ', '- ', '  - ', '1. ', '> ', '    ', '\t- '].map((start) => start + FILLER),
];

/** Each block and top-level list item, with the place of everything in it. */
function outline(blocks) {
  const describe = ({ type, value, children, position }) =>
    children && type !== 'paragraph' ? [type, position.start, children.map(describe)] : [type, position, value];
  return blocks.flatMap((block) => (block.type === 'list' ? block.children : block)).map(describe);
}

test('a text that is parsed in pieces has the blocks of one that is parsed whole', () => {
  const text = fc.array(fc.constantFrom(...LINES), { minLength: 100, maxLength: 120 }).map((lines) => lines.join('\n'));
  fc.assert(
    fc.property(text, (markdown) => {
      expect(outline(markdownBlocks(markdown))).toEqual(outline(fromMarkdown(markdown).children));
    }),
    { numRuns: 12, endOnFailure: true },
  );
});

test('a label holds to the end of a long list, and the audit puts a sample to its own rule among a few', () => {
  const bullets = Array.from(
    { length: 900 },
    (_, index) => `- run \`deploy a${index % 30} b${Math.floor(index / 30)}\`\n`,
  );
  const { rules } = parseBoundaries(`## Boundaries\n\nNever:\n\n${bullets.join('')}`, 'soul.md');
  expect(rules.map(({ verdict, line }) => [verdict, line])).toEqual(bullets.map((_, index) => ['NEVER', index + 5]));
  const nearest = nearestRules(specRulesOf(rules))('deploy a29 b29');
  expect(nearest.length).toBeLessThan(20);
  expect(nearest[0].body).toBe('run `deploy a29 b29`');
});
