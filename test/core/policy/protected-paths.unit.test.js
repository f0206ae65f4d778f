import { describe, expect, test } from 'vitest';
import { DEFAULTS } from '../../../src/core/policy/config/defaults.ts';
import { importsOf } from '../../../src/core/policy/imports.ts';
import { ProtectedPaths } from '../../../src/core/policy/protected-paths.ts';

const policy = (config) => new ProtectedPaths({ ...DEFAULTS, ...config }, 'config.yaml');
const kindOf = (path, config) => policy(config).protectionOf(path)?.kind ?? null;

test.each([
  ...['.agents', 'a/b/.muse/x', '.husky/_/h', '.ruleseal/cases.jsonl', '.envrc', '.github/workflows/ruleseal.yml'],
  ...['.AGENTS/x', '.agent\u017f/x', '.hus\u212ay/x', '.age\u200cnts/x', '.agents./x', '.agents /x', 'AGENTS~1/x'],
  ...['.agents::$INDEX_ALLOCATION/x', 'a\\.agents\\x', 'GITHUB~1/workflows/ruleseal.yml', 'RULESE~1/config.yaml'],
  ...['.ruleseal/Approvals/x', '.Ruleseal/proposals/x', 'pkg/.ruleseal/proposals/x', '.claude/worktrees/w/.agents/x'],
])('%j is core, whatever is exempt', (path) => {
  expect(kindOf(path, { exempt: ['**'] })).toBe('core');
});

test.each([
  ...[
    'AGENTS.md',
    'a/agents.MD',
    'CLAUDE.local.md',
    'pkg/soul.md',
    '.mcp.json',
    '.claude/settings.json',
    '.clinerules',
  ],
  ...[
    '.clinerules/a.md',
    'x/.github/hooks/a.json',
    '.github/workflows/AGENTS.md',
    '.github/.github/agents/a',
    '.roorules-code',
  ],
  ...['lefthook.yml', '.config/lefthook.toml', '.pre-commit-config.yaml', 'AGENTS.md:stream', 'AGENTS.md::$DATA'],
  ...['AGENTS~1.MD', '.claude/worktrees/w/CLAUDE.md', '.vscode/mcp.json'],
])('%j is a known rule file, which can be exempt', (path) => {
  expect(kindOf(path)).toBe('known');
  expect(kindOf(path, { exempt: ['**'] })).toBeNull();
});

test.each([
  ...[
    'README.md',
    'CONTEXT.md',
    'CONVENTIONS.md',
    '.vscode/settings.json',
    'src/agents/index.ts',
    'my.agents',
    'AGENTS.md.bak',
  ],
  ...['pkg/.envrc', '.github/workflows/test.yml', '.aider.chat.history.md', '.claude/worktrees/w/src/a.js'],
  ...['.ruleseal/approvals/a/statement.json', '.ruleseal/proposals/a/change.patch'],
])('%j is not protected', (path) => {
  expect(kindOf(path)).toBeNull();
});

describe('patterns', () => {
  test.each([
    [
      'docs/policy/**',
      ['docs/policy', 'docs/policy/a/.b', 'DOCS/Policy/a', 'docs./policy/a', 'docs\\policy\\a'],
      ['docs/policy2', 'a/docs/policy/b'],
    ],
    ['./docs/policy/', ['docs/policy/a'], ['docs/a']],
    ['/Makefile', ['makefile'], ['a/Makefile']],
    ['*.rules', ['a.rules', 'a.rules/b', 'a\\b.rules'], ['a/b.rules']],
    ['**/*.{rules,rego}', ['a.rego', 'a/.b/c.rules'], ['a.reg']],
    ['caf\u00e9/*', ['cafe\u0301/a', 'CAF\u00c9/a'], ['cafe/a']],
    ['app/(admin)/[id]/page.tsx', ['app/(admin)/[id]/page.tsx'], ['app/admin/x/page.tsx']],
    ['#notes', ['#notes'], ['notes']],
  ])('%s', (pattern, covered, free) => {
    expect([...covered, ...free].filter((path) => kindOf(path, { protect: [pattern] }))).toEqual(covered);
  });

  test('protect and spec win over exempt', () => {
    expect(kindOf('vendor/AGENTS.md', { exempt: ['vendor'], protect: ['vendor/AGENTS.md'] })).toBe('protect');
    expect(kindOf('soul.md', { exempt: ['soul.md'] })).toBe('spec');
  });

  test('a link is protected where a pattern names a folder, and not wherever a rule file could be', () => {
    const paths = policy({ protect: ['docs/policy/**', '**/rules/*.md'], spec: ['team/spec.md'] });
    const links = [
      '.github',
      '.github/workflows',
      'a/.vscode',
      'docs',
      'a/b/rules',
      'team',
      'vendor/lib',
      'docs/other',
    ];
    expect(links.filter((path) => paths.protectionOfLink(path))).toEqual(links.slice(0, -2));
  });
});

test.each([
  ['@a.md', ['docs/a.md']],
  ['- see @../b.md#part and\t@./c/d.txt', ['b.md', 'docs/c/d.txt']],
  ['Read @a.md.', ['docs/a.md.', 'docs/a.md']],
  ['**@a.md**', ['docs/a.md**', 'docs/a.md']],
  ['@my\\ file.md', ['docs/my file.md']],
  ['dev@example.com "@types/node" `@a.md` ``a ` @b.md``', []],
  ['```\n@a.md\n```\n@b.md', ['docs/b.md']],
  ['```\n@a.md', ['docs/a.md']],
  ['a ` @a.md', ['docs/a.md']],
  ['@/etc/passwd @~/notes.md @../../outside.md', []],
])('the imports of %j', (text, paths) => {
  expect(importsOf(text, 'docs/CLAUDE.md')).toEqual(paths);
});
