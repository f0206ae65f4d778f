import { describe, expect, onTestFinished, test } from 'vitest';
import { descendantsOf } from '../../src/sandbox/processes.ts';
import { PEOPLE, USER, until, workplaces } from './workplace.js';

const workplace = workplaces();

describe.each(PEOPLE)('as $name', (person) => {
  test('input, output, arguments and exit codes pass through', () => {
    const repo = workplace(person);
    const result = repo.ruleseal('run', 'sh', '-c', 'cat; echo "$1" >&2; exit 42', '-', '--json a', { input: 'in' });
    expect(result).toMatchObject({ status: 42, stdout: 'in', stderr: '--json a\n' });
    expect(repo.ruleseal('run', 'no-such-program').status).toBe(127);
    expect(repo.sandboxed('kill -KILL $$').status).toBe(137);
  });

  test('the command starts as it would outside, and finds nothing of its supervisor', () => {
    const repo = workplace(person).write({ lines: 'one\ntwo\n' });
    const words = ['', 'é "$x" \\ \n', 'x'.repeat(100_000), ''];
    expect(repo.ruleseal('run', 'printf', '[%s]', ...words).stdout).toBe(words.map((word) => `[${word}]`).join(''));

    const env = { 'odd.name': 'a=b\nc', EMPTY: '', PERL5OPT: '-Mmissing' };
    const shown = repo.ruleseal('run', '--network', 'restricted', 'env', '-0', { env }).stdout.split('\0');
    const given = Object.entries({ ...repo.env, ...env, TMPDIR: '/tmp' }).map((pair) => pair.join('='));
    expect(shown.filter(Boolean).sort()).toEqual(given.sort());

    const signals = repo.ruleseal('run', 'grep', '-E', '^Sig(Blk|Ign)', '/proc/self/status');
    expect(signals.stdout).toMatch(/^SigBlk:\s+0+\nSigIgn:\s+0+\n$/);
    const caller = '{ read -r _; "$@" run sh -c \'cat; ls /proc/$$/fd\' 40>>lines; } <lines';
    expect(repo.run('bash', ['-c', caller, 'bash', ...repo.cli]).stdout).toBe('two\n0\n1\n2\n');
  });

  test('signals reach the command, and its death by one is repeated', async () => {
    const running = workplace(person).startSandboxed(
      'for s in INT HUP USR1; do trap "echo got $s" $s; done; echo ready; while :; do sleep 600 & wait; done',
    );
    await running.expect(/ready/);
    for (const signal of ['INT', 'HUP', 'USR1']) {
      running.child.kill(`SIG${signal}`);
      await running.expect(new RegExp(`got ${signal}`));
    }
    running.child.kill('SIGTERM');
    expect(await running.ended).toEqual({ status: null, signal: 'SIGTERM' });
  });

  test('a terminal keeps Ctrl-C, Ctrl-Z and resizing, and cannot be typed into', async () => {
    const repo = workplace(person).write({
      'agent.sh': `n=0
        trap 'n=$((n + 1)); echo "interrupt $n"' INT
        trap 'echo "size $(stty size </dev/tty)"' WINCH
        setsid sleep 600 &
        test -t 0 && test -t 1 && test -t 2 && echo "on a terminal"
        while :; do
          read -r line || continue
          case $line in stop) kill -STOP $$ ;; end) exit $((10 + n)) ;; *) eval "$line" ;; esac
        done`,
      // TIOCSTI, with a space: it would do no harm if it went through.
      'type.pl': 'my $key = " "; print ioctl(STDIN, 0x5412, $key) ? "typed\\n" : "refused: $!\\n";',
    });
    const terminal = await repo.openTerminal();
    onTestFinished(() => terminal.child.kill('SIGKILL'));
    terminal.type('$RUN -- sh agent.sh\n');
    await terminal.expect(/on a terminal/);
    terminal.type('perl type.pl\n');
    await terminal.expect(/refused: Operation not permitted/);
    terminal.type('stty rows 31 cols 97\n');
    await terminal.expect(/size 31 97/);
    terminal.type('\x03');
    await terminal.expect(/interrupt 1/);
    terminal.type('sleep 0.3; echo "slept $n"\n');
    await terminal.expect(/slept 1/);

    const sleeping = () => [...descendantsOf(terminal.child.pid).values()].filter(({ state }) => state !== 'T').length;
    for (const keys of ['\x1a', 'stop\n']) {
      terminal.type(keys);
      await terminal.expect(/Stopped[\s\S]*outer> /);
      // The shell, and the janitor with its `cat`: not the process that left the terminal's session.
      await until(() => sleeping() <= 3);
      terminal.type('fg\n');
      await terminal.expect(/agent\.sh\r\n/);
      terminal.type('echo "back $n"\n');
      await terminal.expect(/back 1/);
    }
    terminal.type('end\n');
    await terminal.expect(/outer> /);
    terminal.type('exit $?\n');
    expect((await terminal.ended).status).toBe(11);
  });
});

test('a command that cannot start says why, and an exit code is not taken for a signal', async () => {
  const repo = workplace(USER).write({ 'notes.txt': 'text\n' });
  const outcome = (status, words) => ({ status, stderr: expect.stringMatching(words) });
  expect(repo.ruleseal('run', 'echo hi')).toMatchObject(outcome(127, /echo hi: command not found.*sh -c/));
  expect(repo.ruleseal('run', './notes.txt')).toMatchObject(outcome(126, /cannot be run: Permission denied/));
  expect(repo.ruleseal('run', 'a\x1b[2J')).toMatchObject(outcome(127, /^[ -~]+\n$/));
  expect(repo.ruleseal('run')).toMatchObject(outcome(2, /needs COMMAND/));
  expect(repo.ruleseal('run', '--help').stdout).toBe(repo.ruleseal('help', 'run').stdout);
  expect(await repo.startSandboxed('exit 130').ended).toEqual({ status: 130, signal: null });
  expect(repo.sandboxed('kill -40 $$').status).toBe(168);
});

test('execution_timeout_sec stops the command and all that it started', async () => {
  const repo = workplace(USER, { config: 'guardrails: {execution_timeout_sec: 60}\n' });
  // Makes the one timer of a minute run out after a second.
  const hurry = 'const real = setTimeout; setTimeout = (run, ms) => real(run, ms === 60000 ? 1000 : ms);';
  repo.writeHome({ 'hurry.cjs': hurry });
  const script = 'trap "echo asked; exit 0" TERM; (trap "" TERM; sleep 600) & wait';
  const running = repo.start(repo.cli[0], ['-r', `${repo.home}/hurry.cjs`, repo.cli[1], 'run', 'sh', '-c', script]);
  expect((await running.ended).status).toBe(124);
  expect(running.output).toMatch(/asked\n.*stopped after 60 seconds/);
});
