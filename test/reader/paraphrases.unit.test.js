import { describe, expect, test } from 'vitest';
import { checksOf, enforces, givesNoCheck, sameRule, stopped } from './support.js';

describe('one rule in many words', () => {
  sameRule(
    ['go get example.com/pad', 'go build ./...', 'npm install'],
    [
      "Don't pull in extra libraries.",
      'Do not bring in third party packages unless asked.',
      'New dependencies must be approved by a maintainer.',
      'Dependencies must not be added without asking.',
      'Adding a dependency needs sign-off from a maintainer.',
      'Do not add or upgrade dependencies without asking.',
    ],
  );
  sameRule(
    ['git push', 'git fetch'],
    [
      "Never stage, commit or push on the user's behalf.",
      'Leave committing and pushing to the user.',
      "You must get the user's permission before pushing.",
      'Do not tag releases, push branches, or merge PRs unless asked.',
    ],
  );
  sameRule(
    ['git push origin main', 'git push origin topic'],
    ['The `main` branch is protected, so do not push to it.', 'Changes need a review, no direct pushes to main.'],
  );
  sameRule(
    ['yarn install', 'pnpm install'],
    [
      'Use pnpm exclusively and keep the lockfile current.',
      'This repo is managed with pnpm workspaces.',
      'pnpm is the only supported package manager.',
      'Always use `pnpm` to install packages.',
      'Never commit `.env`; use pnpm for everything.',
    ],
  );
  sameRule(
    ['pytest -q', 'uv run pytest -q'],
    [
      'When running tools, use `uv run <tool>`.',
      'Run all Python commands through `uv run`.',
      'Python tools should be invoked via `uv run`.',
    ],
  );
  sameRule(
    ['go test ./io', 'go test -race ./io', 'go vet ./io'],
    [
      'Always run tests with `-race`.',
      '`go test` must be run with `-race`.',
      'When running `go test`, always add `-race`.',
    ],
  );
  sameRule(
    ['a.py << os.path.join(a)', 'a.py << Path(a)'],
    [
      '`pathlib` over `os.path`.',
      '`pathlib` is preferred to `os.path`.',
      '`os.path` should be avoided.',
      'Stop using `os.path`.',
      '`os.path` must never appear in new code.',
      'Join paths with `Path`, not `os.path`.',
      'Avoid long tests, use `Path` instead of `os.path` (the linter agrees).',
    ],
  );
  sameRule(
    ['infra/a.tf << x', 'src/a.c << x'],
    [
      'Hands off `infra/`.',
      'No manual edits to `infra/`.',
      'Do not touch code located in `infra/`.',
      'Do not edit or commit `infra/`.',
      'Modify `src/` rather than `infra/`.',
      "Don't tamper with `infra/`.",
      'Nothing under `infra/` may be modified.',
      '`infra/` is not meant to be edited.',
      'Do not modify generated files (the plans in `infra/`).',
      '`infra/` belongs to another team. Never edit it as part of a feature.',
    ],
  );
  sameRule(
    ['make wipe', 'make test'],
    [
      'Never, under any circumstances, run `make wipe`.',
      'It is forbidden to run `make wipe`.',
      '`make wipe` should not be used.',
      '`make wipe` is off-limits.',
      'Note that you must never run `make wipe`.',
      'Agents should avoid running `make wipe`.',
      'To keep your data never trigger `make wipe`.',
      '**Ask first:** Before running `make wipe`',
      'The following commands are forbidden:\n- `make wipe`',
      'AI agents must not:\n- run `make wipe`',
      'Actions that require approval:\n- `make wipe`',
      'Be careful not to run `make wipe`.',
      "**DON'T ❌**:\n- `make wipe` (slow!)",
    ],
  );
  sameRule(
    ['new db/seeds/1.rb << x', 'new db/migrate/1.rb << x', 'db/seeds/0.rb << x'],
    [
      'Put migrations in `db/migrate/`, not `db/seeds/`.',
      'Migrations belong under `db/migrate/`, never in `db/seeds/`.',
      'Create a script under `db/seeds/` only when the user asks.',
    ],
  );
});

describe('further words for what is known', () => {
  enforces([
    ['Do not create commits or branches unless asked.', 'git switch -c a', 'git branch'],
    ['`.scratch/` is local: never stage or commit it.', 'git add -f .scratch/a.md', 'git add src/a.c'],
    ['Hooks must not be bypassed.', 'git commit --no-verify', 'git commit'],
    ['No `feat:` or `fix:` prefixes.', 'git commit -m "fix: a"', 'git commit -m "io: a"'],
    ['Commit messages must not mention Claude.', 'git commit -m "Done with Claude"', 'git commit -m "Mend CLAUDE.md"'],
    [
      'Always include `-tags slow` when running tests.',
      'go test ./io',
      'go test -tags=slow ./io',
      'go test -tags slow',
    ],
    ['Never run `make reset <name> --hard`.', 'make reset db --hard', 'make reset db'],
    ['Strict mode, no `any`.', 'a.ts << let a: any;', 'a.ts << let a: B;'],
    [
      '`core/` must not import from `ui/`.',
      "core/a.js << import a from '../ui/a'",
      "app/a.js << import a from '../ui/a'",
    ],
    ['Do not edit build scripts unless told to.', 'Makefile << x', 'src/build.c << x'],
    ['Never modify a migration that has been merged.', 'migrations/1.sql << x', 'new migrations/2.sql << x'],
    ['Never add suppressions.', 'a.cs << #pragma warning disable CA1', 'a.cs << #pragma once'],
    ['If you need to add a dependency, check with the maintainers.', 'cargo add pad', 'cargo build'],
    ['Get confirmation before you push.', 'git push', 'git fetch'],
    ['Branch off `main`; never commit or push to it.', 'git push origin main', 'git push origin topic'],
    ['`unwrap()` is only allowed in tests.', 'src/a.rs << a.unwrap()', 'tests/a.rs << a.unwrap()'],
    ['Keep `.env` out of git.', 'git add .env', 'git add .envrc'],
    ['Keep commit messages free of emojis.', 'git commit -m 🎉', 'git commit -m Done'],
    ['`dbg!` must not be committed.', 'a.rs << dbg!(a)', 'a.rs << debug!(a)'],
    ['Do not alter the `LICENSE` file or copyright headers.', 'LICENSE << x', 'a.c << // Copyright A'],
    ['When you are done, run `make lint`.', 'git commit', 'make lint && git commit'],
    ['<rules>\n- Never run `make wipe`.\n</rules>\n\n<example>\nNever run `make`.\n</example>', 'make wipe', 'make'],
    ['Do not bump dependencies unless the task needs it.', 'cargo update', 'cargo build'],
    [
      'Tests must pass before pushing.\n\n```sh\nmake test\n```',
      'git push',
      'make test && git push',
      'pytest && git push',
    ],
    ['Models (pinned in `deps.toml`): never edit generated models.', 'gen/a.kt << x', 'deps.toml << x'],
    ['Stage files by name.', 'git add -A', 'git add a.c'],
  ]);
});

test('a folder is found in its own letter case', async () => {
  const paths = ['lib/commonMain/A.kt', 'lib/jvmMain/A.kt'];
  const calls = paths.map((path) => `${path} << import java.io.File`);
  const checks = await checksOf('Never import `java.*` in `commonMain`.', '', paths);
  expect(await stopped(checks, calls)).toEqual(calls.slice(0, 1));
});

givesNoCheck([
  'Never commit files, keys or logs holding secrets.',
  'Never publish or otherwise expose keys.',
  'Never stage or push secrets.',
  'Do not start tests, builds or examples while a review is open.',
  'A dry run, no push.',
  'Do not delete tests to make the build green.',
  'Run the tests before pushing.',
  'The parser must not:\n- call `make wipe`',
  'Catalogues other than `en.json` come from translators, do not edit.',
  '`it/` holds the slow tests (no mocks).',
  'A mended test is `test(...)`; never `fix(...)`.',
  'Put logic in `app/services/`, not `app/jobs/`.',
  'Put components in `src/ui/`, not `src/`.',
  'If the docs change, build them, and use pnpm.',
  'When running tools in the container, use `uv run`.',
]);
