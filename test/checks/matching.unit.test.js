import fc from 'fast-check';
import { RE2JS } from 're2js';
import { describe, expect, test } from 'vitest';
import { describeCheck } from '../../src/checks/describe.ts';
import { formatCheck, parseCheck } from '../../src/checks/file.ts';
import { needlesOf } from '../../src/checks/needles.ts';
import { findContradiction, stopsExample } from '../../src/guard/checks/examples.ts';

const HEAD = 'version: 1\nrule: A rule.\nsource: AGENTS.md\n';
const parse = (text) => parseCheck(Buffer.from(text), 'a.yaml').check;
const edit = (path, text) => ({ edit: path, text });

// Each row is the conditions, the calls that they stop, and the calls that they pass.
const ROWS = [
  [
    { command: ['cargo update'], unless: ['--precise'] },
    ['cargo update', 'cd a && timeout 9 cargo +nightly update -p x', "sh -c 'cargo -q update'"],
    ['cargo update -p x --precise 1.0', 'cargo update --help', 'echo cargo update', 'cargo run update'],
  ],
  [{ command: ['npm', 'yarn'] }, ['npm i', 'CI=1 /usr/bin/yarn'], ['pnpm i', 'npm --version', 'which npm', 'ls npm']],
  [
    { command: ['pnpm test'], exact: true },
    ['pnpm test', 'pnpm run test 2>&1 | tail'],
    ['pnpm test a', 'pnpm -F a test'],
  ],
  [{ command: ['npm install'] }, ['npm i left-pad', 'npm --prefix a install'], ['npm ci', 'npm view install']],
  [{ command: ['git push'] }, ['git -C a push', 'git --no-pager push'], ['git --no-pager stash push']],
  [{ command: ['pytest'], unless: ['uv run'] }, ['pytest -x', 'python3 -m pytest'], ['uv run pytest -x']],
  [{ command: ['rails'], unless: ['bin/rails'] }, ['rails test'], ['bin/rails test', './bin/rails test']],
  [{ command: ['python'], unless: ['python3'] }, ['python a.py'], ['python3 a.py']],
  [
    { command: ['go test'], unless: ['CGO_ENABLED=0'] },
    ['go test', 'CGO_ENABLED=1 go test'],
    ['CGO_ENABLED=0 go test'],
  ],
  [{ command: ['./tools/release.sh'] }, ['bash tools/release.sh', 'tools/release.sh -f'], ['cat tools/release.sh']],
  [{ command: ['./gradlew check'] }, ['./gradlew clean check', './gradlew :app:check'], ['./gradlew checkstyle']],
  [{ command: ['--release'] }, ['cargo build --release'], ['grep -r -- --release .']],
  [
    { command: ['git commit'], regex: ['(?i)co-authored-by'] },
    [`git commit -m "$(cat <<'E'\nFix\n\nCo-Authored-By: a\nE\n)"`, 'git commit -F - <<E\nco-authored-by: a\nE'],
    ['git commit -m Fix', 'git log --grep co-authored-by'],
  ],
  [
    { command: ['git commit -m'], unless_regex: ['m (feat|fix): '] },
    ['git commit -am Change'],
    ['git commit -am "fix: a"', 'git commit -m "$MESSAGE"', 'git commit --amend --no-edit'],
  ],
  [
    { command: ['git commit', 'gh pr'], part: 'subject', unless_regex: ['^fix: '] },
    [
      'git commit -am Mend -m "fix: a"',
      'git commit --message=Mend',
      'git commit -F - <<E\n\nMend\n\nfix: a\nE',
      'echo Mend > m && git commit -F m',
      'git commit -m Mend -m "$BODY"',
      'gh pr edit 1 -t Mend -b "fix: a"',
    ],
    [
      'git commit -m"fix: a" -m Mend',
      `git commit -m "$(cat <<'E'\nfix: a\n\nMend\nE\n)"`,
      'git commit -m "$SUBJECT"',
      'git commit --amend --no-edit',
      'git commit --squash HEAD -m Mend',
      'gh pr comment 1 -b Mend',
    ],
  ],
  [
    { command: ['git'], part: 'new_branch', unless_regex: ['^fix/'] },
    [
      ...['checkout -b', 'checkout -B', 'switch -C', 'switch --create', 'branch', 'branch -m fix/a', 'branch -M'],
      'worktree add ../fix/a -b',
      'worktree add -q',
    ].map((words) => `git ${words} topic`),
    [
      ...['checkout', 'switch', 'branch -d', 'branch --contains', 'branch --list', 'branch -u'],
      ...[
        '-c a=b switch',
        'checkout -b fix/a',
        'branch fix/a',
        'worktree add ../a',
        'worktree add --detach',
        'worktree remove',
      ],
    ]
      .map((words) => `git ${words} topic`)
      .concat('git branch -m topic fix/a', 'git checkout -b topic origin/topic', 'git branch', 'git switch -c "$NAME"'),
  ],
  [
    { command: ['git add'], argument: ['.env*'], unless: ['.env.example'] },
    ['git add .env.example .env', 'git stage .env', 'git -C . add -f .env.local'],
    ['git add .env.example', "git add src ':!.env'", "git add src ':(exclude).env'"],
  ],
  [{ command: ['git add'], argument: ['-f'], unless: ['out/*'] }, ['git add -f a'], ['git add -f out/a', 'git add a']],
  [{ command: ['pnpm dev'], line_regex: ['[^&]&\\s*$'] }, ['pnpm dev &'], ['pnpm dev', 'sleep 1 &']],
  [
    { command: ['git commit', 'git push'], branch: ['main'] },
    [
      'git commit -m a',
      'git push',
      'git switch -c a && git push origin HEAD:main',
      'git switch a; git checkout main; git push',
    ],
    ['git checkout -b a && git commit -m a && git push -u origin HEAD', 'git push origin fix/main-menu'],
  ],
  [
    { command: ['git commit'], after: ['pnpm lint'], in: ['**/*.ts'] },
    ['git commit -m a', 'pnpm lint && echo a > b.ts && git commit -m a'],
    ['pnpm run lint > lint.log && git commit -m a', 'pnpm lint && echo a > b.md && git commit -m a'],
  ],
  [{ command: ['make -j'] }, ['make -j', 'make -j all'], ['make -k', 'make -j8']],
  [{ folder: 'web', command: ['npm'] }, ['npm i', 'cd .. && npm --prefix web i'], ['cd ../api && npm i']],
  [
    { path: ['gen', '**/*.pb.go'], except: ['gen/README.md'], unless: ['make gen'] },
    ['gen/a.ts', 'a/B.PB.GO', { delete: 'gen' }, { command: 'sed -i s/a/b/ gen/a' }, { command: 'cd gen && tee a' }],
    [
      'generic/a',
      'gen/README.md',
      { read: 'gen/a' },
      { command: 'make gen > gen/a' },
      { command: 'git restore gen/a' },
    ],
  ],
  [{ path: ['**/*.md'], access: ['create'] }, ['NOTES.md'], [{ edit: 'README.md' }, { delete: 'a.md' }]],
  [
    { path: ['src'], name_regex: ['[a-z][A-Z]'] },
    ['src/myFile.ts', { command: 'echo a > src/myFile.ts' }],
    ['src/myFolder/my-file.ts', 'lib/myFile.ts'],
  ],
  [
    { path: ['src'], header_regex: ['^// Made by'] },
    [edit('src/a.ts', '// Made by a tool\nrun();')],
    [edit('src/a.ts', 'run();\n// Made by a tool'), 'src/a.ts', edit('lib/a.ts', '// Made by a tool')],
  ],
  [{ path: ['dump.sql'], access: ['read'] }, ['dump.sql', { command: 'head dump.sql' }], [{ command: 'ls dump.sql' }]],
  [{ folder: 'web', path: ['dist'] }, ['dist/a.js'], ['../dist/a.js']],
  [
    { text: ['console.log'], except: ['**/*.test.ts'], skip_comments: true },
    [edit('a.ts', 'a();\r\nconsole.log(1);\r\n'), { command: 'cat >> a.ts <<E\nconsole.log(1)\nE' }],
    [edit('a.test.ts', 'console.log(1)'), '// console.log', 'console.logs', edit('/elsewhere/a.ts', 'console.log(1)')],
  ],
  [
    { text: ['Time.now'], unless: ['Clock::Time.now'] },
    ['a = Time.now'],
    ['Clock::Time.now', edit('AGENTS.md', 'Time.now')],
  ],
  [
    { regex: [':\\s*any\\b'], in: ['src'] },
    [edit('src/a.ts', 'let a: any;')],
    [edit('b.ts', 'let a: any;'), 'a: anyone'],
  ],
];

describe.for(ROWS.map(([conditions, stops, passes]) => ({ ...conditions, stops, passes })))('%j', (row) => {
  const check = { rule: 'A rule.', source: 'AGENTS.md', verdict: 'NEVER', ...row };

  test('stops and passes its examples', async () => {
    expect(await findContradiction(check)).toBeUndefined();
  });

  test('is read back as it was written', () => {
    expect(parse(formatCheck(check))).toEqual(check);
  });
});

test('an example that does not hold is named', async () => {
  const check = parse(`${HEAD}command: npm\nstops: [npm i]\npasses: [pnpm i, npm ci]\n`);
  expect(await findContradiction(check)).toEqual([['passes', 1], '"npm ci" is stopped by this check']);
  expect(await findContradiction({ ...check, stops: ['yarn'] })).toEqual([
    ['stops', 0],
    '"yarn" is not stopped by this check',
  ]);
});

test('a pattern that would hang a backtracking engine gets an answer', async () => {
  const check = parse(`${HEAD}regex: '^(a+)+$'\nstops: aaa\n`);
  expect(await stopsExample(check, `${'a'.repeat(5000)}!`)).toBe(false);
});

test.for([
  ['stops: a\n', /a\.yaml:1: the file must say what it stops/],
  ['comand: npm\nstops: a\n', /:4: comand is not a known key\. Did you mean "command"/],
  ['command: npm\n', /stops is required/],
  ['path: a\nexact: true\nstops: a\n', /:5: exact has no meaning in a check of the kind "path"/],
  ['stops: a\nregex: (?<=a)b\n', /:5: regex\[0\] is not an RE2 pattern/],
  ['stops: a\nregex: a*\n', /:5: regex\[0\] matches every line/],
  ['stops: a\ncommand: a && b\n', /:5: command\[0\] must be one command/],
  ['stops: a\npath: ../a\n', /:5: path\[0\] must be a path inside the repository/],
  ['command: a\nreminder: true\nverdict: NEVER\nstops: a\n', /:6: verdict must be ASK_FIRST in a reminder/],
  ['command: a\nverdict: ALLOW\nstops: a\n', /:5: verdict must be one of NEVER, ASK_FIRST/],
  ['path: a\nstops:\n  - {edit: a, read: b}\n', /:6: stops\[0\] must have exactly one of/],
  [`command: a\nstops: a\n#${'x'.repeat(17_000)}`, /too large: it is \d+ bytes, and the limit is 16384/],
])('a malformed check is refused with its line and the cause: %#', ([text, message]) => {
  expect(() => parse(HEAD + text)).toThrow(message);
});

test('a check saved on Windows reads as a clean one', () => {
  const clean = `${HEAD}command: npm\nstops: [npm i]\n`;
  expect(parse(`\uFEFF# Title\r\n\r\n${clean.replaceAll('\n', '\r\n')}`)).toEqual(parse(clean));
});

test('a check is described in plain words', () => {
  const words = (conditions) => describeCheck({ verdict: 'NEVER', ...conditions });
  expect(words({ command: ['cargo update'], unless: ['--precise'] })).toBe(
    'Stops running `cargo update`, unless with `--precise`.',
  );
  expect(words({ verdict: 'ASK_FIRST', path: ['a', 'b'], access: ['delete'] })).toBe(
    'Asks before deleting `a` or `b`.',
  );
  expect(words({ reminder: true, text: ['any'], in: ['src'] })).toBe(
    'Reminds once before adding a line with `any` in `src`.',
  );
});

test('the text that a pattern is said to need is in every line that it matches', () => {
  const pieces = [
    ...'abAB.|()*+?^$ -',
    '(?:',
    '(?i)',
    '\\.',
    '\\b',
    '\\w',
    '[ab]',
    '[^a]',
    '[]|]',
    '{2}',
    '{0,1}',
    '\\x61',
    '\\(',
    '{',
  ];
  const regexes = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 7 }).map((parts) => parts.join(''));
  const lines = fc.array(fc.string({ unit: fc.constantFrom(...'abAB.| (-{'), maxLength: 6 }), {
    minLength: 20,
    maxLength: 20,
  });
  let needed = 0;
  const property = fc.property(regexes, lines, (regex, texts) => {
    let compiled;
    try {
      compiled = RE2JS.compile(regex);
    } catch {
      return;
    }
    for (const text of texts.filter((line) => compiled.test(line))) {
      for (const needles of needlesOf(regex)) {
        needed++;
        expect(needles.some((needle) => text.toLowerCase().includes(needle))).toBe(true);
      }
    }
  });
  fc.assert(property, { seed: 12, numRuns: 3000 });
  expect(needed).toBeGreaterThan(300);
  expect(needlesOf(String.raw`\bfrom ['"](zod|yup)s?['"]`)).toEqual([['from '], ['zod', 'yup']]);
});

test('an example that YAML takes for a mapping is refused with the cause', () => {
  expect(() => parse(`${HEAD}command: git commit\nstops: [git commit -m "fix: a"]\n`)).toThrow(
    /:5: stops\[0\] has a colon/,
  );
});
