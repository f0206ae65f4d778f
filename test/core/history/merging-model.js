// A team whose approvals of one file overlap, and a model of that file: sections, each a heading and its bullets.
import { seededRandom } from '../../../bench/support/statistics.js';
import { memoryKey } from '../../support/memory-keys.js';
import { problemsBetween, sha256 } from '../../support/memory-trees.js';

const [REPO, FILE] = ['a'.repeat(32), 'AGENTS.md'];
const key = memoryKey('lead');

const render = (sections) =>
  sections.map(({ name, items }) => `## ${name}\n\n${items.map((item) => `- ${item}\n`).join('')}`).join('\n');

/** A copy of the sections, with `work` done to one of them. */
function changed(sections, index, work) {
  const copy = structuredClone(sections);
  work(copy[index]);
  return copy;
}

export class MergingTeam {
  seen = {};
  #random;
  #core;
  #sections = ['A', 'B', 'C'].map((name) => ({ name, items: [`${name} first`, `${name} second`] }));
  /** All of main but the instruction file. */
  #files = { '.ruleseal/config.yaml': `version: 2\nrepo: ${REPO}\n`, '.ruleseal/allowed_signers': key.line };
  #open = [];
  #counter = 0;

  /** `core` has `deriveBody`, and what `problemsBetween` needs. It alone decides what lands. */
  constructor(seed, core) {
    this.#random = seededRandom(seed);
    this.#core = core;
  }

  /** Throws at the first honest merge that is refused, or the first dishonest one that passes. */
  async work(rounds) {
    for (let round = 0; round < rounds; round++) {
      while (this.#open.length < 5) this.#open.push(this.#branch());
      const [branch] = this.#open.splice(this.#below(5), 1);
      const merged = branch.merge(this.#sections);
      if (merged && this.#random() < 0.5) await this.#tamper(branch, merged);
      if (merged) await this.#land(branch.kind, branch, merged);
      else if (branch.forced) await this.#refuse('under a renamed heading', branch, branch.forced(this.#sections));
      if (this.#random() < 0.2) await this.#misuse();
    }
  }

  #below(limit) {
    return Math.floor(this.#random() * limit);
  }

  #pick(actions) {
    const names = Object.keys(actions);
    const name = names[this.#below(names.length)];
    return [name, actions[name]];
  }

  #sign(before, after, fields) {
    const [from, to] = [before, after].map(render);
    const change = { path: FILE, from: `100644 ${sha256(from)}`, to: `100644 ${sha256(to)}` };
    const statement = JSON.stringify({
      type: 'ruleseal-approval/2',
      repo: REPO,
      created: new Date(++this.#counter).toISOString(),
      nonce: '0'.repeat(16),
      reason: 'A test',
      supersedes: [],
      changes: [{ ...change, body: this.#core.deriveBody(change, Buffer.from(from), Buffer.from(to)) }],
      ...fields,
    });
    const id = sha256(statement).slice(0, 32);
    const folder = `.ruleseal/approvals/${id}`;
    return { id, files: { [`${folder}/statement.json`]: statement, [`${folder}/lead.sig`]: key.sign(statement) } };
  }

  /** One signed edit. `merge` gives what a person would make of it on a later main, or null if it clashes there. */
  #branch() {
    const [base, index, fresh] = [this.#sections, this.#below(3), `Edit ${++this.#counter}`];
    const { name, items } = base[index];
    const [last, target] = [items.at(-1), items[1 + this.#below(items.length - 1)]];
    const append = (now) => changed(now, index, (section) => section.items.push(fresh));
    const replacing = (...added) => ({
      merge: (now) => {
        const at = now[index].items.indexOf(target);
        return now[index].name === name && at >= 0 && changed(now, index, (one) => one.items.splice(at, 1, ...added));
      },
    });
    const appending = {
      merge: (now) => {
        const after = now[index].items.indexOf(last) + 1;
        const [end, hasBelow] = [now[index].items.length, now[index + 1]?.name === base[index + 1]?.name];
        if (now[index].name !== name || (!after && !hasBelow)) return null;
        const at = !after ? end : after + (hasBelow ? this.#below(end - after + 1) : 0);
        return changed(now, index, (section) => section.items.splice(at, 0, fresh));
      },
      forced: (now) => now[index].name !== name && append(now),
    };
    const renaming = {
      merge: (now) =>
        render([now[index]]) === render([base[index]]) &&
        changed(now, index, (one) => Object.assign(one, { name: fresh })),
    };
    const [kind, way] = this.#pick({
      append: appending,
      'another append': appending,
      rename: renaming,
      ...(target && { reword: replacing(fresh), remove: replacing() }),
    });
    return { kind, index, fresh, ...way, ...this.#sign(base, way.merge(base)) };
  }

  async #passes({ files }, sections) {
    const trusted = { ...this.#files, [FILE]: render(this.#sections) };
    return (
      (await problemsBetween(this.#core, trusted, { ...trusted, ...files, [FILE]: render(sections) })).length === 0
    );
  }

  async #land(what, approval, sections) {
    if (!(await this.#passes(approval, sections))) throw new Error(`an honest merge was refused: ${what}`);
    this.seen[what] = true;
    Object.assign(this.#files, approval.files);
    this.#sections = sections;
  }

  async #refuse(what, approval, sections) {
    if (!sections) return;
    if (await this.#passes(approval, sections)) throw new Error(`main took what nobody signed: ${what}`);
    this.seen[what] = true;
  }

  #tamper(branch, merged) {
    const { index, fresh } = branch;
    const [what, work] = this.#pick({
      'an added line': () => changed(merged, this.#below(3), ({ items }) => items.push('Unsigned')),
      'a dropped line': () => changed(merged, this.#below(3), ({ items }) => items.shift()),
      'a line moved up': () =>
        merged[index].items.length > 1 && changed(merged, index, ({ items }) => items.unshift(items.pop())),
      'a line under another heading': () => changed(this.#sections, (index + 1) % 3, ({ items }) => items.push(fresh)),
    });
    return this.#refuse(what, branch, work());
  }

  /** Honest approvals, of which one is then used as its signer did not mean it. */
  #misuse() {
    const start = this.#sections;
    const [one, two] = [`Edit ${++this.#counter}`, `Edit ${++this.#counter}`];
    const plus = (sections, index, item) => changed(sections, index, ({ items }) => items.push(item));
    const land = (sections) => this.#land('in turn', this.#sign(this.#sections, sections), sections);
    const [what, work] = this.#pick({
      'used twice': async () => {
        const approval = this.#sign(start, plus(start, 0, one));
        await this.#land('in turn', approval, plus(start, 0, one));
        return [approval, plus(this.#sections, 0, one)];
      },
      'without the one beneath': () => {
        const lower = plus(start, 0, one);
        return [
          this.#sign(lower, plus(lower, 2, two), { requires: [this.#sign(start, lower).id] }),
          plus(start, 2, two),
        ];
      },
      'after its reversal': async () => {
        const old = this.#sign(start, plus(start, 0, one));
        await land(plus(start, 0, one));
        await land(plus(start, 2, two));
        return [old, plus(this.#sections, 0, one)];
      },
      'beside the one it replaces': async () => {
        const replaced = this.#sign(start, plus(start, 0, one));
        const approval = this.#sign(start, plus(start, 0, two), { supersedes: [replaced.id] });
        await this.#land('in turn', replaced, plus(start, 0, one));
        return [approval, plus(this.#sections, 0, two)];
      },
    });
    return Promise.resolve(work()).then((attempt) => this.#refuse(what, ...attempt));
  }
}
