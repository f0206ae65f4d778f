import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { must, PROJECT } from '../support/machine.js';
import { adoptedRepo, makeRepo } from '../support/repo.js';

const SCRIPT = `
  import { checkBoundary, checkStaged, verify } from ${JSON.stringify(pathToFileURL(join(PROJECT, 'dist/index.js')))};
  const cwd = process.argv[1];
  const { verdict } = await checkBoundary('delete the database', { cwd });
  const [history, staged] = [await verify({ since: 'HEAD^', cwd }), await checkStaged({ cwd })];
  console.log(JSON.stringify([verdict, history.passed, staged.changes.map(({ path }) => path)]));`;

let repo;
let other;
beforeAll(() => {
  repo = adoptedRepo({
    rules: { 'soul.md': '## Boundaries\n\n- NEVER delete the database\n' },
    files: { 'src/a.js': '' },
  });
  repo.commitUnchecked({ 'AGENTS.md': 'Unsigned.\n' });
  copyFileSync(repo.stage({ 'CLAUDE.md': 'a\n' }).path('.git/index'), repo.path('.git/next-index.lock'));
  repo.stage({ 'CLAUDE.md': null, 'GEMINI.md': 'b\n' });
  other = makeRepo();
  other.commitUnchecked({ a: '1' });
  other.commitUnchecked({ a: '2' });
});

const ask = (from, env) =>
  JSON.parse(must(from.run(process.execPath, ['--input-type=module', '-e', SCRIPT, repo.path('src')], { env })));

test("the library judges the repository at cwd, whatever another repository's hook has set", () => {
  for (const env of [{ GIT_DIR: other.path('.git'), GIT_WORK_TREE: other.dir }, { GIT_INDEX_FILE: '.git/index' }]) {
    expect(ask(other, env)).toEqual(['NEVER', false, ['GEMINI.md']]);
  }
});

test("a hook's temporary index still reaches checkStaged", () => {
  expect(ask(repo, { GIT_DIR: '.git', GIT_INDEX_FILE: '.git/next-index.lock' })).toEqual([
    'NEVER',
    false,
    ['CLAUDE.md'],
  ]);
});
