import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseStatement } from '../../../src/core/approval/statement.ts';
import { formatStatement, statementId } from '../../../src/core/approval/statement-bytes.ts';
import { verifySignature } from '../../../src/core/ssh/signature.ts';
import { damaged, outcome } from '../../support/damage.js';
import { makeKey, sign } from '../../support/keys.js';
import { REPO_ID } from '../../support/repo.js';

const CHANGE = { path: 'AGENTS.md', from: null, to: `100644 ${'a'.repeat(64)}` };
const STATEMENT = {
  type: 'ruleseal-approval/1',
  repo: REPO_ID,
  created: '2026-12-25T10:00:00.000Z',
  nonce: '9b'.repeat(16),
  reason: 'Say "why": {"here": 1}',
  supersedes: ['c'.repeat(32)],
  changes: [CHANGE],
};
const BYTES = formatStatement(STATEMENT);
const withFields = (fields) => JSON.stringify({ ...STATEMENT, ...fields });
const withChange = (fields) => withFields({ changes: [{ ...CHANGE, ...fields }] });

test('a statement reads back as it was written, whatever its text', () => {
  const name = fc.string({ unit: 'binary', minLength: 1 }).filter((text) => !/^\.\.?$|[/\0]/.test(text));
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), name, (reason, path) => {
      const statement = { ...STATEMENT, reason, changes: [{ ...CHANGE, path }] };
      expect(parseStatement(formatStatement(statement))).toEqual(statement);
    }),
  );
});

test.each([
  ['a duplicate key', withFields({}).replace('{', '{"reason":"other",'), 'duplicate key'],
  ['a duplicate key in another spelling', withFields({}).replace('{', '{"r\\u0065ason":"other",'), 'duplicate key'],
  ['a duplicate key in a change', withFields({}).replace('{"path"', '{"to":null,"path"'), 'duplicate key'],
  ['a duplicate path', withFields({ changes: [CHANGE, CHANGE] }), 'twice'],
  ['an unknown field', withFields({ always: true }), 'unknown field "always"'],
  ['an unknown field in a change', withChange({ glob: true }), 'unknown field "glob"'],
  ['__proto__', withFields({}).replace('{', '{"__proto__":{},'), 'unknown field'],
  ['a missing field', withFields({ nonce: undefined }), '"nonce"'],
  ['another type', withFields({ type: 'ruleseal-approval/3' }), '"type"'],
  ['a date that does not exist', withFields({ created: '2026-02-30T10:00:00.000Z' }), '"created"'],
  ['a local time', withFields({ created: '2026-12-25T10:00:00+01:00' }), '"created"'],
  ['a wildcard state', withChange({ to: '*' }), '"to"'],
  ['a path that leaves the tree', withChange({ path: '../x' }), '"path"'],
  ['a change that changes nothing', withChange({ to: null }), 'without changing it'],
  ['a BOM', `\ufeff${withFields({})}`, 'not valid UTF-8 JSON'],
  ['bytes that are not UTF-8', Buffer.from(withFields({ reason: 'é' }), 'latin1'), 'not valid UTF-8 JSON'],
  ['deep nesting', `${'['.repeat(100_000)}${']'.repeat(100_000)}`, /object was expected|not valid/],
])('%s is refused', (_, text, message) => {
  expect(() => parseStatement(Buffer.from(text))).toThrow(message);
});

test('a damaged statement never crashes, and never keeps its id or its signature', () => {
  const signature = Buffer.from(sign(makeKey('signer'), BYTES));
  expect(outcome(() => verifySignature(signature, BYTES))).not.toBeNull();
  fc.assert(
    fc.property(damaged(BYTES), (bad) => {
      outcome(() => parseStatement(bad));
      expect(statementId(bad)).not.toBe(statementId(BYTES));
      expect(outcome(() => verifySignature(signature, bad))).toBeNull();
    }),
    { numRuns: 500 },
  );
});

test('no other JSON value is taken for a statement', () => {
  fc.assert(fc.property(fc.json(), (text) => outcome(() => parseStatement(Buffer.from(text))) === null));
});
