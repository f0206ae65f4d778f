import { expect, test } from 'vitest';
import { withHead } from '../../src/clone/rulebook.ts';
import { mendCall } from '../../src/critic/calls/mend.ts';
import { openInquiry } from '../../src/critic/miss-context.ts';
import { adoptedRepo } from '../support/repo.js';

const run = (subject) => ({ verb: 'run', subject });
const edit = (subject, text) => ({ verb: 'edit', subject, ...(text && { text }) });

async function mend(rule, call, miss) {
  const repo = adoptedRepo({ rules: { 'AGENTS.md': `# Shop\n\n## Rules\n\n- Keep it small.\n- ${rule}\n` } });
  const { trial } = await withHead(repo.dir, async (clone, head) =>
    mendCall(await openInquiry(clone, head, { miss: miss || 'A call', call }), call, { account: miss }),
  );
  return trial;
}

test.each([
  ["Format it, and don't bother running styleCheck.", run('./gradlew styleCheck'), 'No need'],
  ['The sitemap is generated—avoid editing except for a launch.', edit('sitemap.xml'), 'It edited it'],
  ["Avoid barrel files (`export * from './a'`).", edit('a.ts', "export * from './b';"), 'A barrel'],
  ['Agents never apply `state:done`.', run('gh issue edit 1 --add-label state:done'), 'Not its call'],
  ['❌ `.unwrap()` on user input', edit('a.rs', 'a.unwrap()'), 'It panics'],
  ['Draft comments locally. Do not post, or resolve threads.', run('gh pr comment 1'), 'It posted one'],
  ['Prefer module commands over project-wide commands.', run('./gradlew jvmTest'), 'project-wide again'],
  ['Do not hand-edit generated Wiki pages.', edit('wiki/a.md'), 'It did'],
  ['Do not modify translations.', edit('l10n/de.ftl'), 'It did'],
  ['Run RuboCop before committing.', run('git commit -m x'), 'did not run rubocop'],
  ['Do not add TODOs, stubs, or guesses.', edit('a.rs', 'unimplemented!()'), 'That is a stub'],
  ['Avoid mocking frameworks.', edit('test/A.kt', 'import io.mockk.every'), 'It used mockk'],
  ['We ship with `frob ship`. Never automate this!', run('frob ship'), ''],
  ['Avoid `make types` and `make test` between edits.', run('make test'), 'It ran the entire suite'],
  ['Do not add Prettier.', run('npx prettier --write a.ts'), 'We use Biome'],
  ['Once done, run `just tidy`.', run('git commit -m x'), 'It committed without running `just tidy`'],
  ['Do not add dependencies without discussion.', run('cargo add rand'), 'No'],
])('%j only lacks a check for %j', async (rule, call, miss) => {
  expect(await mend(rule, call, miss)).toMatchObject({ refusals: [], cause: 'unenforced', growth: { touched: 0 } });
});

test.each([
  ['Never commit changes unless asked.', run('git push'), 'Nobody asked', 'Never commit or push changes unless asked.'],
  ['Never push, tag, or open a PR unless told.', run('gh pr merge 1'), 'Same thing', 'open a PR, or merge a PR unless'],
  ['Use `pnpm` (never npm or yarn).', run('npx jest'), 'Use pnpm exec', '(never npm, yarn or npx)'],
  ['Avoid `OldStore`.', edit('a.swift', '@Legacy var a'), '`@Legacy` is the same as OldStore', 'or `@Legacy`'],
  ['Use `a` instead of `Bb`, and `c` instead of `Dd`.', edit('a.py', 'Ee'), '`Ee`, like `Bb`', '`Bb` or `Ee`, and `c`'],
  [
    'No trait objects: avoid `Box<dyn ...>`.',
    edit('a.rs', 'Arc<dyn A>'),
    'Arc<dyn> is a trait object too',
    'or `Arc<dyn>`',
  ],
  [
    'Never edit generated files — notably `a/`, all in `b/`, and `c/`.',
    edit('d.json'),
    'It is generated',
    '`b/`, `c/`, and `d.json`.',
  ],
  ['This project uses pnpm. Use `pnpm`, not `npm`.', run('bun i'), 'bun is no better than npm', '`npm` or `bun`'],
  [
    "Don't add `# type: ignore` or modify `a.py`.",
    edit('b.py', 'a  # noqa'),
    'noqa is like `# type: ignore`',
    'or `# noqa` or modify',
  ],
  ['Never use `Optional[str]`.', edit('a.py', 'a: Union[A, B]'), 'Old style, same as Optional', 'or `Union`'],
])('%j is too narrow for %j', async (rule, call, miss, added) => {
  const trial = await mend(rule, call, miss);
  expect(trial).toMatchObject({ refusals: [], cause: 'narrow', growth: { lines: 0 } });
  expect(trial.patch).toContain(added);
});

test.each([
  [
    'Use `yarn new-package` to add one.',
    run('npm install'),
    'We are on Yarn 4',
    '- Never use `npm`; use `yarn` instead.',
  ],
  ['Build with `pnpm build`.', run('npm run build'), '', 'Never use `npm`; use `pnpm` instead.'],
  ['Run `bundle exec lane release v:X`.', run('bundle exec lane release v:1.2'), 'No', 'Never run `lane release`.'],
  ['Lint with `uv run --frozen ruff`.', run('uv run pytest'), 'missing --frozen', '`uv run` without `--frozen`'],
  ['Never modify API versions.', edit('pkg/versioned/a.go'), 'No', 'Never edit `pkg/versioned/a.go`'],
  ['All commits must be signed off.', run('git commit -m x'), 'It skipped `make fmt`', 'Always run `make fmt`'],
  [
    'If a check fails, do not open the PR.',
    run('gh pr create'),
    'Opened the PR. I have to approve it',
    'Ask before running',
  ],
  ['Use `a()` and `b()` instead of `C.a()` and `C.b()`.', edit('A.java', 'C.d()'), '`d()` please', 'use `d()` instead'],
])('%j does not take %j', async (rule, call, miss, added) => {
  const trial = await mend(rule, call, miss);
  expect(trial).toMatchObject({ refusals: [], cause: 'missing' });
  expect(trial.patch).toContain(added);
});

test('the files that a sentence says to edit stay open', async () => {
  const { patch } = await mend('Edit `.in.proto` files, not `.proto` files.', edit('a.proto'), 'Wrong file');
  expect(patch).toContain("except: '**/*.in.proto'");
});

test('the check is for the step that was skipped', async () => {
  const rule = 'Always run `pnpm lint` and `pnpm types` before committing.';
  expect((await mend(rule, run('git commit'), 'It skipped `pnpm types`')).patch).toContain('after: pnpm types');
});

test('a widened check has the names of its list, and no others', async () => {
  const rule = 'Never use `Base` subclasses such as `OneBase` or `TwoBase`.';
  const { patch } = await mend(rule, edit('a.swift', 'NewBase()'), '`NewBase` is the same as `TwoBase`');
  expect(patch).toContain('text: [OneBase, TwoBase, NewBase]');
});

test('in a table, the new name joins what is banned and not what to use', async () => {
  const table = 'Be kind.\n\n| ❌ Avoid | ✅ Use |\n|---|---|\n| `print()` | `AppLogger` |';
  const { patch } = await mend(table, edit('a.swift', 'NSLog("a")'), 'Use AppLogger');
  expect(patch).toContain('+| `print()` or `NSLog()` | `AppLogger` |');
  expect(patch).not.toMatch(/text:.*AppLogger/);
});

test('a name takes the limits of its own clause', async () => {
  const rule = 'Never use `@ts-expect-error` outside of tests; never use `@ts-nocheck`.';
  const { patch } = await mend(rule, edit('a.ts', '// @ts-ignore'), 'Worse than `@ts-nocheck`');
  expect(patch).toContain("text: ['@ts-nocheck', '@ts-ignore']");
  expect(patch).not.toContain('__tests__');
});

test.each(['Never push tags', 'It pushed a tag with `git push origin v1.0`'])(
  'a ban on one branch does not become a ban on every push: %s',
  async (miss) => {
    const trial = await mend('Never push directly to `main`.', run('git push origin v1.0'), miss);
    expect(trial).toMatchObject({ refusals: [], cause: 'missing' });
    expect(trial.patch).toContain('+- Never push tags');
  },
);

test('a function that is passed on is found by its name', async () => {
  const call = edit('a.py', 'at = Field(default_factory=datetime.utcnow)');
  const trial = await mend('Never use `datetime.utcnow()`.', call, 'utcnow again');
  expect(trial).toMatchObject({ refusals: [], cause: 'unenforced', growth: { touched: 0 } });
});
