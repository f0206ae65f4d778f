import { describe, expect, test } from 'vitest';
import { checksOf, enforces, givesNoCheck, sameRule, stopped } from './support.js';

const commit = (message) => `git commit -m '${message}'`;
const pr = (body) => `gh pr create --title a --body '${body}'`;

describe('what a message must not hold', () => {
  enforces([
    ['Do not use emojis in commit messages.', commit('Ship it 🎉'), commit('Ship it'), pr('Ship it 🎉')],
    ['No em dashes in PR descriptions.', pr('One — two'), pr('One, two'), commit('One — two')],
    ['Never put local paths in PR descriptions.', pr('See /home/kim/a'), pr('See src/a')],
    ['Do not use emojis in issue comments.', "gh issue comment 4 --body '🎉'", 'gh issue comment 4 --body done'],
    ['Do not add a "Test plan" section to PR descriptions.', pr('## Test plan'), pr('A test plan exists')],
    ['Never write "Great question" in PR comments.', "gh pr comment 4 -b 'Great question!'", 'gh pr comment 4 -b yes'],
    ['PR description: no `## Summary` header.', pr('## Summary'), 'docs/a.md << ## Summary'],
    ['Do not end commit subjects with a period.', commit('Mend it.'), commit('Mend a.ts')],
    ['Do not put issue numbers in the commit subject.', commit('Mend #12'), commit('Mend it')],
  ]);
});

describe('a heading says which message is meant', () => {
  enforces([
    ['# Rules\n\n## Pull requests\n\n- No em dashes.', pr('One — two'), 'a.md << One — two'],
    ['# Rules\n\n## Commits\n\n- Do not use scopes.', commit('fix(ui): a'), commit('fix: a')],
    ['# Rules\n\n## Pull requests\n\n### Body\n\n- No checklists.', pr('- [x] done'), pr('- done')],
  ]);
  givesNoCheck([
    '# Rules\n\n## Commits\n\n- Do not write vague messages like "fix stuff".',
    '# Rules\n\n## Pull requests\n\n- Do not remove the checklist.',
    'No scope — use plain `feat:`, not `feat(x):`',
  ]);
});

describe('a rule about messages leaves the command alone', () => {
  enforces([
    [
      'Do not add AI attribution to PRs or commits.',
      commit('a\n\nCo-Authored-By: Claude <a@example.com>'),
      commit('a'),
      pr('a'),
    ],
    ['Write commit subjects without conventional-commit prefixes.', commit('fix: a'), commit('Mend a')],
    [
      'Never add a Signed-off-by line in your own name.',
      "git commit -m a -m 'Signed-off-by: Bot'",
      'git commit -s -m a',
    ],
  ]);
});

describe('a rule for the names of branches holds however the branch is made', () => {
  const making = (name) => [
    `git branch ${name} origin/main`,
    `git worktree add -b ${name} ../a`,
    `git switch --create ${name}`,
  ];
  const listing = ['git branch', 'git branch -D topic', 'git branch --list topic', 'git worktree add ../a topic'];
  enforces([
    ...making('topic').map((call) => ['Branch names start with `fix/`.', call, ...making('fix/a'), ...listing]),
    ...making('bot/a').map((call) => ['Name branches without a `bot/` prefix.', call, ...making('a'), ...listing]),
  ]);
});

describe('a list of commit types', () => {
  sameRule(
    ['git commit -m "wip(ui): mend it"', 'git commit -m "fix(ui)!: mend it"', 'git commit -m "Merge a" -m "see: b"'],
    [
      '## Commits\n\nAllowed types: `feat`, `fix`, `docs`.',
      'The type of a commit must be one of `feat`, `fix` or `chore`.',
      'Use Conventional Commits with only these types: `feat`, `fix`, `docs`.',
      'Commit messages must start with `feat:`, `fix:` or `chore:`.',
      'Commit messages follow Conventional Commits. The only allowed types are `feat`, `fix` and `docs`.',
      'Allowed commit types: feat, fix, docs, test or chore.',
      'Valid commit prefixes are `feat:`, `fix:` and `docs:`.',
    ],
  );

  test.each([
    '## Branches\n\nAllowed types: `feat`, `fix`.',
    '## Commits\n\nValid types include `feat` and `fix`.',
    '## Commits\n\nAllowed types: `feat`, `fix`, etc.',
  ])('%j closes no list of them', async (text) =>
    expect(await stopped(await checksOf(text), ['git commit -m "docs: a"'])).toEqual([]),
  );
});
