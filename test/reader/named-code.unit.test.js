import { describe, expect, test } from 'vitest';
import { checksOf, enforces, givesNoCheck, sameRule } from './support.js';

describe('code after a verb that the reader does not know', () => {
  const RULE = 'Do not sprinkle `Thread.yield()` around.';

  test('gets a reminder', async () => {
    expect(await checksOf('Never poll `queue.peek_all()` for work.')).toMatchObject([{ reminder: true }]);
  });
  enforces([[RULE, 'A.java << Thread.yield();', 'A.java << Thread.onSpinWait();']]);
  givesNoCheck([
    'Do not assume globals like `new Date()` are available.',
    "Don't annotate `__init__` return types.",
    'Never forget `queue.drain_all()`.',
    'Do not poll `queue.peek_all()` while a job runs.',
  ]);
});

describe('spellings of code', () => {
  enforces([
    ['Never use `Old\\Http\\Client`.', 'a.php << use Old\\Http\\Client;', 'a.php << use Own\\Http\\Client;'],
    ['Never call `com.acme.util.Clock.now()`.', 'A.java << Clock.now();', 'A.java << Clock.zone();'],
    ['Never use `import _`.', 'a.go << import _ "net/http/pprof"', 'a.go << import _ "embed"'],
    ['Never use `len(x) == 0`.', 'a.py << if len(self.rows) == 0:', 'a.py << if len(rows) == 10:'],
    ['Never use `instanceof`.', 'a.ts << a instanceof B', 'a.ts << instanceofCheck(a)'],
    ['Never call `history.pushState/replaceState`.', 'a.ts << history.replaceState(a)', 'a.ts << history.back()'],
    [
      'Use `assertThat`, never `Assert.assertTrue`, the CI will flag it.',
      'A.java << Assert.assertTrue(a)',
      'A.java << assertThat(a)',
    ],
  ]);
});

describe('other words for a ban', () => {
  sameRule(
    ['a.py << old_client.fetch_all()', 'a.py << client.fetch_page()'],
    [
      '`old_client.fetch_all()` is not supported here.',
      "Don't switch to `old_client.fetch_all()`.",
      'Never replace `client.fetch_page()` with `old_client.fetch_all()`.',
      'Do not add new code that calls `old_client.fetch_all()`.',
      '`old_client.fetch_all()` → use `client.fetch_page()`',
      'Instead of `old_client.fetch_all()` `client.fetch_page()` should be used.',
      'The following are forbidden:\n\n- `old_client.fetch_all()`',
      '## Legacy calls (do not use)\n\n- `old_client.fetch_all()`',
      '## Banned APIs\n\n- Use `client.fetch_page()`, not `old_client.fetch_all()`.',
      '<CODE>\nNever call `old_client.fetch_all()`.\n</CODE>',
    ],
  );
});

describe('a marker that needs a reason', () => {
  enforces([
    [
      'Every `//nolint` needs an explanation.',
      'a.go << f() //nolint:gosec',
      'a.go << f() //nolint:gosec // A test key.',
    ],
    [
      'Each `@ts-expect-error` must have a description.',
      'a.ts << // @ts-expect-error',
      'a.ts << // @ts-expect-error old types',
    ],
  ]);
});

describe('which part may import which', () => {
  sameRule(
    [
      "core/a.ts << import { a } from '../ui/a'",
      "core/a.ts << import { a } from '../util/a'",
      "app/a.ts << import { a } from '../ui/a'",
    ],
    [
      '`core/` can import from `util/`, but not from `ui/`.',
      'Nothing in `core/` may import `ui/`.',
      '`ui` depends on `core`, never the reverse.',
      'The core layer does not depend on the ui layer.',
    ],
  );
});

describe('habits that are named in words', () => {
  enforces([
    ['Do not use fixup commits.', 'git commit --fixup HEAD', 'git commit -m a'],
    ['Commits must be GPG-signed.', 'git commit --no-gpg-sign -m a', 'git commit -m a'],
    ['Never request changes on a PR.', 'gh pr review 4 --request-changes', 'gh pr review 4 --comment'],
    ['No agent prefixes in branch names.', 'git switch -c codex/mend', 'git switch -c mend'],
    ['No shallow clones.', 'git clone --depth 1 a', 'git clone a'],
    ['Never raise a bare Exception.', 'a.py << raise Exception("a")', 'a.py << raise KeyError("a")'],
    ['Avoid lossy numeric casts.', 'a.rs << len as u16', 'a.rs << u16::try_from(len)'],
    ['Use American English.', 'a.ts << // Its behaviour', 'a.ts << // Its behavior'],
    [
      'Never add dependencies by editing package.json by hand.',
      'package.json << "left-pad": "^1.3.0",',
      'package.json << "test": "tap",',
    ],
  ]);
});

describe('words that look like a ban, and are none', () => {
  enforces([
    [
      'No barrel exports -- import from the source file, not `index.ts`.',
      "a.ts << export * from './b'",
      "a.ts << import a from 'index.ts'",
    ],
  ]);
  givesNoCheck([
    'Do not run the full QA suite on every commit/push.',
    'No imperative routing (`navigate`, `push`) anywhere.',
    'Do not add blanket bans for `Collections.singleton*`.',
    'Using `#hex` instead of `var(--color-*)` tokens.',
    'No `.cursor/rules`, `.cursorrules`, or `.github/copilot-instructions.md` found.',
    'No `readonly` classes.',
  ]);
});
