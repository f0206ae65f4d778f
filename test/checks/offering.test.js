import { describe, expect, test } from 'vitest';
import { checkCommand, checkPath } from '../../src/api/guard.ts';
import { offersText } from '../../src/cli/checks/wording.ts';
import { findInstructionFiles } from '../../src/offers/sources.ts';
import { Vetter } from '../../src/offers/vet.ts';
import { answer, before, FAKE_TOKEN } from '../agents/guarded.js';
import { approve, commit, inClone, unstaged } from '../review/support.js';
import { makeKey } from '../support/keys.js';
import { must, ON_WINDOWS } from '../support/machine.js';
import { adoptedRepo, makeRepo } from '../support/repo.js';

const PNPM = 'Use `pnpm`, not `npm`.';
const DEPLOY = 'Never run `make deploy`.';
const VENDOR = 'Do not edit `vendor/`.';
const agents = (...sentences) => ({ 'AGENTS.md': `# Rules\n\n${sentences.map((text) => `- ${text}\n`).join('')}` });
const verdictOf = async (repo, command) => (await checkCommand(command, { cwd: repo.dir })).verdict;
const checksOf = (repo) => repo.git('ls-files', '.ruleseal/checks').split('\n').filter(Boolean);

test('init --yes and one approve enforce the sentences that a repository has, each in its own folder', async () => {
  const repo = makeRepo();
  repo.key = makeKey('lead@example.com');
  repo.commitUnchecked({ ...agents(PNPM, 'Write clear code.'), 'web/AGENTS.md': `${VENDOR}\n`, 'web/vendor/a.js': '' });
  repo.commitUnchecked({ 'web/vendor/a.js': 'patched\n' });
  const flags = ['--approver', repo.key.name, '--key', `${repo.key.file}.pub`, '--agents', 'none', '--ci', 'none'];
  expect(must(repo.ruleseal('init', '--dry-run', ...flags))).toMatch(/2 sentences of your .* can be enforced/);

  expect(must(repo.ruleseal('init', '--yes', ...flags))).toMatch(
    /misses many rules.* enforce --backend claude\n\nThese 2 sentences of your AGENTS\.md and web\/AGENTS\.md are enforced once/,
  );
  const { shown, asked } = await approve(repo);
  expect(shown).toMatch(/Do not edit `vendor\/`\.".*stopped 1 of 1 recent commit:\n +[0-9a-f]{8} change/s);
  expect([asked, repo.tryGit('commit', '-m', 'Adopt').status, unstaged(repo)]).toEqual([1, 0, '']);

  expect(await checkCommand('npm install', { cwd: repo.dir })).toMatchObject({ verdict: 'NEVER', rule: PNPM });
  const verdicts = await Promise.all(
    ['web/vendor/a.js', 'vendor/a.js'].map((path) => checkPath(path, 'write', { cwd: repo.dir })),
  );
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(['NEVER', 'ALLOW']);
});

test('one signature covers a change to the instructions and the checks to add, change and drop with it', async () => {
  const declined = 'Never run `make clean`.';
  const repo = adoptedRepo({ rules: agents(declined) });
  await approve(repo.stage(agents(declined, PNPM, DEPLOY, VENDOR)));
  commit(repo);
  expect(checksOf(repo)).toHaveLength(3);

  const { shown, asked } = await approve(
    repo.stage(agents(declined, 'Never run `make release`.', VENDOR, 'Never run `tox`.')),
  );
  expect(asked).toBe(1);
  expect(shown).toMatch(/drop +"Use `pnpm`/);
  expect(shown).toMatch(/change +"Never run `make release`/);
  commit(repo);
  const verdicts = await Promise.all(
    ['npm i', 'make release', 'make deploy', 'make clean', 'tox'].map((command) => verdictOf(repo, command)),
  );
  expect([...verdicts, unstaged(repo)]).toEqual(['ALLOW', 'NEVER', 'ALLOW', 'ALLOW', 'NEVER', '']);
  expect(repo.ruleseal('verify', '--all', '--trust', repo.key.fingerprint).status).toBe(0);
});

test('a check follows a sentence that grows or shrinks, and outlives one of two that say the same', async () => {
  const other = { '.github/copilot-instructions.md': 'Always use `pnpm`, never `npm`.\n' };
  const repo = adoptedRepo({ rules: agents('Never run `tox` in hot paths.') });
  await approve(repo.stage({ ...agents('Never run `tox` in hot paths.', DEPLOY, PNPM, 'Never run `black`.') }));
  commit(repo);
  repo.stage({
    ...agents('Never run `tox`.', 'Never run `make deploy-prod`.', 'Never run `black` or `isort`.'),
    ...other,
  });
  await approve(repo);
  commit(repo);
  const commands = ['tox', 'make deploy-prod', 'make deploy', 'black .', 'isort .', 'npm i'];
  const verdicts = await Promise.all(commands.map((command) => verdictOf(repo, command)));
  expect(verdicts).toEqual(['NEVER', 'NEVER', 'ALLOW', 'NEVER', 'NEVER', 'NEVER']);

  await approve(repo.stage(agents(PNPM)));
  commit(repo);
  expect((await approve(repo.stage({ '.github/copilot-instructions.md': '\n' }))).shown).toMatch(/change +"Use `pnpm`/);
  commit(repo);

  const { shown } = await approve(repo.stage({ 'AGENTS.md': Buffer.from(`- ${PNPM}\n- Don\x92t rush.\n`, 'latin1') }));
  expect(shown).toMatch(/AGENTS\.md:2: not valid UTF-8/);
  commit(repo);
  expect(await verdictOf(repo, 'npm i')).toBe('NEVER');
});

test('a command that leaves a list of duties loses its check, and the others keep theirs', async () => {
  const duties = (list) => agents(`Always run ${list} before committing.`);
  const repo = adoptedRepo({ rules: agents() });
  await approve(repo.stage(duties('`make lint`, `make test` and `make docs`')));
  commit(repo);
  await approve(repo.stage(duties('`make test` and `make docs`')));
  const waits = checksOf(repo).map((path) => /^after: (.*)/m.exec(repo.read(path))[1]);
  expect(waits.sort()).toEqual(['make docs', 'make test']);
});

test('an edited check outlives a rewording, and a check follows the advice beside its sentence', async () => {
  const made = (command) => `\`api.ts\` is generated. Do not edit it. Run \`${command}\` instead.`;
  const repo = adoptedRepo({ rules: agents() });
  await approve(repo.stage(agents('Avoid running `make deploy`.', made('make types'))));
  commit(repo);
  const [advised, edited] = checksOf(repo);
  await approve(repo.stage({ [edited]: repo.read(edited).replace('reminder: true', 'verdict: NEVER') }));
  commit(repo);

  await approve(repo.stage(agents('Please avoid running `make deploy`.', made('make api'))));
  commit(repo);
  expect(checksOf(repo)).toEqual([advised, edited]);
  expect(await checkCommand('make deploy', { cwd: repo.dir })).toMatchObject({
    verdict: 'NEVER',
    rule: 'Please avoid running `make deploy`.',
  });
  expect(repo.read(advised)).toContain('instead: Run `make api` instead.');
});

test('a check with a regular expression is shown with its examples', () => {
  const check = { rule: 'No bare except.', source: 'AGENTS.md', verdict: 'NEVER', regex: ['except\\s*:'] };
  const offer = { action: 'add', check: { ...check, stops: ['except:'], passes: ['except OSError:'] } };
  expect(offersText([offer], new Map(), { bold: String, dim: String })).toContain(
    'it stops `except:` and passes `except OSError:`',
  );
});

test('an approver can leave checks out, and a check whose sentence has gone stays in force and is reported', async () => {
  const repo = adoptedRepo({ rules: agents() }).stage(agents(DEPLOY, PNPM));
  const key = ['--key', repo.key.file, '--allow-unprotected-key', '--reason', 'Rules'];
  const answers = [
    [/\[y\/N\] $/, 'c'],
    [/\[yes\]: $/, '9'],
    [/\[yes\]: $/, '2'],
    [/\[y\/N\] $/, 'y'],
  ];
  expect(await repo.interact(['approve', ...key], answers)).toMatchObject({ status: 0, unanswered: 0 });
  commit(repo);
  expect(checksOf(repo)).toEqual(['.ruleseal/checks/never-run-make-deploy.yaml']);

  const gone = /never-run-make-deploy\.yaml stays in force, though AGENTS\.md no longer has its sentence/;
  expect((await approve(repo.stage(agents(PNPM)), { noChecks: true })).shown).toMatch(gone);
  commit(repo);
  expect(await verdictOf(repo, 'make deploy')).toBe('NEVER');
  expect(repo.ruleseal('status').stdout).toMatch(gone);
  expect(repo.ruleseal('doctor').stdout).toMatch(gone);
  const { checks } = JSON.parse(must(repo.ruleseal('enforce', '--yes', '--json')));
  expect(checks.map(({ action }) => action)).toEqual(['add', 'drop']);
});

test('checks are not added where they would need a signature that the change does not', async () => {
  const keys = [makeKey('lead@example.com'), makeKey('second@example.com')];
  const config = 'approvals:\n  rules:\n    - {paths: [.ruleseal], threshold: 2}\n';
  const repo = adoptedRepo({ rules: agents(), keys, config }).stage(agents(DEPLOY));
  const { shown, data } = await approve(repo);
  expect([data.status, checksOf(repo)]).toEqual(['approved', []]);
  expect(shown).toContain('would need other signatures');
});

test.skipIf(ON_WINDOWS)("a model's checks are tested, asked for again, and replayed on logged calls", async () => {
  const rule = 'Keep away from the staging cluster.';
  const repo = adoptedRepo({ rules: agents(rule, PNPM, `The token is ${FAKE_TOKEN}.`) });
  must(repo.ruleseal('install'));
  await answer(repo, 'claude', before('Bash', { command: 'kubectl --context staging get pods' }));
  const good = { rule, command: 'kubectl', text: 'staging', stops: 'kubectl -n staging get', passes: 'kubectl get' };
  const invented = { ...good, rule: 'Never use kubectl.' };
  const script = `#!/bin/sh\ncat >>prompts\nif [ -e asked ]; then cat second; else touch asked; cat first; fi\n`;
  repo.write({
    '.git/model/run': script,
    '.git/model/first': `Here:\n\`\`\`json\n${JSON.stringify([{ ...good, passes: 'kubectl staging' }])}\n\`\`\`\n`,
    '.git/model/second': JSON.stringify([good, invented]),
  });
  const run = repo.ruleseal(
    'enforce',
    '--dry-run',
    '--json',
    '--backend',
    'command',
    '--command',
    'cd .git/model && ./run',
  );
  const { checks, warnings, staged } = JSON.parse(must(run));
  expect(checks.map(({ check }) => check.rule)).toEqual([rule, PNPM]);
  expect(checks[0].replay.call).toEqual({ tried: 1, stopped: 1, samples: ['kubectl --context staging get pods'] });
  expect([staged, checksOf(repo), warnings]).toEqual([
    false,
    [],
    [expect.stringContaining('not a sentence of AGENTS.md')],
  ]);
  expect(repo.read('.git/model/prompts')).toContain('"kubectl staging" is stopped by this check');
  expect(repo.read('.git/model/prompts')).not.toContain(FAKE_TOKEN);
});

describe('a draft is refused', () => {
  const text = `Never run **make**\n  by hand.\n\n<!--\nNever run the tests.\n-->\n`;
  const draft = { rule: 'Never run make by hand.', command: 'make all', stops: 'make all', passes: 'make test' };
  const sort = (...drafts) => new Vetter({ path: 'a/AGENTS.md', folder: 'a', text }, ['make docs']).sort(drafts);

  test.for([
    ['a sentence', /not a mapping/],
    [{ ...draft, rule: 'Never run the tests.' }, /not a sentence/],
    [{ ...draft, verdict: 'ALLOW' }, /verdict must be one of/],
    [{ ...draft, passes: undefined }, /no example under passes/],
    [{ ...draft, command: ['make all', 'make docs'] }, /stops `make docs`, which a\/AGENTS\.md tells the agent to run/],
    [{ ...draft, command: ['make all', 'git'] }, /everyday work/],
    [{ ...draft, instead: `Use ${FAKE_TOKEN}` }, /holds a secret/],
  ])('%#', async ([bad, cause]) => {
    expect((await sort(bad)).refused).toEqual([{ draft: bad, refusal: expect.stringMatching(cause) }]);
  });

  test('and one that passes cannot choose its source or its folder', async () => {
    const { passed } = await sort({ ...draft, source: 'AGENTS.md', folder: 'b' });
    expect(passed[0].check).toMatchObject({ source: 'a/AGENTS.md', folder: 'a' });
  });
});

test('standing instructions are found behind links and imports, and those for one task are not', async () => {
  const rules = {
    'AGENTS.md': 'See @docs/style.md and @api/AGENTS.md\n',
    'CLAUDE.md': { link: 'AGENTS.md' },
    'api/AGENTS.md': '@notes.md\n',
    'web/.claude/CLAUDE.md': 'Web\n',
    '.claude/skills/release/AGENTS.md': 'Skill\n',
    '.cursor/rules/python.mdc': '---\nglobs: *.py, src/**/*.{a,b}\nalwaysApply: false\n---\nPython\n',
    '.cursor/rules/manual.mdc': '---\ndescription: On request\n---\nManual\n',
    '.claude/rules/tests.md': '---\r\npaths:\r\n  - "test/**"\r\n---\r\nTests\r\n',
    'old/AGENTS.md': Buffer.from('Don\x92t\n', 'latin1'),
  };
  const repo = adoptedRepo({ rules, files: { 'docs/style.md': 'Style\n', 'api/notes.md': 'Notes\n' } });
  const { sources, unread } = await inClone(repo, async (clone) =>
    findInstructionFiles(clone.reader, (await clone.head()).snapshot),
  );
  expect(Object.fromEntries(sources.map(({ path, folder, files = [] }) => [path, [folder, ...files]]))).toEqual({
    'AGENTS.md': [''],
    'docs/style.md': [''],
    'api/AGENTS.md': ['api'],
    'api/notes.md': ['api'],
    'web/.claude/CLAUDE.md': ['web'],
    '.cursor/rules/python.mdc': ['', '**/*.py', 'src/**/*.{a,b}'],
    '.claude/rules/tests.md': ['', 'test/**'],
  });
  expect(unread).toEqual([expect.stringMatching(/old\/AGENTS\.md:1: not valid UTF-8/)]);
});

test('the list of enforced sentences marks a reminder, and an item that has its "never" from a heading', () => {
  const text = '- Avoid `git stash`.\n\n## Never\n\n- Run `make deploy`\n';
  const repo = adoptedRepo({ rules: { 'AGENTS.md': text } });
  const shown = must(repo.ruleseal('enforce', '--yes'));
  expect(shown).toContain('- Avoid `git stash`. (a reminder)\n');
  expect(shown).toMatch(/- Don't: Run `make deploy`$/m);
});

test('a check does not pass to a like sentence about something else', async () => {
  const branches = 'Branch names must start with `feat/`, `fix/` or `chore/`.';
  const repo = adoptedRepo({ rules: agents() });
  await approve(repo.stage(agents(branches, 'Commit messages follow Conventional Commits.')));
  commit(repo);
  expect(await verdictOf(repo, 'git switch -c topic')).toBe('ASK_FIRST');
  await approve(repo.stage(agents('Commit messages must start with `feat:`, `fix:` or `chore:`.')));
  commit(repo);
  expect(await verdictOf(repo, 'git switch -c topic')).toBe('ALLOW');
  expect(await verdictOf(repo, 'git commit -m "wip: a"')).toBe('ASK_FIRST');
});
