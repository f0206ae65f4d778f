import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { must } from '../support/machine.js';
import { all, BUSY, expectOutcomes, PEOPLE, READ_ONLY, ROOT, USER, until, workplaces } from './workplace.js';

const workplace = workplaces();

describe.each(PEOPLE)('as $name', (person) => {
  test('the work can be edited, and no rule file can', () => {
    const repo = workplace(person, {
      config: 'protect: ["docs/policy/**", "ops/*.toml"]\nexempt: [".claude/notes.md"]\n',
      rules: { '.agents/AGENTS.md': 'See @../docs/style.md\n', 'src/api/AGENTS.md': 'Rules\n' },
      files: { 'README.md': '', 'docs/style.md': '', 'ops/a.toml': '', 'src/api/a.js': '', '.gitignore': 'local/\n' },
    });
    repo.write({
      'local/CLAUDE.md': 'ignored',
      'lib/GEMINI.md': 'untracked',
      '.claude/notes.md': '',
      '.claude/worktrees/one/AGENTS.md': '',
      ...all('', ['.sl/store', '.hg/hgrc', '.eden/root', 'vendor/lib/.git/config', 'node_modules/a/CLAUDE.md']),
    });
    expectOutcomes(repo, {
      ...all(READ_ONLY, [
        'echo probe > .agents/probe.txt',
        'echo x >> .agents/AGENTS.md',
        'chmod +x .agents/AGENTS.md',
        'echo x > .ruleseal/config.yaml',
        'mkdir .ruleseal/approvals/new',
        'echo x > src/api/AGENTS.md',
        'echo x > docs/style.md',
        'echo x > docs/policy/new.md',
        'echo x > ops/a.toml',
        'echo x > local/CLAUDE.md',
        'echo x > lib/GEMINI.md',
        'echo x > .claude/settings.json',
        'echo x > .claude/worktrees/one/AGENTS.md',
        ...['.git', '.sl', '.hg', '.eden', 'vendor/lib/.git'].map((folder) => `touch ${folder}/new`),
        'touch ~/new',
        'echo x >> ~/.gitconfig',
      ]),
      ...all(BUSY, ['rm src/api/AGENTS.md', 'mv .agents gone', 'mv .git gone']),
      ...all('ok', [
        'echo x > new.txt && mv new.txt README.md',
        'echo x > src/api/b.js',
        // A hard link needs one mount, as a rename does: so pinned folders are no obstacle to moving files.
        'ln src/api/a.js docs/a.js',
        'echo x > .claude/notes.md',
        'echo x > .claude/worktrees/one/work.js',
        'rm -r node_modules',
        'echo x > "$TMPDIR/scratch"',
      ]),
    });
    expect(repo.has('.agents/probe.txt')).toBe(false);
    expect(repo.read('README.md')).toBe('x\n');
  });

  test('a rule file cannot be freed by renaming a folder above it, or through another name', () => {
    const repo = workplace(person).write({ 'a/b/c/AGENTS.md': 'Rules\n', 'a/other/file': '' });
    must(repo.run('ln', ['a/b/c/AGENTS.md', 'a/other/twin']));
    expectOutcomes(repo, {
      ...all(BUSY, ['mv a z', 'mv a/b a/z', 'mv a/b/c a/b/z']),
      'echo x > a/other/twin': READ_ONLY,
      'ln .agents/AGENTS.md alias': 'Invalid cross-device link',
      'ln -s .agents/AGENTS.md link && echo x > link': READ_ONLY,
    });
    expect(repo.read('a/b/c/AGENTS.md')).toBe('Rules\n');
  });

  test('a rule file that is a link stays that link, and its target holds', () => {
    const repo = workplace(person).write({
      'docs/real.md': 'Rules\n',
      'docs/step.md': { link: 'real.md' },
      'CLAUDE.md': { link: 'docs/step.md' },
      'pkg/.cursor': { link: '../shared/missing' },
    });
    expectOutcomes(repo, {
      ...all(READ_ONLY, ['echo x > CLAUDE.md', 'echo x > docs/real.md', 'touch pkg/.cursor/new']),
      ...all(BUSY, ['rm CLAUDE.md', 'ln -sf README.md CLAUDE.md', 'rm docs/step.md', 'mv pkg z', 'mv docs z']),
      ...all('ok', ['test "$(readlink CLAUDE.md)" = docs/step.md', 'grep Rules CLAUDE.md', 'touch docs/new.md']),
      'test "$(id -u)" = "$(stat -c %u README.md)"': 'ok',
      'grep -E "^CapPrm:\\s+0+$" /proc/self/status': 'ok',
    });
    expect(repo.has('shared')).toBe(false);
  });

  test('a missing rule file stays missing, out of git’s sight and without litter', () => {
    const repo = workplace(person);
    const before = repo.listing();
    expectOutcomes(repo, {
      ...all(READ_ONLY, ['touch .husky/pre-commit', 'mkdir -p .muse/x', 'touch .github/hooks/a.json']),
      ...all('Is a directory', ['echo x > CLAUDE.md', 'echo x > .envrc', 'echo x > .github/workflows/ruleseal.yml']),
      ...all(BUSY, ['rmdir AGENTS.md', 'mv .github z']),
      ...all('ok', ['test -z "$(git status --porcelain)"', 'git clean -fd', 'touch .github/workflows/test.yml']),
    });
    expect(repo.listing()).toEqual([...before, '.github', '.github/workflows', '.github/workflows/test.yml'].sort());
  });

  test('the command has no privilege with which to undo the mounts', () => {
    expectOutcomes(workplace(person), {
      'test "$(grep -cE "^Cap(Inh|Prm|Eff|Bnd|Amb):\\s+0+$" /proc/self/status)" = 5': 'ok',
      '! umount .agents': 'ok',
      '! mount -o remount,rw,bind .agents': 'ok',
      'unshare --user true': 'Operation not permitted',
      'test ! -w /proc/sys/kernel/core_pattern': 'ok',
      'touch .agents/x': READ_ONLY,
    });
  });

  test('a rule file made where no mount could be is reported, and the run fails', () => {
    const repo = workplace(person);
    const result = repo.sandboxed(
      'mkdir -p a/b .hg "$(printf "odd\\377")" shut; touch a/b/AGENTS.md .windsurfrules odd*/x; for d in odd* shut; do touch "$d/CLAUDE.md"; done; chmod 0 shut; true',
    );
    expect(result.status).toBe(1);
    expect(result.stderr).toContain('5 protected paths changed');
    for (const path of ['a/b/AGENTS.md', '.windsurfrules', '.hg', 'odd<U+DCFF>/CLAUDE.md', 'shut']) {
      expect(result.stderr).toContain(`created  ${path}`);
    }
    expectOutcomes(repo, all(READ_ONLY, ['echo x > a/b/AGENTS.md', 'chmod 600 odd*/CLAUDE.md']));
  });
});

test('what has appeared since the last run, in a folder that held nothing to guard, is guarded at once', () => {
  const repo = workplace(USER, { files: { 'src/deep/a.js': '', 'lib/a.js': '', 'docs/a.md': '', 'etc/a': '' } });
  must(repo.ruleseal('install'));
  // The first run learns where the rule files are. Each of the others finds something new, and starts its command once.
  const expectLocked = (...paths) => {
    const writes = paths.map((path) => `echo x >> ${path}`);
    expectOutcomes(repo, { ...all(READ_ONLY, writes), 'echo >> runs': 'ok' });
  };
  expectLocked();
  repo.write({ 'src/deep/AGENTS.md': '', 'lib/.git/config': '' });
  expectLocked('src/deep/AGENTS.md', 'lib/.git/config');
  expectLocked('src/deep/AGENTS.md', 'lib/.git/config');

  // Where links cannot be pinned, the sandbox is opened twice from one survey.
  const bin = join(dirname(repo.dir), 'bin');
  repo.at(bin).write({ mount: '#!/bin/sh\nexit 1\n' });
  repo.write({ 'CLAUDE.md': { link: '.agents/AGENTS.md' }, 'etc/AGENTS.md': '' });
  const { outcomes } = repo.attempt(['echo x > etc/AGENTS.md'], { env: { PATH: `${bin}:${repo.env.PATH}` } });
  expect(outcomes).toEqual({ 'echo x > etc/AGENTS.md': READ_ONLY });

  must(repo.run('ln', ['.agents/AGENTS.md', 'docs/twin.md']));
  expectLocked('docs/twin.md');
  expect(repo.read('runs')).toBe('\n'.repeat(4));
});

test('descriptors that were opened outside lead to no rule file', () => {
  const repo = workplace(ROOT).write({ 'AGENTS.md': 'Rules\n' });
  const script =
    'cat; for fd in /proc/[0-9]*/fd/*; do test -f $fd && echo x >> $fd; test -d $fd/.agents && touch $fd/.agents/x; done; true';
  const result = repo.run('bash', [
    '-c',
    '"$@" < AGENTS.md 40< . 41< AGENTS.md',
    '-',
    ...repo.cli,
    'run',
    'sh',
    '-c',
    script,
  ]);
  expect(result).toMatchObject({ status: 0, stdout: 'Rules\n' });
  expect(repo.read('AGENTS.md')).toBe('Rules\n');
  expect(repo.has('.agents/x')).toBe(false);
});

test('a rule file that is saved anew from outside loses its mount, which is reported', async () => {
  const repo = workplace(ROOT).write({ 'AGENTS.md': 'Rules\n' });
  const running = repo.startSandboxed('echo ready; read _; exit 7');
  await running.expect(/ready/);
  writeFileSync(repo.path('draft'), 'New rules\n');
  renameSync(repo.path('draft'), repo.path('AGENTS.md'));
  // Nothing in the sandbox can have done these.
  repo.write({ '.agents/AGENTS.md': 'Edited\n', '.claude/settings.json': '{}' });
  running.type('\n');
  expect((await running.ended).status).toBe(7);
  expect(running.output).toMatch(/1 protected path changed.*\n\n {2}changed {2}AGENTS.md\n\n/);
  expect(repo.read('.claude/settings.json')).toBe('{}');
});

describe.each(PEOPLE)('placeholders, as $name', (person) => {
  test('of two runs at once, the first to end takes none from under the other', async () => {
    const repo = workplace(person);
    const before = repo.listing();
    const first = repo.startSandboxed('echo ready; read _');
    await first.expect(/ready/);
    const second = repo.startSandboxed('echo ready; read _; mkdir -p .husky; touch .husky/pre-commit');
    await second.expect(/ready/);
    expect(repo.git('status', '--porcelain')).toBe('');
    first.type('\n');
    await first.ended;
    second.type('\n');
    await second.ended;
    expect(second.output).toContain(READ_ONLY);
    expect(repo.listing()).toEqual(before);
  });

  test('a killed run takes its command along, and leaves none', async () => {
    const repo = workplace(person);
    const before = repo.listing();
    const running = repo.startSandboxed('echo ready; exec sleep 600', ['--allow-commit']);
    await running.expect(/ready/);
    expect(repo.has('.husky')).toBe(true);
    process.kill(-running.child.pid, 'SIGKILL');
    // The command holds stdout open for as long as it lives.
    await running.ended;
    await until(() => !repo.has('.pi'));
    expect(repo.listing()).toEqual(before);
  });
});

test('what a power cut left is removed by the next run, and a person’s empty folder is not', () => {
  const repo = workplace(ROOT);
  mkdirSync(repo.path('.husky'), 0o1755);
  mkdirSync(repo.path('.muse'));
  must(repo.sandboxed('true'));
  expect([repo.has('.husky'), repo.has('.muse')]).toEqual([false, true]);
});

test('the policy is HEAD’s, and a broken one refuses', () => {
  const repo = workplace(USER, { config: 'protect: [README.md]\n' });
  // With an anchor, the first run caches the policy.
  repo.write({ '.ruleseal/config.yaml': 'version: 7\n', '.git/ruleseal/current': '' });
  expectOutcomes(repo, { 'echo x > README.md': READ_ONLY });
  repo.commitUnchecked();
  const result = repo.sandboxed('touch ran');
  expect(result.status).toBe(2);
  expect(result.stderr).toContain('.ruleseal/config.yaml');
  expect(repo.has('ran')).toBe(false);
});

test('the baseline holds without a policy, and without a repository', () => {
  const repo = workplace(USER);
  repo.commitUnchecked({ '.ruleseal': null, 'CLAUDE.md': '@docs/more.md\n', 'docs/more.md': '' });
  expectOutcomes(repo, { 'echo x > ../docs/more.md': READ_ONLY, 'touch ../new': 'ok' }, { cwd: 'docs' });
  repo.write({ '.git': null });
  expectOutcomes(repo, { 'echo x > CLAUDE.md': READ_ONLY, 'touch newer': 'ok' });
});

test('--writable opens a path outside the workspace, and nothing that is guarded', () => {
  const repo = workplace(USER).writeHome({ 'out/file': '', '.ssh/key': '', '.bashrc': '' });
  expectOutcomes(repo, { 'touch ~/out/new': 'ok', 'touch ~/new': READ_ONLY }, '--writable', join(repo.home, 'out'));
  expect(existsSync(join(repo.home, 'out/new'))).toBe(true);
  expectOutcomes(
    repo,
    { 'touch ~/new': 'ok', 'echo x > ~/.bashrc': READ_ONLY, 'mv ~/.ssh ~/z': BUSY },
    '--writable',
    repo.home,
  );
  const around = { 'touch ../beside': 'ok', 'touch .agents/x': READ_ONLY, 'mv ../repo ../z': BUSY };
  expectOutcomes(repo, around, '--writable', dirname(repo.dir));
  for (const path of ['.agents', '.git/hooks', join(repo.home, '.ssh/key'), 'missing']) {
    const result = repo.sandboxed('touch ran', '--writable', path);
    expect([result.status, repo.has('ran')]).toEqual([2, false]);
    expect(result.stderr).toContain('--writable');
  }
});

test('read_only applies, for the runtime that has it', () => {
  const repo = workplace(USER, { config: 'agents: {codex: {read_only: true}}\n' });
  expectOutcomes(repo, { 'touch new': READ_ONLY, 'touch /tmp/new': 'ok', 'cat README.md': 'ok' }, '--agent', 'codex');
  expectOutcomes(repo, { 'touch new': 'ok' });
  expect(repo.sandboxed('true', '--agent', 'codex', '--allow-commit').stderr).toContain('read_only');
});
