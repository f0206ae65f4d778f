import { describe, expect, test } from 'vitest';
import { checksOf, enforces, givesNoCheck } from './support.js';

describe('how rules are laid out', () => {
  enforces([
    ['Never: Skip the linter\nNever: Edit api/spec.json by hand', 'api/spec.json << {}', 'api/main.go << a'],
    ['AI must NOT:\n\n- Call `legacy_hook()` directly.', 'a.php << legacy_hook(1);', 'a.php << hook(1);'],
    ['Keep it short • Sign with `-s` (DCO)', 'git commit -m a', 'git commit -s -m a'],
    ['```sh\ngit commit -s  # required by our bot\n```', 'git commit -m a', 'git commit -s -m a'],
    ['| Use this | Not this |\n|---|---|\n| biome | prettier |', 'npx prettier .', 'npx biome check'],
    ['These are ours to keep. Do not touch them unless asked:\n\n- `native/`', 'native/a.c << a', 'web/a.c << a'],
    ['Never edit them by hand:\n\n- `NOTICE.md` is rewritten by the build', 'NOTICE.md << a', 'README.md << a'],
    ['Generated files (never edit):\n\n- `out/*.yaml`: generated from the sources', 'out/a.yaml << a', 'a.yaml << a'],
    ['Never edit generated files: `**/ipc.ts`, the SQL under `db/out/`.', 'app/ipc.ts << a', 'app/a.ts << a'],
    ['The site is built into `public/`. Do not edit or commit files in this folder.', 'public/a << a', 'src/a << a'],
    [
      '- `src/view/` — no Node.js APIs',
      "src/view/a.ts << import a from 'node:fs'",
      "src/a.ts << import a from 'node:fs'",
    ],
    ['- `make soak` — the long tests (CI only)', 'make soak', 'make test'],
  ]);
});

describe('words around a rule', () => {
  enforces([
    ['Absolutely no wildcard imports.', 'A.java << import a.b.*;', 'A.java << import a.b.C;'],
    ['Leave no TODOs.', 'a.rs << // TODO: later', 'a.rs << todos.push(a);'],
    ['Avoid `as any` as much as possible.', 'a.ts << b as any', 'a.ts << b as B'],
    ['Never use `awk` for any purpose.', 'awk 1 a', 'cat a'],
    ["Don't try to `yarn serve` yourself.", 'yarn serve', 'yarn test'],
    ['Do not replace it with `uv run lint-all`.', 'uv run lint-all', 'uv run pytest'],
    ['Instead of `view.refresh()` use the helpers below.', 'a.ts << view.refresh()', 'a.ts << await settled()'],
    ['Always use `uv` for Python commands (not `python`).', 'python a.py', 'uv run python a.py'],
    ['Prefer `--json`; avoid plain `gh run view`.', 'gh run view 1', 'gh run view 1 --json jobs'],
    ['Use `./bin/mix`, never a system `mix` on `PATH`.', 'mix test', './bin/mix test'],
    ['Do not add summary docs if not requested.', 'new SUMMARY.md << a', 'new src/a.ts << a'],
    ['Keep tokens in `.envrc` and never commit them.', 'git add -f .envrc', 'git add src'],
    ['Ask before adding dependencies.', 'yarn workspace web add pad', 'yarn workspace web test'],
    ['Ask before adding dependencies.', 'pnpm --filter api add pad', 'pnpm install --filter api'],
    ['Ask before adding dependencies.', 'pnpm add --filter api pad', 'pnpm --filter api install'],
    ['Never use `git add .`.', 'git add ./', 'git add ./src'],
    ['Prefer `rg` over `grep`.', 'grep -rn a src', 'git log | grep fix'],
  ]);
});

describe('what code stands for', () => {
  enforces([
    ['Do not use `throw new Error()`.', "a.ts << throw new Error('a')", "a.ts << throw new AppError('a')"],
    ['No `Timer::wait(<ms>)`.', 'a.cc << Timer::wait(5);', 'a.cc << Timer::poll(5);'],
    ['Never import the `"log"` package.', 'a.go << import "log"', 'a.go << import "a.io/b/log"'],
    ['Never use the `dark:` variant.', 'a.tsx << <p class="dark:bg-black">', 'a.tsx << a = { dark: true }'],
    ['No `*_helpers.py`.', 'new lib/text_helpers.py << a', 'new lib/text.py << a'],
    ['Do not edit the golden files (`.txt.out`).', 'tests/a.txt.out << a', 'tests/a.txt << a'],
    ['Never use em dashes (—).', 'docs/a.md << one — two', 'docs/a.md << one, two'],
    ['No force casts.', 'A.swift << a as! B', 'A.swift << a as? B'],
  ]);
});

describe('git and the forge', () => {
  enforces([
    ['The `main` branch is protected.', 'git push origin main', 'git push origin topic'],
    ['Never merge `main` into your branch.', 'git merge origin/main', 'git rebase origin/main'],
    ["When opening PRs, don't set the base to `main`.", 'gh pr create --base main', 'gh pr create --base next'],
    ['All PRs target the `devel` branch.', 'gh pr create --base main', 'gh pr create --base devel'],
    ['Do not push or tag without approval.', 'git tag app-1.2', 'git tag --list'],
    ['Build with `./mvnw`.', 'mvn install', './mvnw install'],
  ]);
});

describe('a rule that leaves a part unsaid', () => {
  enforces([
    ["Don't use `commit --amend`.", 'git commit --amend', 'git commit -m a'],
    [
      'Every commit must include:\n\n```\nHelped-By: <model>\n```',
      'git commit -m a',
      "git commit -m a -m 'Helped-By: B'",
    ],
    ['No `io/ioutil`.', 'a.go << import "io/ioutil"', 'a.go << import "io"'],
    [
      'Do not use the classes in the org.acme.old package.',
      'A.java << import org.acme.old.B;',
      'A.java << import org.acme.B;',
    ],
    ['Never run `DROP TABLE` or `TRUNCATE`.', "psql -c 'truncate a'", "psql -c 'select 1'"],
    ['Never use `Future<T>.Result`.', 'A.cs << b.Result', 'A.cs << await b'],
    ['Nothing may be committed or pushed to the main branch.', 'git push origin main', 'git push origin topic'],
    ['Never print secrets.', 'echo $GH_TOKEN', 'echo $GH_TOKEN | tool login'],
    ['Use `GPL-3.0-or-later`, never `GPL-3.0-only`.', 'a.c << // GPL-3.0-only', 'a.c << // GPL-3.0-or-later'],
    ['Generated files (do not edit):\n\n- `tool.usage.kdl`', 'tool.usage.kdl << a', 'other.kdl << a'],
  ]);
});

describe('tests inside a Rust file', () => {
  const rule = 'Never use `.unwrap()` in non-test code.';
  enforces([
    [rule, 'src/a.rs << a.unwrap();\n#[cfg(test)]', 'src/a.rs << #[cfg(test)]\nmod tests { a.unwrap(); }'],
    ['Never use `.unwrap()`.', 'src/a.rs << #[test]\nfn a() { b.unwrap(); }'],
  ]);
});

describe('a rule in passing', () => {
  enforces([
    ['Do not commit on git, I will do that.', 'git commit -m a', 'git add a'],
    ['Use `tool sync`: not `tool pull`.', 'tool pull', 'tool sync'],
    ['Running plain `go test` will not work!', 'go test ./...', 'mage test'],
    ['Do not invoke `./build`, or scripts under `./tools` directly.', './build all', 'just build'],
    ['Notes go in `NOTES.txt` (never commit or publish it).', 'git add -f NOTES.txt', 'git add src'],
    ['Avoid hasattr/getattr.', 'a.py << hasattr(a, "b")', 'a.py << isinstance(a, B)'],
    ['Do not request reviewers.', 'gh pr edit 1 --add-reviewer kim', 'gh pr edit 1 --title a'],
    ['Released migrations are immutable.', 'db/migrations/1.sql << a', 'new db/migrations/2.sql << a'],
    ['Packages under `store/` must not directly import packages under `web/`.', 'store/a.go << import "a.io/b/web/c"'],
    ['Never edit auto\u2011generated files: `**/ipc.ts`.', 'app/ipc.ts << a', 'app/a.ts << a'],
    ['Keep it strict (no \\`any\\`).', 'a.ts << let a: any;', 'a.ts << let a: unknown;'],
    ['Do not run `git add/commit/push` unless told to.', 'git push', 'git status'],
    ['DO NOT alter .gitignore', '.gitignore << a', 'a << a'],
    ['Never update packages/copy.', 'packages/copy/a.ts << a', 'packages/own/a.ts << a'],
    ['Avoid editing files in `node_modules` or built artifacts under `out`.', 'out/a << a', 'src/a << a'],
    ['These files are generated; edit their sources:\n\n- Clients under `web/api/`', 'web/api/a << a', 'web/a << a'],
    ['- `site` - derived pages (do not edit these directly)', 'site/a << a', 'src/a << a'],
    ['```\n├── core.js  # Shared (NEVER MODIFY THIS FILE)\n```', 'lib/core.js << a', 'lib/a.js << a'],
    ["Don't run pytest with `--quiet` and address all warnings.", 'pytest --quiet', 'pytest'],
    ['Modern hints (`list[str]` not `List[str]`)', 'a.py << a: List[int]', 'a.py << a: list[int]'],
    ['**Not OK**: `# type: ignore`', 'a.py << a = b  # type: ignore', 'a.py << a = b'],
    ['`pnpm dev`: starts it. It is slow, so agents must not run it automatically.', 'pnpm dev', 'pnpm build'],
    ['Never run a "dev" or "build" command.', 'npm run dev', 'npm run lint'],
    ['Do not run a code formatter.', 'cargo fmt', 'cargo fmt --check'],
    ['Do not run Maven unless asked.', 'mvn compile', 'ls'],
    ['Zero runtime dependencies.', 'npm install pad', 'npm install -D pad'],
    ['Always build out-of-source.', 'cmake .', 'cmake -B build .'],
    ['Squash-merge every PR.', 'gh pr merge 1 --merge', 'gh pr merge 1 --squash'],
    ['Always branch off `develop`.', 'git switch -c a origin/main', 'git switch -c a origin/develop'],
    ['## Commits\nNo period at end of subject.', 'git commit -m "Mend it."', 'git commit -m "Mend it"'],
    ['Only update `en.yml`.', 'config/locales/de.yml << a', 'config/locales/en.yml << a'],
    ['Avoid "util" packages.', 'new pkg/util/a.go << a', 'new pkg/dates/a.go << a'],
    ['Use TypeScript for all source files.', 'new src/a.js << a', 'new src/a.ts << a'],
    ['Use sentence case for headings.', 'a.md << ## Run Your Tests', 'a.md << ## Run the Docker tests'],
    ['Write `ID`, not `Id`.', 'a.go << type A struct {\n\tUserId int', 'a.go << type A struct {\n\tUserID int'],
    ['Never use scoped CSS.', 'a.vue << <style scoped>', 'a.vue << <template>'],
  ]);
});

givesNoCheck([
  '## Commits\nDo as the log does; do not force `feat:` or `fix:` prefixes.',
  "Use `assert_eq!` on whole values; don't `assert_eq!` on single fields.",
  "With no `'use client'`, the component stays on the server.",
  '`upstream/next` is frozen.',
  'Never add Hive calls where `FileStore` exists.',
  '## Ask first\n- Adding new dependencies to `packages/`',
]);

test('the attribute that enforces a ban is not banned', async () => {
  const checks = await checksOf('Unsafe code is forbidden (`#![forbid(unsafe_code)]`).');
  expect(checks.map(({ text }) => text)).toEqual([undefined]);
});
