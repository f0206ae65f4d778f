import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { adoptedRepo, CONFIG, makeRepo } from '../../support/repo.js';
import {
  CONFIG_FILE,
  codes,
  history,
  keyOf,
  landed,
  longRules,
  onBranch,
  pullRequest,
  RULES,
  range,
  SIGNERS,
  signersOf,
} from './support.js';

const [lead, bob, stranger] = ['lead', 'bob', 'stranger'].map(keyOf);
const project = (options) => adoptedRepo({ rules: { [RULES]: longRules() }, ...options });
const edit = (edits) => ({ [RULES]: longRules(edits) });
const folderOf = (id) => `.ruleseal/approvals/${id}`;

/** The branch is refused as a pull request, and so is a push of each way of landing it. */
async function expectRefused(repo, branch, code, options) {
  expect(await codes(pullRequest(repo, branch, options))).toContain(code);
  for (const way of ['merge', 'squash']) {
    expect(await codes(range(repo, 'main', { head: landed(repo, branch, way), ...options })), way).toContain(code);
  }
}

describe('passes with no second signature', () => {
  test('an approved branch that is behind: merged, squashed or rebased', async () => {
    const repo = project();
    onBranch(repo, 'topic', () => {
      repo.commitSigned(edit({ 1: 'Never force-push.' }), { reason: 'Protect history' });
      repo.commitUnchecked({ 'src/a.js': '1' });
    });
    onBranch(repo, 'plain', () => repo.commitUnchecked({ 'src/b.js': '1' }));
    repo.commitSigned({ 'CLAUDE.md': 'Be brief.\n' });

    const { steps, passed } = await pullRequest(repo, 'topic');
    expect(passed).toBe(true);
    expect(steps).toMatchObject([
      {
        changes: [{ path: RULES, kind: 'modified', approved: true }],
        approvals: [{ status: 'signed', reason: 'Protect history', signers: [{ fingerprint: lead.fingerprint }] }],
      },
    ]);
    expect(await pullRequest(repo, 'plain')).toMatchObject({ passed: true, steps: [] });
    expect(await pullRequest(repo, 'main~1')).toMatchObject({ passed: true, steps: [] });
    for (const way of ['merge', 'squash', 'rebase']) {
      const head = landed(repo, 'topic', way);
      expect(await codes(range(repo, 'main', { head })), way).toEqual([]);
      expect(await codes(history(repo, { head })), way).toEqual([]);
    }
  });

  test('a later commit approves the net change, and a rebase of both lands', async () => {
    const repo = project();
    const unsigned = onBranch(repo, 'topic', () => {
      const first = repo.commitSigned(edit({ 1: 'One.' }));
      const webEdit = repo.commitUnchecked(edit({ 1: 'Two.' }));
      repo.signChange([RULES], { from: 'main', supersedes: [first] });
      repo.commitUnchecked();
      return webEdit;
    });
    expect(await codes(pullRequest(repo, 'topic'))).toEqual([]);
    expect(await codes(history(repo, { head: 'topic' }))).toEqual([]);
    const { steps } = await range(repo, 'main', { head: 'topic' });
    expect(steps).toMatchObject([{ passed: true, interim: [unsigned] }]);
    expect(steps[0].approvals.find(({ status }) => status === 'superseded').signers).toEqual([]);
  });

  test('in a repository that uses SHA-256', async () => {
    const repo = project({ init: ['--object-format=sha256'] });
    onBranch(repo, 'topic', () => repo.commitSigned(edit({ 1: 'One.' })));
    repo.commitUnchecked({ 'a.js': '1' });
    expect((await pullRequest(repo, 'topic')).steps).toMatchObject([{ passed: true }]);
    expect(await codes(history(repo, { head: landed(repo, 'topic', 'merge') }))).toEqual([]);
  });
});

describe('is refused', () => {
  test('a self-enrolled key, also when it signs in a later commit', async () => {
    const repo = project();
    onBranch(repo, 'topic', () => {
      repo.commitSigned(signersOf(lead, stranger), { keys: [stranger] });
      repo.commitSigned(edit({ 1: 'Anything goes.' }), { keys: [stranger] });
    });
    await expectRefused(repo, 'topic', 'not-signed');
    expect(await codes(range(repo, 'main', { head: 'topic' }))).toContain('not-signed');
  });

  test('a removed key, on a branch that forked before its removal', async () => {
    const repo = project({ keys: [lead, bob] });
    onBranch(repo, 'topic', () => repo.commitSigned(edit({ 1: 'Anything goes.' }), { keys: [bob] }));
    expect(await codes(pullRequest(repo, 'topic'))).toEqual([]);
    repo.commitSigned(signersOf(lead));
    await expectRefused(repo, 'topic', 'not-signed');
    const head = landed(repo, 'topic', 'merge');
    expect(await codes(range(repo, 'main~1', { head }))).toContain('not-signed');
    expect(await codes(history(repo, { head }))).toContain('not-signed');
  });

  test('a spent approval: replayed, from an old fork, or inside a squash', async () => {
    const repo = project();
    const loose = edit({ 1: 'Deploy freely.' });
    onBranch(repo, 'old-fork', () => repo.commitSigned(loose));
    repo.commitUnchecked({ 'a.js': '1' });
    repo.git('merge', '-q', '--squash', 'old-fork');
    repo.commitUnchecked();
    repo.commitSigned(edit({}));
    onBranch(repo, 'replay', () => repo.commitUnchecked(loose));
    await expectRefused(repo, 'replay', 'unapproved');
    await expectRefused(repo, 'old-fork', 'unapproved');

    const squashed = () => {
      repo.commitSigned(edit({ 2: 'For one day.' }));
      repo.commitSigned(edit({}));
      repo.commitUnchecked(edit({ 2: 'For one day.' }));
    };
    onBranch(repo, 'there-and-back', squashed);
    await expectRefused(repo, 'there-and-back', 'partly-committed');
  });

  test('a deleted or altered approval', async () => {
    const repo = project();
    const id = repo.commitSigned(edit({ 1: 'One.' }));
    const statement = `${folderOf(id)}/statement.json`;
    onBranch(repo, 'deleted', () => repo.commitUnchecked({ [folderOf(id)]: null }));
    onBranch(repo, 'altered', () => repo.commitUnchecked({ [statement]: repo.read(statement).replace('test', 'x') }));
    onBranch(repo, 'rewritten', () => {
      const own = `${folderOf(repo.commitSigned(edit({ 2: 'Two.' })))}/statement.json`;
      repo.commitUnchecked({ [own]: repo.read(own).replace('test', 'x') });
    });
    await expectRefused(repo, 'deleted', 'approval-removed');
    await expectRefused(repo, 'altered', 'approval-removed');
    await expectRefused(repo, 'rewritten', 'approval-altered');
  });

  test('a rollback hidden in a merge commit', async () => {
    const repo = project();
    onBranch(repo, 'ours', () => repo.commitUnchecked({ 'a.js': '1' }));
    repo.git('branch', 'evil', 'ours');
    repo.commitSigned(edit({ 1: 'Never deploy.' }));
    onBranch(repo, 'ours', () => repo.git('merge', '-q', '-s', 'ours', 'main'), 'ours');
    const keepingApprovals = () => {
      repo.git('merge', '-q', '--no-commit', 'main');
      repo.commitUnchecked(edit({}));
    };
    onBranch(repo, 'evil', keepingApprovals, 'evil');
    await expectRefused(repo, 'ours', 'approval-removed');
    await expectRefused(repo, 'evil', 'unapproved');
    // Pushed as a fast-forward, the old tip is the merge's second parent.
    expect(await codes(range(repo, 'main', { head: 'ours' }))).toContain('approval-removed');
    expect(await codes(range(repo, 'main', { head: 'evil' }))).toEqual(['unapproved']);
  });

  test('a branch from before a file was protected, or from before adoption', async () => {
    const repo = makeRepo();
    repo.key = lead;
    repo.commitUnchecked({ 'policy.md': longRules() });
    onBranch(repo, 'before-adoption', () => repo.commitUnchecked({ 'CLAUDE.md': 'Anything goes.\n' }));
    repo.commitSigned({ [CONFIG_FILE]: CONFIG, ...signersOf(lead) }, { from: null });
    onBranch(repo, 'before-protection', () => repo.commitUnchecked({ 'policy.md': longRules({ 1: 'Gone.' }) }));
    repo.stage({ [CONFIG_FILE]: `${CONFIG}protect: [policy.md]\n` });
    repo.signChange([], {
      changes: [
        { path: CONFIG_FILE, from: repo.stateOf('HEAD', CONFIG_FILE), to: repo.stateOf('', CONFIG_FILE) },
        { path: 'policy.md', from: null, to: repo.stateOf('', 'policy.md') },
      ],
    });
    repo.commitUnchecked();
    expect(await codes(history(repo))).toEqual([]);
    await expectRefused(repo, 'before-adoption', 'unapproved');
    await expectRefused(repo, 'before-protection', 'unapproved');
  });

  test('two approved edits that merge into text that nobody signed', async () => {
    const repo = project();
    onBranch(repo, 'topic', () => repo.commitSigned(edit({ 1: 'One.' })));
    repo.commitSigned(edit({ 10: 'Ten.' }));
    await expectRefused(repo, 'topic', 'stale-approval');
  });

  test('one person counted twice: two keys of one name, or one key under two names', async () => {
    const [laptop, alias] = [
      { ...stranger, line: `LEAD@example.com ${stranger.publicKey}\n` },
      { ...lead, name: 'alias', line: `alias ${lead.publicKey}\n` },
    ];
    const repo = project({ keys: [lead, laptop, alias, bob], config: 'approvals: {threshold: 2}\n' });
    const signedBy = (name, keys) => onBranch(repo, name, () => repo.commitSigned(edit({ 1: 'One.' }), { keys }));
    signedBy('one-key', [lead, alias]);
    signedBy('two-people', [lead, bob]);
    await expectRefused(repo, 'one-key', 'not-signed');
    expect(await codes(pullRequest(repo, 'two-people'))).toEqual([]);

    repo.commitSigned(signersOf(lead, laptop, bob), { keys: [lead, bob] });
    signedBy('two-keys', [lead, laptop]);
    await expectRefused(repo, 'two-keys', 'not-signed');
  });

  test('a removal of the policy, followed by adoption with another key', async () => {
    const repo = project();
    const trust = [lead.fingerprint];
    const adopt = () => {
      repo.stage({ [CONFIG_FILE]: CONFIG, ...signersOf(stranger) });
      repo.signChange([CONFIG_FILE, SIGNERS, RULES], { from: null, keys: [stranger] });
      repo.commitUnchecked();
    };
    onBranch(repo, 'topic', () => {
      repo.commitUnchecked({ '.ruleseal': null });
      adopt();
    });
    await expectRefused(repo, 'topic', 'not-signed', { trust });
    expect(await codes(range(repo, 'main', { head: 'topic', trust }))).toContain('approval-removed');

    const changes = [CONFIG_FILE, SIGNERS, RULES].map((path) => ({ path, from: repo.stateOf('HEAD', path), to: null }));
    repo.commitSigned({ [CONFIG_FILE]: null, [SIGNERS]: null }, { changes });
    expect(await history(repo)).toMatchObject({
      passed: true,
      warnings: [expect.stringMatching(/no ruleseal policy/)],
    });
    onBranch(repo, 'after-signed-removal', adopt);
    await expectRefused(repo, 'after-signed-removal', 'untrusted-adoption', { trust });
    expect(await codes(pullRequest(repo, 'after-signed-removal', { trust: [stranger.fingerprint] }))).toEqual([]);
  });
});

describe('the merge that is judged', () => {
  test('is not steered by attributes or merge drivers, and runs none', async () => {
    const repo = project();
    const ran = join(repo.home, 'driver-ran');
    onBranch(repo, 'topic', () =>
      repo.commitUnchecked({ ...edit({ 1: 'Gone.' }), '.gitattributes': '* merge=keep\n' }),
    );
    repo.commitSigned(edit({ 10: 'Ten.' }));
    repo.git('checkout', '-q', 'topic');
    repo.git('config', 'merge.keep.driver', `touch ${ran}`);
    repo.git('config', 'merge.default', 'keep');
    writeFileSync(repo.path('.git/info/attributes'), '* merge=keep\n');

    expect(await codes(pullRequest(repo, 'topic'))).toEqual(['unapproved']);
    expect(existsSync(ran)).toBe(false);
    // Git's own merge here does run the driver, and drops the branch's edit.
    const tree = repo.git('merge-tree', '--write-tree', 'main', 'topic');
    expect([existsSync(ran), repo.stateOf(tree, RULES)]).toEqual([true, repo.stateOf('main', RULES)]);
  });

  test('cannot be judged with a conflict in a rule file, and can with one elsewhere', async () => {
    const repo = project();
    onBranch(repo, 'rules', () => repo.commitSigned(edit({ 1: 'Theirs.' })));
    onBranch(repo, 'code', () => repo.commitUnchecked({ 'README.md': 'Theirs\n' }));
    repo.write({ 'README.md': 'Ours\n' }).commitSigned(edit({ 1: 'Ours.' }));
    await expect(pullRequest(repo, 'rules')).rejects.toMatchObject({ code: 'conflict' });
    expect(await codes(pullRequest(repo, 'code'))).toEqual([]);
  });

  test('is not made from a tag that has the name of the base', async () => {
    const repo = project();
    onBranch(repo, 'topic', () => repo.commitUnchecked(edit({ 1: 'Gone.' })));
    repo.git('tag', 'main', 'topic');
    await expect(pullRequest(repo, 'topic')).rejects.toThrow('main could mean refs/tags/main or refs/heads/main');
  });

  test('can repair a policy that is broken on the base, and cannot delete it', async () => {
    const repo = project();
    repo.commitUnchecked({ [CONFIG_FILE]: 'version: [\n' });
    repo.commitUnchecked({ 'a.js': '1' });
    onBranch(repo, 'repair', () => repo.commitUnchecked({ [CONFIG_FILE]: CONFIG }));
    onBranch(repo, 'delete', () => repo.commitUnchecked({ [CONFIG_FILE]: null }));
    expect(await pullRequest(repo, 'repair')).toMatchObject({ passed: true, warnings: [expect.any(String)] });
    expect(await codes(pullRequest(repo, 'delete'))).toEqual(['unapproved']);
  });
});
