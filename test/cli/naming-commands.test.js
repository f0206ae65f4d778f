import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, must, temporaryFolder } from '../support/machine.js';
import { adoptedRepo } from '../support/repo.js';

/** Puts the package in `holder`, as a package manager lays it out. Returns its bin. */
function place(repo, holder, folder) {
  cpSync(dirname(BIN), repo.path(`${holder}/${folder}/dist/runtime`), { recursive: true });
  const bin = repo.path(`${holder}/${folder}/dist/runtime/ruleseal.cjs`);
  repo.write({ [`${holder}/node_modules/.bin/ruleseal`]: { link: bin } });
  return bin;
}

const advice = (repo, bin, options) => /run `(.+ install)`/i.exec(repo.run(bin, ['status'], options).output)[1];

test.each([
  ['npm, Yarn 1 or bun', 'web', 'node_modules/ruleseal', 'web/node_modules/.bin/ruleseal install'],
  ['pnpm', '.', 'node_modules/.pnpm/ruleseal@file+x/node_modules/ruleseal', 'node_modules/.bin/ruleseal install'],
  ['no package manager', 'my tools', 'ruleseal', "node 'my tools/ruleseal/dist/runtime/ruleseal.cjs' install"],
])(
  'with %s, the command that attaches the gate works as typed, and later ones use git',
  (_, holder, folder, expected) => {
    const repo = adoptedRepo();
    const bin = place(repo, holder, folder);
    const env = { PATH: `${repo.path(`${holder}/node_modules/.bin`)}:${repo.env.PATH}` };
    expect(advice(repo, bin, { env })).toBe(expected);
    must(repo.run('sh', ['-c', advice(repo, bin, { cwd: '.agents' })], { cwd: '.agents' }));
    const { next } = repo.run(bin, ['approvers', 'nope', '--json'], { env }).json.error;
    expect(next).toContain('`git ruleseal approvers --help`');
    expect(must(repo.run('sh', ['-c', /`(.+)`/.exec(next)[1]]))).toContain('type `git ruleseal` in place of');
  },
);

test("from npx's cache it names the source, and never a login or the bare name", () => {
  const repo = adoptedRepo();
  const bin = place(repo, '_npx/1', 'node_modules/ruleseal');
  const from = (ruleseal) =>
    advice(repo.write({ '_npx/1/package.json': JSON.stringify({ dependencies: { ruleseal } }) }), bin);
  expect(from('github:team/ruleseal')).toBe('npx github:team/ruleseal install');
  expect(from('file:../../a.tgz')).toBe(`npx file:${repo.path('a.tgz')} install`);
  for (const source of ['git+https://me:hunter2@example.com/r.git', '^1.0.0', 'npm:ruleseal'])
    expect(from(source)).toBe('_npx/1/node_modules/.bin/ruleseal install');
});

test('on PATH, it is just ruleseal', () => {
  const repo = adoptedRepo();
  const folder = temporaryFolder();
  must(repo.run('ln', ['-s', BIN, join(folder, 'ruleseal')]));
  expect(advice(repo, BIN, { env: { PATH: `${folder}:${repo.env.PATH}` } })).toBe('ruleseal install');
});
