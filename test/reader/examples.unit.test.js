import { describe, expect, test } from 'vitest';
import { checksOf, enforces, givesNoCheck } from './support.js';

const block = (language, ...lines) => [`\`\`\`${language}`, ...lines, '```'].join('\n');
const WRONG_IMPORT = block(
  'ts',
  '// ❌ Bad',
  "import { Card } from 'big-kit';",
  '// ✅ Good',
  "import { Card } from '@/ui';",
);

describe('code examples', () => {
  enforces([
    [WRONG_IMPORT, "a.ts << import { Card } from 'big-kit';", "a.ts << import { Card } from '@/ui';"],
    [block('go', 'fmt.Println(a) // wrong', 'slog.Info(a) // right'), 'a.go << fmt.Println(b)', 'a.go << slog.Info(b)'],
    [
      block('py', '# Use `clock.now()` instead of `time.time()`', 'a = clock.now()'),
      'a.py << time.time()',
      'a.py << clock.now()',
    ],
    [block('sh', 'cp -f a b  # NOT: cp a b'), 'cp one two', 'cp -f one two'],
  ]);

  givesNoCheck([
    block('ts', '// ❌ Bad', 'const user = loadUser(id);'),
    block('go', '// Bad', 'fmt.Println(err)', '// Good', 'fmt.Println(wrap(err))'),
    `${block('ts', '// ❌ Bad', "import { Card } from 'big-kit';")}\n\nThe theme comes from 'big-kit'.`,
    block('py', "# Don't call `close()` here", 'pool.release()'),
  ]);

  test('give only reminders', async () => {
    const checks = await checksOf(`${WRONG_IMPORT}\n\n${block('py', '# Never use `os.system()`', 'run(a)')}`);
    expect(checks.map(({ reminder }) => reminder)).toEqual([true, true]);
  });
});
