import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { makeKey } from '../support/keys.js';
import { BIN, must, run, temporaryFolder } from '../support/machine.js';
import { makeRepo, Repo } from '../support/repo.js';
import { runInTerminal } from '../support/terminal.js';
import { blocks } from './pages.js';

const PASSPHRASE = 'a passphrase';
/** What a reader types at each question. Enter takes the default. */
const ANSWERS = [
  [/passphrase[^\n]*: $/i, PASSPHRASE],
  [/\[y\/N[^\n]*\] $/, 'y'],
  [/\[a\]pprove[^\n]* $/i, 'a'],
  [/\]: $/, ''],
];

let repo;
let env;
beforeAll(() => {
  const folder = temporaryFolder();
  cpSync(dirname(BIN), join(folder, 'package/dist/runtime'), { recursive: true });
  must(run('tar', ['-czf', 'ruleseal.tgz', 'package'], { cwd: folder }));
  // npx stands in for the download alone. test/setup/install-routes.test.js runs the real one.
  const npx = `#!/bin/sh\nshift\n[ "$1" != init ] || set -- "$@" --from ${folder}/ruleseal.tgz\nexec node ${BIN} "$@"\n`;
  const programs = new Repo(join(folder, 'bin')).write({ npx, ruleseal: `#!/bin/sh\nexec node ${BIN} "$@"\n` });
  repo = makeRepo();
  repo.commitUnchecked({ 'AGENTS.md': '# Rules\n\n- Use pnpm, not npm.\n', 'CLAUDE.md': '@AGENTS.md\n' });
  repo.write({ '../reviewer.pub': makeKey('reviewer@example.com').publicKey });
  cpSync(repo.path('../reviewer.pub'), join(repo.home, 'reviewer.pub'));
  env = { ...repo.env, PATH: `${programs.dir}:${repo.env.PATH}` };
});

const linesOf = (page) => blocks(page, 'sh').flatMap((block) => block.split('\n'));

/** Types each line at a terminal, and returns what each printed. Only `explain` and `boundary` may end in a verdict. */
async function follow(lines, { dir } = repo) {
  const outputs = [];
  for (const line of lines) {
    const id = /\b[\da-f]{8}\b/.exec(outputs.at(-1) ?? '')?.[0];
    const typed = line.replace('7c21a9e0', id);
    const { status, output } = await runInTerminal('sh', ['-c', typed], { cwd: dir, env, standing: ANSWERS });
    expect(/ (?:explain|boundary) /.test(line) ? [0, 1, 3] : [0], `${typed}\n${output}`).toContain(status);
    outputs.push(output);
  }
  return outputs.join('');
}

test('the README leads from nothing to an enforced rule', async () => {
  expect(await follow(linesOf('README.md'))).toMatch(/NEVER[\s\S]*Use pnpm, not npm/);
});

test("the maintainer's page goes on from there", async () => {
  const [init, commit, ...rest] = linesOf('docs/maintainer.md');
  expect([init, commit]).toEqual(linesOf('README.md').slice(0, 2));
  await follow(rest);
  expect(repo.git('show', 'HEAD:.ruleseal/allowed_signers')).toContain('reviewer@example.com');
});

test("a developer's proposal is signed by a reviewer", async () => {
  const clone = repo.clone();
  await follow(linesOf('docs/developer.md'), clone);
  repo.git('pull', '-q', clone.dir);
  await follow(linesOf('docs/reviewer.md'));
  expect(repo.git('show', 'HEAD:AGENTS.md')).toMatch(/make deploy[\s\S]*adding a dependency/);
  expect(repo.ruleseal('explain', '--command', 'make deploy').status).toBe(1);
});

test.each(['commands', 'configuration', 'reference', 'boundaries'])('the commands of %s.md run', async (page) => {
  expect(await follow(linesOf(`docs/${page}.md`).filter((line) => !line.includes('--allow')))).not.toBe('');
});
