import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { sign } from '../../test/support/keys.js';
import { must } from '../../test/support/machine.js';
import { REPO_ID } from '../../test/support/repo.js';
import { added, NODE_START, ratio } from '../support/bench.js';
import { assertRefused, committing, importCommits, makeProject, RULE_FILE, settle } from '../support/project.js';

export const about = 'a commit that brings a signed rule change, with and without a long history of approvals';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const rules = (edition) => `# Rules\n\nNever push to main.\n\nEdition ${edition}.\n`;

/** Commits that many really signed rule changes, one after another. */
function addPastApprovals(repo, amount) {
  let from = repo.stateOf('HEAD', RULE_FILE);
  const commits = Array.from({ length: amount }, (_, index) => {
    const content = rules(`past ${index}`);
    const to = `100644 ${sha256(content)}`;
    const statement = JSON.stringify({
      type: 'ruleseal-approval/1',
      repo: REPO_ID,
      created: new Date(Date.parse('2026-01-01T00:00:00Z') + index).toISOString(),
      nonce: sha256(content).slice(0, 32),
      reason: `Change ${index}`,
      supersedes: [],
      changes: [{ path: RULE_FILE, from, to }],
    });
    from = to;
    const folder = `.ruleseal/approvals/${sha256(statement).slice(0, 32)}`;
    return {
      [RULE_FILE]: content,
      [`${folder}/statement.json`]: statement,
      [`${folder}/${repo.key.name}.sig`]: sign(repo.key, statement),
    };
  });
  importCommits(repo, commits);
  assert.equal(repo.git('ls-tree', 'HEAD:.ruleseal/approvals').split('\n').length, amount + 1);
}

export async function run(bench) {
  const past = bench.size(1000, 100);
  const [young, old] = [makeProject(2000), makeProject(2000)];
  addPastApprovals(old, past);
  // Git itself is slower with more files, so each history has its own twin without hooks.
  const repos = {
    'no hooks': young.clone(),
    ruleseal: young,
    'no hooks, long history': old.clone(),
    'ruleseal, long history': old,
  };
  for (const repo of [young, old]) must(repo.ruleseal('install'));
  await settle(Object.values(repos));

  const contestants = Object.entries(repos).map(([name, repo]) => {
    const stage = (round) => repo.stage({ [RULE_FILE]: rules(round) }).signChange([RULE_FILE]);
    return [name, committing(repo, { stage, files: 3 })];
  });
  const times = await bench.compare(
    `2,000 files; the long history has ${past} past approvals`,
    { ...Object.fromEntries(contestants), 'node -e 0': NODE_START },
    { rounds: bench.size(40, 8) },
  );
  for (const repo of [young, old]) assertRefused(repo, { [RULE_FILE]: 'Anything goes.\n' }, /AGENTS\.md/);

  const fresh = added(times.ruleseal, times['no hooks']);
  const aged = added(times['ruleseal, long history'], times['no hooks, long history']);
  bench.target('approved commit: added time, over node -e 0', ratio(fresh, times['node -e 0']), { atMost: 3 });
  bench.target(`approved commit, ${past} past approvals: the same`, ratio(aged, times['node -e 0']), { atMost: 3 });

  // "No slower" is a claim that two times are equal, so it is missed when the whole interval lies above 1.
  const growth = ratio(aged, fresh);
  bench.note(
    `added time with the long history, over without: ${[growth.value, growth.low, growth.high].map((value) => value?.toFixed(2)).join(', ')} (median, 90% interval)`,
  );
  bench.target(
    `approved commit, ${past} past approvals: slowdown, at the interval's low end`,
    growth.low ?? Number.NaN,
    { atMost: 1 },
  );
}
