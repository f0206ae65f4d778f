import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { COMMIT, discard, expectBlocked, guardedRepo, RULES } from '../support/gate.js';
import { makeKey } from '../support/keys.js';
import { must } from '../support/machine.js';
import { CONFIG } from '../support/repo.js';

const [lead, second, stranger] = ['lead@example.com', 'second@example.com', 'stranger@example.com'].map((name) =>
  makeKey(name),
);
const SIGNERS = '.ruleseal/allowed_signers';
const ID = 'a'.repeat(32);
let repo;
let edits = 0;

const editRules = () => repo.stage({ [RULES]: `Version ${++edits}\n` });

beforeAll(() => {
  repo = guardedRepo({
    keys: [lead, second],
    config: 'approvals:\n  rules: [{paths: [".husky/**"], approvers: [second@example.com]}]\n',
  });
});
beforeEach(() => discard(repo));

test('a signed change is committed in silence', () => {
  const id = editRules().signChange([RULES]);
  expect(repo.ruleseal('check').output).toContain('1 rule change approved by lead@example.com');
  expect(repo.ruleseal('check', '--json').json).toMatchObject({
    passed: true,
    decision: { verdict: 'ALLOW' },
    changes: [{ path: RULES, kind: 'modified', approved: true, to: repo.stateOf('', RULES) }],
    approvals: [{ id, status: 'signed', signers: [{ name: lead.name, fingerprint: lead.fingerprint }] }],
  });
  expect(repo.tryGit(...COMMIT, '-q')).toMatchObject({ status: 0, output: '' });
});

describe('an approval is refused when', () => {
  test('the content changed after it', () => {
    editRules().signChange([RULES]);
    expectBlocked(editRules(), COMMIT, 'changed after signing', 'formatter');
  });

  test('it was used before', () => {
    const [before, after] = [repo.read(RULES), 'Twice\n'];
    const id = repo.commitSigned({ [RULES]: after });
    repo.commitSigned({ [RULES]: before });
    expectBlocked(
      repo.stage({ [RULES]: after }),
      COMMIT,
      `approval ${id} for the same change to ${RULES} was used before`,
    );
    repo.git('mv', `.ruleseal/approvals/${id}`, `.ruleseal/approvals/${ID}`);
    expectBlocked(repo, COMMIT, 'does not match its id', 'deleted or altered');
  });

  test('only part of it is committed', () => {
    editRules().stage({ 'CLAUDE.md': 'new\n' }).signChange([RULES, 'CLAUDE.md']);
    repo.git('rm', '-q', '--cached', 'CLAUDE.md');
    expectBlocked(repo, COMMIT, 'only part of an approved change', 'CLAUDE.md');
  });

  test('it covers only part of the change', () => {
    editRules().stage({ 'CLAUDE.md': 'new\n' }).signChange([RULES]);
    expect(expectBlocked(repo, COMMIT, '1 rule file changed without approval', 'CLAUDE.md')).not.toContain(RULES);
  });

  test('it was signed for another version', () => {
    repo.commitSigned({ [RULES]: 'Moved on\n' });
    editRules().signChange([RULES], { from: 'HEAD~1' });
    expectBlocked(repo, COMMIT, 'signed for another version');
  });

  test('its key enrols itself in the same commit', () => {
    repo.stage({ [SIGNERS]: repo.read(SIGNERS) + stranger.line }).signChange([SIGNERS], { keys: [stranger] });
    expectBlocked(repo, COMMIT, `${stranger.fingerprint}, which is not an approver's key`);
  });

  test.each([
    ['the namespace is wrong', { namespace: 'git' }, 'namespace "git"'],
    ['the repository is wrong', { repo: 'b'.repeat(32) }, 'another repository'],
    ['it has no signature', { keys: [] }, 'it has 0 of the 1 needed'],
    ['it has an unknown field', { always: true }, 'unknown field'],
  ])('%s', (_, options, text) => {
    editRules().signChange([RULES], options);
    expectBlocked(repo, COMMIT, text);
  });

  test('a formatter rewrote its statement', () => {
    const path = `.ruleseal/approvals/${editRules().signChange([RULES])}/statement.json`;
    expectBlocked(
      repo.stage({ [path]: `${repo.read(path)}\n` }),
      COMMIT,
      'was rewritten after it was signed',
      'have the formatter skip',
    );
  });

  test.each(['.husky/pre-commit', SIGNERS])('the approver that a rule names for %s has not signed', (path) => {
    repo.stage({ [path]: `${lead.line}${second.line}# more\n` }).signChange([path]);
    expectBlocked(repo, COMMIT, 'needed from second@example.com');
    discard(repo);
    repo.stage({ [path]: `${lead.line}${second.line}# more\n` }).signChange([path], { keys: [second] });
    expect(repo.ruleseal('check').status).toBe(0);
  });

  test('it was withdrawn', () => {
    const id = editRules().signChange([RULES]);
    repo.git('stash', '-q');
    repo.signChange([], { supersedes: [id] });
    must(repo.tryGit(...COMMIT));
    repo.git('stash', 'pop', '-q', '--index');
    expectBlocked(repo, COMMIT, '1 rule file changed without approval');
  });
});

test('only a signed approval can supersede another', () => {
  const forged = editRules().signChange([RULES], { keys: [stranger] });
  repo.signChange([RULES], { keys: [stranger], supersedes: [forged] });
  expect(repo.ruleseal('check', '--json').json.approvals.map(({ status }) => status)).toEqual(['refused', 'refused']);
  discard(repo);
  repo.signChange([RULES], { supersedes: [editRules().signChange([RULES], { keys: [stranger] })] });
  expect(repo.ruleseal('check').status).toBe(0);
});

describe('no signature excuses', () => {
  const signed = (files, paths = Object.keys(files)) => {
    repo.stage(files).signChange(paths, { keys: [lead, second] });
    return repo;
  };

  test.each([
    ['a stray file among the approvals', { '.ruleseal/approvals/AGENTS.md': 'x' }, [], 'is not one of the files'],
    ['a stray file in a proposal', { [`.ruleseal/proposals/${ID}/CLAUDE.md`]: 'x' }, [], 'is not one of the files'],
    [
      'a link in a proposal',
      { [`.ruleseal/proposals/${ID}/change.patch`]: { link: '/etc/hosts' } },
      [],
      'is not one of the files',
    ],
    [
      'an import of a proposal',
      { 'CLAUDE.md': `@.ruleseal/proposals/${ID}/change.patch` },
      undefined,
      'which anyone can write',
    ],
    [
      'a link into the proposals',
      { '.agents/more': { link: '../.ruleseal/Proposals' } },
      undefined,
      'which anyone can write',
    ],
    ['two config files', { '.ruleseal/config.json': '{}' }, undefined, 'two config files'],
    [
      'a config that does not parse',
      { '.ruleseal/config.yaml': `${CONFIG}protct: []\n` },
      undefined,
      'config.yaml:4: protct is not a known key',
    ],
    [
      'a config past the limit',
      { '.ruleseal/config.yaml': CONFIG + '#'.repeat(70_000) },
      undefined,
      'the limit is 65536',
    ],
    [
      'a config that is a link',
      { '.ruleseal/config.yaml': { link: '../README.md' } },
      undefined,
      'must be a regular file',
    ],
    ['two paths that fold together', { '.agents/agents.md': 'x' }, undefined, 'one file on macOS or Windows'],
    [
      'a threshold above the approvers',
      { '.ruleseal/config.yaml': `${CONFIG}approvals: {threshold: 3}\n` },
      undefined,
      'only 2 could sign',
    ],
    ['a filter on a rule file', { '.gitattributes': '*.md filter=swap\n' }, [], 'sets "filter" on the rule file'],
    ['ident, through a macro', { '.gitattributes': '[attr]doc text ident\n/.agents/** doc\n' }, [], 'sets "ident"'],
    [
      'a filter that only seems to be turned off',
      { '.gitattributes': '* filter=swap\n.RULESEAL/* -filter\n.agents/* -filter\n' },
      [],
      'sets "filter"',
    ],
  ])('%s', (_, files, paths, text) => {
    expectBlocked(signed(files, paths), COMMIT, text);
  });

  test('but a filter on other files, or from a protected file, is no problem', () => {
    expect(
      repo.stage({ '.gitattributes': '*.png filter=lfs\n*.md ident\nAGENTS.md -ident\n' }).ruleseal('check').status,
    ).toBe(0);
    expect(signed({ '.agents/.gitattributes': '*.md ident\n' }).ruleseal('check').status).toBe(0);
  });
});

test('check has the exit codes 0, 1 and 2', () => {
  expect(repo.ruleseal('check').status).toBe(0);
  const refused = editRules().ruleseal('check', '--json');
  expect(refused.status).toBe(1);
  expect(refused.json).toMatchObject({
    passed: false,
    decision: { verdict: 'ASK_FIRST', source: 'baseline' },
    problems: [{ code: 'unapproved', path: RULES }],
  });
  const outside = repo.ruleseal('check', '--json', { cwd: '..' });
  expect([outside.status, outside.json.error.code]).toEqual([2, 'no-repository']);
});
