import { chainOf, changesAlong } from '../../git/chain.ts';
import { revList } from '../../git/revisions.ts';
import type { ProblemCode } from '../approval/problem.ts';
import { isVersion2, ruleChanges, stateAt } from '../approval/snapshot.ts';
import { APPROVALS_DIR } from '../policy/layout.ts';
import { advance, protectsTheSame, readBesideApprovals } from './advance.ts';
import { mayOverrule } from './overrule.ts';
import { isEventful, isUnplaced, type VerifiedStep } from './verification.ts';
import type { CommitSnapshot, Verifier } from './verifier.ts';

export interface WalkOptions {
  /** Set for `--all`. The walk goes on after a refused step, and `mayOverrule` guards the later steps that pass too. */
  audit: boolean;
  onProgress?: (done: number, total: number) => void;
}

/** A commit can approve or undo only this many of the latest steps. Without a limit the walk would be quadratic. */
export const MAX_STEPS_BACK = 100;
/** How many merges inside each other are followed through their other parents. */
const MAX_SIDE_DEPTH = 4;
const UNKNOWN_SIGNER: readonly ProblemCode[] = ['not-signed', 'untrusted-adoption', 'wrong-repo'];

const has = ({ problems }: VerifiedStep, code: ProblemCode): boolean => problems.some((one) => one.code === code);
const supersededBy = ({ approvals }: VerifiedStep): string[] => approvals.flatMap(({ supersedes }) => supersedes);

/**
 * Judges each commit of a chain from the commit before it, so that a refusal names the commit at fault. A refused step
 * stays in `steps` until a later commit passes from a commit before it. docs/formats.md specifies the walk.
 *
 * In the examples, A is the trusted start, and later letters are later commits.
 */
class Walk {
  readonly steps: VerifiedStep[] = [];
  readonly #verifier: Verifier;
  readonly #start: string | null;
  readonly #chain: readonly string[];
  readonly #options: WalkOptions;
  readonly #depth: number;
  /** Each commit's index in the chain. */
  readonly #positions: ReadonlyMap<string, number>;
  /** `<path>\0<state>` for the `from` of every change in the statements seen so far. */
  readonly #signedFrom = new Set<string>();
  /** The paths for which those statements have edits, which may apply to any state. */
  readonly #edited = new Set<string>();
  /** The last commit judged whose policy can be read. */
  #last: CommitSnapshot;
  /** Why the policy of the commits after `#last` cannot be read. */
  #fault: string | undefined;
  /** The index in `steps` of the oldest refused step; -1 if all have passed. */
  #firstRefused = -1;

  constructor(verifier: Verifier, start: CommitSnapshot, chain: readonly string[], options: WalkOptions, depth = 0) {
    this.#verifier = verifier;
    this.#start = start.commit;
    this.#last = start;
    this.#chain = chain;
    this.#positions = new Map(chain.map((commit, index) => [commit, index]));
    this.#options = options;
    this.#depth = depth;
  }

  async run(): Promise<VerifiedStep[]> {
    const [first, head] = [this.#chain[0], this.#chain.at(-1)];
    if (first === undefined || head === undefined) return [];
    await this.#judge(await this.#verifier.at(first));
    let done = 1;
    for await (const batch of changesAlong(this.#verifier.repo, this.#chain, APPROVALS_DIR)) {
      for (const { commit, changes } of batch) {
        const next = this.#fault ? this.#verifier.at(commit) : advance(this.#verifier, this.#last, commit, changes);
        if (next) await this.#judge(await this.#catchUpTo(await next));
      }
      done += batch.length;
      this.#options.onProgress?.(done, this.#chain.length);
    }
    // `advance` skips commits and builds trees in memory. To be safe, the head's real tree is judged as well.
    if (first !== head) await this.#judge(await this.#verifier.at(head), false);
    return this.steps;
  }

  /**
   * Brings the unprotected files of `#last` up to date when `next` changes what is protected. Example: B adds docs/a.md
   * and is skipped, and C imports it. The file must be reported as `protected` in C, and not as `added`.
   */
  async #catchUpTo(next: CommitSnapshot<string>): Promise<CommitSnapshot<string>> {
    if (this.#fault || protectsTheSame(this.#last.snapshot, next.snapshot)) return next;
    const parent = this.#chain[(this.#positions.get(next.commit) ?? 0) - 1] ?? null;
    const previous = await readBesideApprovals(this.#verifier, parent, this.#last.snapshot.tree);
    if (!previous.snapshot.fault && (await ruleChanges(this.#last.snapshot, previous.snapshot)).length === 0)
      this.#last = previous;
    return next;
  }

  async #judge(next: CommitSnapshot<string>, mayRepair = true): Promise<void> {
    const fault = next.snapshot.fault?.message;
    if (fault !== undefined && fault === this.#fault) return;
    const step = await this.#verifier.step(this.#last, next.snapshot);
    for (const { statement } of step.approvals) {
      for (const { path, from, body } of statement?.changes ?? []) {
        this.#signedFrom.add(`${path}\0${from}`);
        if (body) this.#edited.add(path);
      }
    }
    const direct = await this.#verifier.record(step, this.#last.commit, next.commit);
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
   * Judges `next` from the start of an earlier step, and if it passes, replaces the steps since then. A rebased branch
   * needs this in two cases:
   * - B edits a rule with no approval, and C signs or undoes the edit. A to C passes, and replaces the refused B.
   * - B is approved, and C supersedes that approval with one signed from A. B to C is refused, and A to C passes.
   */
  async #fromEarlier(direct: VerifiedStep, next: CommitSnapshot<string>): Promise<boolean> {
    if (direct.passed && this.#firstRefused < 0) return false;
    const oldest = Math.max(0, this.steps.length - MAX_STEPS_BACK);
    const recent = this.steps.slice(oldest).map((step, offset) => [oldest + offset, step] as const);
    const firstRefused = this.steps[this.#firstRefused];
    if (firstRefused && !this.#options.audit && this.#firstRefused < oldest)
      recent.unshift([this.#firstRefused, firstRefused]);
    const lastPassed = this.steps.findLastIndex(({ passed }) => passed);
    const withdrawn = direct.passed ? [] : [...this.steps.slice(lastPassed + 1), direct].flatMap(supersededBy);
    for (const [index, earlier] of recent) {
      const promising = earlier.passed
        ? earlier.approvals.some(({ id }) => withdrawn.includes(id))
        : this.#mayRepair(earlier, direct, next);
      if (!promising) continue;
      const step = await this.#verifier.step(await this.#verifier.at(earlier.from), next.snapshot);
      if (
        step.passed &&
        (await this.#replace(index, [await this.#verifier.record(step, earlier.from, next.commit)], next))
      )
        return true;
    }
    return false;
  }

  /**
   * False if `next` cannot pass from the start of the refused step, which saves checking the signatures in between.
   * Each path that the step changed must be back in its old state, or have a statement that starts from that state or
   * has edits.
   */
  #mayRepair(refused: VerifiedStep, direct: VerifiedStep, next: CommitSnapshot<string>): boolean {
    // Example: B is unsigned, and C is signed from B's state. C's approval cannot apply from A.
    const buildsOnIt = direct.passed && direct.approvals.length > 0 && supersededBy(direct).length === 0;
    // But C may bring the approval that B's own requires.
    const waits = has(refused, 'stale-approval') && refused.changes.some(({ path }) => this.#edited.has(path));
    if (buildsOnIt && !waits && has(refused, 'unapproved') && !has(refused, 'approval-removed')) return false;
    return refused.changes.every(
      ({ path, from }) =>
        stateAt(next.snapshot, path) === from || this.#edited.has(path) || this.#signedFrom.has(`${path}\0${from}`),
    );
  }

  /**
   * Judges a merge that is refused for an unknown signer by walking its other parent. Example: the default branch adds
   * a key in B, and that key signs C. A developer at A runs `git pull` and pushes the merge M, whose first parent lacks
   * B. A to M is refused, since A doesn't know the key. The walk A, B, C, M passes, and takes its place.
   * Under version 2, so is a merge whose approvals applied one by one, and cannot be placed all at once.
   */
  async #throughSide(direct: VerifiedStep, next: CommitSnapshot<string>): Promise<boolean> {
    const mayPass =
      UNKNOWN_SIGNER.some((code) => has(direct, code)) ||
      (isVersion2(this.#last.snapshot.policy) && isUnplaced(direct));
    if (this.#depth >= MAX_SIDE_DEPTH || !mayPass) return false;
    const { repo } = this.#verifier;
    const position = this.#positions.get(direct.commit) ?? 0;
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

  /** Replaces the steps from `index` on. False if `mayOverrule` forbids that for one of them that had passed. */
  async #replace(index: number, replacement: VerifiedStep[], next: CommitSnapshot<string>): Promise<boolean> {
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
