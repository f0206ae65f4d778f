import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { PROJECT, temporaryFolder } from '../../support/machine.js';
import { MergingTeam } from './merging-model.js';
import { Team } from './model.js';

const SEEDS = Array.from({ length: Number(process.env.MODEL_SEEDS ?? 4) }, (_, index) => index + 1);
const ROUNDS = 20;
const MODULES = [
  'core/history/verify',
  'core/approval/step',
  'core/approval/snapshot-reader',
  'git/repository',
  'git/tree',
  'diff/edits',
];

/** Bundles the verifier. A mutation replaces one piece of one source file, in this bundle only. */
async function buildVerifier(mutation) {
  const outfile = join(temporaryFolder(), 'verifier.cjs');
  const mutate = ({ path }) => {
    if (!mutation || path !== join(PROJECT, mutation.file)) return undefined;
    const source = readFileSync(path, 'utf8');
    expect(source).toContain(mutation.from);
    return { contents: source.replace(mutation.from, mutation.to), loader: 'ts' };
  };
  await build({
    stdin: {
      contents: MODULES.map((path) => `export * from './src/${path}.ts';`).join(''),
      resolveDir: PROJECT,
    },
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    plugins: [{ name: 'mutation', setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, mutate) }],
  });
  return createRequire(import.meta.url)(outfile);
}

async function simulate(mutation, Model = Team, rounds = ROUNDS) {
  const verifier = await buildVerifier(mutation);
  const seen = new Set();
  for (const seed of SEEDS) {
    const team = new Model(seed, verifier);
    await team.work(rounds).catch((error) => {
      throw new Error(`seed ${seed}: ${error.message}`, { cause: error });
    });
    for (const what of Object.keys(team.seen)) seen.add(what);
  }
  return [...seen].sort();
}

test('every honest history passes, and none reaches a rule state that no approver signed', async () => {
  expect(await simulate()).toEqual(
    [
      ...['ordinary work', 'one approval', 'two approvals', 'approved afterwards', 'superseded', 'withdrawn'],
      ...['new approvers', 'signed again', 'outdated', 'merge', 'squash', 'rebase', 'pull and push'],
      ...['unsigned edit', 'self-enrolled key', 'former key', 'deleted approval', 'altered approval', 'rollback'],
    ].sort(),
  );
});

test.each([
  {
    rule: '1, that approvals are kept',
    file: 'src/core/approval/step.ts',
    from: 'return lost.map(',
    to: 'return [].map(',
    harm: /lost a spent approval/,
  },
  {
    rule: '2, that approvers sign',
    file: 'src/core/approval/authority.ts',
    from: 'missing.length > 0',
    to: 'false',
    harm: /state that nobody signed/,
  },
  {
    rule: '3, that approvals explain the change',
    file: 'src/core/approval/replay.ts',
    from: 'return problems;',
    to: 'return [];',
    harm: /state that nobody signed/,
  },
])('the model notices a verifier without rule $rule', async ({ harm, ...mutation }) => {
  await expect(simulate(mutation)).rejects.toThrow(harm);
});

describe('format 2', () => {
  const simulateMerges = (mutation) => simulate(mutation, MergingTeam, 40);

  test('every honest merge passes, and no line lands but where it was signed', async () => {
    expect(await simulateMerges()).toEqual(
      [
        ...['append', 'another append', 'reword', 'remove', 'rename', 'in turn', 'under a renamed heading'],
        ...['an added line', 'a dropped line', 'a line moved up', 'a line under another heading'],
        ...['used twice', 'without the one beneath', 'after its reversal', 'beside the one it replaces'],
      ].sort(),
    );
  });

  test.each([
    ['the comparison with the result', 'difference', 'at >= 0 || expected.length !== found.length', 'false', /line/],
    ['scopes', 'document', 'under: scope.next(line)', "under: ''", /renamed heading/],
    ['requires', 'merged-path', 'const id of requires', 'const id of []', /beneath/],
    ['reversals', 'merged-path', 'isReversal(later.body)', 'false', /reversal/],
    ['replaced approvals', 'merged-path', 'const id of supersedes', 'const id of []', /replaces/],
  ])('the model notices a verifier without %s', async (_, name, from, to, harm) => {
    const failure = await simulateMerges({ file: `src/core/approval/${name}.ts`, from, to }).catch((error) => error);
    expect(failure.message).toMatch(/nobody signed/);
    expect(failure.message).toMatch(harm);
  });
});
