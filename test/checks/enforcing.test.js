import { beforeAll, describe, expect, test } from 'vitest';
import { checkCommand, checkPath } from '../../src/api/guard.ts';
import { answer, before, callRegistered, decisionsOf, guardedRepo, outcomeOf } from '../agents/guarded.js';
import { checksOf } from '../reader/support.js';
import { checkFiles } from '../support/checks.js';
import { NO_HOOKS } from '../support/repo.js';
import { verdictsIn } from './verdicts.js';

const CHECKS = checkFiles({
  pnpm: { rule: 'Use pnpm, not npm.', command: 'npm', instead: 'Use `pnpm`.', stops: 'npm i' },
  japanese: { rule: "Don't edit `docs/ja`.", path: 'docs/ja', instead: 'Run `make ja`.', stops: 'docs/ja/a.md' },
  log: { rule: 'No console.log outside tests.', regex: 'console\\.log\\(', except: 'test', stops: 'console.log(1)' },
  lint: { rule: 'Lint before you push.', command: 'git push', after: 'pnpm lint', stops: 'git push' },
  amend: { rule: 'Avoid amending.', reminder: true, command: 'git commit --amend', stops: 'git commit --amend' },
  main: { rule: 'Never merge on main.', command: 'git merge', branch: 'main', stops: 'git merge a' },
});

const patch = (path, text) => `*** Begin Patch\n*** Add File: ${path}\n+${text}\n*** End Patch`;
const session = (id) => ({ session_id: id, sessionId: id, conversation_id: id });
// For each agent: the words of its hook, its shell call, and its call that writes a file.
const AGENTS = {
  claude: [(command) => before('Bash', { command }), (file_path, content) => before('Write', { file_path, content })],
  codex: [
    (command) => before('Bash', { command }),
    (path, text) => before('apply_patch', { command: patch(path, text) }),
  ],
  gemini: [
    (command) => before('run_shell_command', { command }),
    (file_path, content) => before('write_file', { file_path, content }),
  ],
  'copilot preToolUse': [
    (command) => ({ toolName: 'bash', toolArgs: JSON.stringify({ command }) }),
    (path, file_text) => ({ toolName: 'create', toolArgs: JSON.stringify({ path, file_text }) }),
  ],
  cursor: [(command) => before('Shell', { command }), (file_path, content) => before('Write', { file_path, content })],
  muse: [(command) => before('bash', { command }), (path, content) => before('write_file', { path, content })],
  opencode: [(command) => before('bash', { command }), (filePath, content) => before('write', { filePath, content })],
  pi: [(command) => before('bash', { command }), (path, content) => before('write', { path, content })],
};
const [bash, write] = AGENTS.claude;

let repo;
beforeAll(() => {
  repo = guardedRepo(['claude'], { rules: CHECKS });
  repo.commitUnchecked({ 'src/old.js': 'console.log("old");\nrun();\n' });
});

test.for(Object.entries(AGENTS))('all four kinds and reminders bind %s', async ([words, [shell, edit]]) => {
  const steps = [
    [shell('npm i'), /Use pnpm, not npm\..*AGENTS\.md.*Use `pnpm`/],
    [shell('git push')],
    [edit('docs/ja/a.md', 'a'), /Don't edit.*Run `make ja`/],
    [shell('git push')],
    [edit('src/a.js', 'console.log(1);'), /No console\.log/],
    [edit('test/a.js', 'console.log(1);')],
    [shell('git push'), /has not run since the last edit.*Run `pnpm lint` first/],
    [shell('pnpm lint')],
    [shell('git push')],
    [shell('git commit --amend'), /Avoid amending.*make the same call again/],
    [shell('git commit --amend')],
  ];
  for (const [payload, reason] of steps) {
    const json = await answer(repo, words, { ...payload, ...session(words) });
    expect(outcomeOf(json), JSON.stringify([payload, json])).toBe(reason ? 'denied' : 'passed');
    if (reason) expect(JSON.stringify(json)).toMatch(reason);
  }
  expect(decisionsOf(repo).slice(-2)).toMatchObject([
    { verdict: 'ASK_FIRST', outcome: 'denied', rule: 'Avoid amending.' },
    { verdict: 'ALLOW', outcome: 'passed', rule: 'Avoid amending.' },
  ]);
});

describe('a reminder', () => {
  const call = async (payload, id) => outcomeOf(await answer(repo, 'claude', { ...payload, session_id: id }));

  test('holds again for another call, and after the next prompt', async () => {
    expect(await call(bash('git commit --amend'), 'r1')).toBe('denied');
    expect(await call(bash('git commit --amend -m other'), 'r1')).toBe('denied');
    await call({ hook_event_name: 'UserPromptSubmit' }, 'r1');
    expect(await call(bash('git commit --amend'), 'r1')).toBe('denied');
  });

  test('never lets a firmer rule be repeated away', async () => {
    for (const [more, outcome] of [
      ['npm i', 'denied'],
      ['echo >> AGENTS.md', 'asked'],
    ]) {
      const both = bash(`git commit --amend; ${more}`);
      expect([await call(both, 'r2'), await call(both, 'r2')]).toEqual([outcome, outcome]);
    }
  });

  test('is a question where no session is named', async () => {
    expect(await call(bash('git commit --amend'))).toBe('asked');
  });
});

test('what a file already had never counts, and an edit that completes the text does', async () => {
  const outcome = async (payload) => outcomeOf(await answer(repo, 'claude', payload));
  const replace = (old_string, new_string) => before('Edit', { file_path: 'src/old.js', old_string, new_string });
  expect(await outcome(write('src/old.js', 'run();\r\nconsole.log("old");\r\n'))).toBe('passed');
  expect(await outcome(replace('run', 'walk'))).toBe('passed');
  expect(await outcome(replace('run', 'console.log'))).toBe('denied');
});

test("an agent's commit is stopped for lines that it wrote out of sight, and a person's is not", async () => {
  const project = guardedRepo([], { rules: CHECKS });
  project.commitUnchecked({ 'a.js': 'a();\n', 'old.js': 'console.log(0);\n' });
  expect(project.ruleseal('install').status).toBe(0);
  const verdicts = verdictsIn(project);

  project.write({ 'old.js': null, 'moved.js': project.read('old.js') });
  expect(await verdicts('git add -A && git commit -m a')).toEqual(['ALLOW']);
  project.git('add', '-A');
  project.write({ 'a.js': 'console.log(1);\n', 'new é/b.js': 'console.log(2);\n' });
  expect(await verdicts('git commit -m a', 'git add moved.js && git commit -m a')).toEqual(['ALLOW', 'ALLOW']);
  const taking = ['git commit -am a', 'git commit -m a a.js', 'git add "new é"; git commit'];
  expect(await verdicts(...taking)).toEqual(['NEVER', 'NEVER', 'NEVER']);

  project.git('add', 'new é');
  expect((await checkCommand('git commit -m a', { cwd: project.dir })).reason).toMatch(
    /commits a line .* new é\/b\.js/,
  );
  const leaving = ['git restore --staged "new é" && git commit -m a', 'git commit -m a moved.js old.js'];
  expect(await verdicts(...leaving)).toEqual(['ALLOW', 'ALLOW']);
  project.write({ 'a.js': 'a();\n', 'new é/b.js': 'b();\n' });
  expect(await verdicts('git commit -m a', 'git add -A && git commit -m a')).toEqual(['NEVER', 'ALLOW']);
  expect(project.tryGit('commit', '-m', 'By a person').status).toBe(0);

  project.git('checkout', '-qf', '-b', 'other', 'HEAD^');
  project.git(...NO_HOOKS, 'merge', '-q', '--no-ff', '--no-commit', 'main');
  expect(await verdicts('git commit --no-edit', 'git merge a')).toEqual(['ALLOW', 'ALLOW']);
});

test("a folder's command check holds in that folder of every worktree", async () => {
  const rules = checkFiles({ web: { rule: 'Use pnpm.', folder: 'web', command: 'npm', stops: 'npm i' } });
  const project = guardedRepo([], { rules });
  project.commitUnchecked({ 'web/a.js': '', 'api/a.js': '' });
  for (const tree of ['.claude/worktrees/a', '../beside']) {
    project.git(...NO_HOOKS, 'worktree', 'add', '-q', '--detach', tree);
    const commands = [`cd ${tree}/web && npm i`, `npm --prefix ${tree}/web i`, `cd ${tree}/api && npm i`];
    expect(await verdictsIn(project)(...commands)).toEqual(['NEVER', 'NEVER', 'ALLOW']);
  }
});

test('a rule about existing migrations holds for a file from its first commit', async () => {
  const [check] = await checksOf('Never modify existing migrations in `db/steps/`; add a new one.');
  const project = guardedRepo([], { rules: checkFiles({ steps: check }) });
  project.commitUnchecked({ 'db/steps/1.sql': 'a\n' });
  const verdicts = verdictsIn(project);

  project.stage({ 'db/steps/2.sql': 'b\n' });
  expect(await verdicts('echo b >> db/steps/2.sql', 'rm db/steps/2.sql')).toEqual(['ALLOW', 'ALLOW']);
  const reaching = ['echo a >> db/steps/1.sql', 'rm db/steps/*.sql', 'rm -r db/steps', 'mv db/steps/1.sql a.sql'];
  expect(await verdicts(...reaching)).toEqual(['NEVER', 'NEVER', 'NEVER', 'NEVER']);
  project.git(...NO_HOOKS, 'commit', '-qm', 'Add a step');
  expect(await verdicts('echo b >> db/steps/2.sql')).toEqual(['NEVER']);
});

test('explain, the library and the built hook agree', async () => {
  const cwd = repo.dir;
  expect(await checkCommand('git merge a', { cwd })).toMatchObject({ verdict: 'NEVER', rule: 'Never merge on main.' });
  expect(await checkCommand('git commit --amend', { cwd })).toMatchObject({ verdict: 'ASK_FIRST', reminder: true });
  expect((await checkPath('a.js', 'write', { cwd, text: 'console.log(1)' })).verdict).toBe('NEVER');
  const explained = repo.ruleseal('explain', '--write', 'a.js', '--text', 'console.log(1)', '--json');
  expect([explained.status, JSON.parse(explained.stdout).ruleId]).toEqual([1, 'check:log']);
  const { stdout } = await callRegistered('claude', repo, { ...write('a.js', 'console.log(1)'), cwd });
  expect(stdout).toContain('No console.log outside tests.');
});

test('an unsigned edit of a check changes nothing, and a faulty check is refused with its line', async () => {
  const project = guardedRepo([], { rules: CHECKS });
  const path = '.ruleseal/checks/pnpm.yaml';
  const faults = [
    [
      { [path]: CHECKS[path].replace('command: npm', 'command: yarn') },
      /pnpm\.yaml:\d+: stops\[0\] "npm i" is not stopped/,
    ],
    [{ [path]: `${CHECKS[path]}exact: maybe\n` }, /pnpm\.yaml:7: exact must be true or false/],
    [{ [path]: null, '.ruleseal/checks/pnpm.json': '{}' }, /pnpm\.json is not read as a check/],
  ];
  for (const [files, message] of faults) {
    project.stage(files);
    expect((await checkCommand('npm i', { cwd: project.dir })).verdict).toBe('NEVER');
    expect(project.ruleseal('propose', '--reason', 'Try').stderr).toMatch(message);
  }
});

test('a file is known by its header, whatever the call writes', async () => {
  const check = { rule: 'Leave made files alone.', path: '**', header_regex: '^// Made by' };
  const rules = checkFiles({ made: { ...check, stops: [{ edit: 'a.go', text: '// Made by x' }] } });
  const project = guardedRepo([], { rules });
  project.commitUnchecked({
    'made.go': '\uFEFF// Made by a tool\r\npackage a\r\n',
    'own.go': 'package a\n// Made by a tool\n',
  });
  const commands = ['sed -i s/a/b/ made.go', 'sed -i s/a/b/ own.go', 'echo "// Made by me" > new.go', 'cat made.go'];
  expect(await verdictsIn(project)(...commands)).toEqual(['NEVER', 'ALLOW', 'ALLOW', 'ALLOW']);
});

test('a denial says that a line is forbidden, and leaves out the pattern', async () => {
  const { reason } = await checkPath('a.js', 'write', { cwd: repo.dir, text: 'console.log(1)' });
  expect(reason).toContain('text that the rule forbids');
  expect(reason).not.toContain('console\\.log');
});

test('a denial shows that an item of a list is no order, and that a message lacks its form', async () => {
  const checks = await checksOf('Use Conventional Commits.\n\n## Never\n\n- Run `make deploy`');
  const { dir: cwd } = guardedRepo([], { rules: checkFiles(Object.fromEntries(checks.entries())) });
  expect((await checkCommand('make deploy', { cwd })).rule).toBe("Don't: Run `make deploy`");
  expect((await checkCommand('git commit -m Mend', { cwd })).reason).toContain(
    'with a subject that the rule does not allow',
  );
});

test('an agent may commit what a generator, a vendor or a formatter wrote', async () => {
  const rules = { ...CHECKS, ...checkFiles({ out: { rule: 'Leave out/ alone.', path: 'out', stops: 'out/a' } }) };
  const project = guardedRepo([], { rules });
  project.commitUnchecked({ 'old.js': 'if(a){console.log("old")}\n' });
  const verdict = async (files) => {
    project.write(files);
    return (await checkCommand('git add -A && git commit -m a', { cwd: project.dir })).verdict;
  };
  const line = 'console.log(1);\n';
  expect(await verdict({ 'out/a.js': line, 'vendor/b.js': line, 'c.js': `// @generated\n${line}` })).toBe('ALLOW');
  expect(await verdict({ 'old.js': "if (a) {\n  console.log('old');\n}\n" })).toBe('ALLOW');
  expect(await verdict({ 'old.js': "if (a) {\n  console.log('new');\n}\n" })).toBe('NEVER');
  expect(await verdict({ 'old.js': '', 'outer/a.js': line })).toBe('NEVER');
});

test('a message is read from its file, as the line leaves it', async () => {
  const onMessages = { command: ['git commit', 'gh pr create'], text: 'Co-Authored-By' };
  const rules = checkFiles({
    credit: { rule: 'No co-authors.', ...onMessages, stops: 'git commit -m Co-Authored-By' },
    refs: { rule: 'Tags name a ticket.', command: 'git tag', unless_regex: 'Refs: ', stops: 'git tag a' },
  });
  const project = guardedRepo([], { rules });
  project.write({ 'a/bad.txt': 'Mend\n\nCo-Authored-By: a\n', 'good.txt': 'Mend\n\nRefs: 1\n' });
  const breaking = [
    'git commit -F a/bad.txt',
    'git -C a commit --file=bad.txt',
    'cd a && gh pr create --body-file bad.txt',
    'echo Co-Authored-By > good.txt && gh pr create -F good.txt',
    'git tag -a v1 -F a/bad.txt',
    'git commit -m "$(cat a/bad.txt)"',
    'git commit -m Mend -m "$(< a/bad.txt)"',
    'git commit -F - < a/bad.txt',
    'cat "a/bad.txt" | gh pr create --body-file -',
    'cd a && gh pr create --body "$(cat bad.txt)"',
  ];
  const keeping = [
    'git commit -F good.txt',
    'git commit -m a/bad.txt',
    'git commit -m "$(cat good.txt)"',
    'cat a/bad.txt; git commit -m "$(./notes.sh)"',
    'cat a/bad.txt | wc -l; git commit -m Mend',
    'echo Mend > a/bad.txt && git commit -F a/bad.txt',
    'git tag -a v1 -F good.txt',
    './notes.sh > a/bad.txt && git tag -a v1 -F a/bad.txt',
  ];
  expect(await verdictsIn(project)(...breaking)).toEqual(breaking.map(() => 'NEVER'));
  expect(await verdictsIn(project)(...keeping)).toEqual(keeping.map(() => 'ALLOW'));
});

test('a file that must not be committed is found in the folder that is added', async () => {
  const [check] = await checksOf('Never commit `*.sqlite` files or `out/`.');
  const project = guardedRepo([], { rules: checkFiles({ data: check }) });
  project.commitUnchecked({ '.gitignore': 'out\n', 'old.sqlite': 'a', 'src/a.js': '' });
  const verdicts = verdictsIn(project);

  project.write({ 'old.sqlite': null, 'src/a.js': 'a();', 'out/a.js': '' });
  expect(await verdicts('git add -A', 'git add .', 'git add -f .')).toEqual(['ALLOW', 'ALLOW', 'NEVER']);
  project.write({ 'db/new.sqlite': 'a' });
  const taking = ['git add -A', 'git add db', 'cd db && git add .', 'git -C src add --all'];
  const leaving = ['git add src', 'git add -u', 'git add -n .', "git add . ':!db'", 'git add src/a.js'];
  expect(await verdicts(...taking)).toEqual(taking.map(() => 'NEVER'));
  expect(await verdicts(...leaving)).toEqual(leaving.map(() => 'ALLOW'));
  expect((await checkCommand('git add .', { cwd: project.dir })).reason).toContain('would stage db/new.sqlite');
});

test.for(['Never open PRs against `main`.', 'PRs must target `develop`.'])(
  '%j holds for a pull request that names no base',
  async (sentence) => {
    const [check] = await checksOf(sentence);
    const project = guardedRepo([], { rules: checkFiles({ base: check }) });
    const isStopped = async (command) => (await verdictsIn(project)(command))[0] !== 'ALLOW';
    const addRemote = (name, branch) => {
      project.git('remote', 'add', name, project.dir);
      project.git(...NO_HOOKS, 'symbolic-ref', `refs/remotes/${name}/HEAD`, `refs/remotes/${name}/${branch}`);
    };

    expect(await isStopped('gh pr create --fill')).toBe(false);
    addRemote('origin', 'main');
    for (const command of [
      'gh pr create --fill',
      'gh pr new',
      'gh pr create -t a -b "--base develop"',
      'gh pr edit 1 -Bmain',
    ])
      expect(await isStopped(command), command).toBe(true);
    for (const command of [
      'gh pr create --base=develop',
      'gh pr create -R a/b',
      'gh pr edit 1',
      'gh pr create --dry-run',
      'gh pr create -B "$B"',
    ])
      expect(await isStopped(command), command).toBe(false);

    project.git('config', 'branch.main.gh-merge-base', 'develop');
    expect(await isStopped('gh pr create --fill')).toBe(false);
    project.git('config', '--unset', 'branch.main.gh-merge-base');
    addRemote('upstream', 'develop');
    expect(await isStopped('gh pr create --fill')).toBe(false);
  },
);
