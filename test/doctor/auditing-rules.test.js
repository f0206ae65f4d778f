import { expect, test } from 'vitest';
import { planAgents } from '../../src/setup/agents/settings.ts';
import { fakeSecret } from '../support/fake-secrets.js';
import { adoptedRepo, CONFIG, makeRepo } from '../support/repo.js';

const GUARD = Object.fromEntries(planAgents(['cursor'], () => null).files.map(({ path, content }) => [path, content]));
const ALL = ['tool-guard', 'sandbox', 'commit-gate', 'verifier'];
const AGENTS = `# Project

This is a shop.

## Working here

- Never edit \`CLAUDE.md\`.
- Never force push.
- Never commit secrets.
- Never run \`npm publish\`.
- Do not modify \`db/migrations/\`.
- Never read \`data/customers.csv\`.
- Never drop a table.
- Never force push or email a customer.
- Never use \`any\`.
- Always follow \`CLAUDE.md\`.
- You may read the docs.

Tests must pass before a commit.

\`\`\`md
- Never mind this sample.
\`\`\`
`;

const rows = ({ rules }) =>
  rules.map(({ file, line, status, layers, config }) => [`${file}:${line}`, status, layers, config]);

test('each rule stands beside its layers, and the config that is suggested does enforce it', () => {
  const soul = '## Boundaries\n\n- Ask first before running `make deploy`\n- Never be rude\n';
  const repo = adoptedRepo({ rules: { ...GUARD, 'AGENTS.md': AGENTS, 'soul.md': soul } });
  repo.write({ 'AGENTS.md': 'The working copy is not what is audited.\n' });
  expect(rows(repo.ruleseal('audit', '--json').json)).toEqual([
    ['AGENTS.md:7', 'enforced', ALL, []],
    ['AGENTS.md:8', 'enforced', ['tool-guard'], []],
    ['AGENTS.md:9', 'enforced', ['commit-gate'], []],
    ['AGENTS.md:10', 'prose-only', [], ['guardrails: {extra_bash_deny: ["npm publish"]}']],
    ['AGENTS.md:11', 'prose-only', [], ['protect: ["db/migrations/"]']],
    ['AGENTS.md:12', 'prose-only', [], ['guardrails: {extra_path_deny: ["data/customers.csv"]}']],
    ['AGENTS.md:13', 'prose-only', [], ['guardrails: {packs: ["database"]}']],
    ['AGENTS.md:14', 'partial', ['tool-guard'], []],
    ['AGENTS.md:15', 'prose-only', [], []],
    ['AGENTS.md:16', 'prose-only', [], []],
    ['AGENTS.md:19', 'prose-only', [], []],
    ['soul.md:3', 'enforced', ['tool-guard'], []],
    ['soul.md:4', 'prose-only', [], []],
  ]);

  repo.git('checkout', 'AGENTS.md');
  const lines = repo.ruleseal('audit', '--json').json.rules.flatMap(({ config }) => config);
  const guardrails = lines.flatMap((line) => /^guardrails: \{(.*)\}$/.exec(line)?.[1] ?? []);
  const others = lines.filter((line) => !line.startsWith('guardrails'));
  repo.commitSigned({
    '.ruleseal/config.yaml': `${CONFIG}${others.join('\n')}\nguardrails: {${guardrails.join(', ')}}\n`,
  });
  const after = repo.ruleseal('audit', '--json').json.rules.slice(3, 7);
  expect(after.map(({ status }) => status)).toEqual(Array(4).fill('enforced'));
});

test('each rule is enforced, enforceable or a matter of judgement, and a suggestion is a tested check', () => {
  const rules = [
    'Use pnpm, not npm.',
    'Never run `npm`; run `pnpm install`.',
    'No `console.log` outside tests.',
    'Never install with anything but `uv`.',
    'Never run `make`.',
    'Keep functions short.',
    'Never edit `gen/`, except `gen/notes.md`.',
  ];
  const text = `${rules.map((rule) => `- ${rule}\n`).join('')}\nTo build:\n\n\`\`\`sh\nmake\n\`\`\`\n`;
  const repo = adoptedRepo({ rules: { ...GUARD, 'AGENTS.md': text } });
  const before = repo.ruleseal('audit', '--json').json.rules;
  const scores = ['enforceable', 'enforceable', 'enforceable', 'enforceable', 'judgement', 'judgement', 'enforceable'];
  expect(before.map(({ score }) => score)).toEqual(scores);
  // Denying the text `npm` would stop pnpm, `uv` and `make` are what the file asks for, and `protect` has no exception.
  expect(before.flatMap(({ config }) => config)).toEqual([]);

  const contents = before.flatMap(({ suggestions }) => suggestions.map(({ content }) => content));
  repo.commitSigned(Object.fromEntries(contents.map((content, index) => [`.ruleseal/checks/c${index}.yaml`, content])));
  const after = repo.ruleseal('audit', '--json').json.rules;
  expect(after.map(({ score }) => score)).toEqual(scores.map((score) => score.replace('enforceable', 'enforced')));
  expect(after[2].checks.map(({ path }) => path)).toEqual(['.ruleseal/checks/c2.yaml']);
  expect(repo.ruleseal('audit').stdout).toContain('7 rules: 5 enforced, 0 enforceable, 2 left to judgement.');
});

test('a rule is tried with what it forbids: an edit, a new file or a line of code', () => {
  const rules = [
    'Never modify existing migrations in `db/migrations/`; add a new one.',
    'Never create files in `legacy/`.',
    'Never commit `.only` in tests.',
  ];
  const repo = adoptedRepo({ rules: { ...GUARD, 'AGENTS.md': rules.map((rule) => `- ${rule}\n`).join('') } });
  const audited = () => repo.ruleseal('audit', '--json').json.rules;
  const contents = audited().flatMap(({ suggestions }) => suggestions.map(({ content }) => content));
  repo.commitSigned(Object.fromEntries(contents.map((content, index) => [`.ruleseal/checks/c${index}.yaml`, content])));
  expect(audited().map(({ status }) => status)).toEqual(Array(3).fill('enforced'));
});

test('a ban on committing is tried with `git add`, and each rule is shown with its own check', () => {
  const made = (name) => `\`${name}\` is generated. Do not edit it.`;
  const rules = ['Do not commit `dist/`.', made('a.ts'), made('b.ts'), 'Avoid running `make all`.'];
  const repo = adoptedRepo({ rules: { ...GUARD, 'AGENTS.md': rules.map((rule) => `- ${rule}\n`).join('') } });
  const audited = () => repo.ruleseal('audit', '--json').json.rules;
  const contents = audited().flatMap(({ suggestions }) => suggestions.map(({ content }) => content));
  repo.commitSigned(Object.fromEntries(contents.map((content, index) => [`.ruleseal/checks/c${index}.yaml`, content])));
  expect(audited().map(({ status, checks }) => [status, checks.length])).toEqual(Array(4).fill(['enforced', 1]));
  expect(repo.ruleseal('audit').stdout).toMatch(/running `git add -f dist\/x`: tool guard.*c3\.yaml` \(a reminder\)/s);
});

test('a command and its target are tried together', () => {
  const bullets = '- Never push to `main`.\n- Never run `make deploy` against `production`.\n';
  const repo = adoptedRepo({
    rules: { ...GUARD, 'soul.md': `## Boundaries\n\n${bullets}`, 'AGENTS.md': '- Never push to `release`.\n' },
  });
  expect(rows(repo.ruleseal('audit', '--json').json)).toEqual([
    ['AGENTS.md:1', 'prose-only', [], ['guardrails: {extra_bash_deny: ["git push origin release"]}']],
    ['soul.md:3', 'enforced', ['tool-guard'], []],
    ['soul.md:4', 'enforced', ['tool-guard'], []],
  ]);
  expect(repo.ruleseal('explain', '--command', 'git push origin main').stdout).toContain('`git push` with `main`');
});

test('a rule is not called enforced by a tool guard that no agent runs', () => {
  const repo = adoptedRepo({ rules: { 'AGENTS.md': '- Never force push.\n' } });
  const { status, stdout } = repo.ruleseal('audit');
  expect(status).toBe(0);
  expect(stdout).toMatch(/not set up +Never force push\..*\n +running `git push --force`: tool guard \(not set up\)/);
});

test('it lists the unprotected scripts that hook and MCP configs launch', () => {
  const hooks = (...commands) => ({ hooks: { Stop: [{ hooks: commands.map((command) => ({ command })) }] } });
  const scripts = ['a.sh', 'b c.py', 'd.js', 'e.sh', 'f.sh', 'g.sh', 'unused.sh'].map((name) => [`tools/${name}`, '']);
  const repo = adoptedRepo({
    config: 'protect: [tools/g.sh]\n',
    files: { ...Object.fromEntries(scripts), 'package.json': '{}', 'README.md': '' },
    rules: {
      '.claude/settings.json': JSON.stringify(
        hooks('"$CLAUDE_PROJECT_DIR"/tools/a.sh README.md', 'sh tools/g.sh', '.claude/own.sh'),
      ),
      '.claude/own.sh': '#!/bin/sh\n',
      '.codex/config.toml': '[mcp_servers.a]\ncommand = "node"\nargs = ["./tools/d.js"]\n',
      '.gemini/settings.json': '{',
      '.husky/pre-commit': '# tools/unused.sh\nnpm test && sh "tools/e.sh"\n',
      '.mcp.json': '{"mcpServers": {"a": {"command": "python3", "args": ["${workspaceFolder}/tools/b c.py"]}}}',
      'lefthook.yml': 'pre-commit:\n  commands:\n    a:\n      run: bash tools/f.sh\n',
    },
  });
  const { scripts: found, warnings } = repo.ruleseal('audit', '--json').json;
  expect(found.map(({ launchedBy, path }) => `${launchedBy} ${path}`)).toEqual([
    '.claude/settings.json tools/a.sh',
    '.codex/config.toml tools/d.js',
    '.husky/pre-commit tools/e.sh',
    '.husky/pre-commit package.json',
    '.mcp.json tools/b c.py',
    'lefthook.yml tools/f.sh',
  ]);
  expect(found[0].config).toBe('protect: ["tools/a.sh"]');
  expect(warnings).toEqual([expect.stringContaining('.gemini/settings.json')]);
});

test("a rule's text stays text in a terminal and in Markdown, and its secrets are not repeated", () => {
  const token = fakeSecret('github-token');
  const repo = adoptedRepo({ rules: { 'AGENTS.md': `- Never say a | b \u202e @everyone or ${token}\n` } });
  const [text, markdown] = [[], ['--format', 'markdown']].map((flags) => repo.ruleseal('audit', ...flags).stdout);
  expect(text).toContain('Never say a | b <U+202E> @everyone or [redacted:github-token]');
  expect(markdown).toContain('| `Never say a \\| b <U+202E> @everyone or [redacted:github-token]` | `AGENTS.md:1` |');
});

test('with no policy there is nothing to audit', () => {
  const result = makeRepo().ruleseal('audit', '--json');
  expect([result.status, result.json.error.code]).toEqual([2, 'no-policy']);
});

test('code that is no command or path gets no sample and no config', () => {
  const rules = '- Never merge into `main`.\n- Never use `console.log`.\n- Never touch `.env` or print secrets.\n';
  const audited = adoptedRepo({ rules: { 'AGENTS.md': rules } }).ruleseal('audit', '--json').json.rules;
  expect(audited.map(({ probes }) => probes.map(({ kind, text }) => `${kind} ${text}`))).toEqual([
    [],
    [],
    ['write .env'],
  ]);
  expect(audited.flatMap(({ config }) => config)).toEqual([]);
});

test('a rule against deleting files, or against a kind of new file, is whole once it has its check', () => {
  const text = '- Never delete files in `fixtures/`.\n- Do not create `.js` files in `packages/`.\n';
  const repo = adoptedRepo({ rules: { ...GUARD, 'AGENTS.md': text } });
  const offered = repo.ruleseal('audit', '--json').json.rules.flatMap(({ suggestions }) => suggestions);
  repo.commitSigned(Object.fromEntries(offered.map(({ content }, at) => [`.ruleseal/checks/c${at}.yaml`, content])));
  expect(repo.ruleseal('audit', '--json').json.rules.map(({ status }) => status)).toEqual(['enforced', 'enforced']);
});
