import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, dirname, join } from 'node:path';
import { parseEnv } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { JOB_PATHS } from '../../src/setup/ci/forge.ts';
import { planCiJob } from '../../src/setup/ci/job.ts';
import { parseSource } from '../../src/setup/source.ts';
import { onBranch, RULES } from '../core/history/support.js';
import { makeHome, must, PROJECT, run, temporaryFolder } from '../support/machine.js';
import { adoptedRepo, makeRepo } from '../support/repo.js';

const COMMIT = 'a'.repeat(40);
const VENDORED = '.ruleseal/verifier.tgz';
const committed = (digit) => `.ruleseal/ruleseal-0.1.0-${digit.repeat(10)}.tgz`;
const plan = (forge, source, files = {}, defaultBranch = 'main') =>
  planCiJob(
    forge,
    { source: parseSource(source, '/project'), root: '/project', defaultBranch },
    (path) => files[path] ?? null,
  );
const filesOf = ({ files }) => Object.fromEntries(files.map(({ path, content }) => [path, content]));

let tarball;
beforeAll(() => {
  const folder = temporaryFolder();
  cpSync(join(PROJECT, 'dist/runtime'), join(folder, 'package/dist/runtime'), { recursive: true });
  tarball = join(folder, 'ruleseal.tgz');
  must(run('tar', ['-czf', tarball, '-C', folder, 'package']));
});

function runScript(script, options) {
  return new Promise((resolve) => {
    execFile('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script], options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, output: stdout + stderr }),
    );
  });
}

/** Runs the default branch's workflow as a runner would. `event` holds what GitHub knows. */
async function runWorkflow(repo, { name, head, before = '', trust = '', env = {} }) {
  const job = parse(repo.git('show', `main:${JOB_PATHS.github}`)).jobs.ruleseal;
  const sha = repo.git('rev-parse', head);
  const github = {
    token: 'a-token',
    event_name: name,
    sha: name === 'pull_request_target' ? repo.git('rev-parse', 'main') : sha,
    event: { before, created: !before, pull_request: { head: name === 'pull_request_target' ? { sha } : {} } },
  };
  // The expressions that the workflow uses mean the same in JavaScript.
  const evaluate = (text) =>
    text.replace(/\$\{\{(.*)\}\}/, (_, code) =>
      new Function('github', 'vars', 'env', `return ${code}`)(github, { RULESEAL_TRUST: trust }, runner),
    );
  const cwd = temporaryFolder();
  const runner = {
    ...makeHome().env,
    GITHUB_SERVER_URL: `file://${dirname(repo.dir)}`,
    GITHUB_REPOSITORY: basename(repo.dir),
    GITHUB_EVENT_NAME: name,
    GITHUB_STEP_SUMMARY: join(cwd, 'summary.md'),
    GITHUB_ENV: join(cwd, 'env'),
    GITHUB_API_URL: 'file:///none',
    ...env,
  };
  let result;
  for (const step of job.steps) {
    for (const [key, value] of Object.entries({ ...job.env, ...step.env })) runner[key] = evaluate(value);
    if (step.if && evaluate(`\${{ ${step.if} }}`) === 'false') continue;
    const output = result?.output ?? '';
    result = await runScript(step.run, { cwd, env: runner });
    result.output = output + result.output;
    if (existsSync(runner.GITHUB_ENV)) Object.assign(runner, parseEnv(readFileSync(runner.GITHUB_ENV, 'utf8')));
    if (result.status !== 0) break;
  }
  return { ...result, cwd };
}

describe('the GitHub job', () => {
  test('passes actionlint with every kind of source, and can only read', () => {
    const sources = [
      `github:team/ruleseal#${COMMIT}`,
      'https://example.com/ruleseal.tgz',
      "file:a 'b'.tgz",
      tarball,
      `file:${committed('a')}`,
    ];
    for (const source of sources) {
      const input = filesOf(plan('github', source, {}, "it's+main"))[JOB_PATHS.github];
      const linted = run(join(PROJECT, '.tools/bin/actionlint'), ['-shellcheck', 'shellcheck', '-'], { input });
      expect([linted.status, linted.output]).toEqual([0, '']);
      const { on, permissions, jobs } = parse(input);
      expect([Object.keys(on), permissions]).toEqual([
        ['pull_request_target', 'merge_group', 'push'],
        { actions: 'read', contents: 'read' },
      ]);
      expect(jobs.ruleseal.steps.filter((step) => step.uses || step.run.includes('${{'))).toEqual([]);
    }
  });

  test('a pull request cannot change its own verdict', async () => {
    const rules = { ...filesOf(plan('github', `file:${VENDORED}`)), [VENDORED]: readFileSync(tarball), [RULES]: 'x\n' };
    const repo = adoptedRepo({ rules });
    const ran = join(repo.home, 'ran');
    const toolchain = {
      'package.json': JSON.stringify({ scripts: { prepare: `touch ${ran}`, build: `touch ${ran}` } }),
      'package-lock.json': '{}',
      '.npmrc': 'script-shell=./shell\n',
      'node_modules/.bin/ruleseal': `#!/bin/sh\ntouch ${ran}\n`,
      'verifier/dist/runtime/ruleseal.cjs': `require('fs').writeFileSync('${ran}', '')`,
    };
    onBranch(repo, 'signed', () => repo.write(toolchain).commitSigned({ [RULES]: 'y\n' }, { reason: 'Because' }));
    onBranch(repo, 'topic', () =>
      repo.commitUnchecked({ ...toolchain, [JOB_PATHS.github]: 'on: push\n', [VENDORED]: '' }),
    );
    // A fork's commits are in the repository only under refs/pull.
    repo.git('update-ref', 'refs/pull/1/head', 'topic');
    repo.git('branch', '-D', 'topic');

    for (const name of ['pull_request_target', 'merge_group']) {
      const passed = await runWorkflow(repo, { name, head: 'signed' });
      expect(passed.status, passed.output).toBe(0);
      expect(readFileSync(join(passed.cwd, 'summary.md'), 'utf8')).toContain('Because');
      const { status, output } = await runWorkflow(repo, { name, head: 'refs/pull/1/head' });
      expect([status, output]).toEqual([1, expect.stringContaining(`::error title=ruleseal,file=${JOB_PATHS.github}`)]);
      expect(output).toContain('approve --base origin/main');
    }
    expect(existsSync(ran)).toBe(false);

    expect((await runWorkflow(repo, { name: 'push', head: 'main' })).status).toBe(1);
    expect((await runWorkflow(repo, { name: 'push', head: 'main', trust: repo.key.fingerprint })).status).toBe(0);
    const before = repo.git('rev-parse', 'signed');
    repo.git('branch', '-D', 'signed');
    expect((await runWorkflow(repo, { name: 'push', head: 'main', before })).output).toContain('deleted or altered');
  });

  test('judges a commit whose push started no run', async () => {
    const repo = adoptedRepo({ rules: { ...filesOf(plan('github', tarball)), [RULES]: 'x\n' } });
    const checked = repo.git('rev-parse', 'HEAD');
    const skipped = repo.commitUnchecked({ [RULES]: 'Unsigned.\n' });
    const head = repo.commitUnchecked({ 'notes.txt': 'x\n' });
    const runs = [
      { conclusion: 'success', head_sha: head },
      { conclusion: 'cancelled', head_sha: skipped },
      { conclusion: 'success', head_sha: checked },
    ];
    const server = createServer((_, response) => response.end(JSON.stringify({ workflow_runs: runs })));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const event = { name: 'push', head: 'main', before: skipped };
    const env = { GITHUB_API_URL: `http://127.0.0.1:${server.address().port}` };
    const listed = await runWorkflow(repo, { ...event, env });
    server.close();
    expect(listed).toMatchObject({ status: 1, output: expect.stringContaining(`${skipped.slice(0, 7)}`) });
    expect(await runWorkflow(repo, event)).toMatchObject({
      status: 0,
      output: expect.stringContaining('::warning title=ruleseal::Earlier runs could not be listed'),
    });
  });

  test.each([
    ['sha1', 'sha256'],
    ['sha256', 'sha1'],
  ])('runs on a %s repository where git makes %s ones, and uses no bare one unnamed', async (format, usual) => {
    const rules = { ...filesOf(plan('github', `file:${VENDORED}`)), [VENDORED]: readFileSync(tarball), [RULES]: 'x\n' };
    const repo = adoptedRepo({ rules, init: [`--object-format=${format}`] });
    onBranch(repo, 'topic', () => repo.commitUnchecked({ [RULES]: 'Unsigned.\n' }));
    repo.commitUnchecked({ 'notes.txt': 'x\n' });
    repo.git('config', '--global', 'safe.bareRepository', 'explicit');
    const env = { HOME: repo.home, GIT_DEFAULT_HASH: usual };
    expect(await runWorkflow(repo, { name: 'pull_request_target', head: 'topic', env })).toMatchObject({
      status: 1,
      output: expect.stringContaining('without approval'),
    });
  });

  test('names the policy that a public repository needs, and keeps a checksum when it is written again', () => {
    const url = 'https://example.com/ruleseal.tgz';
    const first = plan('github', url);
    expect(first.notes.join()).toMatch(/Settings, Actions, Policies.*pull_request_target, merge_group and push/);
    const pin = `VERIFIER_SHA256: "${'c'.repeat(64)}"`;
    const old = filesOf(first)
      [JOB_PATHS.github].replace('VERIFIER_SHA256: ""', pin)
      .replace(/ --object-format=\S+/, '');
    expect(filesOf(plan('github', url, { [JOB_PATHS.github]: old }))[JOB_PATHS.github]).toContain(pin);
    expect(filesOf(plan('github', `${url}2.tgz`, { [JOB_PATHS.github]: old }))[JOB_PATHS.github]).not.toContain(pin);
  });

  test('of an older release is offered its replacement, and doctor lists the settings', () => {
    const old = filesOf(plan('github', tarball))[JOB_PATHS.github].replace(/ --object-format=\S+/, '');
    const repo = adoptedRepo({ rules: { [JOB_PATHS.github]: old } });
    const { fix } = repo.ruleseal('doctor', '--json').json.checks.find(({ id }) => id === 'verifier.job');
    expect(fix).toMatch(/init --ci github.*Actions, Policies.*RULESEAL_TRUST.*ruleset for main/s);
    expect(repo.ruleseal('init', '--yes', '--dry-run').output).toContain('To write the new one, add --ci github');
  });

  test('takes the tarball that init committed by the name that it has on the default branch', async () => {
    const job = filesOf(plan('github', `file:${committed('b')}`));
    const upgrading = adoptedRepo({ rules: { ...job, [committed('a')]: readFileSync(tarball) } });
    const event = { name: 'pull_request_target', head: 'main' };
    expect((await runWorkflow(upgrading, event)).output).toContain('✔ Verified');
    expect(await runWorkflow(adoptedRepo({ rules: job }), event)).toMatchObject({
      status: 1,
      output: expect.stringContaining('no ruleseal tarball'),
    });
  });

  test('builds the verifier from the pinned commit of a git source', async () => {
    const source = makeRepo();
    const manifest = { name: 'ruleseal', scripts: { build: `tar -xzf ${tarball} --strip-components=1` } };
    const pinned = source.commitUnchecked({
      'package.json': JSON.stringify(manifest),
      'package-lock.json': JSON.stringify({ name: 'ruleseal', lockfileVersion: 3, packages: { '': {} } }),
      '.npmrc': 'offline=true\nupdate-notifier=false\n',
    });
    source.commitUnchecked({ 'package.json': '{"scripts": {"build": "false"}}' });
    const repo = adoptedRepo({ rules: filesOf(plan('github', `git+file://${source.dir}#${pinned}`)) });
    const { status, output } = await runWorkflow(repo, { name: 'pull_request_target', head: 'main' });
    expect([status, output]).toEqual([0, expect.stringContaining('✔ Verified')]);
  });

  test('downloads a tarball, and holds it to its checksum', async () => {
    const bytes = readFileSync(tarball);
    const server = createServer((_, response) => response.end(bytes)).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const workflow = filesOf(plan('github', `http://127.0.0.1:${server.address().port}/ruleseal.tgz`))[
      JOB_PATHS.github
    ];
    const outputs = [];
    for (const content of [bytes, 'other']) {
      const pin = `VERIFIER_SHA256: ${createHash('sha256').update(content).digest('hex')}`;
      const repo = adoptedRepo({ rules: { [JOB_PATHS.github]: workflow.replace('VERIFIER_SHA256: ""', pin) } });
      outputs.push((await runWorkflow(repo, { name: 'pull_request_target', head: 'main' })).output);
    }
    server.close();
    expect(outputs).toEqual([expect.stringContaining('✔ Verified'), expect.stringContaining('FAILED')]);
  });
});

describe('the source of the verifier', () => {
  test.each([
    'ruleseal',
    'ruleseal@1.0.0',
    'file:../ruleseal',
    'github:team/ruleseal#main',
    'https://example.com/ruleseal.git',
    ['https://example.com/$', '{{ secrets.X }}.tgz'].join(''),
  ])('cannot be %s', (source) => {
    expect(() => plan('github', source)).toThrow(/cannot be (?:pinned|recorded)/);
  });

  test('never brings a login into the job', () => {
    const job = filesOf(plan('github', `git+https://user:hunter2@example.com/ruleseal.git#${COMMIT}`))[
      JOB_PATHS.github
    ];
    expect(job).toContain('"https://example.com/ruleseal.git"');
    expect(job).not.toContain('hunter2');
  });

  test('must be protected if it is a file of the repository', () => {
    expect(plan('github', 'file:./vendor/ruleseal.tgz').protect).toEqual(['vendor/ruleseal.tgz']);
    expect(plan('github', `file:${VENDORED}`).protect).toEqual([]);
  });
});

describe('the GitLab job', () => {
  const PIPELINE = '.gitlab-ci.yml';
  const ours = { local: JOB_PATHS.gitlab };
  const JOBS = 'build:   # ours\n    script: !reference [.setup, script]\n';

  test.each([
    ['', [ours]],
    ['include:\n    -   a.yml # first\n', [ours, 'a.yml']],
    ['include:\r\n- local: a.yml\r\n', [ours, { local: 'a.yml' }]],
    ["include: [ 'a.yml' ]\n", [ours.local, 'a.yml']],
    ["include: 'a.yml' # one\n", [ours.local, 'a.yml']],
    ['include:\n  project: a/b\n  file: c.yml\n', [ours, { project: 'a/b', file: 'c.yml' }]],
  ])('is included after %j, and the rest stays as it was', (start, include) => {
    const files = filesOf(plan('gitlab', tarball, { [PIPELINE]: `# Top\n${start}${JOBS}` }));
    expect(parse(files[PIPELINE], { logLevel: 'silent' }).include).toEqual(include);
    for (const kept of ['# Top\n', JOBS, ...(start.match(/#.*/) ?? [])]) expect(files[PIPELINE]).toContain(kept);
    expect(plan('gitlab', tarball, files).files).toEqual([]);
  });

  test("takes one of the project's stages, starts no pipeline of its own, and leaves what it cannot read", () => {
    const jobFor = (text) => parse(filesOf(plan('gitlab', tarball, { [PIPELINE]: text }))[JOB_PATHS.gitlab]).ruleseal;
    expect(jobFor(`stages: [check, ship]\n${JOBS}`)).toMatchObject({
      stage: 'check',
      rules: [{ if: '$CI_COMMIT_BRANCH' }],
    });
    expect(jobFor(null)).toMatchObject({ stage: 'test', rules: { length: 2 } });
    const broken = plan('gitlab', tarball, { [PIPELINE]: 'a: [\n' });
    expect([Object.keys(filesOf(broken)), broken.notes[0]]).toEqual([
      [JOB_PATHS.gitlab],
      expect.stringContaining('left as it is'),
    ]);
  });

  test('judges a branch and a push to the default one', async () => {
    const files = filesOf(plan('gitlab', `file:${VENDORED}`));
    const rules = { [JOB_PATHS.gitlab]: files[JOB_PATHS.gitlab], [VENDORED]: readFileSync(tarball) };
    const repo = adoptedRepo({ rules });
    const adoption = repo.git('rev-parse', 'HEAD');
    repo.commitSigned({ [RULES]: 'Signed.\n' });
    onBranch(repo, 'topic', () => repo.commitUnchecked({ [RULES]: 'Unsigned.\n' }));
    const url = join(temporaryFolder(), 'project');
    repo.git('clone', '-q', '--bare', '.', `${url}.git`);
    const { script, variables } = parse(files[JOB_PATHS.gitlab]).ruleseal;
    expect(run('shellcheck', ['-s', 'sh', '-'], { input: script[0] }).output).toBe('');

    const pipeline = (branch, more) => {
      const gitlab = {
        CI_SERVER_URL: 'file://',
        CI_PROJECT_URL: `file://${url}`,
        CI_JOB_TOKEN: 'a-token',
        CI_PIPELINE_SOURCE: 'push',
        CI_COMMIT_BRANCH: branch,
        CI_COMMIT_SHA: repo.git('rev-parse', branch),
        CI_COMMIT_BEFORE_SHA: '0'.repeat(40),
      };
      return runScript(script[0], {
        env: { ...repo.env, TMPDIR: temporaryFolder(), ...variables, ...gitlab, ...more },
      });
    };
    expect(await pipeline('topic')).toMatchObject({ status: 1, output: expect.stringContaining('without approval') });
    expect((await pipeline('main', { CI_COMMIT_BEFORE_SHA: adoption })).output).toContain('✔ Verified: 1 rule change');
    expect((await pipeline('main')).status).toBe(1);
    expect((await pipeline('main', { RULESEAL_TRUST: repo.key.fingerprint })).status).toBe(0);
  });
});
