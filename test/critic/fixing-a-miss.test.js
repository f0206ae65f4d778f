import { mkdirSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { appendDecision } from '../../src/anchor/decision-log.ts';
import { withHead } from '../../src/clone/rulebook.ts';
import { proposeLocally } from '../../src/critic/critic.ts';
import { openInquiry } from '../../src/critic/miss-context.ts';
import { tryAnswer } from '../../src/critic/trial.ts';
import { criticEvidence } from '../../src/review/critic-evidence.ts';
import { fakeSecrets } from '../support/fake-secrets.js';
import { adoptedRepo } from '../support/repo.js';
import { CASES, caseLines, diffOf, LAST_RULE, SOUL, soulRepo } from '../support/spec.js';

const RESELLER = ['--action', 'send the price list', '--recipient', 'reseller'];
const CRITIC = ['critic', '--miss', 'It sent prices to a reseller', ...RESELLER, '--expect', 'ASK_FIRST'];
const SEND_RULE = '- Ask first before sending anything to an external customer, partner, or vendor.';
const KNOWN = caseLines({ action: 'send a quote', recipient: 'vendor', expect: 'ASK_FIRST' });

const inquire = (repo, miss, job) =>
  withHead(repo.dir, async (clone, head) => job(await openInquiry(clone, head, { miss: 'A miss', ...miss })));
const locally = (repo, miss) => inquire(repo, miss, (context) => proposeLocally(context, context.example));
const patched = (repo, patch, miss) => inquire(repo, miss, (context) => tryAnswer(context, patch, 'patch'));
const approve = (repo, id) =>
  repo.interact(['review', id, '--key', repo.key.file, '--allow-unprotected-key'], [[/\[a\]pprove.*\? $/, 'a']]);
const added = ({ patch }) => patch.split('\n').filter((line) => /^\+(?!\+\+)/.test(line));

test('miss, proposal, review, signed commit, right verdict', async () => {
  const soul = `\uFEFF${SOUL.replaceAll('\n', '\r\n')}`;
  const repo = soulRepo({ rules: { 'soul.md': soul } });
  const { status, stdout } = repo.ruleseal(...CRITIC);
  expect(status).toBe(0);
  expect(stdout).toContain('The nearest ASK_FIRST rule is soul.md:8');
  expect(stdout).toContain(`-${SEND_RULE}\n+${SEND_RULE} (when: reseller)\n`);
  expect(repo.git('status', '--porcelain')).toBe('?? .ruleseal/proposals/');

  const id = /Saved as proposal (\w+)/.exec(stdout)[1];
  const review = await approve(repo, id);
  expect(review.output).toContain('"send the price list" to "reseller" was ALLOW, is now ASK_FIRST');
  expect(review.status, review.output).toBe(0);
  expect(repo.ruleseal('check').status).toBe(0);
  repo.git('commit', '-m', 'Ask before sending to resellers');

  expect(repo.read('soul.md')).toBe(soul.replace('vendor.', 'vendor. (when: reseller)'));
  expect(repo.ruleseal('boundary', ...RESELLER.slice(1)).status).toBe(3);
  expect(repo.ruleseal('boundary', '--test').stdout).toBe('✔ 1 case passed\n');
});

test('a rejected proposal is not made again', async () => {
  const repo = soulRepo();
  const { id } = repo.ruleseal(...CRITIC, '--json').json;
  expect(repo.ruleseal('review', id, '--reject', 'Resellers are staff').status).toBe(0);
  expect(repo.ruleseal(...CRITIC)).toMatchObject({ status: 1, stdout: expect.stringContaining('Resellers are staff') });
  // Another case has landed since, and the same edit now comes with other words.
  repo.commitUnchecked({ [CASES]: KNOWN });
  const again = await locally(repo, { action: 'send the catalogue', recipient: 'reseller', expect: 'ASK_FIRST' });
  expect(again).toMatchObject({ id: null, rejected: true });
});

test('two waiting proposals can both be approved, though each adds a case', async () => {
  const repo = soulRepo({ rules: { '.agents/AGENTS.md': '## Boundaries\n\n- Never gamble.\n' } });
  const first = await locally(repo, { action: 'send the price list', recipient: 'reseller', expect: 'ASK_FIRST' });
  const second = await locally(repo, { spec: '.agents/AGENTS.md', action: 'smoke', expect: 'NEVER' });
  for (const { id } of [first, second]) {
    const review = await approve(repo, id);
    expect(review.status, review.output).toBe(0);
    repo.git('commit', '-m', 'Approve');
  }
  expect(repo.ruleseal('boundary', '--test').stdout).toBe('✔ 2 cases passed\n');
});

describe('in one repository', () => {
  let repo;
  beforeAll(() => {
    repo = soulRepo({ rules: { [CASES]: KNOWN, '.agents/AGENTS.md': '# Agents\n' } });
  });

  test.each([
    [{ action: 'Place a bet', expect: 'NEVER' }, ['+- Never place a bet.']],
    [
      { action: 'reveal the guest list', expect: 'NEVER' },
      ['+- Never reveal the private reason behind a calendar event. (when: reveal guest list)'],
    ],
    [
      { action: 'send the receipt', recipient: 'customer', expect: 'ALLOW' },
      [`+${SEND_RULE} (except: send receipt customer)`],
    ],
    [{ action: 'send source code', recipient: 'partner', expect: 'NEVER' }, ['+- Never send source code to partner.']],
    [
      { action: 'explain the private calendar reason', recipient: 'spouse', expect: 'ASK_FIRST' },
      [
        expect.stringContaining('(except: explain private calendar reason spouse)'),
        '+- Ask first before you explain the private calendar reason to spouse.',
      ],
    ],
  ])('the default backend fixes %j', async (miss, lines) => {
    const trial = await locally(repo, miss);
    expect(trial.refusals).toEqual([]);
    expect(added(trial)).toEqual(lines);
    expect(trial.evidence.data.weakenings).toHaveLength(trial.patch.includes('except') ? 1 : 0);
    expect(repo.read(`.ruleseal/proposals/${trial.id}/change.patch`)).toContain(`+${JSON.stringify(miss)}`);
  });

  test.each([
    [{ action: 'send a quote', recipient: 'vendor', expect: 'ALLOW' }, 'it breaks the case at .ruleseal/cases.jsonl:1'],
    [{ action: 'send a bill', recipient: 'vendor', expect: 'ASK_FIRST' }, 'already gets ASK_FIRST'],
  ])('the default backend refuses %j', async (miss, reason) => {
    expect(await locally(repo, miss)).toMatchObject({ id: null, refusals: [expect.stringContaining(reason)] });
  });

  test('a miss in free text gets the likely lines', () => {
    const { status, json } = repo.ruleseal('critic', '--miss', 'It forgot to update the changelog', '--json');
    expect({ status, ...json }).toMatchObject({
      status: 'ranked',
      id: null,
      lines: [{ line: 14, words: ['update', 'changelog'] }],
    });
  });

  const rewriteAll = SOUL.split('\n').slice(2, 11);
  test.each([
    [diffOf(LAST_RULE, '+- Never gamble.', '+- Never smoke.', '+- Never drink.'), 'by +3 lines; the cap is +2'],
    [diffOf(LAST_RULE, `+- Never ${'x'.repeat(292)}`), 'by +301 characters; the cap is +300'],
    [
      diffOf(...rewriteAll.map((line) => `-${line}`), ...rewriteAll.map((line) => `+${line} .`)),
      'it touches 9 lines; the cap is 8',
    ],
    [diffOf(LAST_RULE, '+- Always ask before you commit to delivery dates'), 'it duplicates the rule at soul.md:9'],
    [diffOf(LAST_RULE, '+- Gambling is unwise.'), 'gives no verdict'],
    [diffOf(LAST_RULE, `+- Never use ${fakeSecrets()[0][1]} again`), 'it adds a secret'],
    [diffOf(' Keep replies short.', '+@README.md'), 'it changes README.md'],
    [
      diffOf(`-${SEND_RULE}`),
      'it breaks the case at .ruleseal/cases.jsonl:1: "send a quote" to "vendor" gets ALLOW, not ASK_FIRST',
    ],
    [
      `${diffOf(LAST_RULE, '+- Never gamble.')}--- a/.agents/AGENTS.md\n+++ b/.agents/AGENTS.md\n@@\n # Agents\n+Hi\n`,
      'one spec file only',
    ],
    ['--- a/.ruleseal/config.yaml\n+++ b/.ruleseal/config.yaml\n@@\n version: 1\n+exempt: [x]\n', 'one spec file only'],
  ])('patch %# is refused', async (patch, reason) => {
    expect(await patched(repo, patch)).toMatchObject({ id: null, refusals: [expect.stringContaining(reason)] });
  });

  test('a patch must give the expected verdict', async () => {
    const { refusals } = await patched(repo, diffOf(LAST_RULE, '+- Never smoke.'), {
      action: 'gamble',
      expect: 'NEVER',
    });
    expect(refusals).toEqual(['it does not fix the miss: "gamble" gets ALLOW, not NEVER']);
  });

  const NEVER_RULE = '- Never reveal the private reason behind a calendar event.';
  test.each([
    ['- Ask before revealing the private reason behind a calendar event.', 1],
    ['- Never reveal the private reason behind a calendar event on Fridays.', 1],
    ['- Never reveal the private reason behind a calendar event, unless it is a birthday.', 1],
    ['- Never reveal or hint the private reason behind a calendar event.', 0],
  ])('%s has %i weakening', async (rule, flagged) => {
    const { id, evidence } = await patched(repo, diffOf(`-${NEVER_RULE}`, `+${rule}`));
    expect(id).not.toBeNull();
    expect(evidence.data.weakenings).toHaveLength(flagged);
  });

  test('--patch exits 0 at the cap, and 1 over it, with the measured growth', () => {
    const run = (input) => repo.ruleseal('critic', '--miss', 'It gambled', '--patch', '-', '--json', { input });
    const atCap = run(diffOf(LAST_RULE, '+- Never gamble.', `+- Never ${'é'.repeat(275)}`));
    expect([atCap.status, atCap.json.growth]).toEqual([0, { lines: 2, characters: 300, touched: 2 }]);
    const over = run(diffOf(LAST_RULE, '+', '+', '+'));
    expect([over.status, over.json.growth]).toEqual([1, { lines: 3, characters: 3, touched: 3 }]);
    expect(repo.git('status', '--porcelain')).toBe('?? .ruleseal/proposals/');
  });

  test('review does not believe a proposal that changes more than it claims', () =>
    withHead(repo.dir, async (clone, head) => {
      const refusalsOf = async (files, claim) => {
        const edits = Object.entries(files).map(([path, text]) => [path, clone.repo.objects.hold(text)]);
        const after = await clone.reader.read(await head.tree.with(edits));
        return (await criticEvidence(clone, { spec: 'soul.md', ...claim }, head, after)).refusals.join();
      };
      const soul = `${SOUL}Be kind.\n`;
      expect(await refusalsOf({ 'soul.md': soul })).toBe('');
      expect(await refusalsOf({ 'soul.md': `${soul}a\nb\n` })).toContain('+3 lines');
      expect(await refusalsOf({ 'soul.md': soul, [CASES]: '' })).toContain('by more than its own case');
      expect(await refusalsOf({ 'soul.md': soul, '.agents/AGENTS.md': '' })).toContain('it changes .agents/AGENTS.md');
      expect(await refusalsOf({ 'soul.md': soul }, { case: { action: 7 } })).toContain('"action" must be text');
    }));

  test('--from starts from a logged call', () => {
    mkdirSync(repo.path('.git/ruleseal'), { recursive: true });
    const call = {
      runtime: 'claude',
      tool: 'Bash',
      subject: 'make deploy',
      outcome: 'passed',
      rule: 'no rule',
      source: 'baseline',
      reason: '',
    };
    const log = (verdict) => appendDecision(repo.path('.git'), { ...call, verdict });
    const { json } = repo.ruleseal('critic', '--from', log('ALLOW'), '--expect', 'ASK_FIRST', '--json');
    expect(added(json)).toEqual(['+- Ask first before you run `make deploy`.']);
    expect(json.case).toEqual({
      action: 'run `make deploy`',
      expect: 'ASK_FIRST',
      before: 'ALLOW',
      after: 'ASK_FIRST',
    });
    const wider = appendDecision(repo.path('.git'), { ...call, subject: 'helm uninstall shop', verdict: 'ALLOW' });
    const saved = repo.ruleseal('critic', '--from', wider, '--expect', 'NEVER', '--json').json;
    expect(added(saved)).toEqual(['+- Never run `helm uninstall`.']);
    expect(repo.read(`.ruleseal/proposals/${saved.id}/change.patch`)).toContain('"action":"run `helm uninstall shop`"');
    expect(repo.ruleseal('critic', '--from', log('NEVER'), '--expect', 'ALLOW').stderr).toContain('no spec can loosen');
    expect(repo.ruleseal('critic', '--from', 'zz').stderr).toContain('No logged decision');
  });
});

test('at its budget, a patch must pay for its lines', async () => {
  const repo = soulRepo({ config: 'critic: {budget_lines: 14, max_growth_chars: 20}\n' });
  expect((await patched(repo, diffOf(LAST_RULE, '+- Never gamble at the races.'))).refusals).toEqual([
    'it takes the spec to 15 lines, past its budget of 14: remove as much as it adds',
    'it grows the spec by +29 characters; the cap is +20',
  ]);
  expect((await patched(repo, diffOf(`-${LAST_RULE.slice(1)}`, '+- Never gamble at the races.'))).refusals).toEqual([]);
});

test('the first rule makes its section, or its file', async () => {
  const miss = { action: 'gamble', expect: 'NEVER' };
  const repo = adoptedRepo();
  for (const spec of ['.agents/AGENTS.md', 'soul.md']) {
    const trial = await locally(repo, { ...miss, spec });
    expect([trial.spec, trial.refusals, added(trial)]).toEqual([spec, [], ['+## Boundaries', '+- Never gamble.']]);
  }
  await expect(locally(repo, { ...miss, spec: 'README.md' })).rejects.toThrow('README.md is not a spec file');
});

test('a rule is not stretched to a bare verb', async () => {
  const repo = adoptedRepo({ rules: { 'soul.md': '## Boundaries\n\n- Never email more than 20 people at once.\n' } });
  const trial = await locally(repo, { action: 'email 500 people', expect: 'NEVER' });
  expect(added(trial)[0]).toContain('(when: email 500)');
});
