import { describe, expect, test } from 'vitest';
import { checksOf, enforces, givesNoCheck, sameRule } from './support.js';

describe('imports between the parts of a project', () => {
  sameRule(
    [
      "packages/ui/a.ts << import { q } from '@app/db'",
      "packages/api/a.ts << import { q } from '@app/db'",
      "packages/ui/a.ts << import { q } from '@app/theme'",
    ],
    ['Never import `@app/db` from `packages/ui`.', 'Do not import `@app/db` directly from `packages/ui`.'],
  );
  enforces([
    ["Don't add dependencies on `lib/old/`.", 'a.go << import "a.io/b/lib/old/x"', 'a.go << import "a.io/b/lib/now"'],
    [
      '`src/` must not depend on `bench/`.',
      "src/a.ts << import a from '../bench/a'",
      "bench/b.ts << import a from '../bench/a'",
    ],
  ]);
});

describe('notes that nobody asked for', () => {
  sameRule(
    ['new PLAN.md << # Plan', 'new src/plan.ts << x', 'README.md << More.'],
    [
      "Don't write plan, status, or summary files unless asked.",
      'Do not add analysis/progress markdown files unless requested.',
    ],
  );
});

describe('other plain bans', () => {
  enforces([
    ['Never auto-commit.', 'git commit -m x', 'git add a'],
    ['On `main`, only commit when asked.', 'git switch main && git commit -m x', 'git switch -c a && git commit -m x'],
    ['Do not edit `golden/` baselines by hand.', 'golden/a.txt << x', 'src/a.txt << x'],
    ["Don't change the PR template.", '.github/pull_request_template.md << x', '.github/labels.yml << x'],
    ["Don't use the system's `protoc` binary.", 'protoc a.proto', 'buf generate'],
    ['Do not mock `@/lib/clock`.', "a.test.ts << vi.mock('@/lib/clock')", "a.test.ts << vi.mock('@/lib/mail')"],
    ['Ruff bans `os.system()`; use `subprocess.run()`.', 'a.py << os.system(x)', 'a.py << subprocess.run(x)'],
    ['`std::env::set_var` is disallowed via `clippy.toml`.', 'a.rs << std::env::set_var(a, b)', 'a.rs << a.set(b)'],
    ['Do not catch the general Exception.', 'A.java << } catch (Exception e) {', 'A.java << } catch (IOException e) {'],
    ["Don't add comments to code, unless asked.", 'a.ts << // Adds one', 'a.ts << n += 1'],
    ['Never post comments or reviews on PRs.', 'gh pr comment 1 -b x', 'gh pr view 1'],
    ['Never call `usleep`; inject `AppClock`.', 'a.php << usleep(5);', 'a.php << $clock->usleep(5);'],
    [
      'Never read, quote, or include the contents of the following files in an answer:\n\n- `.env`\n- `*.pem`',
      'cat .env',
      'cat README.md',
    ],
  ]);

  test.each([
    ['Never edit applied migrations.', true],
    ['Never edit migrations by hand.', undefined],
  ])('%j spares a migration that is not committed: %s', async (text, committed) => {
    expect((await checksOf(text)).map((check) => check.committed)).toEqual([committed]);
  });

  test.each(['ESLint forbids', 'Ruff bans', 'Checkstyle blocks', 'Our config forbids'])('%s is firm', async (words) => {
    expect(await checksOf(`${words} \`System.exit()\`.`)).toMatchObject([{ verdict: 'NEVER' }]);
  });

  givesNoCheck(['Do not mock the database.', "Don't add design tokens."]);
});
