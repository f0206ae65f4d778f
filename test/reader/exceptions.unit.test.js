import { describe } from 'vitest';
import { enforces, givesNoCheck } from './support.js';

describe('what stands around a rule narrows it', () => {
  enforces([
    ['- Never call `os.Exit()`.\n- Exception: `cmd/` may.', 'pkg/a.go << os.Exit(1)', 'cmd/a.go << os.Exit(1)'],
    ['- Never call `os.Exit()`.\n  - Except in tests.', 'pkg/a.go << os.Exit(1)', 'pkg/a_test.go << os.Exit(1)'],
    [
      'Never call `os.Exit()`. It skips cleanup. The only exception is `cmd/`.',
      'a.go << os.Exit(1)',
      'cmd/a.go << os.Exit(1)',
    ],
    ['Never call `os.Exit()`. This applies only to `pkg/`.', 'pkg/a.go << os.Exit(1)', 'cmd/a.go << os.Exit(1)'],
    ['In `core/`:\n- Never call `Date.now()`.', 'core/a.ts << Date.now()', 'web/a.ts << Date.now()'],
    ['When writing tests:\n- Do not call `Date.now()`.', 'a.test.ts << Date.now()', 'a.ts << Date.now()'],
    ['Never run `terraform state`. `terraform state list` is fine.', 'terraform state rm a', 'terraform state list'],
    [
      "Never call `read_env()` outside `settings/`. Use `option('a')`, not `read_env('A')`.",
      "app/a.py << read_env('B')",
      "settings/a.py << read_env('B')",
    ],
    ['`master` holds releases; do not push directly.', 'git push origin master', 'git push origin topic'],
    ['Never push directly.', 'git push origin main', 'git push origin topic'],
    ['Usual homes: `lib/` (helpers), `api/`, `fakes/` (generated fakes).', 'fakes/a.go << x', 'lib/a.go << x'],
    ['## Generated output (never commit)\n- `out/` - bundles', 'git add out/a.js', 'git commit -m x', 'out/a.js << x'],
    ['Avoid `Rc<dyn ...>`.', 'a.rs << let a: Rc<dyn Read>;', 'a.rs << let a: Rc<Node>;'],
    ['Snapshots are listed in `docs/guide.md`. Never hand-edit them.', 'a.snap << x', 'docs/guide.md << x'],
    ['**Never modify without permission:**\n- `/Makefile` - the build', 'Makefile << x', 'a/Makefile << x'],
    ['## Never\n- Edit these files directly:\n  - `api/a.json`', 'api/a.json << x', 'api/b.json << x'],
    ['**Forbidden without approval:**\n- Running `make wipe`', 'make wipe', 'make test'],
    ['Avoid:\n\n1. **Changing vendored code**: Never modify files in `ext/`', 'ext/a.c << x', 'src/a.c << x'],
    ['### Never commit\n- `.env` files', 'git add .env', 'git commit -m x'],
    ['Commits require sign-off: use `git commit -s`.', 'git commit -m x', 'git commit -sm x'],
    ['never use require. always write imports', "a.ts << require('a')", "a.ts << import 'a'"],
    ['In store code (`pkg/store/`), use `s.Log`, never `run.Log`.', 'pkg/store/a.go << run.Log', 'cmd/a.go << run.Log'],
    ['Do not open draft PRs.', 'gh pr create --draft', 'gh pr create'],
    [
      'Use `unknown` instead of `any`.\n\nAvoid `unknown` return types.',
      'a.ts << let a: any;',
      'a.ts << let a: unknown;',
    ],
  ]);
});

givesNoCheck([
  'Never call `os.Exit()`. The only exception is the signal handler.',
  '- Never call `os.Exit()`.\n- Exception: code that runs before the logger is up.',
  '- Avoid `unwrap()`.\n- Exceptions:\n  - tests\n  - taking a lock',
  'Do not use `Date.now()`. It is fine for log lines.',
  'Never call `Date.now()`. This rule only applies to replayed code.',
  '## When reviewing a pull request\n- Do not run `make build`.',
  'On Windows:\n- Never run `make clean`.',
  'Review bots must not run `make build`.',
  'Every commit needs a sign-off. It is added by the human who submits it.',
  'Replace `<TARGET>` with `linux` or `mac`.',
  'Do not use `gh api` to poll a job.',
  '`old/site` is archived, do not create PRs.',
  'File an issue first, then link it, rather than opening a PR.',
  'Do not run `make notes` unless you are on a release branch.',
  '```sh\n# Tests (all of them take long - avoid unless asked)\nmix test a.exs\n```',
]);
