import { describe } from 'vitest';
import { enforces, givesNoCheck } from './support.js';

describe('a name that is not the object', () => {
  enforces([
    ["Don't add an npm or Elm dependency without approval.", 'npm install left-pad', 'npm ci', 'npm run build'],
    ['Raise our own errors rather than bare `Exception`.', 'a.py << raise Exception(1)', 'a.py << except Exception:'],
    ['Never hand-edit `__snapshots__`.', 'a/__snapshots__/a.snap << a', "a.js << skip('__snapshots__')"],
    ['For test runs, use `./t.sh` instead of bare `python3` or `pytest`.', 'pytest -q', 'python3 tool.py'],
  ]);
  givesNoCheck([
    'Write `./shapes` instead of `./shapes.ts`.',
    'Never use `npm` workspaces.',
    'Write plain commit subjects in English; the gitmoji style is discouraged.',
  ]);
});

describe('what a rule leaves allowed', () => {
  enforces([
    ['`unwrap()` is forbidden except in benchmarks.', 'src/a.rs << a.unwrap()', 'benches/a.rs << a.unwrap()'],
    [
      '- No `process.env`\n- No `__dirname`\n- `src/cli/` is the only exception',
      'src/a.ts << use(process.env.A)',
      'src/cli/a.ts << use(process.env.A, __dirname)',
    ],
    ['Do not run `python` directly.\n\n```sh\nhatch run test\n```', 'python a.py', 'hatch run python a.py'],
    ['Always run `npm install` from the repo root.', 'cd web && npm i', 'npm install && cd web && npm run build'],
    [
      'Adding a test in `edge/src/` → import from `bun:test`, not `vitest`.',
      "edge/src/a.test.ts << import { it } from 'vitest';",
      "src/a.test.ts << import { it } from 'vitest';",
    ],
    ['Never edit `bin/` by hand.\n\n```sh\ngo build -o bin/app .\n```', 'bin/app << a', 'go build -o bin/app .'],
  ]);
});

describe('plain bans', () => {
  enforces([
    ['## Ask before running\n\n- Modifying `core.py`', 'core.py << a', 'other.py << a'],
    ['Never stage:\n\n- Working notes (e.g. `NOTES-*.md`)', 'git add NOTES-a.md', 'git add a.md'],
    ['Never push directly to `beta`.', 'git push origin HEAD:beta', 'git push origin topic'],
    ['Never force-add ignored files.', 'git add -f out/a', 'git add src/a'],
    ["Don't self-merge.", 'gh pr merge 1', 'gh pr view 1'],
    ['No `anyhow` / `snafu`.', 'cargo add snafu', 'cargo add serde'],
    ['Do not introduce Redux or MobX.', "a.ts << import { a } from '@reduxjs/toolkit';", "a.ts << import a from 'a';"],
    ['Do not restore `ci/old.yml` or add a job like it.', 'new ci/old.yml << a', 'new ci/new.yml << a'],
    ['`a.cfg` and `b.cfg` are retired.', 'new b.cfg << a', 'new c.cfg << a'],
    ['Consider `oldWait` deprecated: prefer `poll`.', 'a.ts << oldWait(1)', 'a.ts << poll(1)'],
    ['Mend the race rather than adding `sleep()` calls.', 'a.ts << sleep(1)', 'a.ts << poll(1)'],
    ['Avoid modules named `misc` or `utils`.', 'new src/utils/a.rs << a', 'new src/utils_test.rs << a'],
    [
      'Never use `continue-on-error` in workflows.',
      '.github/workflows/a.yml << continue-on-error: true',
      'a.yml << continue-on-error: true',
    ],
    ['Commit and PR titles: `type: subject`, no scope.', 'git commit -m "fix(ui): a"', 'git commit -m "fix: a"'],
  ]);
});

describe('a convention holds however the command is spelled', () => {
  enforces([
    ['Use Conventional Commits.', 'git commit -F - <<E\nMend\nE', 'git commit -F - <<E\nfix: mend\nE'],
    [
      'Keep the commit subject under 20 characters.',
      `git commit -s --message=${'a'.repeat(21)}`,
      `git commit -m a -m ${'a'.repeat(21)}`,
    ],
    ['Branch names start with `fix/`.', 'git checkout -B topic', 'git branch -m topic fix/a'],
    ['Never create branches unless asked.', 'git switch --create a', 'git -c color.ui=no switch a', 'git branch -m a'],
  ]);
});

describe('words around a common rule', () => {
  enforces([
    ['Use `const`, not `var` for new code.', 'a.js << var a = 1;', 'a.js << const a = 1;'],
    ['On `main`: never push without approval.', 'git push origin main', 'git push origin topic'],
    ['Ask before any force push.', 'git push --force-with-lease', 'git push'],
    ['No need to edit the changelog.', 'CHANGELOG.md << a', 'NEWS.md << a'],
    ['- `gen/`: Types. Files in here cannot be modified directly.', 'gen/a.go << a', 'src/a.go << a'],
    ['Do not add machine-generated co-author trailers.', 'git commit -m "Co-authored-by: Claude"', 'git commit -m a'],
    ["Don't post pull request or issue comments unless asked.", 'gh pr comment 1 -b a', 'gh pr view 1'],
    ['Everything runs through `uv`.', 'pytest -q', 'uv run pytest -q'],
    ["Don't use `ws`.", 'bun add ws', 'bun add zod'],
    ['Use `Readonly<>`, not `$ReadOnly<>`.', 'a.js << type A = $ReadOnly<B>;', 'a.js << type A = Readonly<B>;'],
    [
      '| Deprecated | Replacement |\n|---|---|\n| `.into_rows()` | `.rows()` |',
      'a.rs << a.into_rows()',
      'a.rs << a.rows()',
    ],
    [
      'No dynamic imports in production `app/src` code.',
      "app/src/a.ts << import('a')",
      "app/src/a.test.ts << import('a')",
    ],
    ['Never run bare `bun test`.\n\n```sh\nbun run test\nbun test\n```', 'bun test', 'bun run test', 'bun test a.ts'],
  ]);
  givesNoCheck(['Latency-critical code must not use `node:zlib`.']);
});

describe('files that must not be committed', () => {
  enforces([
    ['Do not commit `dist/`.', 'git add packages/a/dist/a.js', 'git add packages/a/distant/a.js'],
    ['Never commit `.env` files, except `.env.example`.', 'git add .env.example .env.local', 'git add .env.example'],
    ['Do not commit `*.csv` files outside `data/fixtures/`.', 'git add a.sample.csv', 'git add data/fixtures/a.csv'],
  ]);
});

describe('a rule about a title or a subject leaves the body alone', () => {
  enforces([
    ['Do not use emojis in PR titles.', 'gh pr create -t "⚠️ a"', 'gh pr create -t a -b "🤖 b"'],
    ['Never use "WIP" in a commit subject.', 'git commit -m WIP', 'git commit -m a -m "Ends the WIP"'],
    ['PR titles must follow Conventional Commits.', 'gh pr edit 3 --title "Add a"', 'gh pr edit 3 --body "Add a"'],
    ['Branch names must start with `fix/`.', 'git checkout -B mainly', 'git checkout -B main origin/main'],
  ]);
});
