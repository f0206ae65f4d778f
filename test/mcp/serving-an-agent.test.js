import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readTemplate } from '../../src/base/bundle.ts';
import { BIN } from '../support/machine.js';
import { diffOf, LAST_RULE, SOUL, soulRepo } from '../support/spec.js';

const client = new Client({ name: 'test', version: '1.0.0' });
const call = (name, input) => client.callTool({ name, arguments: input });
const verdictOf = async (name, input) => (await call(name, input)).structuredContent.verdict;
let repo;

beforeAll(async () => {
  repo = soulRepo();
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd: repo.dir, env: repo.env }),
  );
});
afterAll(() => client.close());

test('it has six tools, and the critic agents name only those', async () => {
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual([
    'check_boundary',
    'check_command',
    'check_path',
    'propose_rule_change',
    'list_checks',
    'propose_checks',
  ]);
  for (const template of ['critic.claude.md', 'critic.copilot.md']) {
    const tools = /^tools:(.*?)^---/ms.exec(readTemplate(template))[1].match(/[\w/]+/g);
    const others = tools.filter((tool) => !names.includes(tool.replace(/^mcp__ruleseal__|^ruleseal\//, '')));
    expect(others.join(' ').toLowerCase()).toMatch(/^read (?:grep glob|search)$/);
  }
});

test('check_boundary answers as the command does', async () => {
  const answer = await call('check_boundary', { action: 'send launch update', recipient: 'external customer' });
  const printed = repo.ruleseal('boundary', 'send launch update', '--recipient', 'external customer').stdout;
  expect(answer).toMatchObject({
    content: [{ text: printed.trimEnd() }],
    structuredContent: { verdict: 'ASK_FIRST', line: 8 },
  });
});

test('check_command and check_path ask the tool guard', async () => {
  expect(await verdictOf('check_command', { command: 'git push --force' })).toBe('NEVER');
  expect(await verdictOf('check_command', { command: 'git status' })).toBe('ALLOW');
  expect(await verdictOf('check_path', { path: 'soul.md' })).toBe('ASK_FIRST');
  expect(await verdictOf('check_path', { path: 'soul.md', access: 'read' })).toBe('ALLOW');
});

test('propose_rule_change saves a small patch, and refuses a large one', async () => {
  const large = diffOf(LAST_RULE, '+- Never gamble.', '+- Never smoke.', '+- Never drink.');
  expect(await call('propose_rule_change', { miss: 'It gambled', patch: large })).toMatchObject({
    isError: true,
    structuredContent: { status: 'refused', growth: { lines: 3 } },
  });
  expect(repo.git('status', '--porcelain')).toBe('');

  const patch = diffOf(LAST_RULE, '+- Never gamble.');
  const { structuredContent } = await call('propose_rule_change', {
    miss: 'It gambled',
    diagnosis: 'No rule',
    patch,
    action: 'gamble',
    expect: 'NEVER',
  });
  expect(JSON.parse(repo.read(`.ruleseal/proposals/${structuredContent.id}/proposal.json`)).critic).toEqual({
    spec: 'soul.md',
    miss: 'It gambled',
    diagnosis: 'No rule',
    backend: 'mcp',
    case: { action: 'gamble', expect: 'NEVER' },
  });
  expect(repo.git('status', '--porcelain')).toBe('?? .ruleseal/proposals/');
  expect(await verdictOf('check_boundary', { action: 'gamble' })).toBe('ALLOW');
});

test('propose_rule_change takes a patch to any other rule file, and to nothing else', async () => {
  const patchOf = (path) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,3 @@\n+{\n+  "hooks": {}\n+}\n`;
  const { structuredContent } = await call('propose_rule_change', {
    miss: 'No hooks',
    patch: patchOf('.claude/settings.json'),
  });
  expect(repo.read(`.ruleseal/proposals/${structuredContent.id}/change.patch`)).toContain(
    '+++ b/.claude/settings.json',
  );
  expect(repo.has('.claude')).toBe(false);
  expect(await call('propose_rule_change', { miss: 'No hooks', patch: patchOf('src/a.json') })).toMatchObject({
    isError: true,
    structuredContent: { status: 'refused', refusals: [expect.stringContaining('src/a.json is not a rule file')] },
  });
});

test('a misspelled argument is an error, not an ALLOW', async () => {
  const answer = await call('check_boundary', { action: 'send launch update', to: 'external customer' });
  expect(answer.isError).toBe(true);
});

test('every call reads the newest commit, and a broken one fails closed', async () => {
  repo.commitUnchecked({ 'soul.md': SOUL.replace('- Allow', '- Never gamble.\n- Allow') });
  expect(await verdictOf('check_boundary', { action: 'gamble' })).toBe('NEVER');
  repo.commitUnchecked({ 'soul.md': { link: 'gone.md' } });
  expect(await call('check_boundary', { action: 'gamble' })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('do not go ahead') }],
  });
});

test('it ends when its input does', () => {
  expect(repo.ruleseal('mcp', { input: '' })).toMatchObject({ status: 0, stdout: '' });
});

test('an agent learns how to write checks, and only those that pass their tests are proposed', async () => {
  repo.commitUnchecked({ 'soul.md': null });
  repo.commitUnchecked({ 'soul.md': SOUL });
  const listed = await call('list_checks', {});
  expect(listed.structuredContent).toMatchObject({ files: [{ path: 'soul.md', folder: '' }], checks: [] });
  expect(listed.content[0].text).toContain('`stops` and `passes`');

  const good = { rule: 'Allow saving internal drafts.', command: 'mail', stops: 'mail all', passes: 'ls mail' };
  const answer = await call('propose_checks', { source: 'soul.md', checks: [good, { ...good, rule: 'Never mail.' }] });
  const { id, saved, refusals } = answer.structuredContent;
  expect([saved, refusals]).toEqual([1, [expect.stringContaining('not a sentence of soul.md')]]);
  expect(repo.read(`.ruleseal/proposals/${id}/change.patch`)).toContain('+command: mail');
  expect([repo.has('.ruleseal/checks'), await verdictOf('check_command', { command: 'mail all' })]).toEqual([
    false,
    'ALLOW',
  ]);
  expect((await call('propose_checks', { source: 'README.md', checks: [good] })).isError).toBe(true);
});
