import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listProposals } from '../../src/review/proposals.ts';
import { BIN, temporaryFolder } from '../support/machine.js';
import { adoptedRepo, Repo } from '../support/repo.js';
import { runInTerminal } from '../support/terminal.js';
import { approvalIds, commit, inClone, problems, RULES, TEXT, unstaged } from './support.js';

const KILLER = fileURLToPath(new URL('kill-at.cjs', import.meta.url));
const NEW = `${TEXT}Never deploy.${' Not ever.'.repeat(900)}\n`;
const ANSWERS = [[/(\[y\/N\]|uit\?) $/, 'y']];

function scene(command) {
  const repo = adoptedRepo().stage({ [RULES]: NEW, 'CLAUDE.md': NEW });
  const key = ['--key', repo.key.file, '--allow-unprotected-key'];
  if (command === 'propose') return { repo, args: ['propose', '--reason', 'r'], answers: [] };
  if (command === 'approve') return { repo, args: ['approve', '--reason', 'r', ...key], answers: ANSWERS };
  const { id } = repo.ruleseal('propose', '--reason', 'r', '--json').json;
  commit(repo);
  return { repo, args: ['review', id, ...key], answers: [[ANSWERS[0][0], 'a']] };
}

function copyOf(repo) {
  const copy = new Repo(join(temporaryFolder(), 'repo'), repo);
  cpSync(repo.dir, copy.dir, { recursive: true });
  return copy;
}

/** The index is as before or as after, no file is half-written, and the next command brings the files into line. */
async function stateOf(repo, start, command) {
  expect([TEXT, NEW]).toContain(repo.read(RULES));
  const isDone = repo.git('ls-files', '-s') !== start.git('ls-files', '-s');
  const proposals = await inClone(repo, (clone) => listProposals(clone));
  const isProposed = command === (isDone ? 'propose' : 'review');
  const isApproved = isDone && command !== 'propose';
  expect(unstaged(repo)).toBe('');
  expect(proposals.map(({ patch }) => patch.includes('+Never deploy.'))).toEqual(isProposed ? [true] : []);
  expect([repo.read(RULES), approvalIds(repo).length]).toEqual([isProposed ? TEXT : NEW, isApproved ? 2 : 1]);
  expect((await problems(repo)).length === 0).toBe(isProposed || isApproved);
  return isDone ? 'after' : 'before';
}

test.each(['approve', 'propose', 'review'])('%s is killed at seeded random points', async (command) => {
  const { repo, args, answers } = scene(command);
  const log = join(temporaryFolder(), 'steps');
  const start = async (step) => {
    const copy = copyOf(repo);
    const env = { NODE_OPTIONS: `--require "${KILLER}"`, KILL_AT: String(step), KILL_LOG: log };
    return { copy, ...(await copy.interact(args, answers, env)) };
  };
  expect((await start(0)).status).toBe(0);
  const steps = readFileSync(log, 'utf8').trim().split('\n');
  // Two points anywhere, and every point from the last write before the index changes to the last file put in place.
  const [first, last] = [steps.lastIndexOf('index'), steps.lastIndexOf('renameSync')];
  const random = fc.sample(fc.integer({ min: 1, max: steps.length }), 2);
  const states = new Set();
  for (const step of [...random, ...Array.from({ length: last - first + 2 }, (_, index) => first + index + 1)]) {
    const { copy, status } = await start(step);
    expect(status).not.toBe(0);
    states.add(await stateOf(copy, repo, command));
  }
  expect(states).toEqual(new Set(['before', 'after']));
});

// The repository is copied to a small tmpfs in a mount namespace of its own, which is filled but for $1 KiB.
const ON_FULL_DISK = `
free=$1 from=$2 disk=$3 to=$4; shift 4
mount -t tmpfs -o size=4m none "$disk" && cp -a "$from/." "$disk" && cd "$disk" || exit 99
head -c "$((free * 1024))" /dev/zero >.git/spare; cat /dev/zero >.git/filler 2>/dev/null; rm .git/spare
"$@"; status=$?
rm .git/filler; cp -a "$disk" "$to"; exit $status`;

test.each(['approve', 'propose', 'review'])('%s runs out of disk', async (command) => {
  const { repo, args, answers } = scene(command);
  const script = join(temporaryFolder(), 'full.sh');
  writeFileSync(script, ON_FULL_DISK);
  const states = new Set();
  for (const free of [0, 8, 20, 28, 36, 52, 256]) {
    const copy = new Repo(join(temporaryFolder(), 'repo'), repo);
    const words = [script, String(free), repo.dir, temporaryFolder(), copy.dir, process.execPath, BIN, ...args];
    const { status, output } = await runInTerminal('unshare', ['-Urm', 'sh', ...words], { answers, env: repo.env });
    expect([0, 2], output).toContain(status);
    if (status === 2) expect(output).toMatch(/space|disk is full/i);
    const state = await stateOf(copy, repo, command);
    if (status === 0) expect(state).toBe('after');
    states.add(state);
  }
  expect(states).toEqual(new Set(['before', 'after']));
});
