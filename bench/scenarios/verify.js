import assert from 'node:assert/strict';
import { longHistory } from '../../test/core/history/long-history.js';
import { BIN, must } from '../../test/support/machine.js';
import { NODE_START, ratio } from '../support/bench.js';

export const about = 'verifying all of a long history, and one pull request on top of it';

const COMMITS_PER_APPROVAL = 50;

export function history(commits, approvals = commits / COMMITS_PER_APPROVAL) {
  const repo = longHistory({ commits, approvals });
  // Git's own packing, as a clone has it: fast-import's deltas are slow to read from the newest commit.
  repo.git('repack', '-adfq');
  const allArguments = ['verify', '--all', '--head', 'main', '--trust', repo.key.fingerprint];
  const expecting = (text) => (result) => assert.ok(must(result).endsWith(text), result.output);
  return {
    label: `${commits} commits, ${approvals} approvals`,
    log: {
      run: () => repo.run('git', ['log', '--raw', 'main'], { stdio: ['ignore', 'ignore', 'pipe'] }),
      check: ({ status }) => assert.equal(status, 0),
    },
    all: { run: () => repo.ruleseal(...allArguments), check: expecting(`signed in ${approvals + 1} approvals`) },
    newest: {
      run: () => repo.ruleseal('log', '--limit', '5', '--head', 'main'),
      check: expecting(`${approvals - 4} older entries not shown.`),
    },
    base: {
      run: () => repo.ruleseal('verify', '--base', 'main', '--head', 'topic'),
      check: expecting('1 rule change, signed in 1 approval'),
    },
    peak: (bench) => bench.peakMemory(process.execPath, [BIN, ...allArguments], { cwd: repo.dir, env: repo.env }),
  };
}

export function peakTarget(bench, one, atMost) {
  const label = `peak memory of verify --all, ${one.label}`;
  const peak = one.peak(bench);
  if (peak) one.all.check(peak);
  if (!peak) bench.unmeasured(label, 'GNU time is missing');
  else if (atMost) bench.target(label, peak.megabytes, { atMost, unit: ' MB' });
  else bench.note(`${label}: ${peak.megabytes.toFixed(0)} MB`);
}

export async function run(bench) {
  const commits = bench.size(10_000, 2000);
  const [small, large] = [history(commits), history(10 * commits)];
  const all = await bench.compare(
    `verify --all; short is ${small.label}, long is ${large.label}`,
    { 'git log, short': small.log, 'verify, short': small.all, 'git log, long': large.log, 'verify, long': large.all },
    { rounds: bench.size(5, 2), warmups: 1 },
  );
  bench.target(`verify --all over git log --raw, ${small.label}`, ratio(all['verify, short'], all['git log, short']), {
    atMost: 5,
  });
  // Linear, within what timing noise and the larger packs allow.
  bench.target('verify --all on ten times the history', ratio(all['verify, long'], all['verify, short']), {
    atMost: 12,
  });

  peakTarget(bench, small, 200);
  peakTarget(bench, large);

  // A step reads every approval of the trusted tree, since any of them may supersede a new one. Commits it never reads.
  const tiny = history(commits / 10, commits / COMMITS_PER_APPROVAL);
  const base = await bench.compare('verify --base, for one more approval', {
    ...Object.fromEntries([tiny, small, large].map((one) => [one.label, one.base])),
    node: NODE_START,
  });
  bench.target('verify --base on ten times the commits', ratio(base[small.label], base[tiny.label]), { atMost: 1.25 });
  const both = ratio(base[large.label], base[small.label]).value.toFixed(2);
  bench.note(`verify --base on ten times the commits and ten times the approvals: ${both}×`);
}
