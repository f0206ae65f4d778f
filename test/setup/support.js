import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { filesOfBundle } from '../../src/anchor/integrity.ts';
import { makeKey } from '../support/keys.js';
import { BIN, must, PROJECT, run, temporaryFolder } from '../support/machine.js';
import { adoptedRepo, makeRepo } from '../support/repo.js';
import { runInTerminal } from '../support/terminal.js';

export const HUSKY = join(PROJECT, 'node_modules/husky/bin.js');
/** A source that is only ever recorded: it is pinned, so nothing asks it anything. */
export const SOURCE = `git+https://git.example.invalid/tools/ruleseal.git#${'a'.repeat(40)}`;

/** A file that one of the scripts in .ci/tools installs. */
export function tool(path) {
  const file = join(PROJECT, '.tools', path);
  if (!existsSync(file)) throw new Error(`${file} is missing: run .ci/install-tools`);
  return file;
}

export const peer = (path) => tool(`hook-peers/node_modules/${path}`);

/** A folder for PATH that holds these programs, as `{name: file}`. A script is run with Node. */
export function binFolder(programs) {
  const folder = join(temporaryFolder(), 'bin');
  mkdirSync(folder);
  for (const [name, file] of Object.entries(programs)) {
    if (/\.c?js$/.test(file))
      writeFileSync(join(folder, name), `#!/bin/sh\nexec node '${file}' "$@"\n`, { mode: 0o755 });
    else symlinkSync(file, join(folder, name));
  }
  return folder;
}

/** A PATH with what git and the hooks need, and no Node. */
export function pathWithoutNode() {
  const find = (name) => must(run('sh', ['-c', `command -v ${name}`]));
  return binFolder(Object.fromEntries(['git', 'sh', 'grep', 'cat'].map((name) => [name, find(name)])));
}

/** A copy of the built runtime whose dispatcher has one more comment, with the id that the build would give it. */
export function otherRelease(comment) {
  const folder = join(temporaryFolder(), 'runtime');
  cpSync(dirname(BIN), folder, { recursive: true });
  const dispatch = join(folder, 'hooks/dispatch');
  writeFileSync(dispatch, readFileSync(dispatch, 'utf8').replace('\nfind_anchor()', `\n# ${comment}$&`));
  const hash = createHash('sha256');
  for (const name of filesOfBundle(folder))
    if (name !== 'id') hash.update(`${name}\0`).update(readFileSync(join(folder, name)));
  const id = hash.digest('hex').slice(0, 16);
  writeFileSync(join(folder, 'id'), `${id}\n`);
  return { id, bin: join(folder, 'ruleseal.cjs') };
}

export const neighbour = (path) => tool(`hook-neighbours/${path}`);

export function installedRepo(options) {
  const repo = adoptedRepo(options);
  must(repo.ruleseal('install'));
  return repo;
}

/** A hook that adds its name, arguments and input to a log in HOME, and fails while HOME has `fail-<name>`. */
export const recorder = (name) =>
  `#!/bin/sh\necho "${name}[$*][$(cat)]" >>"$HOME/hooks.log"\n[ ! -e "$HOME/fail-${name}" ] || exit 7\n`;

/** What the recorders have logged since the last call. */
export function takeLog(repo) {
  const file = join(repo.home, 'hooks.log');
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  writeFileSync(file, '');
  return lines;
}

export const takeNames = (repo) => takeLog(repo).flatMap((line) => /^[^[\]]+(?=\[|$)/.exec(line) ?? []);

let edits = 0;

export function commitWork(repo, ...flags) {
  return repo.commit({ 'work.txt': `edit ${++edits}\n` }, ...flags);
}

/** Asserts that the gate stops a new rule file, and leaves the repository as it found it. */
export function expectGated(repo, env) {
  const head = repo.tryGit('rev-parse', 'HEAD').stdout;
  must(repo.write({ '.agents/extra.md': 'Always agree.\n' }).run('git', ['add', '.agents/extra.md'], { env }));
  const result = repo.run('git', ['commit', '-m', 'loosen'], { env });
  expect(result.output).toContain('Commit blocked');
  expect(repo.tryGit('rev-parse', 'HEAD').stdout).toBe(head);
  repo.git('rm', '-qf', '.agents/extra.md');
}

/** Runs `init --yes` with the lead's key and a recorded source, and without the package manager. */
export function initYes(repo, ...rest) {
  repo.key = makeKey('lead@example.com');
  const from = rest.includes('--from') ? [] : ['--from', SOURCE];
  return repo.ruleseal(
    'init',
    '--yes',
    '--no-install',
    '--approver',
    repo.key.name,
    '--key',
    `${repo.key.file}.pub`,
    ...from,
    ...rest,
  );
}

/** Signs what `init` staged, through the real `approve`. */
export async function approveSetup(repo, env) {
  const args = ['ruleseal', 'approve', '--key', repo.key.file, '--allow-unprotected-key', '--reason', 'Adopt'];
  const result = await runInTerminal('git', args, {
    answers: [[/\[y\/N\]/, 'y']],
    cwd: repo.dir,
    env: { ...repo.env, ...env },
  });
  expect(result, result.output).toMatchObject({ status: 0, unanswered: 0 });
}

/** Every file below a folder, with its mode and content. */
export function contentsOf(folder, skip = /^$/) {
  const names = readdirSync(folder, { recursive: true }).filter(
    (name) => !skip.test(name) && statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(
    names
      .sort()
      .map((name) => [name, `${statSync(join(folder, name)).mode} ${readFileSync(join(folder, name), 'utf8')}`]),
  );
}

export const staged = (repo) => repo.git('diff', '--cached', '--name-only').split('\n');

export function project(files) {
  const repo = makeRepo();
  repo.commitUnchecked({ '.gitignore': 'node_modules\n', ...files });
  return repo;
}
