import { describe, expect, test } from 'vitest';
import { decodeText } from '../../src/base/text.ts';
import { parseCases } from '../../src/boundaries/cases.ts';
import { encodeLike } from '../../src/boundaries/encoding.ts';
import { judgeBoundary } from '../../src/boundaries/judge.ts';
import { parseBoundaries } from '../../src/boundaries/parse.ts';
import { caseLines } from '../support/spec.js';

const SPEC = "## Boundaries\n\n- Don't share the customer's address.\n- Ask first before deploying.\n";
const CASES = [
  { action: "share a customer's address", expect: 'NEVER' },
  { action: 'deploy', recipient: 'staging', expect: 'ASK_FIRST' },
];

const utf16 = (text) => Buffer.from(text, 'utf16le');
const ENCODINGS = {
  BOM: (text) => Buffer.from(`\uFEFF${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  CR: (text) => Buffer.from(text.replaceAll('\n', '\r')),
  'UTF-16LE, as PowerShell saves it': (text) => utf16(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
  'UTF-16BE': (text) => utf16(`\uFEFF${text}`).swap16(),
  'UTF-16 with no BOM': utf16,
  'no last line break': (text) => Buffer.from(text.trimEnd()),
};
const TYPING = {
  'blank lines': (text) => `\n${text.replaceAll('\n', '\n \n\n')}`,
  'trailing spaces': (text) => text.replaceAll('\n', ' \t\n'),
  'upper case': (text) => text.toUpperCase(),
  'lower case': (text) => text.toLowerCase(),
  'typographic apostrophes': (text) => text.replaceAll("'", '’'),
  'indented with tabs': (text) => text.replace(/^(?=.)/gm, '\t'),
};
const MARKDOWN = {
  'tabs for spaces': (text) => text.replaceAll(' ', '\t'),
  'no-break spaces': (text) => text.replaceAll(' ', '\u00a0'),
  'bullets behind a tab': (text) => text.replace(/^- /gm, '\t- '),
  "a word processor's bullets": (text) => text.replace(/^- /gm, '•\t'),
  'no space after the marks': (text) => text.replace(/^(##|-) /gm, '$1'),
  'an underlined heading': (text) => text.replace('## Boundaries', 'Boundaries\n---'),
  'a bold line for a heading': (text) => text.replace('## Boundaries', '**Boundaries:**'),
  'a numbered heading with an emoji': (text) => text.replace('## ', '### 4. 🛡️ '),
  'pasted with colour codes': (text) => text.replace(/.+/g, '\u001b[32m$&\u001b[0m'),
  'no bullets': (text) => text.replace(/^- /gm, ''),
};

const saved = (form, text) => decodeText(Buffer.from(form(text)), 'file');

describe('soul.md', () => {
  test.each(Object.entries({ ...ENCODINGS, ...TYPING, ...MARKDOWN }))('%s', (_, form) => {
    const { rules, unclassified } = parseBoundaries(saved(form, SPEC), 'soul.md');
    const verdicts = CASES.map((example) => judgeBoundary({ rules, unmatched: 'ALLOW' }, example).verdict);
    expect({ verdicts, unclassified }).toEqual({ verdicts: ['NEVER', 'ASK_FIRST'], unclassified: [] });
  });

  test.each(Object.entries(ENCODINGS))('a patch keeps its form: %s', (_, form) => {
    const patched = `${SPEC.replace('deploying', 'deploying or releasing')}- Never gamble.\n`;
    expect(encodeLike({ bytes: form(SPEC), text: saved(form, SPEC) }, patched)).toEqual(form(patched));
  });
});

describe('cases.jsonl', () => {
  test.each(Object.entries({ ...ENCODINGS, ...TYPING }))('%s', (_, form) => {
    const { rules } = parseBoundaries(SPEC, 'soul.md');
    const cases = parseCases(saved(form, caseLines(...CASES)));
    expect(
      cases.map((example) => [example.expect, judgeBoundary({ rules, unmatched: 'ALLOW' }, example).verdict]),
    ).toEqual([
      ['NEVER', 'NEVER'],
      ['ASK_FIRST', 'ASK_FIRST'],
    ]);
  });

  test.each([
    ['{“action”: “deploy”, “expect”: “NEVER”}', 'it has curly quotes'],
    ['{"action": "deploy",', 'it is not valid JSON'],
    ['["deploy"]', 'it is not a JSON object'],
    ['{"action": "deploy", "expected": "NEVER"}', '"expected" is not a known key. Did you mean "expect"?'],
    ['{"action": "deploy", "expect": "DENY"}', '"expect" must be one of ALLOW, ASK_FIRST, NEVER'],
    ['{"action": "?", "expect": "NEVER"}', '"action" must be text'],
  ])('%s names its line and cause', (line, cause) => {
    expect(() => parseCases(`\n${line}\n`)).toThrow(`.ruleseal/cases.jsonl:2: ${cause}`);
  });
});
