// A team's machines: real husky, lint-staged and Prettier, with ruleseal installed by npm from a tarball, offline.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { binFolder, peer, tool } from '../setup/support.js';
import { makeKey } from '../support/keys.js';
import { must, PROJECT, run, temporaryFolder } from '../support/machine.js';
import { Repo } from '../support/repo.js';
import { runInTerminal } from '../support/terminal.js';

function pack(source, entries, tarball, change = () => {}) {
  const folder = temporaryFolder();
  for (const entry of entries) cpSync(join(source, entry), join(folder, 'package', entry), { recursive: true });
  change(join(folder, 'package'));
  must(run('tar', ['-czf', tarball, '-C', folder, 'package']));
}

export function vendorHusky(repo) {
  mkdirSync(repo.path('vendor'));
  const files = ['package.json', 'bin.js', 'index.js', 'husky'];
  pack(join(PROJECT, 'node_modules/husky'), files, repo.path('vendor/husky.tgz'));
  return 'file:vendor/husky.tgz';
}

/** Puts the build under test in the project as a release. Its runtime's id is the version, repeated. */
export function vendorRelease(repo, version) {
  const path = `vendor/ruleseal-${version}.tgz`;
  let id;
  pack(PROJECT, ['package.json', 'dist/runtime'], repo.path(path), (folder) => {
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...manifest, version }));
    const idFile = join(folder, 'dist/runtime/id');
    id = ''.padEnd(readFileSync(idFile, 'utf8').trim().length, version.replaceAll('.', ''));
    writeFileSync(idFile, `${id}\n`);
  });
  return { path, id };
}

/** Someone with a HOME, a clone of `origin` and a terminal. */
export class Person extends Repo {
  /** How often they have typed a passphrase. */
  signatures = 0;

  constructor(name, origin) {
    super(join(temporaryFolder(), 'app'));
    this.email = `${name}@example.com`;
    this.passphrase = `${name} passphrase`;
    const bin = binFolder({
      prettier: peer('prettier/bin/prettier.cjs'),
      'lint-staged': tool('lint-staged/node_modules/lint-staged/bin/lint-staged.js'),
    });
    const npm = {
      npm_config_offline: 'true',
      npm_config_yes: 'true',
      npm_config_audit: 'false',
      npm_config_update_notifier: 'false',
    };
    this.env = { ...this.env, ...npm, PATH: `${bin}:${this.env.PATH}` };
    must(run('git', ['clone', '-q', origin.dir, this.dir], { env: this.env }));
    this.git('config', '--global', 'user.email', this.email);
  }

  /** Makes a key with a passphrase in `~/.ssh`, where ruleseal finds it unasked. */
  newKey(name) {
    const key = makeKey(`${this.email} ${name}`, { passphrase: this.passphrase });
    const file = join(this.home, '.ssh', name);
    for (const suffix of ['', '.pub']) cpSync(key.file + suffix, file + suffix);
    return { ...key, file };
  }

  /** Runs a command line with no terminal, and returns the result. */
  tries(line, options) {
    return this.run('sh', ['-ec', line], options);
  }

  /** The output of a command line that must succeed. */
  does(line, options) {
    const result = this.tries(line, options);
    expect(result.status, `${line}\n${result.output}`).toBe(0);
    return result.output;
  }

  /** The output of a command line that must fail. */
  isStopped(line, options) {
    const result = this.tries(line, options);
    expect(result.status, `${line}\n${result.output}`).not.toBe(0);
    return result.output;
  }

  /** Runs a command line on a terminal, gives these answers, and then the passphrase. */
  async signs(line, ...answers) {
    const result = await runInTerminal('sh', ['-ec', line], {
      answers: [...answers, [/passphrase.*: $/, this.passphrase]],
      cwd: this.dir,
      env: this.env,
    });
    expect(result, result.output).toMatchObject({ status: 0, unanswered: 0 });
    this.signatures++;
    return result.output;
  }

  edit(path, from, to) {
    expect(this.read(path)).toContain(from);
    return this.write({ [path]: this.read(path).replace(from, to) });
  }
}

/** The command that a message gives after a label, to be run as it stands. */
export function stepAfter(label, message) {
  const [, line] = new RegExp(`${label} +(git .*?)(?: {3}\\(.*|, then .*)?$`, 'm').exec(message) ?? [];
  expect(line, `a command after "${label}" in:\n${message}`).toBeDefined();
  return line;
}
