import { describe, expect, test } from 'vitest';
import { checksOf, enforces, givesNoCheck, stopped } from './support.js';

describe('a rule is found in these words too', () => {
  enforces([
    ['No `any` types unless absolutely necessary.', 'a.ts << let a: any;', 'a.ts << let a: unknown;'],
    [
      'Always extend `BaseRecord`, not `BaseDTO`.',
      'A.php << class A extends BaseDTO',
      'A.php << class A extends BaseRecord',
    ],
    ['`fmt.Print*` is forbidden; never use `os.Exit`.', 'a.go << fmt.Println(a)', 'a.go << log.Info(a)'],
    ['Direct `asyncio` usage is allowed only in tests.', 'app/a.py << import asyncio', 'tests/a.py << import asyncio'],
    [
      'Dependencies on `acme/fastjson` are blocked.',
      'a.go << import "github.com/acme/fastjson"',
      'a.go << import "os"',
    ],
    ['No panics in library code — return errors', 'a.go << panic(err)', 'a_test.go << panic(err)'],
    [
      'Never add `#[allow(dead_code)]` or write fields that nothing reads.',
      'a.rs << #[allow(dead_code)]',
      'a.rs << #[test]',
    ],
    ['`bun run test` - Runs the tests (use this, NOT `bun test`)', 'bun test', 'bun run test'],
    ['Use modern patterns, avoiding `any`.', 'a.ts << let a: any;', 'a.ts << let a: unknown;'],
    ['Unsafe code: Forbidden', 'a.rs << unsafe { a() }', 'a.rs << a()'],
    ['You are never allowed to delete a file without permission.', 'rm a.rs', 'cat a.rs'],
    ['Do not create, apply, or drop `git stash` entries unless asked.', 'git stash', 'git stash list'],
    ['Do not create or remove `git worktree` checkouts.', 'git worktree add ../a', 'git worktree list'],
    [
      'Add new migrations to the folder; never modify existing ones.',
      'migrations/1.sql << a',
      'new migrations/2.sql << a',
    ],
    ['Never run bare `cass`. Always use `--json`.', 'cass', 'cass search a'],
    ['Do not dispatch release workflows.', 'gh workflow run release.yml', 'gh workflow run test.yml'],
    ['Do not modify shadcn/ui components.', 'components/ui/button.tsx << a', 'components/card.tsx << a'],
    ['Never use em or en dashes.', 'a.md << One — two', 'a.md << One - two'],
    ['No barrel `index.ts` files.', 'new ui/index.ts << a', 'new ui/card.ts << a'],
    ['No TODO/FIXME/HACK comments as placeholders.', 'a.py << # TODO: later', 'a.py << # Reads it.'],
    ['Never use the `-ForEach` parameter.', 'a.ps1 << It a -ForEach $b', 'a.ps1 << $b | ForEach-Object { }'],
    ['Do not use a `_` prefix for private methods.', 'a.py << def _read(self):', 'a.py << def __init__(self):'],
    ['No em dashes or hyphens as connectors.', 'a.md << One — two', 'a.md << One, two'],
    ['Do not use `replace` directives.', 'go.mod << replace a => ../a', 'a.go << replace(a)'],
    ['`#[ignore]` must carry a reason.', 'a.rs << #[ignore]', 'a.rs << #[ignore = "slow"]'],
    ['You must run tests with `CI=true`.\n\n```sh\npnpm test\n```', 'pnpm test a', 'CI=true pnpm test a'],
    ['Always pass `--check` to `cargo sort`.\n\n```sh\ncargo sort\n```', 'cargo sort -w', 'cargo sort --check'],
    ['Use `uv` for Python commands.', 'python -m pytest', 'uv run pytest'],
    ['Do not install tools globally.', 'cargo install nextest', 'cargo build'],
    ['Never run `sleep` to wait for a server.', 'sleep 20 && curl a', 'until curl a; do sleep 1; done'],
    ['Squash merges are not permitted.', 'gh pr merge 1 --squash', 'gh pr merge 1 --merge'],
    ['Rebase onto `main` rather than merging.', 'git merge origin/main', 'git rebase origin/main'],
    ['Never force push (`--force` / `--force-with-lease`).', 'git push --force-with-lease', 'git push'],
    ['Do not run the whole test suite while iterating.', 'cargo test --workspace', 'cargo test -p one'],
    ['Do not include notes (`notes.md`) in commits.', 'git add notes.md', 'git add src/a.c'],
    ['Do not edit released migrations in place.', 'db/migration/V1.sql << a', 'new db/migration/V2.sql << a'],
    ['Write docs in `site/docs/` (the source), not `docs/`.', 'new docs/a.md << a', 'new site/docs/a.md << a'],
    [
      'The pages (`docs/api/*.md`) and the index (`data/api.json`) are generated from `api.yaml`. Never hand-edit them.',
      'data/api.json << a',
      'api.yaml << a',
    ],
  ]);

  test('a class stands for the file of its name', async () => {
    const checks = await checksOf('Do not add cases to `OrderRouter`.', '', ['src/OrderRouter.java', 'src/Cart.java']);
    const calls = ['src/OrderRouter.java << a', 'src/Cart.java << a'];
    expect(await stopped(checks, calls)).toEqual(calls.slice(0, 1));
  });
});

describe('a rule keeps its limit', () => {
  enforces([
    ['Do not use `uv run` to execute Python commands.', 'uv run python a.py', 'python a.py'],
    ['Never run tests with `--all-features`.', 'cargo test --all-features', 'cargo clippy --all-features'],
    ['Use `Eventually`, never `time.Sleep`.', 'a_test.go << time.Sleep(n)', 'retry.go << time.Sleep(n)'],
    [
      'Never write from controllers — no `db.insert()`.',
      'controllers/a.ts << db.insert(a)',
      'store/a.ts << db.insert(a)',
    ],
    ['Use `.ts` for tests, never `.js`.', 'new a.test.js << a', 'new a.config.js << a'],
    ['Selectors use `app-*`, and `any` is disallowed.', 'a.ts << let a: any;', "a.ts << selector: 'app-card'"],
    ['Do not rerun `yarn` unless asked.\n\n```sh\nyarn build\n```', 'yarn install', 'yarn test'],
    ['No issue numbers in code comments.', 'a.rs << // See #123', 'a.rs << // TODO(#123): later'],
  ]);
  givesNoCheck([
    '**Never mock**:\n\n- The standard library',
    'Most files under `src/` are auto-generated and should not be edited directly.',
    'Never read the entire `CHANGELOG.md`.',
    "Don't edit generated TOCs in `README.md` by hand.",
    'No unused dependencies (`pnpm check:deps`)',
    'Run `/review` before pushing.',
    'Never set `DISABLE_AUTH=true` in production.',
    "Don't install pip packages outside the venv.",
    'Avoid using `min`, `any` as variable names.',
    'The site is built from the generated `cmd/` pages; never edit that branch by hand.',
    '## Ask first\n\n- Modifying public API signatures in `lib/`.',
  ]);

  test('an item under a condition only reminds', async () => {
    const checks = await checksOf('If no maintainer has answered the issue:\n\n- Do not open a PR.');
    expect(checks).toMatchObject([{ command: ['gh pr create'], reminder: true }]);
  });
});

describe('a rule for one place or one way of running', () => {
  enforces([
    ['`packages/core/`: no `localStorage`.', 'packages/core/a.ts << localStorage.a', 'apps/web/a.ts << localStorage.a'],
    ['`ui/`: no `next/*` imports.', "ui/a.ts << import a from 'next/link';", "ui/a.ts << import a from './next';"],
    ['Never use `curl` in Bash.', 'curl a', 'git fetch'],
    ['Never `cd` into `test/dummy/`.', 'cd test/dummy && ls', 'cd test && ls', 'ls test/dummy'],
    ['Always use `docker compose exec` (not `run`).', 'docker compose run web ls', 'docker compose exec web ls'],
    [
      'Never run `composer` on the host.\n\n```sh\ndocker compose exec app composer install\n```',
      'composer require a/b',
      'docker compose exec app composer require a/b',
    ],
    [
      'Pass `--no-interaction` to all Artisan commands.\n\nUse `php artisan make:class`.',
      'php artisan make:model A',
      'php artisan make:model A --no-interaction',
    ],
    ['```sh\n# Wrong:\ncd web && pnpm test\n```', 'cd web && pnpm test', 'pnpm test', 'cd api && pnpm test'],
    ['The default branch is `main` (not `master`).', 'git rebase origin/master', 'git rebase origin/main'],
    [
      'Never use `unchecked_add` in tests. Plain `+` is fine in tests.',
      'tests/a.rs << a.unchecked_add(b)',
      'src/a.rs << a.unchecked_add(b)',
    ],
    ['Never add methods to `db/models.py`.', 'db/models.py << a', 'db/queries.py << a'],
    ['Never delete migration files under `sql/`.', 'git rm sql/1.sql', 'new sql/2.sql << a'],
    ['Do not write design documents or plans.', 'new docs/plans/a.md << a', 'new docs/usage.md << a'],
    ['**Modify with caution:**\n\n- `build/Makefile` - The build', 'build/Makefile << a', 'Makefile << a'],
    ['Run `make slugs`, and commit the generated `core/slugs.ts`.', 'core/slugs.ts << a', 'core/paths.ts << a'],
    ['## Generated files (never edit)\n\n- `PROJECT` - from the scaffolder', 'PROJECT << a', 'README.md << a'],
    ['Uses oxlint (not eslint, not prettier).', 'npx prettier --write .', 'npx oxlint'],
    [
      'Icons: `@acme/icons`, not `lucide-react`',
      "a.tsx << import a from 'lucide-react';",
      "a.tsx << import a from '@acme/icons';",
    ],
    ['Use `Option`. Never `null`.', 'a.ts << return null;', 'a.ts << if (a === null) b();'],
    [
      'Use `assertGone()` instead of `assertStatus(410)`.',
      'a.php << $a->assertStatus(404);',
      'a.php << $a->assertGone();',
    ],
    ['Pull requests are not accepted.', 'gh pr create --fill', 'gh issue create'],
    ['When doing commits ask for confirmation', 'git commit -m a', 'git diff'],
    ['Never push to any branch.', 'git push origin a', 'git fetch'],
  ]);
  givesNoCheck([
    'Always branch off `origin/main`.',
    'Verify no native code: `cargo check --target wasm32`',
    'Commit the generated `.changeset/*.md` file.',
    'Install in the app, not root: `cd apps/web && pnpm add zod`',
  ]);
});

describe('a check leaves what the file asks for', () => {
  enforces([
    [
      'Add records under `docs/adr/`; existing ones are history — do not rewrite them.',
      'docs/adr/1.md << a',
      'new docs/adr/2.md << a',
    ],
    [
      'Edits should be made to `res/en/text.xml`. Never touch other `text.xml` files.',
      'res/de/text.xml << a',
      'res/en/text.xml << a',
    ],
    ["Don't add `*.rs` files directly under `tests/`.", 'new tests/a.rs << a', 'new tests/all/a.rs << a'],
    ['`api/*.graphql` → `src/gql/` (generated, do not edit)', 'src/gql/a.ts << a', 'api/a.graphql << a'],
    [
      'Never `throw new Error()`. Use `Fault`. `./tools` is exempt.',
      'a.ts << throw new Error(a)',
      'tools/a.ts << throw new Error(a)',
    ],
    ['No explicit `any`: it is a warning (disabled for test files)', 'a.ts << let a: any;', 'a.test.ts << let a: any;'],
    ['Never use `findTask(...)!`.', 'a.ts << findTask(id)!.name', 'a.ts << findTask(id) !== a'],
    ['Never run bare `tmux kill-server`.', 'tmux kill-server', 'tmux -L test kill-server'],
    ['No emojis in code (except commit messages).', 'a.go << "🎉"', "git commit -m '🎉'"],
    [
      'Never import `@/checkout/*`.',
      "ui/a.ts << import a from '@/checkout/a';",
      "checkout/b.ts << import a from '@/checkout/a';",
    ],
    ['Do not add pip dependencies.', 'pip install a', 'cargo add a'],
    ['Never force-push `main`.', 'git push --force origin main', 'git push --force origin topic'],
    [
      'Never use `docker compose exec <service> sqlite3`.',
      'docker compose exec db sqlite3',
      'docker compose exec db ls',
    ],
  ]);
  givesNoCheck([
    'Only edit pages under `docs/dev/` — released folders are frozen and must not be modified',
    'Some of the files below `src/comm/` are automatically generated.',
    'Do not add `@Nullable` annotations on local variables.',
    'Run the suite - Ensure no regressions with `yarn test:ci`',
    'Artifacts compile into `dist/`; keep changes out of version control.',
    '```sh\nyarn format # Prettier only\n```',
    'HashMap allowed? No - use `IndexMap` or `IndexSet`',
    'Run `make smoke` before committing the version bump.',
    'The server is read-only, and screenshots should be written under `.shots/`.',
    'Commit the regenerated `package.json`.',
    "Don't forget to mark it with `@internal`.",
  ]);

  test.each([
    'Loaders always read `data.ts`, and never import `@acme/db`.',
    'Do not make standalone changes to `internal/codec/`.',
  ])('%j only reminds', async (text) => {
    expect(await checksOf(text)).toMatchObject([{ reminder: true }]);
  });
});

describe('an exception holds only for the word that it is about', () => {
  enforces([
    ['Never commit `.env*` files.', 'git add .env.example .env', 'git add .env.example', 'git add a.js .env.sample'],
    ['Never commit `*.sqlite` files.', 'git -C . add -f a.sqlite a.example', 'git add a.example'],
    [
      'Ask before adding a new dependency.',
      'pnpm install --reporter silent zod',
      'pnpm install --reporter silent',
      'npm install --omit dev --loglevel error --no-audit',
      'pnpm install --filter web --reporter=silent',
    ],
  ]);
});
