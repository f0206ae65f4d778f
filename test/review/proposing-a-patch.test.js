import { beforeAll, expect, test } from 'vitest';
import { saveProposal } from '../../src/review/proposals.ts';
import { must } from '../support/machine.js';
import { adoptedRepo } from '../support/repo.js';
import { inClone, RULES, review, TEXT } from './support.js';

const hunk = '@@ -3 +3,2 @@\n Never push to main.\n+Never deploy.\n';
const patchOf = (path, body = hunk) => `--- a/${path}\n+++ b/${path}\n${body}`;
const PATCH = patchOf(RULES);

let repo;
beforeAll(() => {
  repo = adoptedRepo({ rules: { [RULES]: TEXT, 'AGENTS.md': TEXT }, files: { 'README.md': TEXT } });
});
const save = (patch) => inClone(repo, (clone) => saveProposal(clone, { reason: 'Why', patch: Buffer.from(patch) }));

test.each([
  ['counts that are too low', patchOf(RULES, '@@ -3 +3 @@\n Never push to main.\n+Never deploy.\n')],
  [
    'no a/ and b/, a wrong line number and no last line break',
    `--- ${RULES}\n+++ ${RULES}\n${hunk.replaceAll('3', '1').trimEnd()}`,
  ],
  ['a title and a code fence', `My change:\n\n\`\`\`diff\n${PATCH}\`\`\`\n`],
  ['UTF-16 and CRLF, as PowerShell saves it', Buffer.from(`\ufeff${PATCH.replaceAll('\n', '\r\n')}`, 'utf16le')],
])('a patch with %s is the same proposal as a clean one', async (_, patch) => {
  const saved = await save(patch);
  expect(saved.patch).toContain(' Never push to main.\n+Never deploy.\n');
  expect(saved).toMatchObject({ id: (await save(PATCH)).id, paths: [RULES] });
});

test.each([
  ['other context', PATCH.replace('main', 'dev'), 'does not apply to HEAD'],
  ['no diff', 'Please add a rule.\n', 'does not apply to HEAD'],
  ['an ordinary file', PATCH + patchOf('README.md'), 'README.md is not a rule file'],
  ['a path outside', `--- /dev/null\n+++ b/../AGENTS.md\n@@ -0,0 +1 @@\n+a\n`, 'does not apply to HEAD'],
  ['a record', `--- /dev/null\n+++ b/.ruleseal/approvals/a\n@@ -0,0 +1 @@\n+a\n`, 'is not a rule file'],
  [
    'a secret',
    PATCH.replace('deploy', `ghp_${'aB3dE6gH9'.repeat(4)}`.replace('9a', '7k')),
    `${RULES}:4 would add a secret`,
  ],
])('a patch with %s is refused, and nothing is saved', async (_, patch, message) => {
  const before = repo.git('status', '--short', '-uall');
  await expect(save(patch)).rejects.toThrow(message);
  expect(repo.git('status', '--short', '-uall')).toBe(before);
});

test('a patch on stdin leaves the rule files alone until it is approved', async () => {
  repo.git('clean', '-qfd');
  const input = `${PATCH}--- /dev/null\n+++ b/.husky/pre-push\n@@ -0,0 +1 @@\n+npm test\n`;
  const { id, paths } = JSON.parse(
    must(repo.ruleseal('propose', '--patch', '-', '--reason', 'Why', '--json', { input })),
  );
  expect([paths, repo.read(RULES), repo.has('.husky')]).toEqual([[RULES, '.husky/pre-push'], TEXT, false]);
  expect((await review(repo, id)).status).toBe(0);
  expect([repo.read(RULES), repo.read('.husky/pre-push')]).toEqual([`${TEXT}Never deploy.\n`, 'npm test\n']);
});
