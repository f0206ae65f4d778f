import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { releasedHookCommand } from '../../src/agents/hook-command.ts';
import { isIntact } from '../../src/anchor/integrity.ts';
import { Repository } from '../../src/git/repository.ts';
import { readAnswer } from '../../src/setup/agents/inspection.ts';
import { hooksState } from '../../src/setup/hooks-state.ts';
import { before, callRegistered, guardedRepo, RULES } from '../agents/guarded.js';
import { BIN, must } from '../support/machine.js';

const REPAIR = /`(?:git ruleseal|npx SOURCE) install`|Reinstall the project dependencies|attached it again/;
const WRITE = before('Write', { file_path: RULES, content: '' }, { session_id: 's' });

/** Seeded bytes, none of which means anything to a shell: git hands a hook that it cannot start to sh. */
const noise = (size) =>
  createHash('shake256', { outputLength: size })
    .digest()
    .map((byte) => (byte < 8 ? 0 : byte | 0x80));

const DAMAGE = {
  empty: () => '',
  // At the end of a line, where a script, a pattern file or a config file is likeliest to be still valid.
  cut: (bytes) => bytes.subarray(0, bytes.lastIndexOf('\n', bytes.length / 2) + 1 || bytes.length / 2),
  noise: (bytes) => noise(bytes.length),
};

// To save time, a file is tried only with what reads it. Any other file is tried with both.
const GUARD_ONLY = /\/(?:bin\/|state\/|guard[.-]|ruleseal\.cjs)/;
const GATE_ONLY = /\/(?:chain|filter-|policy-|gate\.|git-hooks\.|node\.sh)/;

let repo;
let runtime;

const filesIn = (folder) =>
  readdirSync(repo.path(folder), { recursive: true })
    .map((name) => `${folder}/${name}`)
    .filter((name) => statSync(repo.path(name)).isFile());
const call = () => callRegistered('claude', repo, WRITE);
const tryCommit = () => repo.tryGit('hook', 'run', 'prepare-commit-msg', '--', '.git/COMMIT_EDITMSG');

function isReportedOff() {
  const { attached, brokenHooks, runtime: copy } = hooksState(new Repository(repo.dir));
  return !attached || brokenHooks.length > 0 || copy === 'damaged';
}

async function withDamage(name, damage, job) {
  const bytes = readFileSync(repo.path(name));
  writeFileSync(repo.path(name), damage(bytes));
  try {
    await job();
  } finally {
    writeFileSync(repo.path(name), bytes, { mode: 0o755 });
  }
}

beforeAll(async () => {
  repo = guardedRepo(['claude'], { config: 'guardrails: {max_turns_task: 500, max_turns_chat: 500}\n' });
  must(repo.ruleseal('install'));
  must(repo.commit({ 'first.txt': 'first\n' }));
  repo.stage({ [RULES]: 'Unsigned.\n' });
  expect(tryCommit().stderr).toContain('Commit blocked');
  expect(readAnswer(await call())).toBe('asked');
  runtime = `.git/ruleseal/runtime/${repo.read('.git/ruleseal/current').trim()}`;
});

describe.each(Object.keys(DAMAGE))('each file of the anchor, %s', (kind) => {
  const isEntry = (name) => /\/(?:ruleseal|gate|guard|git-hooks)\.cjs$|\/hooks\/(?:dispatch|\w+\.sh)$|\/id$/.test(name);

  test('lets no rule change through in silence', async () => {
    const names = filesIn('.git/ruleseal').filter((name) => (name.startsWith(runtime) ? isEntry(name) : true));
    expect(names.length).toBeGreaterThan(25);
    // V8's cache has a file for each chunk, and one stands for them all.
    for (const name of names.filter((other) => !other.endsWith('.v8') || /\/(?:guard|git-hooks)\.cjs/.test(other))) {
      await withDamage(name, DAMAGE[kind], async () => {
        const commit = GUARD_ONLY.test(name) ? null : tryCommit();
        const isRefused =
          !commit || (commit.status !== 0 && (/Commit blocked/.test(commit.stderr) || REPAIR.test(commit.stderr)));
        // Git itself no longer calls ruleseal, or cannot read its settings.
        if (!isRefused && !commit.stderr.includes('bad config')) expect(isReportedOff(), name).toBe(true);
        if (isRefused && GATE_ONLY.test(name)) return;

        const answer = await call();
        if (isRefused && readAnswer(answer) === 'asked') return;
        expect([name, readAnswer(answer), answer.stdout]).toEqual([name, 'denied', expect.stringMatching(REPAIR)]);
        if (!isRefused) expect(tryCommit().stderr, name).toContain('Commit blocked');
      });
    }
    expect(filesIn('.git/hooks').filter((name) => !name.endsWith('.sample'))).toEqual([]);
  });

  test('is noticed in the copy of the runtime, which then installs nothing', async () => {
    // The hash does not depend on the kind of damage, so the kinds share the files.
    for (const name of filesIn(runtime).filter((_, index) => Object.keys(DAMAGE)[index % 3] === kind)) {
      await withDamage(name, DAMAGE[kind], () => expect(isIntact(repo.path(runtime)), name).toBe(false));
    }
    expect(isIntact(repo.path(runtime))).toBe(true);
    for (const name of [
      'bin/git-alias',
      'bin/ruleseal',
      `${runtime.slice(14)}/main.cjs`,
      `${runtime.slice(14)}/hooks/dispatch`,
    ]) {
      await withDamage(`.git/ruleseal/${name}`, DAMAGE[kind], () => {
        expect(repo.tryGit('ruleseal', 'install'), name).toMatchObject({
          status: 2,
          stderr: expect.stringMatching(REPAIR),
        });
      });
    }
  });
});

test('status and doctor say that git no longer calls ruleseal, and doctor --fix repairs it', async () => {
  await withDamage('.git/ruleseal/gitconfig', DAMAGE.empty, () => {
    expect(repo.ruleseal('status').stdout).toContain('The commit gate is off');
    expect(repo.ruleseal('doctor').stdout).toContain('and not from ruleseal');
  });
  await withDamage('.git/ruleseal/gitconfig', DAMAGE.noise, () => {
    expect(repo.ruleseal('status').stderr).toMatch(/gitconfig is damaged.* install`/s);
    expect(repo.ruleseal('doctor', '--fix', '--json').json.repairs).toHaveLength(1);
  });
});

test('a damaged copy never names itself as the repair', async () => {
  await withDamage(`${runtime}/templates/soul.md`, DAMAGE.empty, () => {
    for (const command of ['status', 'doctor', 'install'])
      expect(repo.tryGit('ruleseal', command).output, command).toMatch(/damaged\.\s+(?:→ )?Reinstall the project/);
  });
});

test("release 0.1's command denies when the runtime is damaged, and git puts back an empty launcher", async () => {
  const released = () =>
    repo.run('sh', ['-c', releasedHookCommand('claude', 'PreToolUse')], { input: JSON.stringify(WRITE) });
  await withDamage(`${runtime}/ruleseal.cjs`, DAMAGE.empty, () => expect(released().status).toBe(2));
  await withDamage('.git/ruleseal/bin/ruleseal', DAMAGE.empty, () => {
    repo.stage({ 'second.txt': '' });
    expect(readAnswer(released())).toBe('asked');
  });
});

test('a read-only anchor is named as the cause', async () => {
  const script = 'mount --bind .git/ruleseal .git/ruleseal && mount -o remount,bind,ro .git/ruleseal && exec "$@"';
  const readOnly = (words, input) =>
    repo.run('unshare', ['-Urm', 'sh', '-c', script, 'sh', 'node', BIN, ...words], { input });
  const cause = `ruleseal cannot write to ${repo.path('.git/ruleseal')}: it is on a read-only file system`;
  await withDamage('.git/ruleseal/node', DAMAGE.empty, () => {
    expect(readOnly(['install'])).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  });
  expect(readOnly(['propose', '--reason', 'r']).stderr).toContain(cause);
  expect(readOnly(['hook', 'claude'], JSON.stringify(WRITE)).stdout).toContain(cause);
});
