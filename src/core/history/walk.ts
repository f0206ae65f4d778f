import { chainOf, changesAlong } from '../../git/chain.ts';
import { revList } from '../../git/revisions.ts';
import type { ProblemCode } from '../approval/problem.ts';
import { ruleChanges, stateAt } from '../approval/snapshot.ts';
import { advance, protectsTheSame } from './advance.ts';
import { mayOverrule } from './overrule.ts';
import { isEventful, recordStep, type VerifiedStep } from './verification.ts';
import type { Point, Verifier } from './verifier.ts';

export interface WalkOptions {
  /** For all of history: steps that pass after a refused one bind what follows, as if it had been accepted. */
  audit: boolean;
  onProgress?: (done: number, total: number) => void;
}

/** How many steps back a commit can still approve or undo an earlier one. It keeps a long history linear. */
const MAX_STEPS_BACK = 100;
const MAX_SIDE_DEPTH = 4;
const UNKNOWN_SIGNER: readonly ProblemCode[] = ['not-signed', 'untrusted-adoption', 'wrong-repo'];

const has = ({ problems }: VerifiedStep, code: ProblemCode): boolean => problems.some((one) => one.code === code);
const supersededBy = ({ approvals }: VerifiedStep): string[] => approvals.flatMap(({ supersedes }) => supersedes);

/**
 * Moves a checkpoint along a chain of commits. Each commit is judged from the one before it, so that a refusal names
 * its commit. A refusal stands until a later commit passes from the checkpoint that came before the refused one.
 */
class Walk {
  readonly steps: VerifiedStep[] = [];
  readonly #verifier: Verifier;
  readonly #start: string | null;
  readonly #chain: readonly string[];
  readonly #options: WalkOptions;
  readonly #depth: number;
  /** `<path>\0<state>` for each state that some statement so far starts from. */
  readonly #signedFrom = new Set<string>();
  /** The last commit judged whose policy can be read. */
  #last: Point;
  /** What is wrong with the policy of the commits since then. */
  #fault: string | undefined;
  #firstRefused = -1;

  constructor(verifier: Verifier, start: Point, chain: readonly string[], options: WalkOptions, depth = 0) {
    this.#verifier = verifier;
    this.#start = start.commit;
    this.#last = start;
    this.#chain = chain;
    this.#options = options;
    this.#depth = depth;
  }

  async run(): Promise<VerifiedStep[]> {
    const [first, head] = [this.#chain[0], this.#chain.at(-1)];
    if (first === undefined || head === undefined) return [];
    await this.#judge(await this.#verifier.at(first));
    let done = 1;
    for await (const batch of changesAlong(this.#verifier.repo, this.#chain)) {
      for (const { commit, changes } of batch) {
        const next = this.#fault ? this.#verifier.at(commit) : advance(this.#verifier, this.#last, commit, changes);
        if (next) await this.#judge(await this.#catchUpTo(await next));
      }
      done += batch.length;
      this.#options.onProgress?.(done, this.#chain.length);
    }
    // The verdict on the head never rests on the shortcuts: it is read whole.
    if (first !== head) await this.#judge(await this.#verifier.at(head), false);
    return this.steps;
  }

  /** Where other paths become protected, the files that the checkpoint has out of date begin to matter. */
  async #catchUpTo(next: Point<string>): Promise<Point<string>> {
    if (this.#fault || protectsTheSame(this.#last.snapshot, next.snapshot)) return next;
    const previous = await this.#verifier.at(this.#chain[this.#chain.indexOf(next.commit) - 1] ?? null);
    if (!previous.snapshot.fault && (await ruleChanges(this.#last.snapshot, previous.snapshot)).length === 0)
      this.#last = previous;
    return next;
  }

  async #judge(next: Point<string>, mayRepair = true): Promise<void> {
    const fault = next.snapshot.fault?.message;
    if (fault !== undefined && fault === this.#fault) return;
    const step = await this.#verifier.step(this.#last, next.snapshot);
    for (const { statement } of step.approvals) {
      for (const { path, from } of statement?.changes ?? []) this.#signedFrom.add(`${path}\0${from}`);
    }
    const direct = recordStep(step, this.#last.commit, next);
    const repaired =
      mayRepair && !fault && ((await this.#fromEarlier(direct, next)) || (await this.#throughSide(direct, next)));
    if (!repaired && isEventful(step)) {
      if (!step.passed && this.#firstRefused < 0) this.#firstRefused = this.steps.length;
      this.steps.push(direct);
    }
    this.#fault = fault;
    if (!fault) this.#last = next;
  }

  /**
   * Tries the commit from an earlier checkpoint: from before a refused step, which it may approve or undo, or from
   * before an approval that it supersedes. Both are how a branch looks once it is rebased onto the default one.
   */
  async #fromEarlier(direct: VerifiedStep, next: Point<string>): Promise<boolean> {
    if (direct.passed && this.#firstRefused < 0) return false;
    const recent = [...this.steps.entries()].filter(
      ([index]) =>
        index >= this.steps.length - MAX_STEPS_BACK || (!this.#options.audit && index === this.#firstRefused),
    );
    const lastPassed = this.steps.findLastIndex(({ passed }) => passed);
    const withdrawn = direct.passed ? [] : [...this.steps.slice(lastPassed + 1), direct].flatMap(supersededBy);
    for (const [index, earlier] of recent) {
      const promising = earlier.passed
        ? earlier.approvals.some(({ id }) => withdrawn.includes(id))
        : this.#mayRepair(earlier, direct, next);
      if (!promising) continue;
      const step = await this.#verifier.step(await this.#verifier.at(earlier.from), next.snapshot);
      if (step.passed && (await this.#replace(index, [recordStep(step, earlier.from, next)], next))) return true;
    }
    return false;
  }

  /** A quick test, which spares checking every signature since the refused step again at every commit. */
  #mayRepair(refused: VerifiedStep, direct: VerifiedStep, next: Point<string>): boolean {
    const buildsOnIt = direct.passed && direct.approvals.length > 0 && supersededBy(direct).length === 0;
    if (buildsOnIt && has(refused, 'unapproved') && !has(refused, 'approval-removed')) return false;
    return refused.changes.every(
      ({ path, from }) => stateAt(next.snapshot, path) === from || this.#signedFrom.has(`${path}\0${from}`),
    );
  }

  /**
   * Tries a merge by way of its other parent. After `git pull` and a push, the default branch's own history lies
   * there, and keys that it rotated one after another cannot be judged as one step.
   */
  async #throughSide(direct: VerifiedStep, next: Point<string>): Promise<boolean> {
    if (this.#depth >= MAX_SIDE_DEPTH || !UNKNOWN_SIGNER.some((code) => has(direct, code))) return false;
    const { repo } = this.#verifier;
    const position = this.#chain.indexOf(direct.commit);
    const [first, ...sides] = repo.text(['rev-parse', `${direct.commit}^@`]).split('\n');
    if (!first || first !== this.#chain[position - 1]) return false;
    for (const side of sides) {
      const parted = position - revList(repo, '--first-parent', first, `^${side}`, '--').length;
      if (parted < 0) continue;
      const own = new Set(this.#chain.slice(parted, position));
      const index = this.steps.findLastIndex(({ commit }) => !own.has(commit)) + 1;
      const replaced = this.steps[index];
      const fork = await this.#verifier.at(replaced ? replaced.from : (this.#chain[parted - 1] ?? this.#start));
      if (fork.snapshot.fault) continue;
      const chain = [...chainOf(repo, fork.commit, side), direct.commit];
      const { audit } = this.#options;
      const steps = await new Walk(this.#verifier, fork, chain, { audit }, this.#depth + 1).run();
      if (steps.every(({ passed }) => passed) && (await this.#replace(index, steps, next))) return true;
    }
    return false;
  }

  /** Puts steps that pass in the place of those from `index` on, unless that would escape one that binds. */
  async #replace(index: number, replacement: VerifiedStep[], next: Point<string>): Promise<boolean> {
    const bindingEnd = this.#options.audit || this.#firstRefused < 0 ? this.steps.length : this.#firstRefused;
    for (const step of this.steps.slice(index, bindingEnd)) {
      if (step.passed && !(await mayOverrule(this.#verifier, step, replacement, next.snapshot))) return false;
    }
    const replaced = this.steps.splice(index, this.steps.length, ...replacement);
    const refused = replaced.flatMap(({ passed, commit, interim }) => (passed ? interim : [...interim, commit]));
    replacement.at(-1)?.interim.push(...refused);
    if (this.#firstRefused >= index) this.#firstRefused = -1;
    return true;
  }
}

/** Judges the way from the trusted commit to `head`. It passes if every step that is returned has passed. */
export async function walk(
  verifier: Verifier,
  since: string | null,
  head: string,
  options: WalkOptions,
): Promise<VerifiedStep[]> {
  const chain = chainOf(verifier.repo, since, head);
  return new Walk(verifier, await verifier.trusted(since), chain, options).run();
}
