import { describe, expect, test } from 'vitest';
import { makeKey } from '../support/keys.js';
import { BIN, must } from '../support/machine.js';
import { makeRepo } from '../support/repo.js';
import { approveSetup, commitWork, expectGated, HUSKY, initYes, SOURCE } from './support.js';

async function adopt(files) {
  const repo = makeRepo();
  repo.commitUnchecked({ 'CLAUDE.md': 'Be careful.\n', 'src/a.js': '', ...files });
  const { warnings } = initYes(repo, '--json').json;
  await approveSetup(repo);
  repo.git('commit', '-qm', 'Adopt');
  return Object.assign(repo, { warnings });
}

const commandIn = (text) => /`([^`]+)`/.exec(text)[1];
const follow = (repo, text, options) => must(repo.run('sh', ['-c', commandIn(text)], options));
const finding = (repo, id) => repo.ruleseal('doctor', '--json').json.checks.find((check) => check.id === id);

test('a long first approval lists its files and call-outs, and offers the text in a pager', async () => {
  const skills = Array.from({ length: 12 }, (_, index) => [
    `.claude/skills/s${index}/SKILL.md`,
    'Do one step.\n'.repeat(100),
  ]);
  const repo = makeRepo();
  repo.commitUnchecked({ ...Object.fromEntries(skills), 'AGENTS.md': 'Be\u200b careful.\n' });
  const flags = ['--approver', 'a', '--key', makeKey('a').file, '--agents', 'none', '--ci', 'none', '--from', SOURCE];
  must(repo.ruleseal('init', '--yes', ...flags));
  const { output, unanswered } = await repo.interact(
    ['approve', '--key', flags[3], '--allow-unprotected-key', '--reason', 'Adopt'],
    [
      [/in a pager.*\[y\/N\]/s, 'p'],
      [/\[y\/N\]/, 'y'],
    ],
    { GIT_PAGER: 'cat >"$HOME/paged"' },
  );
  expect(unanswered, output).toBe(0);
  expect(output).toMatch(/1\.3 kB +100 lines +\.claude\/skills\/s11\/SKILL\.md/);
  expect(output).toMatch(/! AGENTS\.md /);
  expect(output.split('\n').length).toBeLessThan(50);
  expect(must(repo.run('sh', ['-c', 'grep -c "Do one step" ~/paged']))).toBe('1200');
  repo.git('commit', '-qm', 'Adopt');
});

describe('in a project that has adopted ruleseal', async () => {
  let adopted;
  const clone = async (...flags) => {
    adopted ??= await adopt({ 'package.json': '{}\n', '.gitignore': 'node_modules\n' });
    return adopted.clone(...flags);
  };

  test('a sparse checkout is told what it leaves out, and the real approver is accepted afterwards', async () => {
    const repo = await clone('--sparse');
    repo.git('sparse-checkout', 'set', '--cone', 'src');
    must(repo.ruleseal('install'));
    const init = () =>
      repo.ruleseal(
        'init',
        '--yes',
        '--no-install',
        '--key',
        `${repo.key.file}.pub`,
        '--from',
        SOURCE,
        '--agents',
        'claude',
        '--json',
      ).json;
    const { status, message, fix } = finding(repo, 'guard.claude');
    expect([status, message]).toEqual([
      'fail',
      expect.stringContaining('sparse checkout leaves out .claude/settings.json'),
    ]);
    follow(repo, fix);
    for (const folder of ['.ruleseal', '.husky']) {
      const { error } = init();
      expect(error.message).toContain(`sparse checkout leaves out ${folder}/`);
      follow(repo, error.next);
    }
    expect(init()).toMatchObject({ files: [], approved: true });
  });

  test('one person can turn it off in their own clone, where no script turns it on again', async () => {
    const repo = (await clone()).write({ 'node_modules/.bin/ruleseal': { link: BIN } });
    must(repo.ruleseal('install'));
    const { command } = JSON.parse(repo.read('.claude/settings.json')).hooks.PreToolUse[0].hooks[0];
    const call = {
      hook_event_name: 'PreToolUse',
      cwd: repo.dir,
      tool_name: 'Write',
      tool_input: { file_path: 'CLAUDE.md', content: '' },
    };
    const guard = () => must(repo.run('sh', ['-c', command], { input: JSON.stringify(call) }));

    const text = repo.git('ruleseal', 'uninstall', '--clone-only');
    expect(repo.git('status', '--porcelain')).toBe('');
    must(repo.run('node', [HUSKY]));
    must(repo.ruleseal('install', '--prepare'));
    expect(guard()).toBe('{}');
    must(repo.commit({ 'CLAUDE.md': 'Mine.\n' }));
    expect(finding(repo, 'guard')).toMatchObject({ status: 'fail', message: expect.stringContaining('turned') });

    follow(repo, text);
    expect(repo.has('.git/ruleseal/opted-out')).toBe(false);
    expect(guard()).toContain('CLAUDE.md');
    must(commitWork(repo));
    expectGated(repo);
  });

  test('a new config allows 500 turns, and init leaves an older one as its pinned verifier knows it', async () => {
    const repo = await clone();
    const config = repo.read('.ruleseal/config.yaml');
    expect(config).toMatch(/max_turns_chat: 500\b.*max_turns_task: 500\b/s);
    repo.commitUnchecked({ '.ruleseal/config.yaml': config.slice(0, config.indexOf('guardrails:')) });
    expect(repo.ruleseal('init', '--yes', '--no-install', '--from', SOURCE, '--json').json.files).toEqual([]);
  });
});

test("init and doctor say what an ignored agent's folder means, and their advice shares the guard", async () => {
  const repo = await adopt({ '.gitignore': '.claude/\n' });
  const warning = repo.warnings.find((text) => text.includes('every other clone'));
  expect(finding(repo.clone(), 'guard.claude').message).toContain('Git ignores .claude/settings.json');
  expect(commandIn(finding(repo, 'guard.claude.shared').fix)).toBe(commandIn(warning));
  follow(repo, warning);
  expect(repo.git('diff', '--cached', '--name-only')).toBe('.claude/settings.json');
});
