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

const TEXT = 'One.\n\nTwo.\n\nThree.\n';

/** By the version of their config. */
const templates = {};
beforeAll(() => {
  for (const version of [1, 2])
    templates[version] = guardedRepo({
      version,
      rules: { [FILES[0]]: TEXT, [FILES[1]]: TEXT },
      files: { 'src/a.js': '0\n' },
    });
});

/** A clone, and a person who works in it. */
class Desk {
  transcript = [];
  signatures = 0;
  #edits = 0;

  constructor(seed = 1, version = 1) {
    const template = templates[version];
    const random = seededRandom(seed * 7919);
    this.pick = (list) => list[Math.floor(random() * list.length)];
    this.repo = Object.assign(new Repo(join(temporaryFolder(), 'repo'), template), { key: template.key });
    cpSync(template.dir, this.repo.dir, { recursive: true });
    this.repo.publish();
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

  /** Commits and pushes a signed edit of one paragraph on a branch, which starts at `start` if that is given. */
  async signOn(branch, start) {
    this.repo.git('switch', '-q', ...(start ? ['-c', branch, start] : [branch]));
    const [path, lines] = [FILES[0], this.repo.read(FILES[0]).split('\n')];
    this.repo.stage({ [path]: lines.with(this.pick([0, 2, 4]), `Edition ${++this.#edits}.`).join('\n') });
    await approve(this.repo, { noChecks: true });
    this.repo.git(...NO_HOOKS, 'commit', '-qm', 'approved');
    this.repo.git(...NO_HOOKS, 'push', '-q', 'origin', branch);
  }

  /** Starts a merge, and resolves each conflict with a new text. */
  merge(into, from) {
    if (into) this.repo.git('switch', '-q', into);
    this.type(`git merge -q --no-ff --no-commit ${from}`);
    const conflicts = this.repo.git('diff', '--name-only', '--diff-filter=U').split('\n').filter(Boolean);
    for (const path of conflicts) this.repo.git('add', this.edit(path));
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

  /** Runs a push or the check of a pull request, and does what each refusal says. */
  async followBranch(line, { isApprover, base }) {
    for (let refusals = 0; ; refusals++) {
      const { status, output } = this.type(line);
      if (status === 0) return;
      expect(refusals).toBeLessThan(MAX_REFUSALS);
      if (/Merge the base into the branch/.test(output)) this.merge('', base);
      else if (isApprover) {
        const { text, warnings = [] } = await approve(this.repo, { base: /approve --base (\S+)/.exec(output)[1] });
        this.transcript.push(text, ...warnings);
        if (/Merge or rebase/.test(warnings.join())) this.merge('', base);
      } else must(this.type(/push again: (.*)/.exec(output)[1].replace('…', 'Why')));
      await this.follow('git commit -m change', { isApprover });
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

/** Where a team with more than one long branch stands. Each gives the base of its pull request, if it has one. */
const BRANCHINGS = {
  'on a feature of develop': async (desk) => {
    await desk.signOn('develop', 'main');
    await desk.signOn('main');
    await desk.signOn('topic', 'develop');
    return 'origin/develop';
  },
  'in a back-merge of main into develop': async (desk) => {
    await desk.signOn('develop', 'main');
    await desk.signOn('main');
    desk.merge('develop', 'main');
    return 'origin/main';
  },
  'in a merge of a feature into develop': async (desk) => {
    await desk.signOn('develop', 'main');
    await desk.signOn('topic', 'develop');
    await desk.signOn('develop');
    desk.merge('develop', 'topic');
    return 'origin/main';
  },
  'in a merge of develop, after its back-merge, into a feature': async (desk) => {
    await desk.signOn('develop', 'main');
    await desk.signOn('topic', 'develop');
    await desk.signOn('main');
    desk.merge('develop', 'main');
    await desk.follow('git commit -m change', { isApprover: true });
    desk.repo.git(...NO_HOOKS, 'push', '-q', 'origin', 'develop');
    desk.merge('topic', 'develop');
    return 'origin/develop';
  },
  'on a feature that was rebased on develop': async (desk) => {
    await desk.signOn('develop', 'main');
    await desk.signOn('topic', 'develop');
    await desk.signOn('develop');
    desk.repo.git(...NO_HOOKS, 'rebase', '-q', '-X', 'theirs', 'develop', 'topic');
    desk.repo.git(...NO_HOOKS, 'push', '-qf', 'origin', 'topic');
    return 'origin/develop';
  },
  'on a feature of develop with a web edit': async (desk) => {
    await desk.signOn('develop', 'main');
    desk.repo.git('switch', '-qc', 'topic');
    desk.edit(FILES[0]);
    desk.repo.commitUnchecked();
    return 'origin/develop';
  },
  'in a merge of develop into main': async (desk) => {
    await desk.signOn('develop', 'main');
    await desk.signOn('main');
    desk.merge('main', 'develop');
  },
  'on a stack whose lower branch has moved': async (desk) => {
    await desk.signOn('lower', 'main');
    await desk.signOn('upper', 'lower');
    await desk.signOn('lower');
    desk.merge('upper', 'lower');
    return 'origin/lower';
  },
  'on a stack whose lower branch was squashed into main': async (desk) => {
    await desk.signOn('lower', 'main');
    await desk.signOn('upper', 'lower');
    desk.type(`git switch -q main && git merge -q --squash lower && git ${NO_HOOKS.join(' ')} commit -qm squashed`);
    await desk.signOn('main');
    desk.merge('upper', 'main');
    return 'origin/main';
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
  const desk = new Desk(seed, 1 + (seed % 2));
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

// These take longer, so they get half of the seeds. From ADVICE_SEEDS=36 on, each runs under both versions.
const NAMES = Object.keys(BRANCHINGS);
const BRANCHING_CASES = SEEDS.slice(0, SEEDS.length / 2).map((seed) => [NAMES[(2 * seed + 1) % NAMES.length], seed]);

test.each(BRANCHING_CASES)(
  '%s (%i), doing what each refusal says ends in a push and a green check',
  async (shape, seed) => {
    const desk = new Desk(seed, 1 + (seed % 2));
    const { repo, pick } = desk;
    const isApprover = pick([true, true, false]);
    try {
      const base = await BRANCHINGS[shape](desk);
      if (pick([true, false])) repo.git('add', desk.edit());
      repo.git('add', desk.edit('src/a.js'));
      await desk.follow('git commit -m change', { isApprover });
      await desk.followBranch('git push -q origin HEAD', { isApprover, base: 'origin/main' });
      if (base && isApprover) await desk.followBranch(`git ruleseal verify --base ${base}`, { isApprover, base });
      await desk.followBranch('git push -q origin HEAD', { isApprover, base: 'origin/main' });
    } catch (error) {
      throw new Error([...desk.transcript, error.message].join('\n'), { cause: error });
    }
  },
);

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
