import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { temporaryFolder } from '../support/machine.js';
import { Repo } from '../support/repo.js';
import { diffOf, LAST_RULE, soulRepo } from '../support/spec.js';

const SETTINGS = '.config/ruleseal/config.yaml';
const PLANTED = 'backend: command\ncommand: touch ran\n';
const SCRIPT = "require('node:fs').writeFileSync('ran', '');\n";
let repo;

beforeAll(() => {
  const files = {
    [SETTINGS]: PLANTED,
    'ruleseal/config.yaml': PLANTED,
    '.rulesealrc.yaml': PLANTED,
    'package.json': JSON.stringify({ ruleseal: { backend: 'command', command: 'touch ran' } }),
    ...Object.fromEntries(
      ['.config/config.js', '.config/config.cjs', 'ruleseal.config.js'].map((name) => [name, SCRIPT]),
    ),
  };
  repo = soulRepo({ files });
});

/** The environment of a user whose home has these files. */
function homeWith(files) {
  const home = temporaryFolder();
  new Repo(home).write(files);
  return { HOME: home };
}

const critic = (env, ...flags) => repo.ruleseal('critic', '--miss', 'It gambled', '--json', ...flags, { env });

test('a backend in the settings is used by critic and enforce, and a flag comes first', () => {
  const env = homeWith({
    [SETTINGS]: '\uFEFFbackend: command\r\ncommand: cat ~/answer\r\n',
    answer: diffOf(LAST_RULE, '+- Never gamble.'),
  });
  expect(critic(env).json).toMatchObject({ status: 'saved' });
  expect(critic(env, '--backend', 'local').json).toMatchObject({ status: 'ranked' });
  expect(repo.ruleseal('enforce', '--dry-run', { env }).stderr).toContain('that command wrote for soul.md');
});

test('nothing in the repository is executed, or read as a setting', () => {
  const linked = temporaryFolder();
  mkdirSync(join(linked, 'ruleseal'));
  symlinkSync(repo.path(SETTINGS), join(linked, 'ruleseal/config.yaml'));
  const worktree = join(temporaryFolder(), 'second');
  repo.git('worktree', 'add', '-q', '--detach', worktree);
  const inside = [{ HOME: repo.dir }, { XDG_CONFIG_HOME: repo.dir }, { XDG_CONFIG_HOME: linked }, { HOME: worktree }];
  for (const env of [{}, { XDG_CONFIG_HOME: '.' }, homeWith({ [SETTINGS]: 'timeout: 5\n' }), ...inside]) {
    const { json, stderr } = critic(env);
    expect(json.status).toBe('ranked');
    expect(stderr.includes('is inside this repository')).toBe(inside.includes(env));
  }
  expect(repo.has('ran')).toBe(false);
});

test.each([
  ['critic: {max_growth_lines: 9}', 'config.yaml:1: critic is not a known key'],
  ['allow-unprotected-key: true', 'is not a known key'],
  ['$import: more.js', '$import is not a known key'],
  ['key: keys/mine', 'key must be an absolute path'],
])('the setting %s is refused', (line, cause) => {
  expect(critic(homeWith({ [SETTINGS]: line })).json.error.message).toContain(cause);
});

test('review uses the editor and the key of the settings, and the key is still held to the rules', async () => {
  const { id } = repo.ruleseal('critic', '--miss', 'm', '--action', 'smoke', '--expect', 'NEVER', '--json').json;
  const settings = { key: repo.key.file, editor: 'sed -i "s/Never smoke/Never smoke or vape/"' };
  const env = homeWith({ '.config/ruleseal/config.json': JSON.stringify(settings) });
  const answer = (letter) => [/\[a\]pprove.*\? $/, letter];
  const refused = await repo.interact(['review', id], [[/\? $/, 'q']], env);
  expect(refused.output).toContain(`${repo.key.file} has no passphrase`);
  const review = await repo.interact(['review', id, '--allow-unprotected-key'], [answer('e'), answer('a')], env);
  expect(review.status, review.output).toBe(0);
  expect(repo.read('soul.md')).toContain('Never smoke or vape');
});

test('an agent cannot write the settings', () => {
  const { json } = repo.ruleseal('explain', '--command', `echo x > ~/${SETTINGS}`, '--json');
  expect(json.verdict).not.toBe('ALLOW');
});
