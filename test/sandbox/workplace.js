import { spawn } from 'node:child_process';
import { chmodSync, cpSync, mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { BIN, must, run } from '../support/machine.js';
import { adoptedRepo, Repo } from '../support/repo.js';

const NOBODY = 65534;
const IS_ROOT = process.getuid() === 0;

/** Whoever runs the tests, both are tried: root steps down to `nobody`, and anyone else is root in a namespace. */
export const ROOT = { name: 'root', prefix: IS_ROOT ? [] : ['unshare', '--map-root-user'], ids: {} };
export const USER = { name: 'an unprivileged user', prefix: [], ids: IS_ROOT ? { uid: NOBODY, gid: NOBODY } : {} };
export const PEOPLE = [ROOT, USER];

/** A repository and a HOME that belong to one person, with a ruleseal that this person can read. */
class Workplace extends Repo {
  constructor(dir, machine, person, cli) {
    super(dir, machine);
    Object.assign(this, { person, cli });
  }

  /** The same person in another folder. */
  at(dir) {
    return new Workplace(dir, this, this.person, this.cli);
  }

  write(files) {
    super.write(files);
    const { uid, gid } = this.person.ids;
    if (uid) must(run('chown', ['-hR', `${uid}:${gid}`, dirname(this.home)]));
    return this;
  }

  writeHome(files) {
    this.at(this.home).write(files);
    return this;
  }

  run(program, args, options) {
    const [first, ...rest] = [...this.person.prefix, program, ...args];
    return super.run(first, rest, { ...this.person.ids, ...options });
  }

  ruleseal(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    return this.run(this.cli[0], [this.cli[1], ...args], options);
  }

  /** Runs a shell script in the sandbox. */
  sandboxed(script, ...flags) {
    const options = typeof flags.at(-1) === 'object' ? flags.pop() : {};
    return this.ruleseal('run', ...flags, '--', 'sh', '-c', script, options);
  }

  /** Tries each command in one sandbox. `outcomes` has, for each, `ok` or the end of its error. */
  attempt(commands, ...flags) {
    const options = typeof flags.at(-1) === 'object' ? flags.pop() : {};
    const script = 'for c; do if said=$(sh -c "$c" 2>&1); then echo ok; else echo "${said##*: }" | tail -n 1; fi; done';
    const result = this.ruleseal('run', ...flags, '--', 'sh', '-c', script, 'sh', ...commands, options);
    const lines = result.stdout.split('\n');
    return Object.assign(result, { outcomes: Object.fromEntries(commands.map((text, index) => [text, lines[index]])) });
  }

  /** Starts a program, to be talked to while it runs. */
  start(program, args, env) {
    const [first, ...rest] = [...this.person.prefix, program, ...args];
    const child = spawn(first, rest, {
      cwd: this.dir,
      env: { ...this.env, ...env },
      detached: true,
      ...this.person.ids,
    });
    const running = { child, output: '', type: (text) => child.stdin.write(text) };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (running.output += text));
    child.stdin.on('error', () => {});
    running.ended = new Promise((resolve) => child.on('close', (status, signal) => resolve({ status, signal })));
    let seen = 0;
    /** Waits for a match in the output that follows the last one. */
    running.expect = async (pattern) => {
      const match = await until(
        () => pattern.exec(running.output.slice(seen)),
        () => `${pattern} in:\n${running.output}`,
      );
      seen += match.index + match[0].length;
      return match;
    };
    return running;
  }

  startSandboxed(script, flags = [], env = {}) {
    return this.start(this.cli[0], [this.cli[1], 'run', ...flags, '--', 'sh', '-c', script], env);
  }

  /** An interactive shell on a real terminal, in which `$RUN` is `ruleseal run`. */
  async openTerminal() {
    const env = { TERM: 'dumb', SHELL: '/bin/sh', PS1: 'outer> ', RUN: `${this.cli.join(' ')} run` };
    const terminal = this.start('script', ['-qefc', 'exec env PS1="outer> " bash --norc -i', '/dev/null'], env);
    await terminal.expect(/outer> /);
    return terminal;
  }

  /** Every path in the working tree and the git folder. */
  listing() {
    return readdirSync(this.dir, { recursive: true }).sort();
  }
}

export async function until(condition, describe = () => condition) {
  for (const end = Date.now() + 60_000; Date.now() < end; ) {
    const result = condition();
    if (result) return result;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  throw new Error(`Waited in vain for ${describe()}`);
}

/** Returns the function that makes workplaces for one test file. They lie outside the suite's folder, which is private. */
export function workplaces() {
  let folder;
  let cli;
  let plain;
  beforeAll(() => {
    folder = realpathSync(mkdtempSync(join(tmpdir(), 'ruleseal-sandbox-')));
    chmodSync(folder, 0o755);
    cpSync(dirname(BIN), join(folder, 'runtime'), { recursive: true });
    cli = [process.execPath, join(folder, 'runtime/ruleseal.cjs')];
    if (run('test', ['-x', process.execPath], USER.ids).status !== 0) {
      cli[0] = join(folder, 'node');
      cpSync(process.execPath, cli[0]);
    }
  });
  afterAll(() => must(run('sh', ['-c', 'chmod -R u+rwx "$1" && rm -rf "$1"', 'sh', folder])));
  /** `options` are those of `adoptedRepo`. */
  return (person, options) => {
    plain ??= adoptedRepo();
    const source = options ? adoptedRepo(options) : plain;
    const place = mkdtempSync(join(folder, 'p-'));
    must(run('cp', ['-a', source.dir, source.home, place]));
    const home = join(place, 'home');
    const env = { ...source.env, HOME: home, PATH: `${dirname(cli[0])}:${source.env.PATH}` };
    return new Workplace(join(place, 'repo'), { home, env }, person, cli).write({});
  };
}

export const READ_ONLY = 'Read-only file system';
export const BUSY = 'Device or resource busy';
export const MISSING = 'No such file or directory';

/** The same outcome for each of the commands. */
export function all(outcome, commands) {
  return Object.fromEntries(commands.map((command) => [command, outcome]));
}

/** Expects each command's outcome, and a run that ends well. */
export function expectOutcomes(repo, expected, ...flags) {
  const result = repo.attempt(Object.keys(expected), ...flags);
  expect(result.stderr).toBe('');
  expect(result.outcomes).toEqual(expected);
  expect(result.status).toBe(0);
}
