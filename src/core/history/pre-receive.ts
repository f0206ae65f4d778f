import { messageOf, RulesealError } from '../../base/errors.ts';
import type { Repository } from '../../git/repository.ts';
import { foldPath } from '../policy/fold.ts';
import {
  BRANCHES,
  declaredDefault,
  deletionFindings,
  type PushFinding,
  type RefUpdate,
  refusedOnBranch,
  refusedSince,
} from './push.ts';
import type { Verifier } from './verifier.ts';
import { waitingProposal } from './waiting.ts';

interface Ref {
  commit: string;
  /** The ref that it is another name for, if it is symbolic. */
  target: string;
}

function readRefs(repo: Repository): Map<string, Ref> {
  const lines = repo.text(['for-each-ref', '--format=%(refname) %(objectname) %(symref)']).split('\n');
  return new Map(
    lines.filter(Boolean).map((line) => {
      const [name = '', commit = '', target = ''] = line.split(' ');
      return [name, { commit, target }];
    }),
  );
}

const refusal = (ref: string, message: string, next: string): PushFinding[] => [{ ref, refused: true, message, next }];

/** A push to a server. Its objects are in quarantine, and no ref has moved yet. */
class IncomingPush {
  readonly #verifier: Verifier;
  readonly #refs: Map<string, Ref>;
  /** The branch that the server's HEAD names. */
  readonly #head: string;
  readonly #updates: RefUpdate[];

  constructor(verifier: Verifier, updates: readonly RefUpdate[]) {
    const { repo } = verifier;
    this.#verifier = verifier;
    this.#refs = readRefs(repo);
    this.#head = repo.text(['symbolic-ref', '-q', 'HEAD'], { accept: [0, 1] });
    // A push to a symbolic ref moves the branch behind it.
    this.#updates = updates.map((update) => ({ ...update, ref: this.#refs.get(update.ref)?.target || update.ref }));
  }

  async judge(): Promise<PushFinding[]> {
    const succession = await this.#succession();
    const defaults = await this.#defaults(succession);
    const upstream = succession.findLast((ref) => this.#refs.has(ref));
    const findings: PushFinding[] = [];
    for (const update of this.#updates) {
      const { ref, after } = update;
      const shadowed = after && [...defaults].find((branch) => shadows(ref, branch));
      if (defaults.has(ref)) findings.push(...(await this.#enforce(update, upstream)));
      else if (shadowed) findings.push(...refusal(ref, `git could take it for ${shadowed}`, 'Give it another name.'));
      else if (ref.startsWith(BRANCHES) && after) findings.push(...(await this.#advise(ref, after, upstream)));
    }
    return findings;
  }

  #tip(ref: string): string | null {
    return this.#refs.get(ref)?.commit ?? null;
  }

  /** The branch that HEAD names, the one that its policy names, and so on. Each rename adds one, at the end. */
  async #succession(): Promise<string[]> {
    const line = new Set([this.#head]);
    for (const ref of line) line.add((await declaredDefault(this.#verifier, this.#tip(ref))) ?? ref);
    // `git init --bare` may have left HEAD on a name that nobody pushes.
    return this.#tip(this.#head) ? [...line] : [`${BRANCHES}master`, `${BRANCHES}main`, this.#head];
  }

  /** The branches to enforce: those, and any whose own policy names it. A push can add one, and never take one away. */
  async #defaults(succession: readonly string[]): Promise<Set<string>> {
    const defaults = new Set(succession);
    for (const { ref, after } of this.#updates) {
      if (!ref.startsWith(BRANCHES) || defaults.has(ref)) continue;
      for (const commit of [this.#tip(ref), after]) {
        if ((await declaredDefault(this.#verifier, commit).catch(() => null)) === ref) defaults.add(ref);
      }
    }
    for (const branch of defaults) {
      for (const { ref, after } of this.#updates) {
        if (ref === branch) defaults.add((await declaredDefault(this.#verifier, after)) ?? ref);
      }
    }
    return defaults;
  }

  /** A default branch that is new is judged from `upstream`, the one that the server has. */
  async #enforce(update: RefUpdate, upstream: string | undefined): Promise<PushFinding[]> {
    const { ref, before, after } = update;
    // The old id comes from the client, so it must not choose the tree that judges.
    if (before !== this.#tip(ref)) return refusal(ref, 'the branch has moved meanwhile', 'Fetch, and push again.');
    if (!after) return deletionFindings(this.#verifier, update);
    const steps = await refusedSince(this.#verifier, before ?? (upstream ? this.#tip(upstream) : null), after);
    const base = before ? ref : upstream;
    if (steps.length > 0) return [{ ref, refused: true, steps, base: base ? remoteName(base) : null }];
    return this.#handOver(update, after);
  }

  /** A branch is trusted from the moment that it becomes the default, so it must hold the approved rules by then. */
  async #handOver({ ref, before }: RefUpdate, after: string): Promise<PushFinding[]> {
    const [old, heir] = await Promise.all([before, after].map((commit) => declaredDefault(this.#verifier, commit)));
    const tip = heir && heir !== old && heir !== ref ? this.#tip(heir) : null;
    if (!tip || tip === after || (await refusedSince(this.#verifier, before, tip)).length === 0) return [];
    if ((await refusedSince(this.#verifier, after, tip)).length === 0) return [];
    return refusal(
      ref,
      `it makes ${heir} the default branch, whose rules are not the approved ones`,
      'Bring that branch up to date with this one first.',
    );
  }

  /** Other branches always land, so that a reviewer can approve there. */
  async #advise(ref: string, after: string, upstream: string | undefined): Promise<PushFinding[]> {
    if (!upstream) return [];
    // A branch that is pushed with the default one builds on the new tip. If that is refused, the whole push is.
    const tip = this.#updates.find((update) => update.ref === upstream)?.after ?? this.#tip(upstream);
    try {
      const steps = await refusedOnBranch(this.#verifier, tip, after);
      const proposal = await waitingProposal(this.#verifier, steps);
      return steps.length > 0 ? [{ ref, refused: false, steps, base: remoteName(upstream), proposal }] : [];
    } catch (error) {
      const next = `It is judged again on its way to ${upstream}.`;
      return [{ ref, refused: false, message: `it could not be checked: ${messageOf(error)}`, next }];
    }
  }
}

/** What a clone most likely calls a branch of this server. */
function remoteName(ref: string): string {
  return `origin/${ref.slice(BRANCHES.length)}`;
}

/** Whether `git pull origin main` or `git merge origin/main` could get this ref where the branch is meant. */
function shadows(ref: string, branch: string): boolean {
  const name = branch.slice(BRANCHES.length);
  const twins = [branch, `refs/${name}`, `refs/${branch}`, `refs/tags/${name}`, `refs/tags/${remoteName(branch)}`];
  return twins.map(foldPath).includes(foldPath(ref));
}

/** Judges a push on the server. The default branch is enforced, and other branches get a warning. */
export function judgeIncoming(verifier: Verifier, updates: readonly RefUpdate[]): Promise<PushFinding[]> {
  if (process.env.GIT_NAMESPACE)
    throw new RulesealError('config', "ruleseal's server hook does not support GIT_NAMESPACE.");
  return new IncomingPush(verifier, updates).judge();
}
