import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { seededRandom } from '../../bench/support/statistics.js';
import { approvalIds, approve } from '../review/support.js';
import { guardedRepo } from '../support/gate.js';
import { must, temporaryFolder } from '../support/machine.js';
import { NO_HOOKS, Repo } from '../support/repo.js';

const SEEDS = Array.from({ length: Number(process.env.ADVICE_SEEDS ?? 8) }, (_, index) => index + 1);
const FILES = ['AGENTS.md', 'src/AGENTS.md', 'CLAUDE.md'];
const MAX_REFUSALS = 2;

let template;
beforeAll(() => {
  template = guardedRepo({ rules: { [FILES[0]]: 'Rules\n', [FILES[1]]: 'More\n' }, files: { 'src/a.js': '0\n' } });
});

/** A clone, and a person who works in it. */
class Desk {
  transcript = [];
  signatures = 0;
  #edits = 0;

  constructor(seed = 1) {
    const random = seededRandom(seed * 7919);
    this.pick = (list) => list[Math.floor(random() * list.length)];
    this.repo = Object.assign(new Repo(join(temporaryFolder(), 'repo'), template), { key: template.key });
    cpSync(template.dir, this.repo.dir, { recursive: true });
  }

  edit(path = this.pick(FILES)) {
    this.repo.write({ [path]: `Edition ${++this.#edits}\n` });
    return path;
  }

  /** Stages an edit to each path, with an approval of all of them. */
  sign(...paths) {
    this.repo.git('add', ...paths.map((path) => this.edit(path)));
    this.repo.signChange(paths);
  }

  type(line, cwd = '.') {
    const result = this.repo.run('sh', ['-c', line], { cwd, env: { GIT_EDITOR: 'echo change >' } });
    this.transcript.push(`${cwd}$ ${line}\n${result.output}`);
    return result;
  }

  /** Runs the commit, and does what each refusal says. Returns how many there were. */
  async follow(commit, { isApprover = false, cwd = '.' } = {}) {
    for (let [line, refusals] = [commit, 0]; ; refusals++) {
      const { status, output } = this.type(line, cwd);
      if (status === 0 || /nothing (added )?to commit|no changes added|did not match any file/.test(output))
        return refusals;
      expect(output).toContain('Commit blocked');
      expect(refusals).toBeLessThan(MAX_REFUSALS);
      const after = (label) => new RegExp(`^  ${label}: +(.*?)(?:   \\(.*)?$`, 'm').exec(output)?.[1];
      if (after('First')) must(this.type(after('First'), cwd));
      if (after('Approver') && isApprover) this.signatures += (await approve(this.repo)).asked;
      else if (after('Anyone else')) must(this.type(after('Anyone else').replace('…', 'Why'), cwd));
      line = after('Then') ?? line;
    }
  }
}

/** Where HEAD stands. A new shape of branch is one more entry. */
const SHAPES = {
  'on main': () => {},
  'after an approved commit': (desk) => {
    desk.sign(FILES[0]);
    desk.repo.git(...NO_HOOKS, 'commit', '-qm', 'approved');
  },
  'on a branch with an approval': (desk) => {
    desk.repo.git('switch', '-qc', 'topic');
    SHAPES['after an approved commit'](desk);
  },
};

/** What happens to the index and the working tree before the commit. */
const ACTIONS = {
  edit: (desk) => desk.edit(),
  'edit and stage': (desk) => desk.repo.git('add', desk.edit()),
  'delete a rule file': (desk) => desk.type(`${desk.pick(['rm -f', 'git rm -qf'])} ${desk.pick(FILES)}`),
  'approve one file': (desk) => desk.sign(desk.pick(FILES)),
  'approve two files': (desk) => desk.sign(FILES[0], desk.pick(FILES.slice(1))),
  'stash and pop': (desk) => desk.type('git stash -q && git stash pop -q'),
  reset: (desk) => desk.type('git reset -q'),
  'unstage one path': (desk) => desk.type(`git reset -q -- ${desk.pick([...FILES, '.ruleseal'])}`),
  'discard one file': (desk) => desk.type(`git checkout -q HEAD -- ${desk.pick(FILES)}`),
  'delete an approval': (desk) =>
    desk.type(`${desk.pick(['rm -rf', 'git rm -rqf'])} .ruleseal/approvals/${desk.pick(approvalIds(desk.repo))}`),
};
const OPENINGS = ['edit and stage', 'approve one file', 'approve two files'];

const COMMITS = ['', '', '-a', '-a', '-- :/AGENTS.md :/src/a.js', '-- :/src', '-- :/.ruleseal', '-i :/AGENTS.md'];

test.each(SEEDS)('from random state %i of a clone, doing what each refusal says ends in a commit', async (seed) => {
  const desk = new Desk(seed);
  const { repo, pick } = desk;
  const shape = pick(Object.keys(SHAPES));
  const actions = [pick(OPENINGS), ...Array.from({ length: pick([1, 2, 3]) }, () => pick(Object.keys(ACTIONS)))];
  SHAPES[shape](desk);
  for (const action of actions) ACTIONS[action](desk);
  repo.git('add', desk.edit('src/a.js'));
  const written = FILES.filter((path) => repo.has(path)).map((path) => repo.read(path));
  const commit = `git commit -m change ${pick(COMMITS)}`;
  try {
    await desk.follow(commit, { isApprover: pick([true, false]), cwd: pick(['.', 'src']) });
    if (!commit.includes(' -- ')) expect(repo.git('show', 'HEAD:src/a.js')).toBe(repo.read('src/a.js').trim());
    // No edit is lost: it is in its file, or in a proposal.
    for (const text of written) must(repo.run('grep', ['-rqx', '--exclude-dir=.git', `+\\?${text.trim()}`, '.']));
  } catch (error) {
    throw new Error([`${shape}: ${actions.join(', ')}`, ...desk.transcript, error.message].join('\n'), {
      cause: error,
    });
  }
});

test.each([
  ['git stash -q && git stash pop -q', 'git commit -m change'],
  ['true', 'git commit -m change -- AGENTS.md'],
  ['git reset -q', 'git commit -am change'],
])('after `%s`, `%s` gets an approved change in with its first signature', async (before, commit) => {
  const desk = new Desk();
  desk.sign(FILES[0]);
  must(desk.type(before));
  expect(await approve(desk.repo)).toMatchObject({ data: { status: 'nothing' } });
  expect(await desk.follow(commit, { isApprover: true })).toBe(1);
  expect([desk.signatures, desk.repo.git('status', '--short'), desk.repo.git('show', 'HEAD:AGENTS.md')]).toEqual([
    0,
    '',
    'Edition 1',
  ]);
});
