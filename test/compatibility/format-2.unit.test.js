import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readDocument } from '../../src/core/approval/document.ts';
import { SnapshotReader } from '../../src/core/approval/snapshot-reader.ts';
import { parseStatement } from '../../src/core/approval/statement.ts';
import { checkStep } from '../../src/core/approval/step.ts';
import { BASELINES } from '../../src/core/policy/baseline.ts';
import { Tree } from '../../src/git/tree.ts';
import { problemsBetween, sha256 } from '../support/memory-trees.js';

const vectors = JSON.parse(readFileSync(new URL('../fixtures/format-2/vectors.json', import.meta.url)));

function filesOf(text, names) {
  const records = names.flatMap((name) => {
    const { id, statement, signature } = vectors.approvals[name];
    return [
      [`.ruleseal/approvals/${id}/statement.json`, statement],
      [`.ruleseal/approvals/${id}/lead.sig`, signature],
    ];
  });
  const policy = { '.ruleseal/config.yaml': vectors.config, '.ruleseal/allowed_signers': vectors.allowed_signers };
  return { ...policy, ...Object.fromEntries(records), 'AGENTS.md': text };
}

test('each line has its frozen scope', () => {
  expect(readDocument(Buffer.from(vectors.document.text)).lines).toEqual(vectors.document.lines);
});

test.each(vectors.steps)('$name', async ({ trusted, next, problems }) => {
  const trees = [filesOf(trusted.text, trusted.approvals), filesOf(next.text, [...trusted.approvals, ...next.brings])];
  const found = await problemsBetween({ SnapshotReader, Tree, checkStep }, ...trees);
  expect(found.map(({ code }) => code)).toEqual(problems);
});

test.each([
  ['edits in format 1', 'approval/2', 'approval/1', /unknown field "body"/],
  ['edits of a script', 'AGENTS.md', '.husky/pre-push', /cannot merge/],
  ['edits of an executable file', '100644', '100755', /cannot merge/],
  ['an edit that does nothing', /"add":\[.*?\]/, '"add":[]', /empty edit/],
  ['another field in a line', '"under"', '"more":1,"under"', /unknown field "more"/],
  ['a line that is no object', '"remove":[]', '"remove":["a"]', /object was expected/],
])('a statement with %s is refused', (_, old, fresh, cause) => {
  expect(() => parseStatement(Buffer.from(vectors.approvals['add A'].statement.replace(old, fresh)))).toThrow(cause);
});

test('edition 2 of the baseline is frozen, since history is judged by it', () => {
  expect(sha256(JSON.stringify(BASELINES[2])).slice(0, 16)).toBe('f64624dd0afe0562');
});
