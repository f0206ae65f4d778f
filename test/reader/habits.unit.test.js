import { describe, expect, test } from 'vitest';
import { HABITS } from '../../src/reader/habits/find.ts';
import { checksOf, enforces, givesNoCheck, open, sameRule, stopped } from './support.js';

test('every habit passes the tests of a check', async () => {
  const drafts = HABITS.map(({ draft }) => JSON.parse(JSON.stringify({ ...draft, rule: 'A rule.', reminder: true })));
  expect((await open('A rule.').vetter.sort(drafts)).refused).toEqual([]);
});

describe('what an agent posts', () => {
  sameRule(
    ['gh pr comment 3 --body Done', 'gh pr view 3 --comments'],
    [
      'Never reply to reviewers for me.',
      'Agents must not leave comments or reviews on pull requests.',
      'Do not label, assign, or comment on an issue without approval.',
    ],
  );
  enforces([
    ['Do not close, label or file issues on your own.', 'gh issue create -t a', 'gh issue list'],
    ['Never mark a PR as ready unless I say so.', 'gh pr ready 3', 'gh pr create --draft'],
    ['Merging always requires approval.', 'gh pr merge 3', 'git merge main'],
    [
      'Keep commits plain: no AI footers.',
      "git commit -m 'a\n\nGenerated with Claude'",
      "git commit -m 'Fix Claude client'",
    ],
    ['Commit messages start with the ticket: `SHOP-### Summary`.', 'git commit -m Mend', "git commit -m 'SHOP-4 Mend'"],
    [
      'PR titles have the format `[area] Summary`.',
      'gh pr create -t Mend',
      "gh pr create -t '[ui] Mend'",
      'git commit -m a',
    ],
    ['Branch naming: `<ticket-id>-topic`.', 'git switch -c topic', 'git switch -c 12-topic'],
    ['Name branches without the `bot/` prefix.', 'git checkout -b bot/a', 'git checkout -b a'],
    ['Commits: 20-character subject limit.', `git commit -m '${'x'.repeat(21)}'`, 'git commit -m x'],
    [
      'Commits must have a `Signed-off-by:` trailer. Always sign off each commit.',
      'git commit -m a',
      'git commit -s -m a',
    ],
  ]);
});

describe('which tool runs', () => {
  enforces([
    ['Use `just` for all tasks.', 'cargo test', 'just test'],
    ['Prefer the Makefile targets over the underlying tools.', 'go test ./...', 'make test'],
    ['Use `make check`. Only run `ruff` when you need a flag of it.', 'ruff check', 'ruff check --diff'],
    ['Format with `cargo +nightly fmt`.', 'cargo fmt', 'cargo +nightly fmt --all'],
    ['Do not call eslint directly.', 'npx eslint .', 'npm run lint'],
    ['Package manager: pnpm through Corepack', 'npm run build', 'pnpm build', 'npm view a'],
    ['Use `uv`, never bare `python`.', 'python a.py', 'uv run python a.py'],
    ['Use Bun (`bun x` instead of `npx`, `bun add` not `npm install`).', 'npm install a', 'bun add a'],
    ['```sh\nbin/rails console\n```\n\nNever run `rails console`.', 'bin/rails console', 'bin/rails test'],
    ['```sh\ntool sync ./docs\n```\n\nNever run `tool sync` automatically.', 'tool sync ./docs', 'tool list'],
    ['Never run `rake db:drop` or `db:reset`.', 'rake db:reset', 'rake db:migrate'],
    ['Do not run rubocop on `.erb` files.', 'rubocop a/b.erb', 'rubocop a/b.rb'],
    ['Never use `tail` on test output.', 'make test | tail', 'git log | tail'],
    ['Run all commands from the repo root.', 'cd web && pnpm test', 'pnpm -C web test'],
    ['Never bump the version by hand.', 'npm version minor', 'npm version'],
    ['Do not add lodash.', 'pnpm add lodash', 'pnpm add zod'],
    ['Never create or switch branches unless asked.', 'git checkout main', 'git checkout main -- a.c'],
    ['Commit messages use gitmoji.', "git commit -m 'Mend it'", "git commit -m '🐛 Mend it'"],
    [
      '```sh\ncargo test --doc\n```\nAlways use `cargo nextest run`. Never use `cargo test`.',
      'cargo test -p a',
      'cargo test --doc',
    ],
    ['No `feat:`, `chore:` or `docs:` prefixes.', "git commit -m 'fix: a'", "git commit -m 'db: a'"],
    ['Never run `rails db`.', 'bin/rails db:drop', 'bin/rails test'],
  ]);
});

describe('which files change', () => {
  enforces([
    ['Models are generated from the schema into `web/models/`.', 'web/models/a.ts << x', 'web/a.ts << x'],
    ['`theme/` is a git submodule. Change it in its own repository.', 'theme/a.css << x', 'site/a.css << x'],
    ['Edit `.in.proto` files, not `.proto` files.', 'a.proto << x', 'a.in.proto << x'],
    ['**CHANGELOG**: never edit by hand.', 'CHANGELOG.md << x', 'README.md << x'],
    ['All new code is written in Kotlin.', 'new a/A.java << x', 'a/B.java << x', 'new a/A.kt << x'],
    ['## Changesets\n\nNever pick major.', '.changeset/a.md << "a": major', '.changeset/a.md << "a": minor'],
    ['File names: kebab-case', 'new src/myFile.ts << x', 'new src/my-file.ts << x', 'src/oldFile.ts << x'],
    ['Use snake_case for file names.', 'new a/myFile.py << x', 'new a/my_file.py << x', 'new README.md << x'],
    ['Never save scratch files to the root folder.', 'new notes.txt << x', 'new tmp/notes.txt << x'],
    ['Tests are named `*.spec.ts`.', 'new a.test.ts << x', 'new a.spec.ts << x', 'new e2e/a.test.ts << x'],
    ['Place tests in `test/`.', 'new src/a.test.ts << x', 'new test/a.test.ts << x'],
    ['`api.md` is generated. Edit `api.ts`; never hand-edit the output.', 'api.md << x', 'api.ts << x'],
    ["Don't write tests unless asked.", 'new a.test.ts << x', 'b.test.ts << x', 'new a.ts << x'],
  ]);

  test("a plain name means one of the repository's folders", async () => {
    const paths = [...'abcdef'].flatMap((name) => [
      `app/core/${name}.py`,
      `app/cli/${name}.py`,
      `api/v1beta/${name}.go`,
    ]);
    const checks = await checksOf('Do not edit v1beta.\n\nThe `core` layer must not import `cli`.', '', paths);
    const breaking = ['api/v1beta/a.go << x', 'app/core/a.py << from app.cli.a import b'];
    expect(await stopped(checks, [...breaking, 'app/cli/a.py << from app.cli.b import c'])).toEqual(breaking);
    expect(await checksOf('Never import private modules. Do not edit v2.', '', paths)).toEqual([]);
  });
});

describe('how code is written', () => {
  enforces([
    [
      'Avoid the `get` prefix.',
      'a.go << func (s Store) getUser() {',
      'a.go << x := getUser()',
      'a.go << func getter() {',
    ],
    ['No "I" prefix on interfaces.', 'a.cs << interface IStore {', 'a.cs << interface Item {'],
    ['Do not use `Impl` as a suffix.', 'a.kt << class StoreImpl', 'a.kt << class Implement'],
    ['Never log passwords or tokens.', 'a.py << log.info(f"{password}")', 'a.py << log.info("bad password")'],
    ['Write comments in English.', 'a.go << // 缓存', 'a.go << name := "缓存"'],
    ['Avoid a bare `except:`, keep handlers small, and log errors.', 'a.py << except:', 'a.py << except OSError:'],
    ['Compare errors with `errors.Is`.', 'a.go << if err == io.ErrClosedPipe {', 'a.go << if err == nil {'],
    ['Style: single quotes, two-space indent.', 'a.ts << const a = "b";', 'a.tsx << <a href="b">', 'a.py << a = "b"'],
    ['No hardcoded UI strings.', 'a.tsx << <b>Save now</b>', "a.tsx << <b>{t('save')}</b>"],
    ['Prefer StringJoiner over StringBuilder.', 'A.java << new StringBuilder()', 'A.java << new StringJoiner()'],
    ['Never call `new Thread()`.', 'A.java << new Thread(job)', 'A.java << new ThreadPool()'],
    ['Never use `old_*` helpers.', 'a.py << old_read()', 'a.py << hold_read()'],
  ]);
});

givesNoCheck([
  'Do not write comments that restate the code, even in a PR.',
  'Do not open an issue until you have searched for one.',
  'Never remove the emoji from a release title.',
  'Do not forget to add tests.',
  'File names: kebab-case, and PascalCase for components.',
  'Use conventional commits where appropriate.',
  'Shared rules (e.g., "always use `errors.Is`") go in the wiki.',
  'Swift-only types stay out of the public header.',
  'When a string has an escape, use double quotes.',
]);
