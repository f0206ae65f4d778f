import { describe, expect, test } from 'vitest';
import { checksOf, enforces, givesNoCheck, sameRule } from './support.js';

describe('tools that are named in words', () => {
  sameRule(
    ['npx eslint .', 'npx biome check', 'npm run lint'],
    ['Biome only, no ESLint.', 'Do not use ESLint or Prettier.', 'ESLint is not used.', 'Biome is the only linter.'],
  );
  enforces([
    ['Do not install Prettier.', 'pnpm add -D prettier', 'npx prettier --check .'],
    ['We use Ruff exclusively. Imports are sorted by isort.', 'black .', 'isort .', 'ruff format'],
    ['Always use the Makefile to run tests.', 'go test ./...', 'make test'],
    ['Run tests with nextest.', 'cargo test', 'cargo test --doc', 'cargo nextest run'],
  ]);
  givesNoCheck(['Do not use Prettier plugins.', 'In `site/`, Jest only runs on Linux.']);
});

test('a long list of tools that turns out to be no rule is read to its end', async () => {
  expect(await checksOf(`${'eslint, '.repeat(100)}and more`)).toEqual([]);
});

describe('where and how a command starts', () => {
  sameRule(
    ['cd web && npm test', 'npm test', 'cd web && ls'],
    [
      'Always run tests from the repository root.',
      'All commands must be run from the root.',
      'Run tests from the repo root, not from a package.',
    ],
  );
  sameRule(
    ['make test 2>&1 | tail -5', 'make test', 'git log | tail -5'],
    ['Never pipe test output.', 'Avoid `| tail` on long runs.', 'Do not use head or tail on the output of a build.'],
  );
  sameRule(
    ['make test &', 'make test && make lint', 'make test 2>&1', 'npm run dev &'],
    ['Always run tests in the foreground.', 'Do not run builds and tests in parallel.'],
  );
  givesNoCheck(['Always run tests from the package root.']);
});

describe('one word of a command', () => {
  enforces([
    ['Never set `SKIP_SLOW=1`.', 'SKIP_SLOW=1 make test', 'make test', 'grep SKIP_SLOW=1 Makefile'],
    ['Build with `./gradlew`. Do not run `publishToCentral`.', './gradlew publishToCentral', './gradlew build'],
    ['Never add the `ship-it` label to a PR.', 'gh pr edit 4 --add-label ship-it', 'gh pr list --label ship-it'],
    ['Never run `make -j`; use `make -j4`.', 'make -j', 'make -j4', 'make -j8'],
    ['Never run `make deploy`.', 'make deploy', 'make -n deploy'],
    ['Never use `git add .`.', 'git add .', 'git add -p .'],
    ["DO NOT run 'yarn lint' without arguments.", 'yarn lint', 'yarn lint src/a.ts'],
    ['Never run `changeset publish`.', 'pnpm changeset publish', 'pnpm changeset status'],
    ['Always use `--repo` with `gh`.', 'gh pr list', 'gh pr list --repo a/b', 'gh auth status'],
    ['Always clone with `--recursive`.', 'git clone a', 'git clone --recursive a'],
  ]);
  givesNoCheck(['Never set `DEBUG=1` in the `.env` of a shared machine.']);
});

describe('a command that is wrong only below the root', () => {
  enforces([
    ['Always run `mvn verify` from the repository root.', 'cd web && mvn verify', 'mvn verify', 'cd web && mvn test'],
    ['Never run `yarn build` in workspace directories.', 'cd apps/a && yarn build', 'yarn build'],
    ['Do not run `make seed` from `tools/db`.', 'cd tools/db && make seed', 'cd web && make seed', 'make seed'],
  ]);
});
