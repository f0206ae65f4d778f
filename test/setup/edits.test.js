import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { Repository } from '../../src/git/repository.ts';
import { WorkTreeEdits } from '../../src/setup/edit/file-edits.ts';
import { withYamlItem } from '../../src/setup/edit/text-edits.ts';
import { planFormatterIgnores } from '../../src/setup/formatters.ts';
import { parseSource, pinSource, specifierOf } from '../../src/setup/source.ts';
import { must, PROJECT } from '../support/machine.js';
import { makeRepo } from '../support/repo.js';

describe('the recorded source', () => {
  test.each([
    ['github:acme/ruleseal#v1', 'github:acme/ruleseal#v1'],
    ['acme/ruleseal', 'github:acme/ruleseal'],
    ['https://github.com/acme/ruleseal', 'git+https://github.com/acme/ruleseal'],
    ['git@git.example.com:acme/ruleseal.git', 'git+ssh://git@git.example.com/acme/ruleseal.git'],
    ['git+ssh://git:word@git.example.com/r.git', 'git+ssh://git@git.example.com/r.git'],
    ['https://token@git.example.com/r.git#main', 'git+https://git.example.com/r.git#main'],
    ['https://me:p@ss@example.com/r.tgz?token=1', 'https://example.com/r.tgz'],
    ['vendor/r.tgz', 'file:vendor/r.tgz'],
    ['file:../r.tgz', 'file:/work/r.tgz'],
    ['npm:@acme/ruleseal@1.2.3', 'npm:@acme/ruleseal@1.2.3'],
  ])('%s is recorded as %s', (given, recorded) => {
    expect(specifierOf(parseSource(given, '/work/app'), '/work/app')).toBe(recorded);
  });

  test.each(['ruleseal', 'ruleseal@1.0.0', '^0.1.0', '~0.1.0', 'latest', '*', 'npm:ruleseal@1.0.0', 'a\nb.tgz'])(
    '%j is refused',
    (given) => {
      expect(() => parseSource(given, '/work/app')).toThrow('cannot be recorded');
    },
  );

  test('a branch or a tag is pinned to its commit', () => {
    const repo = makeRepo();
    const tagged = repo.commitUnchecked({ a: '1' });
    repo.git('tag', '-am', 'one', 'v1');
    const tip = repo.commitUnchecked({ a: '2' });
    const pin = (suffix) => pinSource(parseSource(`git+${pathToFileURL(repo.dir)}${suffix}`, '/'), repo.dir).revision;
    expect(['', '#main', '#v1'].map(pin)).toEqual([tip, tip, tagged]);
    expect(() => pin('#v2')).toThrow('no branch or tag v2');
  });
});

test.each([
  [null, 'list:\n  - "x"\n'],
  ['a: 1 # note', 'a: 1 # note\nlist:\n  - "x"\n'],
  ['list:\r\n    - y\r\nb: 2\r\n', 'list:\r\n    - "x"\r\n    - y\r\nb: 2\r\n'],
  ['list: [] # none\n', 'list: ["x"] # none\n'],
  ['list: [y]\n', 'list: ["x", y]\n'],
  ['list:\nb: 2\n', 'list:\n  - "x"\nb: 2\n'],
  ['list: [x]\n', 'list: [x]\n'],
])('an item goes into the YAML %j', (before, after) => {
  expect(withYamlItem(before, 'f.yaml', 'list', 'x')).toBe(after);
});

describe('formatters', () => {
  function ignored(files) {
    const repo = makeRepo().write(files);
    for (const expected of [expect.any(Array), []]) {
      const draft = new WorkTreeEdits(new Repository(repo.dir));
      expect(planFormatterIgnores(draft, ['.claude/', '.mcp.json'])).toEqual([]);
      expect(draft.changes()).toEqual(expected);
      draft.apply();
    }
    return repo;
  }

  test('Biome leaves the records and the rule files alone, and does not fail on them', () => {
    const files = ['.ruleseal/approvals/x/statement.json', '.claude/settings.json', '.mcp.json', 'other.json'];
    const repo = ignored({ 'biome.json': '{}\n', ...Object.fromEntries(files.map((file) => [file, '{"a":1}'])) });
    for (const file of files) must(repo.run(join(PROJECT, 'node_modules/.bin/biome'), ['check', '--write', file]));
    expect(files.map((file) => repo.read(file))).toEqual([...Array(3).fill('{"a":1}'), '{ "a": 1 }\n']);
  });

  test('a project that has taken its rule files out of .prettierignore keeps them formatted', () => {
    const repo = ignored({ '.prettierrc': '{}\n', '.prettierignore': '/.ruleseal/\n' });
    expect(repo.read('.prettierignore')).toBe('/.ruleseal/\n');
  });

  test.each([
    ['', false],
    ['exclude: ^vendor/ # theirs\n', true],
    ['exclude: "^vendor/|it\'s"\n', true],
    ['exclude: |\n  (?x)^(\n    vendor/.*| # theirs\n    dist/.*\n  )$\n\n', true],
  ])('pre-commit with %j skips the records, and what it skipped before', (exclude, skipsVendor) => {
    const hook = '{id: list, name: list, entry: Seen, language: fail}';
    const files = { '.ruleseal/approvals/x/a.sig': 'x', 'vendor/a': 'x', 'src/a': 'x' };
    const repo = ignored({
      ...files,
      '.pre-commit-config.yaml': `${exclude}repos: [{repo: local, hooks: [${hook}]}]\n`,
    });
    const { stdout } = repo.stage().run('pre-commit', ['run', '--all-files']);
    expect(Object.keys(files).map((file) => stdout.includes(file))).toEqual([false, !skipsVendor, true]);
    expect(parse(repo.read('.pre-commit-config.yaml')).repos).toHaveLength(1);
  });
});
