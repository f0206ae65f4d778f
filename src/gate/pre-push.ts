import { shellQuote } from '../base/text.ts';
import {
  BRANCHES,
  declaredDefault,
  deletionFindings,
  type PushFinding,
  type RefUpdate,
  refusedOnBranch,
  refusedSince,
} from '../core/history/push.ts';
import type { VerifiedStep } from '../core/history/verification.ts';
import type { Verifier } from '../core/history/verifier.ts';
import { waitingProposal } from '../core/history/waiting.ts';
import { type Branch, findDefaultBranch, newestShared, trackedRemote } from '../git/branches.ts';
import { isAncestor, revList } from '../git/revisions.ts';
import { reviewsOnBranches, whyBlockedOnBranch } from './branch-review.ts';

/** A push from a clone, to the remote of this name or URL. */
class OutgoingPush {
  readonly #verifier: Verifier;
  readonly #remote: string;

  constructor(verifier: Verifier, remote: string) {
    this.#verifier = verifier;
    this.#remote = remote;
  }

  async judge(update: RefUpdate): Promise<PushFinding[]> {
    const { repo } = this.#verifier;
    const known = async (revision: string | null): Promise<string | null> =>
      revision && ((await repo.objects.commit(revision))?.oid ?? null);
    const [before, after, head] = [await known(update.before), await known(update.after), await known('HEAD')];
    const declared = await Promise.all([before, after, head].map((commit) => declaredDefault(this.#verifier, commit)));
    const name = declared.find(Boolean)?.slice(BRANCHES.length);
    const there = await findDefaultBranch(repo, this.#remote, name);
    const tracked = await findDefaultBranch(repo, trackedRemote(repo, name), name);

    if (!(name ? declared : this.#guessDefaults()).includes(update.ref)) {
      return after ? this.#judgeBranch({ ref: update.ref, before, after }, [there, tracked]) : [];
    }
    if (update.before && !before) {
      const policies = await Promise.all([after, head].map((commit) => this.#verifier.at(commit)));
      if (!policies.some(({ snapshot }) => snapshot.policy)) return [];
      const message = 'the remote branch has commits that this clone lacks, so its rules are unknown here';
      return [{ ref: update.ref, refused: true, message, next: `Run: git fetch ${this.#remoteName()}`.trimEnd() }];
    }
    return after ? this.#judgeDefault({ ...update, after }, there, tracked) : deletionFindings(this.#verifier, update);
  }

  #guessDefaults(): string[] {
    const prefix = `refs/remotes/${this.#remote}/`;
    const { stdout } = this.#verifier.repo.run(['symbolic-ref', '-q', `${prefix}HEAD`], { accept: 'any' });
    const name = stdout.toString().trim().slice(prefix.length);
    return (name ? [name] : ['main', 'master']).map((branch) => BRANCHES + branch);
  }

  /** Nothing for a URL, which may hold a password. */
  #remoteName(): string {
    return this.#verifier.repo.text(['remote']).split('\n').includes(this.#remote) ? shellQuote(this.#remote) : '';
  }

  /** The newest first parent that came from a remote. */
  async #lastPublished(commit: string): Promise<string | null> {
    const { repo } = this.#verifier;
    const oldestOwn = revList(repo, '--first-parent', commit, '--not', '--remotes', '--').at(-1);
    return oldestOwn ? ((await repo.objects.commit(`${oldestOwn}^`))?.oid ?? null) : commit;
  }

  async #judgeDefault(
    { ref, before, after }: RefUpdate & { after: string },
    there: Branch | null,
    tracked: Branch | null,
  ): Promise<PushFinding[]> {
    const { repo } = this.#verifier;
    // What the upstream already has is not judged again on its way to a fork, a mirror or a renamed branch.
    const shared = tracked && newestShared(repo, tracked.tip, [after]);
    const since = shared && (!before || isAncestor(repo, before, shared)) ? shared : before;
    const steps = await refusedSince(this.#verifier, since, after);
    return steps.length > 0 ? [{ ref, refused: true, steps, base: (there ?? tracked)?.name ?? null }] : [];
  }

  async #awaitsReview(upstream: string, [net, second]: readonly VerifiedStep[]): Promise<boolean> {
    const verifier = this.#verifier;
    if (!net || second || !(await reviewsOnBranches(verifier, upstream))) return false;
    const step = await verifier.step(await verifier.at(net.from), (await verifier.at(net.commit)).snapshot);
    return step.trusted.policy !== null && (await whyBlockedOnBranch(verifier, step)) === null;
  }

  async #judgeBranch(
    { ref, before, after }: RefUpdate & { after: string },
    candidates: Array<Branch | null>,
  ): Promise<PushFinding[]> {
    const { repo } = this.#verifier;
    const related = candidates.flatMap((branch) => (branch && newestShared(repo, branch.tip, [after]) ? branch : []));
    const upstreams = new Map(related.map((branch) => [branch.tip, branch]));
    if (upstreams.size === 0) {
      // A shallow or single-branch clone doesn't have the default branch. What it fetched is all that it can trust.
      const steps = await refusedSince(this.#verifier, before ?? (await this.#lastPublished(after)), after);
      return steps.length > 0 ? [{ ref, refused: true, steps, base: null }] : [];
    }
    const findings: PushFinding[] = [];
    for (const { tip, name } of upstreams.values()) {
      const steps = await refusedOnBranch(this.#verifier, tip, after);
      if (steps.length === 0) return [];
      // Its next approver can sign only once it is pushed.
      const proposal = await waitingProposal(this.#verifier, steps);
      if (proposal) return [{ ref, refused: false, steps, base: name, proposal }];
      if (await this.#awaitsReview(name, steps))
        return [{ ref, refused: false, steps, base: name, awaitsReview: true }];
      findings.push({ ref, refused: true, steps, base: name });
    }
    // Work on top of a bot's or a web edit is not to blame for it: the remote has that change already.
    const inherited =
      before !== null &&
      (await this.#verifier.at(before)).snapshot.policy !== null &&
      (await refusedOnBranch(this.#verifier, [...upstreams.keys()].at(-1) ?? null, before)).length > 0 &&
      (await refusedSince(this.#verifier, before, after)).length === 0;
    return findings.slice(-1).map((finding) => ({ ...finding, refused: !inherited }));
  }
}

/** Judges what a clone is about to push. Tags and notes are not judged. */
export async function judgeOutgoing(
  verifier: Verifier,
  remote: string,
  updates: readonly RefUpdate[],
): Promise<PushFinding[]> {
  const push = new OutgoingPush(verifier, remote);
  const findings: PushFinding[] = [];
  for (const update of updates) {
    if (!/^refs\/(?:tags|notes|remotes)\/|^refs\/stash$/.test(update.ref)) findings.push(...(await push.judge(update)));
  }
  return findings;
}
