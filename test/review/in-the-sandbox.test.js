import { expect, test } from 'vitest';
import { PEOPLE, workplaces } from '../sandbox/workplace.js';
import { must } from '../support/machine.js';

const workplace = workplaces();

test.each(PEOPLE)('$name proposes from inside the sandbox, where the git folder is read-only', (person) => {
  const repo = workplace(person, {
    rules: { 'soul.md': '## Boundaries\n\n- Ask first before sending mail to a vendor.\n' },
  });
  const inside = (...args) => repo.ruleseal('run', '--', ...repo.cli, ...args);
  expect(must(inside('propose', '--allow', 'make test', '--reason', 'Tests'))).toContain('it is not staged');
  const miss = ['--action', 'send mail', '--recipient', 'reseller', '--expect', 'ASK_FIRST'];
  must(inside('critic', '--miss', 'Mail', ...miss));
  expect(inside('propose', '--reason', 'r').output).toContain('read-only here');

  expect(repo.git('status', '--porcelain')).toBe('?? .ruleseal/proposals/');
  expect(repo.ruleseal('review', '--json').json.proposals).toMatchObject([
    { reason: 'Tests', status: 'waiting', paths: ['.ruleseal/config.yaml'] },
    { reason: 'Mail', status: 'waiting', paths: ['.ruleseal/cases.jsonl', 'soul.md'] },
  ]);
});
