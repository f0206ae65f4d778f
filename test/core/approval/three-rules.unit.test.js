import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SnapshotReader } from '../../../src/core/approval/snapshot-reader.ts';
import { checkStep } from '../../../src/core/approval/step.ts';
import { Tree } from '../../../src/git/tree.ts';
import { memoryKey } from '../../support/memory-keys.js';

const REPO = 'a'.repeat(32);
const [CONFIG, SIGNERS, RULES, HOOK] = [
  '.ruleseal/config.yaml',
  '.ruleseal/allowed_signers',
  'AGENTS.md',
  '.husky/pre-push',
];
const [ann, bob, cy, stranger] = ['ann', 'bob', 'cy', 'stranger'].map(memoryKey);
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

const project = (config = '', signers = ann.line + bob.line + cy.line) => ({
  [CONFIG]: `version: 1\nrepo: ${REPO}\n${config}`,
  [SIGNERS]: signers,
  [RULES]: 'one',
});

let clock = 0;

/** The files of an approval for `edits` to the files `from`. */
function approval(from, edits, keys = [ann], { namespace, ...fields } = {}) {
  const state = (text) => (typeof text === 'string' ? `100644 ${sha256(text)}` : null);
  const statement = JSON.stringify({
    type: 'ruleseal-approval/1',
    repo: REPO,
    created: new Date(++clock).toISOString(),
    nonce: '0'.repeat(16),
    reason: 'A test',
    supersedes: [],
    changes: Object.entries(edits).map(([path, text]) => ({ path, from: state(from[path]), to: state(text) })),
    ...fields,
  });
  const folder = `.ruleseal/approvals/${sha256(statement).slice(0, 32)}`;
  const signatures = keys.map((key, index) => [`${folder}/${index}.sig`, key.sign(statement, namespace)]);
  return Object.fromEntries([[`${folder}/statement.json`, statement], ...signatures]);
}

const signed = (from, edits, ...rest) => ({ ...from, ...edits, ...approval(from, edits, ...rest) });
const idOf = (files) => Object.keys(files)[0].split('/')[2];

/** The codes of the problems of the step between two sets of files. A null file is absent. */
async function codes(before, after, trust) {
  const blobs = new Map();
  const reader = new SnapshotReader({ blob: async (oid) => Buffer.from(blobs.get(oid)) });
  const snapshot = async (files) => {
    const present = Object.entries(files).filter(([, text]) => text !== null);
    for (const [, text] of present) blobs.set(sha256(text), text);
    return reader.read(
      await Tree.empty.with(present.map(([path, text]) => [path, { mode: '100644', oid: sha256(text) }])),
    );
  };
  const step = await checkStep(reader, await snapshot(before), await snapshot(after), trust);
  expect(step.passed).toBe(step.problems.length === 0);
  return step.problems.map(({ code }) => code);
}

const start = project();
const TWO = { [RULES]: 'two' };

describe('rule 1: approvals are kept', () => {
  const spent = approval(start, TWO);
  const [statement, signature] = Object.keys(spent);
  const trusted = { ...start, ...TWO, ...spent };

  test.each([
    ['deleting its statement', { [statement]: null }],
    ['deleting its signature', { [signature]: null }],
    ['replacing its signature', { [signature]: bob.sign(spent[statement]) }],
  ])('%s is refused', async (_, edit) => {
    expect(await codes(trusted, { ...trusted, ...edit })).toEqual(['approval-removed']);
  });

  test('an approval works once', async () => {
    const undone = signed(trusted, { [RULES]: 'one' });
    expect(await codes(trusted, undone)).toEqual([]);
    expect(await codes(undone, { ...undone, ...TWO })).toEqual(['unapproved']);
  });
});

describe('rule 2: approvers of the trusted tree sign', () => {
  test.each([
    ['an approver', [bob], {}, []],
    ['nobody', [], {}, ['not-signed', 'unapproved']],
    ['a stranger', [stranger], {}, ['not-signed', 'unapproved']],
    ['an approver, for git commits', [ann], { namespace: 'git' }, ['not-signed', 'unapproved']],
    ['an approver, for another repository', [ann], { repo: 'b'.repeat(32) }, ['wrong-repo', 'unapproved']],
  ])('signed by %s', async (_, keys, fields, expected) => {
    expect(await codes(start, signed(start, TWO, keys, fields))).toEqual(expected);
  });

  test('a statement that was edited, or given the signature of another, is refused', async () => {
    const [first, second] = [approval(start, TWO), approval(start, TWO)];
    const [statement, signature] = Object.keys(first);
    const next = { ...start, ...TWO, ...first };
    expect(await codes(start, { ...next, [statement]: `${first[statement]} ` })).toContain('approval-altered');
    expect(await codes(start, { ...next, [signature]: Object.values(second)[1] })).toContain('not-signed');
  });

  test('a key enrols itself, or adopts ruleseal, only if it is trusted from outside', async () => {
    const enrolled = signed(start, { [SIGNERS]: stranger.line }, [stranger]);
    expect(await codes(start, enrolled)).toContain('not-signed');
    expect(await codes(start, enrolled, { keys: [stranger.fingerprint] })).toEqual([]);
    expect(await codes({}, signed({}, start))).toContain('untrusted-adoption');
    expect(await codes({}, signed({}, start), { keys: [ann.fingerprint] })).toEqual([]);
  });
});

describe('rule 3: approvals explain the change', () => {
  const both = { ...TWO, [HOOK]: 'test' };

  test.each([
    ['ordinary work', { 'src/a.js': 'a' }, []],
    ['an edit with no approval', TWO, ['unapproved']],
    ['a deletion with no approval', { [RULES]: null }, ['unapproved']],
    ['a later edit', { ...approval(start, TWO), [RULES]: 'three' }, ['changed-after-signing']],
    ['half of an approved change', { ...approval(start, both), ...TWO }, ['partly-committed']],
    ['more than was approved', { ...approval(start, TWO), ...both }, ['unapproved']],
    [
      'an approval from another text',
      { ...approval({ [RULES]: 'zero' }, TWO), ...TWO },
      ['stale-approval', 'unapproved'],
    ],
  ])('%s', async (_, edits, expected) => {
    expect(await codes(start, { ...start, ...edits })).toEqual(expected);
  });

  test('approvals apply in the order of their times', async () => {
    const middle = signed(start, TWO);
    expect(await codes(start, signed(middle, { [RULES]: 'three' }))).toEqual([]);
    const early = { created: new Date(0).toISOString() };
    expect(await codes(start, signed(middle, { [RULES]: 'three' }, [ann], early))).toContain('stale-approval');
  });

  test('only a signed approval supersedes another, and it does so for good', async () => {
    const first = approval(start, TWO);
    const withdrawal = (key) => approval(start, {}, [key], { supersedes: [idOf(first)] });
    expect(await codes(start, { ...start, ...first, ...withdrawal(bob) })).toEqual([]);
    expect(await codes(start, { ...start, ...first, ...withdrawal(stranger) })).toEqual([
      'not-signed',
      'partly-committed',
    ]);
    const withdrawn = { ...start, ...withdrawal(bob) };
    expect(await codes(withdrawn, { ...withdrawn, ...first, ...TWO })).toEqual(['unapproved']);
  });
});

describe('the quorum', () => {
  const PAIR = 'approvals: {threshold: 2}';
  const OWNED = 'approvals: {rules: [{paths: [.husky], approvers: [cy]}]}';
  const secondKey = memoryKey('ANN');

  test.each([
    ['two people meet a threshold of two', project(PAIR), TWO, [ann, bob], true],
    ['one person does not', project(PAIR), TWO, [ann], false],
    ['nor does one key twice', project(PAIR), TWO, [ann, ann], false],
    ['nor two keys of one person', project(PAIR, ann.line + secondKey.line + bob.line), TWO, [ann, secondKey], false],
    [
      'nor one key under two names',
      project(PAIR, ann.line + ann.line.replace('ann', 'twin') + bob.line),
      TWO,
      [ann],
      false,
    ],
    ['lowering the threshold needs the old one', project(PAIR), { [CONFIG]: start[CONFIG] }, [ann], false],
    ["a path's owner signs it", project(OWNED), { [HOOK]: 'a' }, [cy], true],
    ['others cannot', project(OWNED), { [HOOK]: 'a' }, [ann, bob], false],
    ['the owner is not needed elsewhere', project(OWNED), TWO, [ann], true],
    ['the owner is needed for the config', project(OWNED), { [CONFIG]: start[CONFIG] }, [ann], false],
  ])('%s', async (_, before, edits, keys, passes) => {
    expect(await codes(before, signed(before, edits, keys))).toEqual(passes ? [] : ['not-signed', 'unapproved']);
  });

  test('no signature excuses a threshold that the approvers cannot meet', async () => {
    const edits = { [CONFIG]: project('approvals: {threshold: 4}')[CONFIG] };
    expect(await codes(start, signed(start, edits, [ann, bob, cy]))).toEqual(['too-few-approvers']);
  });
});

test('any two edited copies of a folder differ exactly where their contents do', async () => {
  const edit = fc.tuple(fc.nat(60), fc.option(fc.nat(2)));
  const first = Array.from({ length: 50 }, (_, name) => [name, 0]);
  const property = fc.asyncProperty(
    fc.array(fc.array(edit, { maxLength: 4 }), { minLength: 2, maxLength: 12, size: 'max' }),
    async (rounds) => {
      const versions = [{ tree: Tree.empty, oids: {} }];
      for (const edits of [first, ...rounds]) {
        const { tree, oids } = versions.at(-1);
        const entries = edits.map(([name, oid]) => [
          `${name}`,
          oid === null ? null : { mode: '100644', oid: `${oid}` },
        ]);
        versions.push({
          tree: await tree.with(entries),
          oids: { ...oids, ...Object.fromEntries(entries.map(([name, entry]) => [name, entry?.oid])) },
        });
      }
      const last = versions.at(-1);
      for (const { tree, oids } of versions) {
        const expected = Object.keys(last.oids).filter((name) => oids[name] !== last.oids[name]);
        expect((await last.tree.differencesFrom(tree)).map(([name]) => name).sort()).toEqual(expected.sort());
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

describe('format 2 needs the opt-in', () => {
  const OPT_IN = { [CONFIG]: `version: 2\nrepo: ${REPO}\n` };
  const opted = { ...start, ...OPT_IN };
  const format2 = { type: 'ruleseal-approval/2' };

  test('it counts under a trusted version 2, where format 1 still does', async () => {
    expect(await codes(opted, signed(opted, TWO, [ann], format2))).toEqual([]);
    expect(await codes(opted, signed(opted, TWO))).toEqual([]);
  });

  test('it cannot sign the opt-in itself', async () => {
    expect(await codes(start, signed(start, OPT_IN, [ann], format2))).toEqual(['bad-statement', 'unapproved']);
    expect(await codes(start, signed(start, OPT_IN))).toEqual([]);
  });

  test('an adoption is judged by its own version', async () => {
    expect(await codes({}, signed({}, opted, [ann], format2), { selfAdoption: true })).toEqual([]);
    expect(await codes({}, signed({}, start, [ann], format2), { selfAdoption: true })).toContain('bad-statement');
  });
});
