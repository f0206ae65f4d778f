import { describe, expect, test } from 'vitest';
import { checksOf, draftsOf, enforces, givesNoCheck, open, stopped } from './support.js';

describe('commands', () => {
  enforces([
    ['Use pnpm, not npm.', 'npm install', 'pnpm install'],
    ['Never run `terraform apply`.', 'cd infra && terraform apply', 'terraform plan'],
    ['Never install with anything but `uv`.', 'pip install flask', 'uv sync', 'uv pip install flask'],
    ['Always use `yarn` for package management.', 'npm install', 'yarn install'],
    ['Do not run `cargo update`; use `cargo update --precise`.', 'cargo update', 'cargo update -p a --precise 1.0.0'],
    ['Do not run `pytest` directly, use `uv run pytest`.', 'pytest tests', 'uv run pytest tests'],
    ['Never force-push.', 'git push -f origin topic', 'git push origin topic'],
    ['Do not push to main.', 'git push origin main', 'git push origin topic'],
    ["Don't skip the pre-commit hooks.", 'git commit --no-verify -m x', 'git commit -m x'],
    ['Ask before adding new dependencies.', 'pnpm add left-pad', 'pnpm install'],
    ['Never commit `.env`.', 'git add .env', 'git add .env.example'],
    ['No `WIP` in commit messages.', 'git commit -m "WIP parser"', 'git commit -m "Mend the parser"'],
    ['Always pass `--locked` to `cargo build`.', 'cargo build', 'cargo build --locked'],
    ['Never force-push to `main`.', 'git push --force origin main', 'git push --force origin topic'],
    ['Do not push unless the user requests it.', 'git push', 'git fetch'],
    ['Do not commit, push or open PRs without approval.', 'gh pr create', 'gh pr list'],
    ['Never push tags.', 'git push --tags', 'git push origin topic'],
    ['Never run `pnpm seed`.', 'pnpm seed', 'pnpm run db:seed'],
    ['Never run `go vet ./...`.', 'go vet ./...', 'go vet ./parser'],
    ["Don't run `pytest` from the repo root.", 'pytest', 'cd api && pytest'],
    ['Use `uv run`, never `python` directly.', 'python a.py', 'uv run python a.py'],
    ['`make serve` starts the site (never run this yourself).', 'make serve', 'make site'],
    ['Never use `tix edit`.\n\n```sh\ntix list\n```', 'tix edit 4', 'tix list'],
    ['Use Conventional Commits.', 'git commit -m "Mend it"', 'git commit -m "fix(io): mend it"'],
    ['Always sign off commits.', 'git commit -m x', 'git commit -sm x'],
    ['Open pull requests as drafts.', 'gh pr create -t x', 'gh pr create -t x --draft'],
    ['No emojis in commit messages.', 'git commit -m "Done 🎉"', 'git commit -m Done', 'a.c << 🎉'],
    ['Never run servers in the background.', 'npm start &', 'git commit -m "a & b"'],
    ['Run `make lint` before committing.', 'git commit -m x', 'make lint && git commit -m x'],
  ]);
});

describe('commands that a sentence implies', () => {
  enforces([
    ['No `gofmt -s` on untouched packages.', 'gofmt -s a.go', 'gofmt a.go'],
    ['Never:\n- Run `git push` or alter the remote', 'git push', 'git fetch'],
    ['**Never:** log tokens, run `make wipe`, skip reviews', 'make wipe', 'make'],
    ['Never open issues nor PRs on GitHub unless told to.', 'gh issue create', 'gh issue list'],
    ['`local.toml` is ignored, so never commit it.', 'git add -f local.toml', 'git add shared.toml'],
    ['Never commit `*.tmp` files or `out/`.', 'git add a.tmp', 'git add a.c'],
    ['Do not run the whole backend test suite.\n\n```sh\npytest\n```', 'pytest', 'pytest a.py'],
    ["Don't run e2e tests.", 'npm run test:e2e', 'npm test', 'cat e2e/a.js'],
    ['Always use `just test` to run tests.', 'cargo test', 'just test', 'cargo build'],
    ['Always pass `-race`.\n\n```sh\ngo test -race ./...\n```', 'go test ./a', 'go test -race ./a', 'go build'],
    ['```sh\n# Everything (avoid)\nnpm test\n```', 'npm test', 'npm test -- a.js'],
    ['Never pass `--force`.', 'make-site --force', 'rm -f a'],
    ['## Common mistakes\n- Running `make all`\n- Use `make one` instead of guessing', 'make all', 'make one'],
    ['Run `make fmt` before finishing.', 'git commit -m x', 'make fmt && git commit -m x'],
    ['Run `make fmt` before finishing. Run `make vet` before committing.', 'git commit', 'make vet && git commit'],
    [
      'Ask before adding NuGet packages.',
      'A.csproj << <PackageReference Include="A" Version="1" />',
      'A.csproj << <Nullable/>',
    ],
  ]);
});

describe('the form of commits, pull requests and branches', () => {
  enforces([
    [
      'PR titles follow Conventional Commits.',
      'gh pr create -t Mend',
      'gh pr create -t "fix: mend"',
      'git commit -m Mend',
    ],
    ['## Commits\nFormat: `<area>: <summary>`', 'git commit -m Mend', 'git commit -m "net/http: mend"'],
    ['Commits need a DCO sign-off.', 'git commit -m x', 'git commit -s -m x'],
    ['Agents must not add Signed-off-by lines.', 'git commit -s -m x', 'git commit -m x'],
    ['Add a `Helped-by:` trailer to each commit.', 'git commit -m x', 'git commit -m x -m "Helped-by: A"'],
    [
      'Keep commit subjects, the first line, under 20 characters.',
      `git commit -m "${'a'.repeat(21)}"`,
      `git commit -m a -m "${'a'.repeat(21)}"`,
    ],
    ['Branch names start with `feat/` or `fix/`.', 'git checkout -b wip/a', 'git switch -c fix/a', 'git checkout main'],
    ['Keep PR titles under 20 characters.', `gh pr create -t "${'a'.repeat(21)}"`, 'gh pr create -t a'],
    ['Do not mention issue numbers in commit messages.', 'git commit -m "See #7"', 'git commit -m "See 7"'],
    ['Make sure to never force push.', 'git push -f', 'git push'],
    ['PRs target `next`.', 'gh pr create --base main', 'gh pr create --base next'],
    ['Never put `#123` in a commit message.', 'git commit -m "See #7"', 'git commit -m "See a/b#7"'],
  ]);
});

describe('code of any language', () => {
  enforces([
    ['No "new Timer()", use the scheduler.', 'A.java << t = new Timer()', 'A.java << t = Timers.get()'],
    ['No `const enum`.', 'a.ts << const enum A {', 'a.ts << enum A {'],
    ['Never use `goto`.', 'a.c << goto end;', 'a.c << int gotos;'],
    ['Use `===`, not `==`.', 'a.js << if (a == b) {}', 'a.js << if (a === b) {}', 'a.py << if a == b:'],
    ['Use `is null` instead of `== null`.', 'a.cs << a == null', 'a.cs << a is null'],
    ['Use `val`, never `var`.', 'a.kt << var a = 1', 'a.kt << val a = 1'],
    ["We don't use `@Inject`, we pass arguments.", 'A.java << @Inject', 'A.java << @Injected'],
    ['`OldClient` is deprecated.', 'a.go << OldClient{}', 'a.go << NewClient{}'],
    ['Use `Bits` instead of `Vec<u8>`.', 'a.rs << a: Vec<u8>', 'a.rs << a: Vec<Bits>'],
    ['Catch the exact error, never `OSError`.', 'a.py << except OSError:', 'a.py << raise OSError()'],
    ['Never call `Clock.now()` in billing logic.', 'a.js << Clock.now()', 'a.js << clock.read()'],
    ['Do not add `SET debug` to tests.', 'test/a.sql << SET debug', 'src/a.sql << SET debug'],
    ['No emojis in code or commits.', 'a.c << 🎉', 'a.c << done'],
    ['Do not import from `@old/*`.', "a.js << import a from '@old/a'", "a.js << import a from '@older/a'"],
    ['Wrap errors with `%w`.', 'a.go << fmt.Errorf("a: %v", err)', 'a.go << fmt.Errorf("a: %w", err)'],
  ]);

  test.each([
    ['Never call `db.query()` in views.', 'app/View/a.py', 'app/jobs/a.py'],
    ['Never call `db.query()` outside the storage layer.', 'app/View/a.py', 'app/storage/a.py'],
  ])('%j finds its folder', async (text, inside, outside) => {
    const checks = await checksOf(text, '', [inside, outside]);
    const calls = [inside, outside].map((path) => `${path} << db.query(1)`);
    expect(await stopped(checks, calls)).toEqual(calls.slice(0, 1));
  });
});

describe('paths', () => {
  enforces([
    ["Don't edit `docs/fr/`.", 'docs/fr/index.md << x', 'docs/en/index.md << x', 'cat docs/fr/index.md'],
    ['`api/client.ts` is generated. Do not edit it by hand.', 'api/client.ts << x', 'api/server.ts << x'],
    ['Ask before changing CI workflows.', '.github/workflows/a.yml << x', 'docs/ci.md << x'],
    ['Never edit existing migrations.', 'db/migrations/1.sql << x', 'new db/migrations/2.sql << x'],
    ['Leave `old/` untouched.', 'old/a.c << x', 'src/a.c << x'],
    ['Never edit files ending in `_gen.go`.', 'api/user_gen.go << x', 'api/user.go << x'],
    ['Never edit `go.sum` or anything in `mocks/`.', 'go.sum << x', 'go.mod << x'],
    ["Don't edit:\n- `tox.ini`\n- Regenerate all: `tools/gen.sh`", 'tox.ini << x', 'tools/gen.sh << x'],
    ['Never edit `Project.xyz`.', 'app/Project.xyz << x', 'app/Other.xyz << x'],
    ['`api/`: the HTTP client (auto-generated)', 'api/a.go << x', 'web/a.go << x'],
    ["Don't add new helpers to `utils/`.", 'new utils/a.js << x', 'utils/b.js << x'],
    ['Never edit `app_<lang>.json`.', 'app_fr.json << x', 'app_en.json << x'],
    ['Never touch `var/` or anything in it. Clear it with `rm -r var/tmp`.', 'rm -r var/db', 'rm -r var/tmp'],
    ['Do not add changelog entries.', 'CHANGELOG.md << x', 'README.md << x'],
    ['Never edit the lockfile by hand.', 'Cargo.lock << x', 'Cargo.toml << x'],
  ]);
});

describe('added text', () => {
  enforces([
    ['No `console.log` outside tests.', 'src/a.js << console.log(1)', 'test/a.js << console.log(1)'],
    ['Never use `any`.', 'a.ts << let a: any;', 'a.ts << // any value', 'a.ts << many(1)'],
    ['Use `Clock.now()` instead of `Date.now()`.', 'a.ts << Date.now()', 'a.ts << Clock.now()', 'a.md << Date.now()'],
    ['Do not import `lodash`.', "a.js << import a from 'lodash/get';", 'a.js << const lodashLike = 1;'],
    [
      'Use `a | b` instead of `Union[a, b]`, and `set[a]` instead of `Set[a]`.',
      'a.py << x: Set[int]',
      'a.py << x: set[int]',
    ],
    [
      'Never import `Link` from `next/link`.',
      "a.js << import Link from 'next/link'",
      "a.js << import { useLinkStatus } from 'next/link'",
    ],
    ['Avoid `Any`.', 'a.py << def f(x: Any):', 'a.py << # Any value', 'a.ts << let a: any;'],
    ['Never call `page.goto("about")`.', "a.js << page.goto('about')", "a.js << page.goto('home')"],
    ['In `web/`, code must not read `process.env`.', 'web/a.js << process.env.A', 'api/a.js << process.env.A'],
    ['Use `fake.now()` (not `Date.now()`) in tests.', 'test/a.js << Date.now()', 'src/a.js << Date.now()'],
    ['No wildcard imports.', 'a.py << from os import *', 'a.py << from os import path'],
  ]);
});

describe('Markdown as people write it', () => {
  enforces([
    ["## Don't\n\n- Run `make nuke`\n\n## Do\n\n- Run `make test`", 'make nuke', 'make test'],
    ['**Never:**\n- edit `gen/`\n\n**Always:**\n- edit `src/`', 'gen/a.c << x', 'src/a.c << x'],
    ['| Use | Avoid |\n|---|---|\n| `just test` | `cargo test` |', 'cargo test', 'just test'],
    ['- **Builds**: do not\n  run `gradle\n  clean`.', 'gradle clean', 'gradle build'],
    ['Never run these:\n\n```sh\nmake wipe\n```\n\nTo test:\n\n```sh\nmake test\n```', 'make wipe', 'make test'],
    ['```sh\n# Wrong\ngo test ./...\n# Correct\nmake test\n```', 'go test ./...', 'make test'],
  ]);
});

givesNoCheck([
  'Never print, commit or share tokens.',
  "Don't commit: notes, scratch files.",
  'Never commit scripts.',
  'The linter never touches `vendor/`.',
  'Never change `api/` without updating the docs.',
  "Don't put fixtures or tests in `src/`.",
  'Do not edit `package.json` scripts.',
  'Never trust request fields (`user_id`, `team_id`).',
  'Naming: use verbs (`loadUser()`, not `userData()`).',
  'Do not forget to run `make lint`.',
  "Don't push until CI is green.",
  'Never hard-code a port in `config.yaml`.',
  'Why not use `npm`?',
  '`npm test` does not build the docs.',
  'We do not support `yarn` 1 on Windows.',
  'Avoid `clone()` in hot loops.',
  'Never call `asyncio.run()` inside functions.',
  'Never call `db.query()` outside the parser.',
  'Write status with `patchStatus()`. Never use `patchStatus()` for labels.',
  'Never use `printf_s`-style placeholders.',
  'Do not use APIs marked with `@Beta`.',
  "Don't use unsafe negation.",
  '```sh\n# Types (no emit)\nmake types\n```',
  'This tool checks conventional commits.',
  'Run `make a` or the matching script before committing.',
  '```js\n// Never call `eval()` here\n```',
  '<!-- Never run `make test`. -->',
]);

test.each([
  ['Never run `make wipe`.', 'NEVER', undefined],
  ['Ask before running `make wipe`.', 'ASK_FIRST', undefined],
  ['Do not run `make wipe` without approval.', 'ASK_FIRST', undefined],
  ['Avoid `make wipe`.', 'ASK_FIRST', true],
  ['Prefer `make tidy` over `make wipe`.', 'ASK_FIRST', true],
  ['Never run `make wipe` unless the user asks.', 'ASK_FIRST', true],
])('%j is %s, and a reminder: %s', async (text, verdict, reminder) => {
  const checks = await checksOf(text);
  expect(checks.map((check) => [check.command, check.verdict, check.reminder])).toEqual([
    [['make wipe'], verdict, reminder],
  ]);
});

test('a checklist holds a commit back, and not its own commands', async () => {
  const checks = await checksOf('Check before committing:\n\n```sh\nmake lint\n```');
  expect(await stopped(checks, ['make lint', 'git commit'])).toEqual(['git commit']);
});

test('a directive has its line, and a matter of judgement has no check', () => {
  const { directives } = open(
    '# Rules\n\nThis is a parser.\n\n- Keep functions short.\n- Never run `make wipe`.',
  ).reading;
  expect(directives.map(({ text, line, checks }) => [text, line, checks.length])).toEqual([
    ['Keep functions short.', 5, 0],
    ['Never run `make wipe`.', 6, 1],
  ]);
});

test("a nested file's checks hold only in its folder", async () => {
  const checks = await checksOf('Use pnpm, not npm. Never edit `dist/`.', 'web');
  const inside = ['cd web && npm install', 'web/dist/a.js << x'];
  expect(await stopped(checks, [...inside, 'npm install', 'dist/a.js << x'])).toEqual(inside);
});

test('CRLF and a BOM change nothing', () => {
  const text = '---\ntitle: Rules\n---\n## Never\n\n- Run `make\n  wipe`\n\n```sh\n# Bad\nnpm test\n```\n';
  const { reading } = open(text);
  expect(draftsOf({ reading })).toHaveLength(2);
  expect(open(`\uFEFF${text.replaceAll('\n', '\r\n')}`).reading).toEqual(reading);
});
