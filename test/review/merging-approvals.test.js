import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { ApprovalContext } from '../../src/review/approval-context.ts';
import { addSignature } from '../../src/review/approve.ts';
import { conclude, examine, offerFor, statementFor } from '../../src/review/proposal-review.ts';
import { listProposals, saveProposal } from '../../src/review/proposals.ts';
import { installServerHook } from '../../src/setup/server-hook.ts';
import { codes, history, inRepository, keyOf, landed, pullRequest } from '../core/history/support.js';
import { sign } from '../support/keys.js';
import { must, temporaryFolder } from '../support/machine.js';
import { adoptedRepo, Repo } from '../support/repo.js';
import { approve, commit, inClone, problems } from './support.js';

const FILE = 'AGENTS.md';
const section = (number) => `## Part ${number}\n\nIntroduction ${number}.\n\n- First ${number}.\n- Last ${number}.\n`;
const TEXT = `# Rules\n\n${[0, 1, 2, 3, 4, 5].map(section).join('\n')}`;
const adding = (line) => (text) => text.replace('- Last 1.\n', `$&${line}\n`);
const EDITS = [
  (text) => text.replace('Introduction 0', 'Another introduction'),
  adding('- Added.'),
  (text) => text.replace('- First 2.\n', ''),
  (text) => text.replace('Part 3', 'Renamed'),
  (text) => text.replace('- Last 4.', '- Reworded.'),
  (text) => `${text}\n## New\n\nText.\n`,
];

const adopted = (options) => adoptedRepo({ version: 2, rules: { [FILE]: TEXT }, ...options });
const edit = (repo, change) => repo.stage({ [FILE]: change(repo.read(FILE)) });

async function signedBranch(repo, name, change, start = 'main') {
  repo.git('checkout', '-q', '-b', name, start);
  const { data } = await approve(edit(repo, change), { noChecks: true });
  commit(repo);
  return data.id;
}

async function serve(repo) {
  await inRepository(repo.publish(), (opened) => installServerHook(opened));
}

describe('six branches, each with one signed edit of one file', () => {
  let template;
  beforeAll(async () => {
    template = adopted();
    for (const [index, change] of EDITS.entries()) await signedBranch(template, `b${index}`, change);
  });

  test.each([
    ['merge', [0, 1, 2, 3, 4, 5]],
    ['squash', [5, 4, 3, 2, 1, 0]],
    ['rebase', [3, 0, 5, 2, 4, 1]],
  ])('land by %s with no further signature', async (way, order) => {
    const repo = Object.assign(new Repo(join(temporaryFolder(), 'repo'), template), { key: template.key });
    cpSync(template.dir, repo.dir, { recursive: true });
    await serve(repo);
    for (const index of order) {
      expect(await codes(pullRequest(repo, `b${index}`))).toEqual([]);
      repo.git('merge', '-q', '--ff-only', landed(repo, `b${index}`, way));
      if (index % 3 === 0) expect(repo.tryGit('push', '-q')).toMatchObject({ status: 0, stderr: '' });
    }
    expect(repo.tryGit('push', '-q')).toMatchObject({ status: 0, stderr: '' });
    expect(repo.read(FILE)).toBe(EDITS.reduce((text, change) => change(text), TEXT));
    expect(await codes(history(repo))).toEqual([]);
  });
});

test('two additions to one list: every layer takes both, and shows a line that rides along', async () => {
  const repo = adopted();
  await serve(repo);
  await signedBranch(repo, 'one', adding('- One.'));
  await signedBranch(repo, 'two', adding('- Two.'));
  repo.git('push', '-q', 'origin', 'one:main');
  expect(await approve(repo)).toMatchObject({ asked: 0, warnings: [] });
  must(repo.ruleseal('install'));
  expect(repo.tryGit('merge', 'origin/main').status).toBe(1);

  const shown = 'line 18, "- Three.", is not signed';
  expect(repo.commit({ [FILE]: adding('- One.\n- Two.\n- Three.')(TEXT) }).output).toContain(shown);
  repo.commitUnchecked();
  const refusals = [
    repo.tryGit('push', 'origin', 'two'),
    repo.ruleseal('verify', '--base', 'origin/main'),
    repo.tryGit('push', '--no-verify', 'origin', 'two:main'),
  ];
  for (const refusal of refusals) expect(refusal).toMatchObject({ status: 1, output: expect.stringContaining(shown) });

  repo.git('reset', '-q', '--hard', 'HEAD~');
  repo.tryGit('merge', 'origin/main');
  // Keeping only the other side leaves this branch's approval over. The advice must not leave its files for `git add`.
  const [, advice] = /First: +(.*)/.exec(repo.commit({ [FILE]: adding('- One.')(TEXT) }).output);
  must(repo.run('sh', ['-c', advice]));
  expect(repo.git('ls-files', '--others')).toBe('');
  repo.git('checkout', 'HEAD', '--', '.ruleseal');
  must(repo.commit({ [FILE]: adding('- Two.\n- One.')(TEXT) }));
  expect(repo.tryGit('push', '-q', 'origin', 'two', 'two:main')).toMatchObject({ status: 0, stderr: '' });
  expect(await codes(history(repo))).toEqual([]);
});

test('a stacked approval lands with or after the one beneath it, and never without', async () => {
  const repo = adopted();
  await signedBranch(repo, 'lower', EDITS[0]);
  await signedBranch(repo, 'upper', EDITS[1], 'lower');
  await signedBranch(repo, 'other', EDITS[2]);
  repo.git('branch', '-f', 'main', 'other');
  expect(await codes(pullRequest(repo, 'upper'))).toEqual([]);
  repo.git('cherry-pick', 'upper');
  expect(await codes(pullRequest(repo, 'other'))).toEqual(['stale-approval', 'unapproved']);
  repo.git('cherry-pick', 'lower');
  expect(await codes(history(repo))).toEqual([]);
});

test('a replaced approval is withdrawn though it was only staged, and no edits stand on unsigned text', async () => {
  const repo = adopted();
  repo.git('switch', '-qc', 'topic');
  const first = await approve(edit(repo, EDITS[1]));
  expect((await approve(edit(repo, EDITS[2]))).data.supersedes).toEqual([first.data.id]);
  repo.commitUnchecked({ [FILE]: EDITS[0](repo.read(FILE)) });
  const { data } = await approve(edit(repo, EDITS[4]));
  expect(data.changes[0].from).toBe(repo.stateOf('main', FILE));
  expect(await problems(repo)).toEqual([]);
});

test('approvals that pass only one by one land by a merge commit, unless main has withdrawn one', async () => {
  const repo = adopted();
  const id = await signedBranch(repo, 'one', EDITS[0]);
  await signedBranch(repo, 'develop', EDITS[1]);
  repo.git('merge', '-q', 'one');
  repo.commitSigned({ [FILE]: `---\nname: rules\n---\n${repo.read(FILE)}` }, { created: '2999-01-01T00:00:00.000Z' });
  expect(await pullRequest(repo, 'develop')).toMatchObject({
    passed: true,
    warnings: [expect.stringContaining('squash')],
  });
  expect(await codes(history(repo, { head: landed(repo, 'develop', 'merge') }))).toEqual([]);
  repo.commitSigned({}, { supersedes: [id] });
  expect((await history(repo, { head: landed(repo, 'develop', 'merge') })).passed).toBe(false);
});

describe('proposals', () => {
  /** Approves the oldest proposal. Gives the keys that had signed it before, as far as they still count. */
  const reviewOldest = (repo, key = repo.key) =>
    inClone(repo, async (clone) => {
      const options = { key: key.file, allowUnprotectedKey: true };
      const context = await ApprovalContext.of(clone);
      const examined = await examine(context, (await listProposals(clone))[0]);
      expect(examined.refusals).toEqual([]);
      const { plan, signer } = await offerFor(context, examined, options);
      const draft = await statementFor(context, examined, signer, 'Why');
      await conclude(context, examined, plan, addSignature(context, draft, signer, options));
      commit(repo);
      return draft.keys.length;
    });

  test('two that add to one list both apply', async () => {
    const repo = adopted();
    for (const line of ['- One.', '- Two.']) {
      const files = [{ path: FILE, content: adding(line)(TEXT) }];
      await inClone(repo, (clone) => saveProposal(clone, { reason: 'Why', files }, { stage: true }));
    }
    commit(repo);
    await reviewOldest(repo);
    await reviewOldest(repo);
    expect(repo.read(FILE)).toBe(adding('- One.\n- Two.')(TEXT));
  });

  test('one whose line has changed since says where its patch is', async () => {
    const repo = adopted();
    const files = [{ path: FILE, content: EDITS[4](TEXT) }];
    const { id } = await inClone(repo, (clone) => saveProposal(clone, { reason: 'Why', files }, { stage: true }));
    repo.commitSigned({ [FILE]: TEXT.replace('- Last 4.', '- Other.') });
    const [, path] = /no longer applies.*is in (\S+)\.\n/s.exec(repo.ruleseal('review', id).stdout);
    expect(repo.read(path)).toContain('+- Reworded.');
  });

  test('a first signature outlasts another change, unless its statement hides something', async () => {
    const keys = ['lead', 'bob'].map(keyOf);
    const repo = adopted({ keys, config: 'approvals: {threshold: 2}\n' });
    const { data } = await approve(edit(repo, adding('- Two.')));
    commit(repo);
    repo.commitSigned({ [FILE]: adding('- One.')(TEXT) }, { keys });
    repo.git('tag', 'waiting');
    expect(await reviewOldest(repo, keys[1])).toBe(1);
    expect([repo.read(FILE), await codes(history(repo))]).toEqual([adding('- One.\n- Two.')(TEXT), []]);

    repo.git('reset', '-q', '--hard', 'waiting');
    const folder = `.ruleseal/proposals/${data.id}`;
    const forged = repo.read(`${folder}/statement.json`).replace(/("to": "100644 )\w+/, `$1${'0'.repeat(64)}`);
    repo.commitUnchecked({
      [`${folder}/statement.json`]: forged,
      [`${folder}/${keys[0].name}.sig`]: sign(keys[0], forged),
    });
    expect(await reviewOldest(repo, keys[1])).toBe(0);
  });
});
