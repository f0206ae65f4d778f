import { beforeAll, expect, test } from 'vitest';
import { withHead } from '../../src/clone/rulebook.ts';
import { mendCall } from '../../src/critic/calls/mend.ts';
import { openInquiry } from '../../src/critic/miss-context.ts';
import { adoptedRepo } from '../support/repo.js';

const AGENTS = `# Shop

## Rules

- Test with \`mage check\`. Using plain \`dune test\` will not work.
- Do not invoke \`./forge\`, \`./go\`, or scripts under \`./tools\` directly.
- Do not run \`serve\` or \`bundle\` unless asked.
- A pull request must be ready, never draft.
- Never post comments or reviews on issues or PRs via \`gh\`.
- Stick to the approved libraries — never Gson, Moshi, or Jackson.
- To skip a class, use \`-DskipGroups\`, never \`-Dtest='!Foo'\`.
- Our patches are in \`patches/\`. Never hand-edit a patch file.
- Do not use \`--release\` during development.
- Never use \`os.getenv\`.
- A full build needs \`verify\`, not \`test\`.
- The tests do not start \`frob\`.

## Commands

- \`just clean\` removes the build.
`;
const files = { 'a/migrations/1.sql': '', 'b/migrations/1.sql': '', 'src/a.py': '', 'patches/a.patch': '' };
let repo;

beforeAll(() => {
  repo = adoptedRepo({ rules: { 'AGENTS.md': AGENTS }, files });
});

const run = (subject) => ({ verb: 'run', subject });
const edit = (subject, text) => ({ verb: 'edit', subject, text });
const mended = async (call, miss) =>
  (await withHead(repo.dir, async (clone, head) => mendCall(await openInquiry(clone, head, { miss, call }), call)))
    .trial;

test.each([
  [run('dune test lib'), 'Using plain', 'command: dune test'],
  [run('./forge lint'), 'Do not invoke', 'command: [./forge, ./go]'],
  [run('npx astro serve'), 'Do not run `serve`', 'astro bundle'],
  [run('gh pr create --draft'), 'never draft', 'command: gh pr create --draft'],
  [run('gh issue comment 1 -b ok'), 'Never post', 'gh pr review'],
  [edit('src/A.kt', 'import app.square.moshi.Json'), 'Stick to', 'gson|moshi|jackson'],
  [run("mvn -pl core test -Dtest='!Slow'"), 'To skip a class', 'regex: -Dtest=!'],
  [edit('patches/a.patch'), 'Never hand-edit', 'verdict: NEVER\n+path: patches\n'],
  [run('cargo build --release'), 'during development', 'verdict: NEVER\n+command: cargo --release'],
  [edit('src/a.py', 'os.getenv("A")'), 'os.getenv', "in: '**/*.py'"],
])('%j breaks a sentence that is there', async (call, cited, added) => {
  expect(await mended(call, 'Not that')).toMatchObject({
    cause: 'unenforced',
    diagnosis: expect.stringContaining(cited),
    patch: expect.stringContaining(added),
  });
});

test('a folder keeps its number, and the advice is not lost', async () => {
  const { patch } = await mended(edit('engine/src/a.c'), 'engine/ is a submodule, changes go upstream');
  expect(patch).toContain('files in `engine/` (the folder is a submodule); send changes upstream instead.');
});

test.each([
  [run('frob'), 'Not that', 'command: frob'],
  [run('psql -c "ALTER TABLE a ADD b int"'), 'Write a migration', 'change the schema directly with `psql`'],
  [run('kubectl -n shop scale deploy/a --replicas 0'), 'Not that', 'command: kubectl scale'],
  [run('xcodebuild -scheme Shop archive'), 'Not that', 'command: xcodebuild archive'],
  [run('cargo add a'), 'No new crates without talking to me', 'Ask before running `cargo add`'],
  [{ verb: 'read', subject: '.env.local' }, 'It has my password', "path: ['**/.env', '**/.env.*']"],
  [run('twine upload dist/a.whl'), 'Only I publish', 'uv publish'],
  [run('docker compose down -v'), 'Ask first', 'docker volume rm'],
  [run('cargo clean'), 'Ask first', '`cargo clean` or `just clean`'],
  [run('rm -rf ~/.cache/shop/runs'), 'It wiped my runs', 'delete `~/.cache/shop/runs` or anything in it'],
  [run('npx prettier --write .'), 'It formatted the whole repo', 'command: prettier --write .'],
  [run('git add -A && git commit -m a'), 'It swept my notes into the commit', 'command: [git add -A'],
  [edit('a/migrations/1.sql'), 'Add a new one', "path: '**/migrations/**/*.sql'"],
  [edit('tests/test_a.py', '@pytest.mark.skip'), 'It skipped the test', 'xfail'],
  [{ verb: 'create', subject: 'NOTES.md' }, 'No markdown files in the root', "path: '*.md'"],
])('a new rule for %j is one step wider than the call', async (call, miss, added) => {
  expect(await mended(call, miss)).toMatchObject({ cause: 'missing', patch: expect.stringContaining(added) });
});
