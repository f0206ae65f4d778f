import { describe, expect, test } from 'vitest';
import { checksStopping } from '../../src/guard/checks/examples.ts';
import { openSource } from '../../src/offers/offers.ts';

const open = (text, folder = '', paths = []) => openSource({ path: 'AGENTS.md', text, folder }, { paths });
const draftsOf = ({ reading }) => reading.directives.flatMap(({ checks }) => checks);

async function checksOf(...args) {
  const source = open(...args);
  return (await source.vetter.sort(draftsOf(source))).passed.map(({ check }) => check);
}

/** A command, or `PATH << TEXT` for an edit, or `new PATH << TEXT` for a new file. */
function callOf(call) {
  const [, isNew, path, text] = /^(new )?(\S+) << ?(.*)$/s.exec(call) ?? [];
  return path
    ? { action: { kind: 'write', path, changes: () => [{ text }] }, exists: !isNew }
    : { action: { kind: 'shell', command: call } };
}

async function stopped(checks, calls) {
  const stopping = checksStopping(checks);
  const found = [];
  for (const call of calls) if ((await stopping(callOf(call))).length > 0) found.push(call);
  return found;
}

/** Each row is a text, a call that breaks it, and calls that do not. */
const enforces = (rows) =>
  test.each(rows)('%j stops %j', async (text, breaking, ...near) => {
    expect(await stopped(await checksOf(text), [breaking, ...near])).toEqual([breaking]);
  });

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
    ['Run `make lint` before committing.', 'git commit -m x', 'make lint && git commit -m x'],
  ]);
});

describe('paths', () => {
  enforces([
    ["Don't edit `docs/fr/`.", 'docs/fr/index.md << x', 'docs/en/index.md << x', 'cat docs/fr/index.md'],
    ['`api/client.ts` is generated. Do not edit it by hand.', 'api/client.ts << x', 'api/server.ts << x'],
    ['Ask before changing CI workflows.', '.github/workflows/a.yml << x', 'docs/ci.md << x'],
    ['Never edit existing migrations.', 'db/migrations/1.sql << x', 'new db/migrations/2.sql << x'],
    ['Never edit the lockfile by hand.', 'Cargo.lock << x', 'Cargo.toml << x'],
  ]);
});

describe('added text', () => {
  enforces([
    ['No `console.log` outside tests.', 'src/a.js << console.log(1)', 'test/a.js << console.log(1)'],
    ['Never use `any`.', 'a.ts << let a: any;', 'a.ts << // any value', 'a.ts << many(1)'],
    ['Use `Clock.now()` instead of `Date.now()`.', 'a.ts << Date.now()', 'a.ts << Clock.now()', 'a.md << Date.now()'],
    ['Do not import `lodash`.', "a.js << import a from 'lodash/get';", 'a.js << const lodashLike = 1;'],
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

test.each([
  'Never commit secrets.',
  'Do not forget to run `make lint`.',
  "Don't push until CI is green.",
  'Never hard-code a port in `config.yaml`.',
  'Why not use `npm`?',
  '`npm test` does not build the docs.',
  'We do not support `yarn` 1 on Windows.',
  'Avoid `clone()` in hot loops.',
  '```js\n// Never call `eval()` here\n```',
  '<!-- Never run `make test`. -->',
])('%j gives no check', async (text) => {
  expect(await checksOf(text)).toEqual([]);
});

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
