import { describe, expect, test } from 'vitest';
import { deadEntries } from '../../../src/core/policy/config/dead-entries.ts';
import { DEFAULTS } from '../../../src/core/policy/config/defaults.ts';
import { parseConfig } from '../../../src/core/policy/config/parse.ts';
import { parseCoreConfig } from '../../../src/core/policy/config/parse-core.ts';
import { REPO_ID } from '../../support/repo.js';

const REQUIRED = `version: 1\nrepo: ${REPO_ID}\n`;
const CLEAN = `${REQUIRED}protect: ["docs/policy/**"]\napprovals:\n  threshold: 2\n`;
const yaml = (content) => parseConfig(Buffer.from(content), 'config.yaml');
const json = (content) => parseConfig(Buffer.from(content), 'config.json');

describe('reading a config', () => {
  test('the required keys alone give the defaults', () => {
    expect(yaml(REQUIRED)).toEqual({ ...DEFAULTS, repo: REPO_ID });
  });

  test.each([
    ['a BOM', `\ufeff${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR alone', CLEAN.replaceAll('\n', '\r')],
    ['UTF-16 LE', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
    ['UTF-16 BE', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
    ['UTF-16 with no BOM', Buffer.from(CLEAN, 'utf16le')],
    ['comments and blank lines', `# policy\n\n---\n${CLEAN.replaceAll('\n', '  # note\n\n')}`],
    ['keys with nothing under them', `${CLEAN}exempt:\n  # - vendor\nguardrails:\n`],
  ])('%s reads as the clean file does', (_, content) => {
    expect(yaml(content)).toEqual({
      ...DEFAULTS,
      repo: REPO_ID,
      protect: ['docs/policy/**'],
      approvals: { threshold: 2, rules: [] },
    });
  });

  test('JSON, with tabs and comments, reads as YAML does', () => {
    const text = `// policy\n{\n\t"version": 1, "repo": "${REPO_ID}",\n\t"protect": ["docs/policy/**"], /* two */\n\t"approvals":{"threshold":2},\n}`;
    expect(json(text)).toEqual(yaml(CLEAN));
  });

  test.each(['1'.repeat(32), `${'1'.repeat(29)}e10`, `00${'7'.repeat(30)}`])(
    'the id %s is not taken for a number',
    (id) => {
      expect(yaml(`version: 1\nrepo: ${id}\n`).repo).toBe(id);
    },
  );
});

describe('a bad config names file, line and cause', () => {
  test.each([
    ['protcet: []', /^config.yaml:3: protcet is not a known key. Did you mean "protect"\? Accepted: version, repo/],
    ['protcet:', /^config.yaml:3: protcet is not a known key/],
    ['Protect: []', /:3: Protect is not a known key. Did you mean "protect"/],
    ['__proto__: {a: 1}', /:3: __proto__ is not a known key/],
    ['approvals:\n  threshold: 0', /:4: approvals.threshold must be a whole number from 1 to 20/],
    ['protect: docs', /:3: protect must be a list/],
    ['protect:\n  - a\n  - ../b', /:5: protect\[1\] must be a path inside the repository/],
    ['protect: [“docs/**”]', /:3: protect\[0\] has curly quotes/],
    ['protect:\n  - *.md', /:4: .*needs quotes/],
    ['protect: [docs\\policy]', /forward slashes/],
    ['protect: ["{1..100000}"]', /no \{1..9\} range/],
    ['approvals:\n\tthreshold: 1', /:4: Tabs are not allowed/],
    ['protect: []\nprotect: [a]', /:4: Map keys must be unique/],
    ['guardrails: []', /:3: guardrails must be a mapping/],
    ['critic: {max_growth_lines: 3}', /critic.max_growth_lines must be a whole number from 0 to 2/],
    ['approvals:\n  threshold:', /:4: approvals.threshold has no value/],
    ['approvals: {threshold: "2"}', /from 1 to 20, without quotes/],
    ['protect:\u00a0[a]', /:3: this line has a no-break space/],
    ['```', /:3: this is a Markdown code fence/],
    ['baseline: 3', /:3: baseline must be .*1.*2/],
    ['---\nprotect: []', /one YAML document/],
    ['protect: !!js/function x', /:3: Unresolved tag/],
  ])('%j', (lines, message) => {
    expect(() => yaml(`${REQUIRED}${lines}\n`)).toThrow(message);
  });

  test('a missing key, an empty file, bad JSON and another encoding', () => {
    expect(() => yaml('version: 1\n')).toThrow('config.yaml:1: repo is required');
    expect(() => yaml('')).toThrow('version is required');
    expect(() => json('{\n"version": 1\n"repo": 2}')).toThrow('config.json:3: not valid JSON: comma expected');
    expect(() => json('{"version": 1,\n"version": 1}')).toThrow('config.json:2: Map keys must be unique');
    expect(() => yaml(Buffer.from(`${REQUIRED}# caf\xe9\n`, 'latin1'))).toThrow('config.yaml:3: not valid UTF-8');
  });

  test('oversized input is refused', () => {
    const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`).join(',')}]`);
    expect(() => yaml(`a0: &a0 [x]\n${levels.join('\n')}`)).toThrow(/:2: aliases expand more than 100 times/);
    expect(() => yaml('#'.repeat(70_000))).toThrow('the limit is 65536');
    expect(() => json('['.repeat(60_000))).toThrow('nested more than 32 deep');
    expect(() => yaml(`${REQUIRED}protect: &a [*a]`)).toThrow('protect[0] must be text');
  });
});

describe('the step check reads the core keys alone', () => {
  const core = (lines) => parseCoreConfig(Buffer.from(`${CLEAN}${lines}\n`), 'config.yaml');

  test.each([
    'guardrails: {max_turns_chat: -1}',
    'sandbox: [a]',
    'secrets: 7',
    'critic: {later: true}',
    'a_later_key: {a: [1]}',
  ])('%s is refused in a new tree, and passed over in history', (lines) => {
    expect(() => yaml(`${CLEAN}${lines}\n`)).toThrow(/^config.yaml:6: /);
    expect(core(lines)).toEqual({
      version: 1,
      repo: REPO_ID,
      baseline: 1,
      protect: ['docs/policy/**'],
      exempt: [],
      approvals: { threshold: 2, rules: [] },
      spec: DEFAULTS.spec,
    });
  });

  test.each(['baseline: 2', 'exempt: vendor', 'spec: ["*.md"]', 'default_branch: a b'])(
    '%s is refused by both',
    (lines) => {
      expect(() => core(lines)).toThrow(/^config.yaml:6: /);
    },
  );
});

describe('an entry that cannot match', () => {
  const FILES = ['src/a', 'src/b', 'docs/Terms, Conditions.md'];
  const dead = (config) =>
    deadEntries(json(JSON.stringify({ version: 1, repo: REPO_ID, ...config })), async (path) => FILES.includes(path));

  test.each([
    ['a/**, b/**', 'read as one pattern'],
    ['a/**,b/**', 'read as one pattern'],
    ['a;b', 'read as one pattern'],
    ['a/** b/**', 'read as one pattern'],
    ['a/** - b/**', 'read as one pattern'],
    ['A.md docs/B.md', 'read as one pattern'],
    ['src/a src/b', 'read as one pattern'],
    ['*.{md, txt}', 'space'],
    ['{a, b}/**', 'space'],
    ['*.{md}', 'no comma'],
    ['*.{md,txt', 'no partner'],
    ['[a-z/**', 'no partner'],
    ["'a/**'", 'quotes'],
    ['`a/**`', 'quotes'],
    ['^docs/.*', 'regular expression'],
    ['(a|b)/c', 'regular expression'],
    ['C:/repo/docs', 'not a path from the root'],
    ['https://example.com/docs', 'not a path from the root'],
    ['$HOME/docs', 'not a path from the root'],
    [':(glob)docs/**', 'not a path from the root'],
    ['docs\u200b/**', 'invisible'],
    ['.ruleseal/approvals', 'records'],
  ])('%j is named, and history still reads it', async (pattern, cause) => {
    expect(await dead({ protect: ['ok', pattern] })).toEqual([
      { keys: ['protect', 1], entry: pattern, cause: expect.stringContaining(cause) },
    ]);
    const file = Buffer.from(JSON.stringify({ version: 1, repo: REPO_ID, protect: [pattern] }));
    expect(parseCoreConfig(file, 'config.json').protect).toEqual([pattern]);
  });

  test('odd names that do match are left alone', async () => {
    const protect = [
      '{a,b}/**',
      '**/*.{md,txt}',
      'My Docs/**',
      'v1.2 notes/*',
      'app/[user-id]/page.tsx',
      'routes/$id.tsx',
      '{{name}}/**',
      'a[,]b',
      'a[ ]*',
      '/docs/',
      'docs/Terms, Conditions.md',
      'app/(shop)/**',
    ];
    expect(await dead({ protect, spec: ['docs/Terms, Conditions.md', 'My Rules.md'] })).toEqual([]);
  });

  test('every list is checked', async () => {
    const two = ['a/**, b/**'];
    const rails = {
      extra_path_deny: two,
      ask_tools: ['Edit, Write'],
      disallowed_tools: ['A,B'],
      shell: { paths: two, allow: ['ls *, cat *'] },
    };
    const found = await dead({
      exempt: [...two, 'vendor/.agents'],
      spec: ['a.md, b.md'],
      secrets: { ignore: two },
      approvals: { rules: [{ paths: two, approvers: ['ann, bob'] }] },
      guardrails: rails,
      agents: { codex: rails },
    });
    const lists = ['extra_path_deny', 'disallowed_tools', 'ask_tools', 'shell.allow', 'shell.paths'];
    expect(found.map(({ keys }) => keys.join('.'))).toEqual([
      ...[
        'exempt.0',
        'exempt.1',
        'spec.0',
        'secrets.ignore.0',
        'approvals.rules.0.paths.0',
        'approvals.rules.0.approvers.0',
      ],
      ...['guardrails', 'agents.codex'].flatMap((section) => lists.map((list) => `${section}.${list}.0`)),
    ]);
  });
});
