import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SnapshotReader } from '../../../src/core/approval/snapshot-reader.ts';
import { mayMatter } from '../../../src/core/policy/relevance.ts';
import { Repository } from '../../../src/git/repository.ts';
import { MODE, Tree } from '../../../src/git/tree.ts';
import { COMMIT, expectBlocked, guardedRepo, RULES } from '../../support/gate.js';
import { must } from '../../support/machine.js';
import { adoptedRepo } from '../../support/repo.js';

const repo = adoptedRepo({ config: 'protect: ["p/*"]\nexempt: [x/a]\n' });
const { objects } = new Repository(repo.dir);
const head = objects.tree(repo.git('rev-parse', 'HEAD^{tree}'));
const stateOf = ({ files, problems }) => [
  [...files].map(([path, { state }]) => `${path} ${state}`),
  problems.map(({ message }) => message).sort(),
];

/** Writes a tree object that git itself would refuse to make. */
function rawTree(entries) {
  const input = Buffer.concat(
    entries.flatMap(([mode, name, oid]) => [Buffer.from(`${mode} ${name}\0`), Buffer.from(oid, 'hex')]),
  );
  return must(repo.run('git', ['hash-object', '-w', '--literally', '-t', 'tree', '--stdin'], { input }));
}

test('shortcuts change no rule state: neither the last tree seen, nor skipping what cannot matter', async () => {
  const name = fc.constantFrom('a', 'A', 'p', 'x', 'n.md', 'CLAUDE.md', '.claude', '.github', '.gitattributes');
  const path = fc.array(name, { minLength: 1, maxLength: 2 }).map((names) => names.join('/'));
  const target = fc.tuple(fc.constantFrom('', '../', 'a/../'), path).map((parts) => parts.join(''));
  const entry = fc.oneof(
    target.map((text) => objects.hold(`@${text}\n`)),
    target.map((text) => objects.hold(text, MODE.link)),
    fc.constantFrom(null, objects.hold('*.md ident\n'), { mode: MODE.submodule, oid: '1'.repeat(40) }),
  );
  const warm = new SnapshotReader(objects);
  let skipped = 0;
  const holds = async (edits) => {
    let before = await warm.read(head);
    for (const edit of edits) {
      const tree = await before.tree.with([edit]);
      const after = await warm.read(tree);
      expect(stateOf(after)).toEqual(stateOf(await new SnapshotReader(objects).read(tree)));
      const [old, fresh] = [new Map(await before.tree.files()), new Map(await tree.files())];
      const changed = [...new Set([...old.keys(), ...fresh.keys()])].filter(
        (file) => JSON.stringify(old.get(file)) !== JSON.stringify(fresh.get(file)),
      );
      if (
        !changed.some((file) =>
          mayMatter(
            before.policy.paths,
            file,
            [old, fresh].map((files) => files.get(file)?.mode ?? '000000'),
          ),
        )
      ) {
        expect(stateOf(after)).toEqual(stateOf(before));
        skipped++;
      }
      if (!after.fault) before = after;
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(fc.tuple(path, entry), { minLength: 8, maxLength: 14 }), holds), {
    numRuns: 100,
  });
  expect(skipped).toBeGreaterThan(100);
});

test.each([['twice', 'twice'], ['..'], ['a/b']])('a tree with the names %s %s is refused', async (...names) => {
  const blob = repo.git('rev-parse', 'HEAD:README.md');
  const tree = await head.with([['docs', objects.tree(rawTree(names.map((name) => ['100644', name, blob])))]]);
  expect((await new SnapshotReader(objects).read(tree)).fault.message).toContain('is malformed');
});

test('a few trees that describe billions of paths are refused', async () => {
  let oid = rawTree([['100644', 'f', repo.git('rev-parse', 'HEAD:README.md')]]);
  for (let level = 0; level < 4; level++)
    oid = rawTree(Array.from({ length: 600 }, (_, index) => ['40000', `d${index}`, oid]));
  const { fault } = await new SnapshotReader(objects).read(await head.with([['bomb', objects.tree(oid)]]));
  expect(fault.message).toContain('The tree is too large');
});

test("a file and a folder can take each other's place", async () => {
  const [file, other] = [objects.hold('a'), objects.hold('b')];
  const tree = await Tree.empty.with([
    ['a', file],
    ['b/c', file],
  ]);
  const swapped = await tree.with([
    ['a', null],
    ['a/x', other],
    ['b', other],
    ['b/c', null],
  ]);
  expect(new Map(await swapped.files())).toEqual(
    new Map([
      ['a/x', other],
      ['b', other],
    ]),
  );
});

test('the gate still judges when git has pruned the trees that it remembers', () => {
  const own = guardedRepo();
  own.commitSigned({ [RULES]: 'Dropped\n' });
  own.stage({ [RULES]: 'Dropped too\n' }).signChange([RULES]);
  must(own.tryGit(...COMMIT));
  own.git('reset', '-q', '--hard', 'HEAD~2');
  own.git('reflog', 'expire', '--expire=now', '--all');
  own.git('prune');
  expectBlocked(own.stage({ [RULES]: 'New\n' }), COMMIT, RULES);
  own.signChange([RULES]);
  must(own.tryGit(...COMMIT));
});

test('links that loop end, and links that loop and fork are refused', async () => {
  const link = (target) => objects.hold(target, MODE.link);
  const looping = await head.with([
    ['CLAUDE.md', link('a/b')],
    ['a', link('a/a')],
  ]);
  expect([...(await new SnapshotReader(objects).read(looping)).files.keys()]).toContain('a');
  const { fault } = await new SnapshotReader(objects).read(await looping.with([['A', link('a/A')]]));
  expect(fault.message).toContain('more than 200 links');
});
