// Sentences that are easily read too widely, or the wrong way round.
import { describe, expect, test } from 'vitest';
import { checksOf, enforces, givesNoCheck } from './support.js';

describe('a rule about what is committed leaves committing alone', () => {
  enforces([
    ['Never commit or log passwords.', 'a.py << log.info(f"{password}")', 'git commit -m a'],
    ['**Never commit**: `out/`, `cache/`', 'git add -f out/a', 'git commit -m a'],
    ['`lib/`: what `bob` builds; do not commit.', 'git add lib', 'git commit -m a'],
    ['Our notes are in `mine/notes.json` (do not commit).', 'git add mine/notes.json', 'git commit -m a'],
  ]);
});

describe('limits and exceptions', () => {
  enforces([
    ['Never use bare `git push`.', 'git push', 'git push origin topic'],
    ['Python tests: no docstrings.', 'tests/a.py << def f():\n    """A."""', 'src/a.py << def f():\n    """A."""'],
    ["Don't use test classes, only use test functions.", 'tests/a.py << class TestA:', 'tests/a.py << def test_a():'],
    ['No `using namespace` in headers.', 'a.h << using namespace std;', 'a.cpp << using namespace std;'],
    ['No console calls: only `console.warn` allowed.', 'a.js << console.log(1)', 'a.js << console.warn(1)'],
    ['No `alert()`: banned except in tests.', 'a.js << alert(1)', 'tests/a.js << alert(1)'],
    ['Use `pytest`, not `unittest`.', 'a.py << import unittest', 'a.py << from unittest.mock import patch'],
    ['Never use `time.sleep()`; use `asyncio.sleep()`.', 'a.py << time.sleep(1)', 'a.py << await asyncio.sleep(1)'],
    ['Never edit non-English files in `locales/`.', 'locales/de.json << {}', 'locales/en.json << {}'],
    ["Write `node.start(file)`; don't call `node.start()`.", 'a.ts << node.start()', 'a.ts << node.start(file)'],
    ['Never create new branches.', 'git switch -c topic', 'git switch main'],
    ['Never push branches to upstream.', 'git push upstream topic', 'git push origin topic'],
    ['PRs target `upstream/main`.', 'gh pr create --base next', 'gh pr create --base main'],
    ['Use `toBeNull()` rather than `toBe(undefined)`.', 'a.js << a.toBe(undefined)', 'a.js << a.toBe(1)'],
    ['Replace `answer(sorry)` with `answer(True)`.', 'a.lean << answer(sorry)', 'a.lean << answer(True)'],
    ['Never use `String.substr()`.', 'a.js << name.substr(1)', 'a.js << name.slice(1)'],
    ['Never use `#[allow]`.', 'a.rs << #[allow(dead_code)]', 'a.rs << #[derive(Debug)]'],
    ['Never disable tests.', 'a_test.go << t.Skip("flaky")', 'a_test.go << t.Skip("needs Linux")'],
    ['Do not edit the generated module maps in `maps/`.', 'maps/a << a', 'src/a << a'],
    ['Skip `make dep`: it corrupts the build.', 'make dep', 'make'],
    ['Use `npm` (or `yarn`).', 'pnpm install', 'yarn install'],
    ['Format PR titles as Semantic Commits; you must.', 'gh pr create --title Mend', 'git commit -m Mend'],
    ['`demos/`: built from `docs/*.md`; do not edit directly.', 'demos/a.py << a', 'docs/a.md << a'],
  ]);
});

describe('the steps before a commit', () => {
  enforces([
    [
      'Run `tidyAll` before committing.\n\n```sh\n./gradlew build\n```',
      'git commit',
      './gradlew tidyAll && git commit',
    ],
    ['Before committing:\n\n```sh\npip install black\nblack .\n```', 'git commit', 'black . && git commit'],
    ['Before committing:\n\n```sh\nrubocop lib/changed_file.rb\n```', 'git commit', 'rubocop lib/a.rb && git commit'],
    [
      'Run `tidy` before committing.\n\n```sh\nuv run tidy --all\n```',
      'git commit',
      'uv run tidy && git commit',
      'tidy && git commit',
    ],
    ['Before pushing:\n\n```sh\nmake test\n# If the API changed\nmake docs\n```', 'git push', 'make test && git push'],
  ]);
});

givesNoCheck([
  'Never expose keys in code, logs, or commits.',
  'Build output (`out/`, `cov/`) can go at any time, so do not commit.',
  'Do not modify or commit changes here.',
  'Never chain git add and git commit.',
  '`just fmt` does not require approval.',
  'Format with `.clang-format` before committing.',
  'You may run `make lint` before submitting.',
  'Run `make pins` before committing workflow changes.',
  'No `pip install` needed.',
  'No clippy warnings (`cargo clippy -- -D warnings`)',
  'If `uv` not found: run `make uv` or `make setup`.',
  'NEVER CANCEL: full test suite, about 90 seconds.',
  'Never run Homebrew with `sudo`.',
  'Do not edit the generated `.cpp` files directly.',
  'Do not change `package.json` to use another runner.',
  "It is built from the `Makefile`, so rebuild, and don't patch the binary.",
  'Do not add unnecessary `#include` lines.',
  'Do not add docstrings to code that you did not change.',
  "Don't invent commands or interfaces.",
  'Use `subscription`, never `nitpick`.',
  'Write `<Component/>`, not `<Component />`.',
  'Avoid brittle checks by using `tempfile::TempDir`.',
  "Don't read the facts before `isReady` is true.",
  'Unit tests: no external dependencies.',
  'Use theme colours instead of Tailwind default colours.',
  'For queues, use `LocalProducer` instead of mocks.',
  'The develop branch uses submodules in `external/`.',
  '## Commits\nConventional Commits are welcome when helpful.',
  'Use Spring, but no Spring Boot.',
  'No dashboard: `make core`.',
  'Run it from `web/`, not `web/app/`.',
  "Don't change the licence files in `setup.py`.",
  'Prefer built-in helpers over custom ones (e.g. `Str::slug()`).',
  "Don't use `Math.min` to clamp when the result is constant.",
  'When working on the parser, PR titles should start with `[parser]`.',
]);

test('a choice of code reminds, unless the sentence is firm', async () => {
  const [choice] = await checksOf('Use `parseId` instead of `readId`.');
  const [firm] = await checksOf('Always use `parseId` instead of `readId`.');
  expect([choice.reminder, firm.verdict]).toEqual([true, 'NEVER']);
});

test('a rule for a language that the project is not written in gives no check', async () => {
  const sources = (extension) => Array.from({ length: 12 }, (_, index) => `src/${index}.${extension}`);
  const count = async (paths) => (await checksOf('Use single quotes.', '', paths)).length;
  expect([await count(sources('dart')), await count(sources('ts')), await count([])]).toEqual([0, 1, 1]);
});
