import { once } from 'node:events';
import { chmodSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { must } from '../support/machine.js';
import { all, BUSY, expectOutcomes, PEOPLE, READ_ONLY, USER, workplaces } from './workplace.js';

const workplace = workplaces();

describe.each(PEOPLE)('as $name', (person) => {
  test('keys, cloud credentials and other agents’ logins cannot be read', () => {
    const secrets = [
      '.ssh/id_ed25519',
      '.aws/credentials',
      '.kube/config',
      '.netrc',
      '.codex/auth.json',
      'keys/linked',
      'keys/approver',
      'keys/cloud.json',
    ];
    const repo = workplace(person).writeHome({
      ...all('stand-in secret\n', secrets),
      ...all('public\n', ['.ssh/id_ed25519.pub', '.ssh/known_hosts', 'notes.txt']),
      '.ssh/id_linked': { link: '../keys/linked' },
    });
    repo.write({ '.git/ruleseal/approver-key': `${repo.home}/keys/approver\n` });
    const env = {
      GOOGLE_APPLICATION_CREDENTIALS: `${repo.home}/keys/cloud.json`,
      AWS_SECRET_ACCESS_KEY: 'stand-in secret',
      ORDINARY: 'public',
    };
    const search =
      'cd; grep -Rl "stand-in secret" .; grep -ls "stand-in secret" /proc/[0-9]*/environ | head -n 1; cat .ssh/* notes.txt; echo $ORDINARY';
    expect(must(repo.sandboxed(search, { env }))).toBe('public\npublic\npublic\npublic');
    const kept = ['--keep-env', 'AWS_SECRET_ACCESS_KEY', '--keep-env', 'GOOGLE_APPLICATION_CREDENTIALS'];
    const both = 'echo $AWS_SECRET_ACCESS_KEY; cat $GOOGLE_APPLICATION_CREDENTIALS';
    expect(must(repo.sandboxed(both, ...kept, { env }))).toBe('stand-in secret\nstand-in secret');
  });

  test('npm looks for no update, though its settings are hidden', () => {
    const repo = workplace(person);
    expect(must(repo.sandboxed('echo $npm_config_update_notifier'))).toBe('false');
  });

  test('the sockets of programs outside are closed, and the command’s own work', async () => {
    const repo = workplace(person);
    const [inHome, inWorkspace, inTemp, asked] = [repo.home, repo.dir, dirname(repo.dir), repo.home].map(
      (folder, index) => join(folder, `${index}.sock`),
    );
    for (const path of [inHome, inWorkspace, inTemp, asked]) {
      const server = createServer((socket) => socket.destroy()).listen(path);
      onTestFinished(() => server.close());
      await once(server, 'listening');
      chmodSync(path, 0o777);
    }
    const script = `
      const net = require('node:net');
      const reach = (path) => new Promise((done) => net.connect(path, () => done('open')).on('error', () => done('closed')));
      net.createServer().listen('/tmp/own.sock', async () => {
        console.log(...(await Promise.all([...process.argv.slice(1), '/tmp/own.sock'].map(reach))), process.env.SSH_AUTH_SOCK);
        process.exit();
      });`;
    const words = ['--writable', asked, '--', repo.cli[0], '-e', script, inHome, inWorkspace, inTemp, asked];
    const result = repo.ruleseal('run', ...words, { env: { SSH_AUTH_SOCK: inHome } });
    expect(must(result)).toBe('closed closed closed open open undefined');
  });

  test('an agent can write its state, and not its settings', () => {
    const repo = workplace(person).writeHome({
      '.claude/.credentials.json': 'login',
      '.claude/status.sh': '',
      '.claude/skills/a.md': '',
      '.claude.json': '{"starts":1}',
      '.codex/config.toml': '',
    });
    const expected = {
      ...all('ok', [
        'mkdir ~/.claude/projects',
        'grep login ~/.claude/.credentials.json',
        'grep starts ~/.claude.json',
      ]),
      ...all('ok', ['echo {} > ~/.claude.json', 'touch ~/.claude/shell-snapshots/a.sh']),
      ...all(
        READ_ONLY,
        ['settings.json', 'CLAUDE.md', 'status.sh', 'skills/b.md', 'hooks/a', '../.codex/new'].map(
          (name) => `echo x > ~/.claude/${name}`,
        ),
      ),
      'rm ~/.claude/settings.json': BUSY,
    };
    expectOutcomes(repo, expected, '--agent', 'claude');
    expect(repo.at(repo.home).read('.claude.json')).toBe('{"starts":1}');
    expect(readdirSync(join(repo.home, '.claude'), { recursive: true }).sort()).toEqual(
      '.credentials.json projects session-env shell-snapshots skills skills/a.md status.sh'.split(' '),
    );
  });
});

test('the temporary folder is the run’s own', () => {
  const repo = workplace(USER).write({ '../beside.txt': '' });
  must(repo.sandboxed('test ! -e ../beside.txt && touch /tmp/mine ../also-mine'));
  must(repo.sandboxed('test ! -e /tmp/mine'));
  expect(repo.has('../also-mine')).toBe(false);
});
