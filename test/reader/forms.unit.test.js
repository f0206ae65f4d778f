import { describe } from 'vitest';
import { enforces, givesNoCheck, sameRule } from './support.js';

describe('one form in many words', () => {
  sameRule(['python a.py', 'python3 a.py'], ['Use `python3`, never `python`.', 'Do not run `python`; use `python3`.']);
  sameRule(
    ['docs/a.md << Simply call it.', 'docs/a.md << Call it.', 'a.py << simply = 1'],
    ['Avoid words like "simply" and "easy".', 'Never write "simply" in documentation.', 'Banned words: "simply".'],
  );
  sameRule(
    ['new src/a.test.ts << x', 'new tests/a.test.ts << x', 'new src/a.ts << x', 'src/old.test.ts << x'],
    [
      "Don't put tests outside `tests/unit/`.",
      'All tests must live in `tests/`.',
      'Tests go in `tests/`, not beside the code.',
    ],
  );
  sameRule(
    ['git commit -m x', 'git status'],
    ['You should only commit when the user asks.', 'Commits should only be made when requested.'],
  );
  sameRule(
    ['ext/a/b.c << x', 'src/a.c << x'],
    [
      'Do not hand-edit compiled grammars under `ext/`.',
      'Never modify the upstream snapshots kept in `ext/`.',
      'If a table is wrong, fix `src/gen.py`, never the generated `ext/` output.',
      '`ext/` is upstream code. Leave it alone.',
      '`ext/` is a submodule; do not modify its contents.',
      'Only maintainers edit `ext/`.',
    ],
  );
  sameRule(
    ['i18n/de.json << x', 'i18n/en.json << x'],
    ['Only edit `en.json`, other locales come from Weblate.', 'Only modify the English locale file.'],
  );
  sameRule(
    ['git add drafts/a.md', 'git add src/a.c'],
    ['Do not commit private keys, `.env` files, or anything in `drafts/`.', 'Never check `drafts/` into git.'],
  );
  sameRule(
    ['a.py << PASSWORD = "plum-42-tree"', 'a.py << PASSWORD = env("DB_PASSWORD")', 'a.py << TOKEN = "example-123"'],
    ['No hardcoded secrets.', 'Do not hard-code API keys or passwords.', 'Credentials must never be hardcoded.'],
  );
  sameRule(
    ['a.py << def f(x):', 'a.py << def f(x: int) -> int:', 'a.py << def test_a(tmp_path):', 'a.py << def f(self):'],
    ['Type hints are required.', 'Use type hints everywhere.', 'All functions must have type annotations.'],
  );
  sameRule(
    ['pytest tests', 'docker compose exec web pytest tests'],
    ['Always run tests inside Docker: `docker compose exec web pytest`.'],
  );
  sameRule(
    ['make test', 'OFFLINE=1 make test'],
    [
      'Always set `OFFLINE=1` when running `make test`.',
      'Always run `make test` with `OFFLINE=1`.',
      'Tests must run with `OFFLINE=1`.\n\n```sh\nOFFLINE=1 make test\n```',
    ],
  );
  sameRule(
    ['git commit -m x', 'make lint && git commit -m x'],
    [
      'Do not commit until `make lint` passes.',
      'Only commit after `make lint` succeeds.',
      'Commit only when `make lint` is green.',
      'Run the linter before committing (`make lint`).',
      "Tidy up before committing (don't argue with it):\n\n```sh\nmake lint\n```",
    ],
  );
  sameRule(
    ['core/a.ts << import x from "react"', 'web/a.ts << import x from "react"'],
    ['Nothing in `core/` may import `react`.', '`core/` cannot import from `react`.', 'Keep `react` out of `core/`.'],
  );
  sameRule(
    ['make ship', 'make test'],
    [
      'Only maintainers run `make ship`.',
      '`make ship` is for CI only.',
      'Ask the user to run `make ship` instead of running it yourself.',
      'Never run `make wipe` (use `make tidy`), `make ship` or `make tag`.',
    ],
  );
  enforces([
    ['Do not run integration tests as an agent; use unit tests.', 'npm run test:integration', 'npm run test:unit'],
    ['Never leave `IO.inspect/2` in `lib/`.', 'lib/a.ex << IO.inspect(x)', 'test/a.exs << IO.inspect(x)'],
    ['Run `make build` before `make test`.', 'make test', 'make build && make test'],
    ['Always run `go test` with `-race`.', 'go test ./...', 'go test -race ./...'],
    ['Do not push or pull unless asked.', 'git pull', 'git fetch'],
    ['Keep your changes staged (do not commit).', 'git commit -m x', 'git add a.c'],
    ['No empty commits.', 'git commit --allow-empty -m x', 'git commit -m x'],
    ['Do not create merge commits.', 'git merge main', 'git merge --ff-only main'],
    ['Do not create worktrees.', 'git worktree add x', 'git worktree list'],
    ['Never discard uncommitted changes.', 'git reset --hard', 'git restore --staged .'],
    ['Write commit subjects in the imperative.', 'git commit -m "fix: added a flag"', 'git commit -m "Add a flag"'],
    ['Do not run anything as root.', 'sudo make test', 'make test'],
    ['Do not `cd` into subfolders.', 'cd src && ls', 'ls src'],
    ["Don't wait for CI.", 'gh pr checks 1 --watch', 'gh pr checks 1'],
    ['Never delete tests without approval.', 'rm tests/Unit/CartTest.php', 'rm src/Cart.php'],
    ['Avoid reflection.', 'A.java << Class.forName(name);', 'A.java << new B();'],
    ['Declare libraries in the version catalog.', 'build.gradle << api("a:b:1.0")', 'build.gradle << api(libs.b)'],
    ['Always pin dependencies to exact versions.', 'package.json << "a": "^1.0.0"', 'package.json << "a": "1.0.0"'],
    ['Use PEP 604 unions.', 'a.py << x: Optional[int]', 'a.py << x: int | None'],
    ['No commented-out code.', 'a.ts << // const a = f(1);', 'a.ts << // Reads a file.'],
    ['Do not start test names with "should".', "a.test.ts << it('should add', f)", "a.test.ts << it('adds', f)"],
    ['Never hardcode absolute paths.', 'a.py << open("/home/kim/a")', 'a.py << open("a")'],
    ['Do not use `OldClient` for new code.', 'a.py << OldClient()', 'a.py << Client()'],
  ]);
});

givesNoCheck([
  '## Docker images\nNever run as root.',
  'Avoid words like "sorry" in replies.',
  'Do not use "latest".',
  'Run `make setup` before `make test`.',
  'Type hints are required for public functions.',
  'If the host has no Python, always run tests in Docker: `docker compose exec web pytest`.',
]);
