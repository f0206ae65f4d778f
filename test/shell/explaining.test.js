import { expect, test } from 'vitest';
import { adoptedRepo } from '../support/repo.js';

test('explain gives the verdict, its source and the steps, and runs nothing', () => {
  const repo = adoptedRepo({ config: 'agents:\n  codex:\n    read_only: true\n' });

  const asked = repo.ruleseal('explain', '--command', 'touch made && cd .agents && echo x > AGENTS.md');
  expect(asked.status).toBe(3);
  expect(asked.stdout).toMatch(/^ASK_FIRST: it writes \.agents\/AGENTS\.md\n/);
  expect(asked.stdout).toMatch(/source +baseline\n.*run cd \.agents\n.*AGENTS\.md +← ASK_FIRST \(protected-path\)/s);
  expect(repo.has('made')).toBe(false);

  expect(repo.ruleseal('explain', '--command', 'git reset --hard; make build').stdout).toMatch(
    /reached:\n +run git reset --hard +← ASK_FIRST \(discard-work\)\n(?!.*run git reset)/s,
  );
  expect(repo.ruleseal('explain', '--command', 'npm install left-pad', '--agent', 'codex').stdout).toMatch(
    /reached:\n +run npm install left-pad +← NEVER/,
  );

  const denied = repo.ruleseal('explain', '--write', 'README.md', '--agent', 'codex', '--json');
  expect(denied.status).toBe(1);
  expect(JSON.parse(denied.stdout)).toMatchObject({
    verdict: 'NEVER',
    ruleId: 'read-only',
    source: '.ruleseal/config.yaml',
    steps: [{ kind: 'write', verdict: 'NEVER' }],
  });

  expect(repo.ruleseal('explain', '--read', '.agents/AGENTS.md').status).toBe(0);
  const both = repo.ruleseal('explain', '--read', 'a', '--write', 'b');
  expect([both.status, both.stderr]).toEqual([2, expect.stringContaining('exactly one')]);
});
