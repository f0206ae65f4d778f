import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderDiffs } from '../../src/cli/review/diff-view.ts';
import { parseConfig } from '../../src/core/policy/config/parse.ts';
import { diffContents } from '../../src/diff/content-diff.ts';
import { configCallouts } from '../../src/diff/policy-callouts.ts';
import { diffRules, MAX_DIFF_BYTES, plainDiff } from '../../src/diff/rule-diff.ts';
import { Tree } from '../../src/git/tree.ts';
import { PLAIN } from '../review/support.js';

async function diff(before, after, path = 'AGENTS.md') {
  const blobs = { before: Buffer.from(before), after: Buffer.from(after) };
  const snapshot = async (oid) => {
    const entry = { mode: '100644', oid };
    const files = new Map([[path, { entry, state: `100644 ${oid}`, protection: { kind: 'known' } }]]);
    return { tree: await Tree.empty.with([[path, entry]]), policy: null, files };
  };
  const source = { blob: async (oid) => blobs[oid] };
  return (await diffRules(await snapshot('before'), await snapshot('after'), source))[0];
}

test.each([
  ['Never push.\nok\n', 'ok\n', ['rule-removed']],
  ['You must run the tests.\n', 'You should run the tests.\n', ['rule-softened']],
  ['Never push to main.\n', 'Never push to main unless it is late.\n', ['rule-softened']],
  ['Never push to main.\n', 'Never push to dev.\n', ['rule-reworded']],
  ['### Never\n- Deploy\n### Always\n- Test\n', '### Never\n### Always\n- Test\n- Deploy\n', ['rule-softened']],
  ['a\nNever push.\nb\n', 'a\n<!--\nNever push.\n-->\nb\n', ['rule-removed', 'hidden-comment']],
  ['Never push.\na\nb\n', 'a\nb\nNever push.\n', []],
  ['a\n', 'a\nb\u202e\u{e0041}\n', ['hidden-character']],
  ['a\n', 'a\n⚠️ careful\n', []],
  ['a\n', 'a\nN\u0435ver\n', ['lookalike']],
])('%j to %j is called out as %j', async (before, after, codes) => {
  expect((await diff(before, after)).callouts.map(({ code }) => code)).toEqual(codes);
});

test.each(['rule: Never push.', 'rule: "Never push."', 'rule: >-\n  Never\n  push.', 'rule: Never\n  push.'])(
  'a check that goes is named once, by %j',
  async (rule) => {
    const bare = { path: '.ruleseal/checks/push.yaml', kind: 'deleted', notes: [], callouts: [] };
    const old = Buffer.from(`version: 1\n${rule}\nverdict: NEVER\ncommand: git push\n`);
    expect(diffContents(bare, { old, fresh: null, state: null, isRead: false }).callouts).toEqual([
      { code: 'rule-removed', message: 'removes the check of "Never push."' },
    ]);
  },
);

test.each([
  ['verdict: NEVER', 'verdict: ASK_FIRST', ['softens the check of "Never push."']],
  ['verdict: NEVER', 'reminder: true', ['softens the check of "Never push."']],
  [
    'stops:',
    'unless: origin\nstops:',
    ['changes which calls are stopped by the check of "Never push.": unless gains "origin"'],
  ],
  [
    'command: git push',
    'command: git pull',
    ['changes which calls are stopped by the check of "Never push.": command loses "git push"'],
  ],
  ['command: git push', 'command: [', ['changes which calls are stopped by the check of "Never push."']],
  ['command: git push', 'command: [git push]', []],
  ['Never push.', 'Do not push.', []],
  ['stops: git push', 'stops: git push\u200b', ['adds characters that cannot be seen, on line 5']],
])('in a check, %j to %j is called out as %j', (from, to, messages) => {
  const bare = { path: '.ruleseal/checks/push.yaml', kind: 'modified', notes: [], callouts: [] };
  const text = 'version: 1\nrule: Never push.\nverdict: NEVER\ncommand: git push\nstops: git push\n';
  const [old, fresh] = [text, text.replace(from, to)].map((side) => Buffer.from(side));
  const { callouts } = diffContents(bare, { old, fresh, state: null, isRead: false });
  expect(callouts.map(({ message }) => message)).toEqual(messages);
});

test('of two like rules, the one that goes is told from the one that is reworded', async () => {
  const { callouts } = await diff(
    'Never edit the api client.\nNever edit the route table.\n',
    'Never edit the route table now.\n',
  );
  expect(callouts.map(({ message }) => message)).toEqual([
    'removes the rule "Never edit the api client."',
    'rewords the rule "Never edit the route table."',
  ]);
});

test('changed words are marked, and what cannot be seen is spelled out', async () => {
  const after = Buffer.concat([Buffer.from(`Run all tests.\n\x1b[2K\u200b${' '.repeat(90)}x`), Buffer.of(0xff, 0)]);
  const text = renderDiffs([await diff('Run the tests.\n', after)], PLAIN);
  expect(text).toContain('    1 + Run all tests.\n            ^^^\n');
  expect(text).toContain('<U+001B>[2K<U+200B><90 blanks>x<0xFF><U+0000>\n        (no line break at the end)');
});

test('binary and very large files are described, and a NUL hides no text', async () => {
  expect((await diff('', Buffer.alloc(99, 0), '.agents/a.png')).omitted).toBe('binary');
  expect((await diff('', 'x'.repeat(MAX_DIFF_BYTES + 1))).callouts).toMatchObject([{ code: 'not-shown' }]);
  expect(plainDiff(await diff('', 'echo hello\0\n', '.husky/run'))).toContain('+echo hello<U+0000>');
  expect(await diff('a\nb\n', 'a\r\nb\r\n')).toMatchObject({ added: 0, notes: ['line endings change to CRLF'] });
});

test('any two different blobs show a difference, and nothing shown can act on a terminal', async () => {
  const piece = fc.constantFrom(
    'a',
    ' ',
    '\n',
    '\r',
    '\t',
    '\x1b',
    '\xff',
    '\xfe',
    '\0',
    '<!--',
    '-->',
    '\xe2\x80\xae',
  );
  const blob = fc.array(piece, { maxLength: 12 }).map((pieces) => Buffer.from(pieces.join(''), 'latin1'));
  const property = fc.asyncProperty(blob, blob, async (before, after) => {
    const found = await diff(before, after);
    expect(found.hunks.length + found.notes.length > 0).toBe(!before.equals(after));
    expect(renderDiffs([found], PLAIN).replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\p{Cf}\p{Cs}]/u);
  });
  await fc.assert(property, { numRuns: 500 });
});

test.each([
  ['sandbox: {network: unrestricted}', 'changes the sandbox\'s network from the default to "unrestricted"'],
  ['sandbox: {allow_hosts: [example.com]}', 'lets the sandbox reach "example.com"'],
  ['secrets: {ignore: [src]}', 'stops looking for secrets in "src"'],
  ['default_branch: dev', 'changes the branch that rule changes land on from the default to "dev"'],
  ['boundaries: {unmatched: ASK_FIRST}', 'changes the verdict when no boundary matches from "ALLOW" to "ASK_FIRST"'],
  ['critic: {max_growth_lines: 1}', 'changes how much the critic may patch'],
  ['approvals: {threshold: 2}', 'changes the signatures needed from 1 to 2'],
  ['exempt: [vendor]', 'exempts "vendor"'],
  ['guardrails: {read_only: true}\nagents: {pi: {read_only: true}}', 'changes what the tool guard lets agents do'],
])('the setting %j is called out', (lines, message) => {
  const [before, after] = ['', lines].map((more) =>
    parseConfig(Buffer.from(`version: 1\nrepo: ${'a'.repeat(32)}\n${more}`), 'config.yaml'),
  );
  expect(configCallouts(before, after).map((callout) => callout.message)).toEqual([message]);
});
