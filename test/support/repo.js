import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeKey, sign } from './keys.js';
import { CACHED_BIN, makeHome, must, run, temporaryFolder } from './machine.js';
import { runInTerminal } from './terminal.js';

export const REPO_ID = '3f9c2a7be1d04c58a6f0e2d97b14c3aa';
export const CONFIG = `version: 1\nrepo: ${REPO_ID}\ndefault_branch: main\n`;
export const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
let clock = Date.parse('2026-01-01T00:00:00Z');

/** A real repository in a temporary folder, with its own HOME. */
export class Repo {
  constructor(dir, machine = makeHome()) {
    this.dir = dir;
    this.home = machine.home;
    this.env = machine.env;
  }

  path(name) {
    return join(this.dir, name);
  }

  /** Writes files from `{path: content}`. Null deletes, and `{link: target}` makes a symlink. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const path = this.path(name);
      const target = typeof content?.link === 'string' && content.link;
      if (content === null || target) rmSync(path, { recursive: true, force: true });
      if (content === null) continue;
      mkdirSync(dirname(path), { recursive: true });
      if (target) symlinkSync(target, path);
      else writeFileSync(path, content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 });
    }
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  has(name) {
    return existsSync(this.path(name));
  }

  run(program, args, { env, cwd = '.', ...options } = {}) {
    return run(program, args, { cwd: this.path(cwd), env: { ...this.env, ...env }, ...options });
  }

  /** Git's output; throws if git fails. */
  git(...args) {
    return must(this.run('git', args));
  }

  tryGit(...args) {
    return this.run('git', args);
  }

  /** Runs the bundled bin with no terminal. A last argument that is an object holds `env`, `cwd` or `input`. */
  ruleseal(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    return this.run(process.execPath, [...CACHED_BIN, ...args], options);
  }

  /** Runs the bundled bin on a terminal. */
  interact(args, answers, env) {
    return runInTerminal(process.execPath, [...CACHED_BIN, ...args], {
      answers,
      cwd: this.dir,
      env: { ...this.env, ...env },
    });
  }

  /** Writes the files, and stages everything. */
  stage(files = {}) {
    this.write(files).git('add', '-A');
    return this;
  }

  /** Stages and commits through whatever hooks there are, and returns the result. */
  commit(files, ...flags) {
    return this.stage(files).tryGit('commit', '-m', 'change', ...flags);
  }

  /** Stages and commits with the hooks off, as a web edit does. Returns the commit's id. */
  commitUnchecked(files) {
    this.stage(files).git(...NO_HOOKS, 'commit', '-q', '--allow-empty', '-m', 'change');
    return this.git('rev-parse', 'HEAD');
  }

  /** The state of a path in a revision, or in the index for `''`, worked out from git's own answers. */
  stateOf(revision, path) {
    const listing = this.git(
      '--literal-pathspecs',
      ...(revision ? ['ls-tree', revision] : ['ls-files', '-s']),
      '--',
      path,
    );
    const [, mode, oid] = /^(\d{6}) (?:\w+ )?([0-9a-f]{40,})/.exec(listing) ?? [];
    if (!mode) return null;
    if (mode === '160000') return `${mode} ${oid}`;
    return `${mode} ${sha256(this.run('git', ['cat-file', 'blob', oid], { encoding: 'buffer' }).stdout)}`;
  }

  /**
   * Signs and stages an approval without using ruleseal, so that tests hold it to the documented format. It covers
   * `paths`, from the revision `from` (null: from nothing) to the index. Other options replace fields of the statement.
   */
  signChange(paths, { keys = [this.key], from = 'HEAD', namespace, ...fields } = {}) {
    clock += 1000;
    const changes = paths.map((path) => ({ path, from: from && this.stateOf(from, path), to: this.stateOf('', path) }));
    const statement = JSON.stringify({
      type: 'ruleseal-approval/1',
      repo: REPO_ID,
      created: new Date(clock).toISOString(),
      nonce: randomBytes(16).toString('hex'),
      reason: 'A test change',
      supersedes: [],
      changes,
      ...fields,
    });
    const id = sha256(statement).slice(0, 32);
    const folder = `.ruleseal/approvals/${id}`;
    this.write({ [`${folder}/statement.json`]: statement });
    for (const key of keys) this.write({ [`${folder}/${key.name}.sig`]: sign(key, statement, namespace) });
    this.git('add', '--sparse', '-f', folder);
    return id;
  }

  /** Changes rule files, signs exactly those paths and commits with the hooks off. Returns the approval's id. */
  commitSigned(files, options) {
    const id = this.stage(files).signChange(Object.keys(files), options);
    this.commitUnchecked();
    return id;
  }

  /** Another person's clone, with their own HOME. */
  clone(...flags) {
    const clone = new Repo(join(temporaryFolder(), 'clone'));
    must(run('git', ['clone', '-q', ...flags, this.dir, clone.dir], { env: clone.env }));
    clone.key = this.key;
    return clone;
  }

  /** Makes a bare repository, and pushes main to it as `origin`. */
  publish() {
    const origin = this.clone('--bare');
    this.git('remote', 'add', 'origin', origin.dir);
    this.git('fetch', '-q', 'origin');
    this.git('branch', '-q', '-u', 'origin/main', 'main');
    return origin;
  }
}

/** An empty repository on `main`. The arguments go to `git init`. */
export function makeRepo(...flags) {
  const repo = new Repo(join(temporaryFolder(), 'repo'));
  mkdirSync(repo.dir);
  repo.git('init', '-q', ...flags);
  return repo;
}

/**
 * A repository whose one commit adopts ruleseal, with no hooks installed. `rules` are its rule files, `files` the
 * others, and `config` more lines for the config. `repo.key` is the first approver's key. `listed` are approvers
 * who don't sign the adoption.
 */
export function adoptedRepo({
  rules = { '.agents/AGENTS.md': '# Rules\n\nNever push to main.\n' },
  files = { 'README.md': '# Project\n' },
  config = '',
  version = 1,
  keys = [makeKey('lead@example.com')],
  listed = [],
  init = [],
} = {}) {
  const repo = makeRepo(...init);
  repo.key = keys[0];
  const policy = {
    '.ruleseal/config.yaml': CONFIG.replace('version: 1', `version: ${version}`) + config,
    '.ruleseal/allowed_signers': [...keys, ...listed].map((key) => key.line).join(''),
  };
  repo.write(files).commitSigned({ ...policy, ...rules }, { keys, from: null, reason: 'Adopt ruleseal' });
  return repo;
}
