import { beforeAll, describe, expect, test, vi } from 'vitest';
import { seededRandom } from '../../../bench/support/statistics.js';
import { ruleLog } from '../../../src/cli/verify/rule-log.ts';
import { changedRecords } from '../../../src/core/approval/records.ts';
import { ruleChanges } from '../../../src/core/approval/snapshot.ts';
import { advance } from '../../../src/core/history/advance.ts';
import { Verifier } from '../../../src/core/history/verifier.ts';
import { BatchReader } from '../../../src/git/batch.ts';
import { chainOf, changesAlong } from '../../../src/git/chain.ts';
import { must } from '../../support/machine.js';
import { adoptedRepo, CONFIG } from '../../support/repo.js';
import { longHistory } from './long-history.js';
import { CONFIG_FILE, history, inRepository, RULES, SIGNERS } from './support.js';

/** Commits that put files, links, imports and attributes at a few paths that get in each other's way. */
function randomCommits(count) {
  const random = seededRandom(7);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const paths = ['docs', 'Docs/a.md', 'docs/a.md', 'docs/b.md', 'docs/sub', 'docs/sub/c.md', 'lib', 'lib/a.md'];
  const put = (mode, path, text) => `M ${mode} inline ${path}\ndata ${text.length}\n${text}\n`;
  const anywhere = () => pick([...paths, ...paths, 'CLAUDE.md', 'lib/AGENTS.md', '.github', '.github/hooks/x']);
  const approval = () => `.ruleseal/approvals/${pick(['a', 'a/x', 'a/y/z', 'b/x'])}`;
  const edits = [
    (number) => put('100644', anywhere(), `Text ${number}.`),
    (number) => put('100755', pick(paths), `Text ${number}.`),
    () => put('100644', anywhere(), `See @${pick([...paths, 'a.md', 'b.md'])}`),
    () => put('100644', 'CLAUDE.md', `See @${pick(paths)}`),
    () => put('120000', anywhere(), pick([...paths, 'sub', '../lib'])),
    () => `D ${anywhere()}\n`,
    () => put('100644', pick(['.gitattributes', 'docs/.gitattributes']), pick(['*.md ident', '* text'])),
    (number) => put('100644', approval(), `${number}`),
    () => `D ${approval()}\n`,
    () => put('100644', CONFIG_FILE, CONFIG + pick(['', '', 'protect: [lib/**]', 'exempt: [docs/b.md]'])),
  ];
  return Array.from({ length: count }, (_, number) => {
    const from = number === 0 ? 'from refs/heads/main^0\n' : '';
    return `commit refs/heads/main\ncommitter D <d@example.com> 0 +0000\ndata 0\n${from}${pick(edits)(number)}${pick(edits.slice(0, 6))(number)}`;
  }).join('');
}

test('skipping commits and folders never hides a rule change: the walk sees what reading each tree shows', async () => {
  const repo = adoptedRepo();
  must(repo.run('git', ['fast-import', '--quiet'], { input: randomCommits(800) }));
  const ways = { skipped: 0, patched: 0, read: 0 };
  await inRepository(repo, async (opened) => {
    const verifier = new Verifier(opened, {});
    const chain = chainOf(opened, null, repo.git('rev-parse', 'main'));
    const treeOf = vi.spyOn(verifier, 'treeOf');
    let last = await verifier.at(chain[0]);
    for await (const batch of changesAlong(opened, chain, '.ruleseal/approvals')) {
      for (const { commit, changes } of batch) {
        treeOf.mockClear();
        const next = await advance(verifier, last, commit, changes);
        ways[next ? (treeOf.mock.calls.length > 0 ? 'read' : 'patched') : 'skipped']++;
        last = next ?? last;
        const { snapshot } = await verifier.at(commit);
        expect(await ruleChanges(last.snapshot, snapshot), commit).toEqual([]);
        expect(await changedRecords('.ruleseal/approvals', last.snapshot.tree, snapshot.tree), commit).toEqual([]);
        expect(last.snapshot.problems, commit).toEqual(snapshot.problems);
      }
    }
  });
  for (const times of Object.values(ways)) expect(times).toBeGreaterThan(50);
});

test('a file that comes under protection is not reported as new', async () => {
  const repo = adoptedRepo();
  repo.commitUnchecked({ 'docs/a.md': 'Old.\n' });
  repo.commitSigned({ 'AGENTS.md': 'Other.\n' });
  repo.commitUnchecked({ 'CLAUDE.md': 'See @docs/a.md\n' });
  const { changes } = (await history(repo)).steps.at(-1);
  expect(changes.map(({ kind, path }) => `${kind} ${path}`)).toEqual(['added CLAUDE.md', 'protected docs/a.md']);
});

test('a long walk shows its progress on a terminal, and only there', async () => {
  const repo = longHistory({ commits: 1000, approvals: 5, files: 20 });
  const args = ['verify', '--all', '--trust', repo.key.fingerprint];
  const verdict = '✔ Verified: 8 rule changes, signed in 6 approvals\n';
  expect(repo.ruleseal(...args).output).toBe(verdict);
  const { output } = await repo.interact(args);
  expect(output).toMatch(/^\rChecking commits: \d+% \(\d+\/1001\)/);
  expect(output.endsWith(`\r\u001b[K${verdict}`)).toBe(true);
});

test('placing every approval of a history reads each object a fixed number of times', async () => {
  const reads = [];
  for (const approvals of [40, 160]) {
    const repo = longHistory({ commits: approvals + 1, approvals, files: 5, isMerged: true });
    const read = vi.spyOn(BatchReader.prototype, 'read');
    const { passed, steps } = await history(repo);
    reads.push(read.mock.calls.length);
    read.mockRestore();
    expect([passed, steps.length]).toEqual([true, approvals + 1]);
  }
  expect(reads[1]).toBeLessThanOrEqual(4 * reads[0]);
});

describe('a history of many approvals', () => {
  let repo;
  beforeAll(() => {
    repo = longHistory({ commits: 160, approvals: 150, files: 5 });
  });
  const log = (options) => inRepository(repo, (opened) => ruleLog(opened, options));

  test('the list of approvals is read at the two ends, and not for each commit', async () => {
    const lists = new Set(
      repo.git('log', '-t', '--raw', '--no-abbrev', 'main').match(/\w{40}(?= [AM]\t.ruleseal\/approvals$)/gm),
    );
    const read = vi.spyOn(BatchReader.prototype, 'read');
    const { passed, steps } = await history(repo);
    const listsRead = read.mock.calls.filter(([name]) => lists.has(name)).length;
    read.mockRestore();
    expect([passed, steps.length, lists.size, listsRead]).toEqual([true, 151, 151, 2]);
  });

  test.each([undefined, RULES])(
    'log --limit gives the entries of the whole log from a part of it (path: %s)',
    async (path) => {
      const [whole, part] = [await log({ path }), await log({ path, limit: 5 })];
      expect(part.entries).toEqual(whole.entries.slice(0, 5));
      expect(part.total).toBe(whole.total);
      expect(repo.git('rev-list', '--count', `${part.since}..main`, '--', '.ruleseal')).toBe('105');
    },
  );

  test('log --limit still says that the approvers changed without approval, long before', async () => {
    const tainted = longHistory({ commits: 120, approvals: 110, files: 5, unsigned: { [SIGNERS]: '# edited\n' } });
    const { entries, since } = await inRepository(tainted, (opened) => ruleLog(opened, { limit: 1 }));
    expect([since, entries[0].restsOn]).toEqual([null, tainted.git('rev-list', '-1', 'main', '--', SIGNERS)]);
  });
});
