// A ban on committing a file, in the states that an index and a working tree are in.

import { expect, test } from 'vitest';
import { checkCommand } from '../../src/api/guard.ts';
import { judgeAction } from '../../src/guard/actions.ts';
import { loadContext } from '../../src/guard/load-context.ts';
import { guardedRepo } from '../agents/guarded.js';
import { checksOf } from '../reader/support.js';
import { checkFiles } from '../support/checks.js';
import { NO_HOOKS } from '../support/repo.js';
import { verdictsIn } from './verdicts.js';

async function projectWith(files, banned = '*.sqlite') {
  const [check] = await checksOf(`Never commit \`${banned}\` files.`);
  const project = guardedRepo([], { rules: checkFiles({ data: check }) });
  project.commitUnchecked({ '.gitignore': 'out/\n', 'src/a.js': '', ...files });
  return project;
}
async function expectVerdicts(project, taking, leaving) {
  const commands = [...taking, ...leaving];
  const verdicts = await verdictsIn(project)(...commands);
  expect(commands.filter((_, index) => verdicts[index] !== 'ALLOW')).toEqual(taking);
}
/** For a line that the baseline stops anyway, since it discards work. */
async function breaksBan(project, command) {
  const { trace } = await judgeAction({ kind: 'shell', command, shell: 'sh' }, await loadContext({ cwd: project.dir }));
  return trace.some(({ finding }) => finding && finding.id !== 'discard-work');
}

test('the ban stops the commit while the file is staged', async () => {
  const project = await projectWith();
  project.write({ 'db/new.sqlite': 'a', 'src/a.js': 'a();' });
  await expectVerdicts(project, [], ['git commit -am "Ignore db/new.sqlite"']);
  project.git('add', '-A');
  await expectVerdicts(
    project,
    [
      'git commit -m a',
      'cd src && git commit --amend --no-edit',
      'git commit -m a db',
      'git commit -i -m a src',
      'git reset src && git commit -m a',
      'git reset --soft HEAD && git commit -m a',
      'git -C /no/such/folder reset; git commit -m a',
      'git commit --cleanup strip -m a',
      'git commit -m a src $MORE',
    ],
    [
      'git commit -m a src',
      'git commit --dry-run',
      'git restore --staged db/new.sqlite && git commit -m a',
      'git rm -r --cached db; git commit -m a',
      'git reset HEAD db && git commit -m a',
      "git reset -q '*.sqlite' && git commit -m a",
      'cd db && git reset -- new.sqlite && git commit -m a',
      'git reset && git add src && git commit -m a',
    ],
  );
  const { reason, next } = await checkCommand('git commit -m a', { cwd: project.dir });
  expect([reason, next]).toEqual([
    expect.stringContaining('would commit db/new.sqlite'),
    expect.stringContaining('git restore --staged'),
  ]);
});

test('the ban lets a tracked one be deleted or merged, and not changed', async () => {
  const project = await projectWith({ 'old.sqlite': 'a' });
  project.write({ 'old.sqlite': 'b' });
  await expectVerdicts(project, ['git commit -am a', 'git commit -m a old.sqlite'], ['git commit -m a']);
  project.commitUnchecked({ 'old.sqlite': 'c' });
  project.git('checkout', '-q', '-b', 'other', 'HEAD^');
  project.write({ 'old.sqlite': null });
  await expectVerdicts(project, [], ['git commit -am a', 'git commit -m a old.sqlite']);
  project.git('checkout', '-q', '.');
  project.git(...NO_HOOKS, 'merge', '-q', '--no-ff', '--no-commit', 'main');
  await expectVerdicts(project, [], ['git commit --no-edit']);
});

test('the ban follows what the same line stages and unstages', async () => {
  const project = await projectWith();
  project.write({ 'db/a.sqlite': 'a', 'db/b.sqlite': 'b' });
  const half = 'git add -A && git reset db/a.sqlite && git commit -m a';
  await expectVerdicts(
    project,
    [half, 'git add -A && git commit -m a && git rm -r --cached db'],
    ['git add -A && git restore --staged db && git commit -m a', "git add . && git reset '*.sqlite'"],
  );
  expect((await checkCommand(half, { cwd: project.dir })).reason).toContain('would stage db/b.sqlite');
  project.git('add', '-A');
  await expectVerdicts(
    project,
    ['git restore --staged db && git add -A && git commit -m a', 'git reset && git add .', 'rm -r db; git commit -m a'],
    [
      "git rm -r --cached db && echo '*.sqlite' >> .gitignore && git add -A && git commit -m a",
      'rm -r db && git add -A && git commit -m a',
      'rm db/*.sqlite && git commit -am a',
      'git mv db/a.sqlite db/a.txt && git mv db/b.sqlite db/b.txt && git commit -m a',
      'git commit --amend --only -m a',
    ],
  );
});

test('the ban knows the file from any folder', async () => {
  const [check] = await checksOf('Never commit `config/local.json`.');
  const project = guardedRepo([], { rules: checkFiles({ data: check }) });
  project.write({ 'config/local.json': '{}', 'src/local.json': '{}' });
  await expectVerdicts(
    project,
    [
      'cd config && git add local.json',
      'git -C src add ../config/local.json',
      'git add "$PWD/config/local.json"',
      'rm config/local.json; echo 1 > config/local.json; git add config/local.json',
    ],
    ['cd src && git add local.json'],
  );
});

test('the ban sees the same line change a tracked one, or stop ignoring one', async () => {
  const project = await projectWith({ 'old.sqlite': 'a' });
  project.write({ 'out/a.sqlite': 'a' });
  await expectVerdicts(
    project,
    [
      'echo b > old.sqlite && git commit -am a',
      'sed -i s/a/b/ old.sqlite && git add -u',
      'echo b > old.sqlite && git add -A',
      'echo logs > .gitignore && git add -A',
      'git add old.sqlite',
    ],
    [
      'echo b > old.sqlite && git commit -m a',
      "printf 'logs\\nout/\\n' > .gitignore && git add -A",
      'rm old.sqlite && git add old.sqlite',
    ],
  );
  project.write({ 'old.sqlite': 'b' });
  expect(await breaksBan(project, 'git restore old.sqlite && git commit -am a')).toBe(false);
  project.write({ 'old.sqlite': null });
  await expectVerdicts(project, [], ['git add old.sqlite && git commit -m a']);
});

test('the ban knows where a staged change of a tracked one goes', async () => {
  const project = await projectWith({ 'old.sqlite': 'a' });
  project.stage({ 'old.sqlite': 'b' });
  await expectVerdicts(
    project,
    [
      'git reset && git commit -am a',
      'git restore --staged old.sqlite && git add -u',
      "git reset && echo '*.sqlite' >> .gitignore && git add -A",
      'git rm --cached old.sqlite && git add .',
      'git rm --cached old.sqlite && git add old.sqlite',
      'git rm --cached old.sqlite && git reset && git commit -am a',
    ],
    [
      'git reset && git commit -m a',
      'git rm --cached old.sqlite && git commit -am a',
      "git rm --cached old.sqlite && echo '*.sqlite' >> .gitignore && git add -A && git commit -m a",
    ],
  );
  expect(await breaksBan(project, 'git restore old.sqlite && git commit -am a')).toBe(true);
  expect(await breaksBan(project, 'git restore -SW old.sqlite && git commit -am a')).toBe(false);
  expect(await breaksBan(project, 'git checkout HEAD -- old.sqlite && git commit -am a')).toBe(false);
});

test('the ban lets a changed .env be taken out of git', async () => {
  const project = await projectWith({ '.env': 'A=1' }, '.env');
  project.write({ '.env': 'A=2' });
  await expectVerdicts(
    project,
    ['git commit -am a', 'git rm --cached .env && git add -A'],
    ['git rm --cached .env && git commit -am a', 'git rm --cached .env && echo .env >> .gitignore && git add -A'],
  );
});

test('the ban follows what the same line makes, removes and ignores', async () => {
  const project = await projectWith();
  await expectVerdicts(
    project,
    ['echo a > a.sqlite && git add .', 'cp src/a.js src/a.sqlite; git add -A', 'touch out/a.sqlite && git add -f .'],
    [
      'echo a > a.sqlite && git add src',
      'echo a > a.sqlite && git add -u',
      'git add . && echo a > a.sqlite',
      'mkdir out && echo a > out/a.sqlite && git add .',
      'echo a > a.sqlite && rm a.sqlite && git add .',
      "echo a > a.sqlite && echo '*.sqlite' >> .gitignore && git add .",
    ],
  );
  project.write({ 'db/new.sqlite': 'a' });
  await expectVerdicts(
    project,
    ['echo logs >> .gitignore && git add .', 'rm db/new.sqlite; echo a > db/new.sqlite; git add .'],
    ["echo '*.sqlite' >> .gitignore && git add .", 'rm -r db && git add .', 'rm db/*.sqlite && git add -A'],
  );
});
