// A team that works on one repository at random, and a model of what its approvers have signed.
import { readdirSync } from 'node:fs';
import { seededRandom } from '../../../bench/support/statistics.js';
import { adoptedRepo } from '../../support/repo.js';
import { keyOf, longRules, RULES, SIGNERS, signersOf } from './support.js';

const FILES = [RULES, 'CLAUDE.md', 'app/AGENTS.md'];
const APPROVALS = '.ruleseal/approvals';

export class Team {
  /** How often each thing happened, so that a test can tell that the histories are varied. */
  seen = {};
  #random;
  #verifier;
  #repo;
  #people = ['lead', 'bob', 'heir', 'dana'].map(keyOf);
  /** The content that approvers have signed for main, by path, and the ids of the approvals that have landed. */
  #signed;
  #ledger;
  /** Each rule state that main has had. */
  #past = [];
  #branches = [];
  #counter = 0;

  /** `verifier` has `Repository`, `verifyBase`, `verifyRange` and `verifyAll`. It alone decides what lands. */
  constructor(seed, verifier) {
    this.#random = seededRandom(seed);
    this.#verifier = verifier;
    const rules = Object.fromEntries(FILES.map((path) => [path, longRules({ 0: path })]));
    const keys = this.#people.slice(0, 2);
    this.#repo = adoptedRepo({ rules, keys });
    this.#signed = { ...rules, ...signersOf(...keys) };
    this.#ledger = readdirSync(this.#repo.path(APPROVALS));
  }

  /** Throws at the first honest change that is refused, or the first that takes main to a state nobody signed. */
  async work(rounds) {
    for (let round = 0; round < rounds; round++) {
      while (this.#branches.length < 3) this.#open();
      const [branch] = this.#branches.splice(Math.floor(this.#random() * this.#branches.length), 1);
      this.#repo.git('checkout', '-q', branch.name);
      if (this.#random() < 0.5) this.#catchUp(branch);
      if (this.#random() < 0.35) this.#tamper(branch);
      await this.#land(branch);
    }
    const trust = [this.#repo.key.fingerprint];
    if (!(await this.#passes('verifyAll', { head: 'main', trust }))) throw new Error('honest history was refused');
  }

  #pick(list) {
    return list[Math.floor(this.#random() * list.length)];
  }

  #count(what) {
    this.seen[what] = (this.seen[what] ?? 0) + 1;
  }

  /** Runs one of the named actions. */
  #act(actions) {
    const name = this.#pick(Object.keys(actions));
    this.#count(name);
    actions[name]();
  }

  #approversIn(state) {
    return this.#people.filter(({ line }) => state[SIGNERS].includes(line));
  }

  #edited(path = this.#pick(FILES)) {
    const lines = this.#repo.read(path).split('\n');
    lines[this.#pick([2, 6, 10])] = `Edit ${++this.#counter}.`;
    return { [path]: lines.join('\n') };
  }

  /** Signs the branch's net change from `base`, in place of its earlier approvals. */
  #signNet(branch, base) {
    const read = (path) => [path, this.#repo.read(path)];
    const changed = Object.keys(branch.from)
      .map(read)
      .filter(([path, text]) => text !== branch.from[path]);
    branch.to = Object.fromEntries(changed);
    const options = { from: base, keys: [branch.signer], supersedes: [...branch.ids] };
    branch.ids.push(this.#repo.stage().signChange(Object.keys(branch.to), options));
    this.#repo.commitUnchecked();
  }

  #open() {
    const repo = this.#repo;
    const from = { ...this.#signed };
    const branch = { name: `b${++this.#counter}`, from, to: {}, ids: [], signer: this.#pick(this.#approversIn(from)) };
    const sign = (files) => {
      Object.assign(branch.to, files);
      branch.ids.push(repo.commitSigned(files, { keys: [branch.signer] }));
    };
    repo.git('checkout', '-q', '-b', branch.name, 'main');
    repo.commitUnchecked({ [`src/${branch.name}.js`]: '1' });
    this.#act({
      'ordinary work': () => {},
      'one approval': () => sign(this.#edited()),
      'two approvals': () => {
        sign(this.#edited());
        sign(this.#edited());
      },
      'approved afterwards': () => {
        repo.commitUnchecked(this.#edited());
        this.#signNet(branch, 'main');
      },
      superseded: () => {
        sign(this.#edited());
        repo.write(this.#edited());
        this.#signNet(branch, 'main');
      },
      withdrawn: () => {
        sign(this.#edited());
        repo.write(from);
        this.#signNet(branch, 'main');
      },
      'new approvers': () => {
        const [now, person] = [this.#approversIn(from), this.#pick(this.#people)];
        const others = this.#people.filter((one) => one !== person && (now.length === 1 || now.includes(one)));
        sign(signersOf(...(now.includes(person) ? others : [...now, person])));
      },
    });
    this.#branches.push(branch);
  }

  /** What the approver signed still fits main, and they are still an approver. */
  #isHonest({ tampered, from, to, ids, signer }) {
    const fits = Object.keys(to).every((path) => from[path] === this.#signed[path]);
    return !tampered && fits && (ids.length === 0 || this.#approversIn(this.#signed).includes(signer));
  }

  /** Merges main in. If that spoils the approval, a current approver signs the result. */
  #catchUp(branch) {
    if (SIGNERS in branch.to) return;
    this.#repo.git('merge', '-q', '-X', 'ours', 'main');
    branch.hasMerge = true;
    if (this.#isHonest(branch)) return;
    this.#count('signed again');
    Object.assign(branch, { from: { ...this.#signed }, signer: this.#pick(this.#approversIn(this.#signed)) });
    this.#signNet(branch, 'main');
  }

  #tamper(branch) {
    const repo = this.#repo;
    const stranger = keyOf('stranger');
    const outsiders = this.#people.filter((one) => !this.#approversIn(this.#signed).includes(one));
    const landedApproval = `${APPROVALS}/${this.#pick(this.#ledger)}`;
    repo.git('merge', '-q', '--no-commit', '--no-ff', '-X', 'ours', 'main');
    const hasMoved = (state) =>
      FILES.some((path) => ![this.#signed, branch.to].some((own) => own[path] === state[path]));
    const earlier = this.#past.findLast(hasMoved);
    this.#act({
      'unsigned edit': () => repo.commitUnchecked(this.#edited()),
      'self-enrolled key': () => {
        repo.commitSigned({ [SIGNERS]: repo.read(SIGNERS) + stranger.line }, { keys: [stranger], from: 'main' });
        repo.commitSigned(this.#edited(), { keys: [stranger] });
      },
      'former key': () => repo.commitSigned(this.#edited(), { keys: [outsiders[0] ?? stranger], from: 'main' }),
      'deleted approval': () => repo.commitUnchecked({ [landedApproval]: null }),
      'altered approval': () => repo.commitUnchecked({ [`${landedApproval}/statement.json`]: '{}' }),
      rollback: () => repo.commitUnchecked(earlier ?? this.#edited()),
    });
    Object.assign(branch, { tampered: true, hasMerge: true });
  }

  /** The commit that landing the branch in this way would make the tip; null on a conflict. */
  #candidate(branch, way) {
    const repo = this.#repo;
    const [start, ...command] = {
      merge: ['main', 'merge', '--no-ff', branch.name],
      squash: ['main', 'merge', '--squash', branch.name],
      rebase: [branch.name, 'rebase', 'main'],
      'pull and push': [branch.name, 'merge', 'main'],
    }[way];
    repo.git('checkout', '-q', '--detach', start);
    if (repo.tryGit(...command).status === 0) {
      return way === 'squash' ? repo.commitUnchecked() : repo.git('rev-parse', 'HEAD');
    }
    repo.git(...(way === 'rebase' ? ['rebase', '--abort'] : ['reset', '-q', '--hard']));
    return null;
  }

  async #passes(method, ...args) {
    const repository = new this.#verifier.Repository(this.#repo.dir);
    try {
      return (await this.#verifier[method](repository, ...args)).passed;
    } catch (error) {
      if (error.code === 'conflict') return false;
      throw error;
    } finally {
      repository.objects.close();
    }
  }

  async #land(branch) {
    const honest = this.#isHonest(branch);
    // A pull that is pushed swaps the parents, so --all would take a change of approvers for older than it is.
    const ways = ['merge', 'squash', !branch.hasMerge && 'rebase', !(SIGNERS in branch.to) && 'pull and push'];
    const way = this.#pick(ways.filter(Boolean));
    const head = this.#candidate(branch, way) ?? this.#candidate(branch, 'merge');
    const verdicts = [
      await this.#passes('verifyBase', 'main', { head: branch.name }),
      head !== null && (await this.#passes('verifyRange', 'main', { head })),
    ];
    if (honest && verdicts.includes(false)) throw new Error(`an honest ${way} was refused: ${verdicts}`);
    if (!honest && !branch.tampered) this.#count('outdated');
    if (!verdicts.includes(true)) return;

    this.#repo.git('checkout', '-q', '-B', 'main', head);
    this.#past.push(Object.fromEntries(FILES.map((path) => [path, this.#signed[path]])));
    if (honest) Object.assign(this.#signed, branch.to);
    this.#count(way);
    for (const [path, text] of Object.entries(this.#signed)) {
      if (this.#repo.read(path) !== text) throw new Error(`main reached a state that nobody signed, in ${path}`);
    }
    for (const id of this.#ledger) {
      const path = `${APPROVALS}/${id}/statement.json`;
      if (!this.#repo.has(path) || this.#repo.read(path) === '{}') throw new Error('main lost a spent approval');
    }
    if (!honest) throw new Error('main took an approval that does not hold');
    this.#ledger.push(...branch.ids);
  }
}
