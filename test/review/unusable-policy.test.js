import { beforeAll, beforeEach, expect, test } from 'vitest';
import { ApprovalContext } from '../../src/review/approval-context.ts';
import { examine } from '../../src/review/proposal-review.ts';
import { saveProposal } from '../../src/review/proposals.ts';
import { codes, history, range } from '../core/history/support.js';
import { COMMIT, expectBlocked, guardedRepo } from '../support/gate.js';
import { must } from '../support/machine.js';
import { CONFIG } from '../support/repo.js';
import { approve, inClone, RULES, TEXT } from './support.js';

const CONFIG_FILE = '.ruleseal/config.yaml';
const CURLY = Buffer.from(`${TEXT}Don\x92t deploy.\n`, 'latin1');
const TWO_IN_ONE = `${CONFIG}protect:\n  - a/**, b/**\n`;
const BAD_SECTION = `${CONFIG}guardrails:\n  read_only: often\n`;

let repo;
let start;
beforeAll(() => {
  repo = guardedRepo();
  start = repo.git('rev-parse', 'HEAD');
});
beforeEach(() => {
  repo.git('reset', '-q', '--hard', start);
});

test.each([
  ['a spec in Windows-1252', RULES, CURLY, `${RULES}:4: not valid UTF-8`],
  ['a spec over 1 MiB', RULES, 'A line.\n'.repeat(140_000), `${RULES} is too large`],
  [
    'a boundary with no end',
    RULES,
    `## Boundaries\n\n- NEVER ${'word '.repeat(3000)}\n`,
    `${RULES}:3: a boundary has more`,
  ],
  ['a broken case', '.ruleseal/cases.jsonl', '\n{\n', 'cases.jsonl:2'],
  ['a bad section', CONFIG_FILE, BAD_SECTION, 'config.yaml:5: guardrails.read_only must be'],
  ['two patterns in one', CONFIG_FILE, TWO_IN_ONE, 'config.yaml:5: protect[0] "a/**, b/**" is read as one pattern'],
])('%s is neither proposed nor signed', async (_, path, content, message) => {
  const proposal = inClone(repo, (clone) => saveProposal(clone, { reason: 'Try', files: [{ path, content }] }));
  await expect(proposal).rejects.toThrow(message);
  repo.stage({ [path]: content });
  await expect(approve(repo)).rejects.toThrow(message);
});

test('a proposal from elsewhere cannot be approved, and a signature from elsewhere cannot be committed', async () => {
  repo.stage({ [RULES]: CURLY });
  const patch = repo.run('git', ['diff', '--cached'], { encoding: 'buffer' }).stdout;
  repo.signChange([RULES]);
  expectBlocked(repo, COMMIT, `${RULES}:4: not valid UTF-8`, 'Save the file as UTF-8.');
  repo.git('reset', '-q', '--hard');
  const { refusals } = await inClone(repo, async (clone) =>
    examine(await ApprovalContext.of(clone), { id: 'a'.repeat(32), record: {}, patch, files: new Map() }),
  );
  expect(refusals).toEqual([`${RULES}:4: not valid UTF-8`]);
});

test('committed faults are reported, stop no other change, and can be repaired one at a time', async () => {
  repo.commitSigned({ [RULES]: CURLY, [CONFIG_FILE]: TWO_IN_ONE });
  for (const command of ['status', 'doctor']) {
    const { output } = repo.ruleseal(command);
    expect(output).toContain('config.yaml:5: protect[0]');
    expect(output).toContain(`${RULES}:4: not valid UTF-8`);
  }
  must(repo.commit({ 'work.txt': 'work\n' }));
  await expect(approve(repo.stage({ [RULES]: Buffer.concat([CURLY, CURLY]) }))).rejects.toThrow('not valid UTF-8');
  const moved = `# A comment\n${TWO_IN_ONE}`;
  for (const files of [{ [RULES]: TEXT }, { [CONFIG_FILE]: moved }, { [CONFIG_FILE]: CONFIG }]) {
    await approve(repo.stage(files));
    must(repo.commit());
  }
  expect(JSON.parse(repo.ruleseal('status', '--json').stdout).faults).toEqual([]);
  expect(await codes(history(repo))).toEqual([]);
});

test('a signed section that a release finds wrong changes no verdict, and its repair can be committed', async () => {
  repo.commitSigned({ [CONFIG_FILE]: BAD_SECTION });
  expect(await codes(history(repo))).toEqual([]);
  expect(repo.commit({ 'work.txt': 'work\n' }).output).toContain('config.yaml:5: guardrails.read_only');
  await approve(repo.stage({ [CONFIG_FILE]: CONFIG }));
  must(repo.commit());
  expect(await codes(history(repo))).toEqual([]);
});

test('a repair that was signed from before an unsigned bad section, as 0.1.0 signs it, still verifies', async () => {
  repo.commitUnchecked({ [CONFIG_FILE]: BAD_SECTION });
  repo.commitUnchecked({ 'work.txt': 'work\n' });
  repo.commitSigned({ [CONFIG_FILE]: `${CONFIG}guardrails:\n  read_only: true\n` }, { from: start });
  expect(await codes(history(repo))).toEqual([]);
  expect(await codes(range(repo, start))).toEqual([]);
});
