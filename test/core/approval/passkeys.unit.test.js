import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { SnapshotReader } from '../../../src/core/approval/snapshot-reader.ts';
import { checkStep } from '../../../src/core/approval/step.ts';
import { Tree } from '../../../src/git/tree.ts';
import { memoryKey } from '../../support/memory-keys.js';
import { carrying, softPasskey } from '../../support/passkey.js';

const REPO = 'a'.repeat(32);
const [CONFIG, RULES] = ['.ruleseal/config.yaml', 'AGENTS.md'];
const [ann, local, bob] = [softPasskey('ann'), softPasskey('cy', 'localhost'), memoryKey('bob')];
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

const project = (version = 2, config = '') => ({
  [CONFIG]: `version: ${version}\nrepo: ${REPO}\n${config}`,
  '.ruleseal/allowed_signers': ann.line + bob.line + local.line,
  [RULES]: 'one',
});

function statementOf(from, edits, fields) {
  const text = JSON.stringify({
    ...{ type: 'ruleseal-approval/1', repo: REPO, created: new Date(0).toISOString(), nonce: '0'.repeat(16) },
    ...{ reason: 'A test', supersedes: [], ...fields },
    changes: Object.entries(edits).map(([path, to]) => ({
      path,
      from: `100644 ${sha256(from[path])}`,
      to: `100644 ${sha256(to)}`,
    })),
  });
  const id = sha256(text).slice(0, 32);
  return { text, id, folder: `.ruleseal/approvals/${id}` };
}

/** The messages of the problems of the step between two sets of files. */
async function problems(before, after) {
  const blobs = new Map();
  const reader = new SnapshotReader({ blob: async (oid) => Buffer.from(blobs.get(oid)) });
  const snapshot = async (files) => {
    for (const text of Object.values(files)) blobs.set(sha256(text), text);
    const entries = Object.entries(files).map(([path, text]) => [path, { mode: '100644', oid: sha256(text) }]);
    return reader.read(await Tree.empty.with(entries));
  };
  const step = await checkStep(reader, await snapshot(before), await snapshot(after));
  return step.problems.map(({ message }) => message).join('\n');
}

const { text, id, folder } = statementOf(project(), { [RULES]: 'two' });
const withFiles = (files, base = project()) =>
  problems(base, {
    ...base,
    [RULES]: 'two',
    ...Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content])),
  });
const carrier = (key, options) => carrying(key.sign(text, options), text);

describe("a passkey's signature", () => {
  test.each([
    ['on its host', ann, {}],
    ['on another port of its host', ann, { origin: 'https://rules.example.com:8443' }],
    ['on localhost without https', local, { origin: 'http://localhost:4711' }],
    ['with extensions', ann, { flags: 0x85, extensions: 'x' }],
    ['from a synced passkey', ann, { flags: 0x1d }],
  ])('counts %s', async (_, key, options) => {
    expect(await withFiles({ 'statement.json': text, 'a.sig': key.sign(text, options) })).toBe('');
  });

  test.each([
    [{ flags: 0x01 }, 'without a fingerprint, face or PIN'],
    [{ flags: 0x04 }, 'without a fingerprint, face or PIN'],
    [{ flags: 0x45 }, 'flags do not match'],
    [{ flags: 0x85 }, 'flags do not match'],
    [{ extensions: 'x' }, 'flags do not match'],
    [{ origin: 'https://example.com' }, 'belongs to rules.example.com'],
    [{ origin: 'https://pages.rules.example.com' }, 'belongs to rules.example.com'],
    [{ origin: 'https://rules.example.com.example.net' }, 'belongs to rules.example.com'],
    [{ origin: 'http://rules.example.com' }, 'without https'],
    [{ client: { origin: 'https://pages.rules.example.com' } }, 'another origin'],
    [{ client: { type: 'webauthn.create' } }, 'its type is not webauthn.get'],
    [{ client: { challenge: 'AAAA' } }, 'does not match the statement'],
    [{ client: { crossOrigin: true } }, 'inside a frame'],
    [{ direct: true }, 'not made in a browser'],
  ])('is refused with %j', async (options, cause) => {
    expect(await withFiles({ 'a.sig': carrier(ann, options) })).toContain(cause);
  });

  test('counts toward a threshold like any key, once', async () => {
    const base = project(2, 'approvals: {threshold: 2}\n');
    expect(await withFiles({ 'a.sig': carrier(ann), 'b.sig': carrier(ann) }, base)).toContain('1 of the 2');
    expect(await withFiles({ 'a.sig': carrier(ann), 'b.sig': bob.sign(text) }, base)).toBe('');
  });

  test('counts only once version 2 is in the trusted tree', async () => {
    const old = project(1);
    expect(await withFiles({ 'statement.json': text, 'a.sig': ann.sign(text) }, old)).toContain('"version: 2"');
    expect(await withFiles({ 'b.sig': carrier(bob) }, old)).toContain('"version: 2"');
    const optIn = statementOf(old, { [CONFIG]: project()[CONFIG] });
    const file = carrying(ann.sign(optIn.text), optIn.text);
    expect(await problems(old, { ...project(), [`${optIn.folder}/a.sig`]: file })).toContain('"version: 2"');
  });
});

describe('a signature that carries its statement', () => {
  test.each([
    ['as it was made', (file) => file],
    ['with CRLF', (file) => file.replaceAll('\n', '\r\n')],
    ['with no final newline', (file) => file.trimEnd()],
    ['with blank lines around it', (file) => `\n${file}\r\n\n`],
    ['with a BOM and indented', (file) => `\uFEFF${file.replace(/^/gm, '  ')}`],
  ])('is a whole approval %s', async (_, save) => {
    expect(await withFiles({ 'a.sig': save(carrier(ann)) })).toBe('');
  });

  test('is refused when it is cut, in the folder of another id, or beside another statement', async () => {
    const other = statementOf(project(), { [RULES]: 'two' }, { reason: 'Another' }).text;
    expect(await withFiles({ 'a.sig': carrier(ann).slice(0, -60) })).toContain('has no statement.json');
    expect(await withFiles({ 'a.sig': carrying(ann.sign(other), other) })).toContain('has no statement.json');
    expect(await withFiles({ 'a.sig': carrier(ann), 'statement.json': other })).toContain(
      'not the one that was signed',
    );
    expect(await withFiles({ 'statement.json': text, 'a.sig': carrying(ann.sign(text), other) })).toContain(
      'carries another statement',
    );
  });

  test('goes on withdrawing an approval, whatever is added to its folder later', async () => {
    const withdrawal = statementOf({}, {}, { supersedes: [id] });
    const junk = ['statement.json', ...Array.from({ length: 120 }, (_, index) => `0${index}.sig`)];
    const base = {
      ...project(),
      ...Object.fromEntries(junk.map((name) => [`${withdrawal.folder}/${name}`, '{}'])),
      [`${withdrawal.folder}/a.sig`]: carrying(ann.sign(withdrawal.text), withdrawal.text),
    };
    expect(await withFiles({ 'a.sig': carrier(ann) }, base)).toBe('AGENTS.md changed without approval');
  });
});

test('the signature that Chromium 156 made on the first review page still counts', async () => {
  const frozen = (name) => readFileSync(new URL(`../../fixtures/passkey/${name}`, import.meta.url), 'utf8');
  const rules = (end) => `# Rules\n\n- Never push to main${end}.\n- Use pnpm.\n`;
  const before = {
    [CONFIG]: 'version: 2\nrepo: 3f9c2a7be1d04c58a6f0e2d97b14c3aa\n',
    '.ruleseal/allowed_signers': frozen('allowed_signers'),
    [RULES]: rules(''),
  };
  const after = { ...before, [RULES]: rules(', except on Fridays') };
  const approval = { '.ruleseal/approvals/86901ce19cec19784971b0d6e36f5228/ann.sig': frozen('ann.sig') };
  expect(await problems(before, after)).toContain('without approval');
  expect(await problems(before, { ...after, ...approval })).toBe('');
});
