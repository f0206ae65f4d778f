import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { PROJECT, temporaryFolder } from '../../support/machine.js';
import { Team } from './model.js';

const SEEDS = Array.from({ length: Number(process.env.MODEL_SEEDS ?? 4) }, (_, index) => index + 1);
const ROUNDS = 20;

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
      contents: "export * from './src/core/history/verify.ts'; export * from './src/git/repository.ts';",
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

async function simulate(mutation) {
  const verifier = await buildVerifier(mutation);
  const seen = new Set();
  for (const seed of SEEDS) {
    const team = new Team(seed, verifier);
    await team.work(ROUNDS).catch((error) => {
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
