import { expect, test } from 'vitest';
import { DEFAULTS } from '../../../src/core/policy/config/defaults.ts';
import { parseConfig } from '../../../src/core/policy/config/parse.ts';
import { ProtectedPaths } from '../../../src/core/policy/protected-paths.ts';
import { signedPart } from '../../../src/core/policy/signed-part.ts';
import { approve, commit, problems } from '../../review/support.js';
import { adoptedRepo, CONFIG } from '../../support/repo.js';
import { codes, history } from '../history/support.js';

const kindOf = (path, baseline, exempt = []) =>
  new ProtectedPaths({ ...DEFAULTS, baseline, exempt }, 'config.yaml').protectionOf(path)?.kind ?? null;

test.each([
  ...['a/AGENTS.local.md', '.ai/mcp/mcp.json', '.gitlab/duo/chat-rules.md', '.clinerules-code', '.kilocoderules'],
  ...['REVIEW.md', 'crush.json', '.githooks/pre-commit', '.vscode/settings.json', 'a/my.code-workspace'],
])('%s is known to edition 2, and not to edition 1', (path) => {
  expect([kindOf(path, 1), kindOf(path, 2), kindOf(path, 2, ['**'])]).toEqual([null, 'known', null]);
});

test.each(['docs/review.md', 'docs/crush.md', '.gitlab/ci.yml', '.vscode/launch.json', '.devcontainer/Dockerfile'])(
  '%s stays free',
  (path) => expect(kindOf(path, 2)).toBeNull(),
);

test('edition 2 can exempt a core name in a sub-folder, and never at the root', () => {
  const nested = ['vendor/.husky/pre-commit', 'test/fixtures/.agents/AGENTS.md'];
  const root = ['.husky/a/.husky/b', '.AGENTS/a', '.ruleseal/config.yaml', '.envrc', '.github/workflows/ruleseal.yml'];
  expect([...nested, ...root].filter((path) => kindOf(path, 2, ['**']) === 'core')).toEqual(root);
  expect(nested.flatMap((path) => [kindOf(path, 2), kindOf(path, 1, ['**'])])).toEqual(Array(4).fill('core'));
});

test.each(['baseline: 2', 'review: branches'])('%s needs version 2', (line) => {
  expect(() => parseConfig(Buffer.from(CONFIG + line), 'config.yaml')).toThrow(/config.yaml:4: .* needs "version: 2"/);
});

test.each([
  ['', false],
  ['\uFEFF{ // tabs\r\n "editor.tabSize": 2, "chatter": 1, }', false],
  ['{"tasks": [{"command": "make", "runOptions": {"runOn": "default"}}]}', false],
  ['{"chat.tools.autoApprove": true}', true],
  ['{"\\u0063hat": {"hookFilesLocations": {}}}', true],
  ['{"customizations": {"vscode": {"mcp": {"servers": {}}}}}', true],
  ['{"settings": {"chat.useHooks": false}, "settings": {}}', true],
  ['{"tasks": [{"command": "make", "runOptions": {"runOn": "folderOpen"}}]}', true],
  ['{"a": 1 "b": 2}', true],
  ['['.repeat(100_000), true],
])('settings %# have a part to sign: $1', (text, isSigned) => {
  expect(signedPart(Buffer.from(text)) !== null).toBe(isSigned);
});

test("an editor's settings need a signature only where they are about agents", async () => {
  const repo = adoptedRepo({ version: 2, config: 'baseline: 2\nexempt: [vendor/.husky]\n' });
  const FILE = '.vscode/settings.json';
  const stage = (size, more = '') => repo.stage({ [FILE]: `{ ${more} "editor.tabSize": ${size} }\n` });
  const ALLOW = '"chat.tools.terminal.autoApprove": {"ls": true},';
  expect(await problems(stage(2).stage({ 'vendor/.husky/pre-commit': 'test\n' }))).toEqual([]);
  commit(repo);
  expect(await problems(stage(2, ALLOW))).toEqual([`unapproved ${FILE}`]);
  expect((await approve(repo)).shown).toContain('"ls": true');
  commit(repo);
  expect(await problems(stage(4, ALLOW))).toEqual([]);
  commit(repo);
  expect(await codes(history(repo))).toEqual([]);
  expect(await problems(stage(4))).toEqual([`unapproved ${FILE}`]);
  expect(await problems(repo.stage({ [FILE]: null }))).toEqual([`unapproved ${FILE}`]);
});
