// Links to the published page for what a branch leaves to sign. They are made from git objects alone, as in CI.
import { createHash } from 'node:crypto';
import { withOverlay } from '../../anchor/overlay.ts';
import { codeOf, isContentFault } from '../../base/errors.ts';
import { isDocument } from '../../core/approval/document.ts';
import { holders } from '../../core/approval/holders.ts';
import { changedRecords } from '../../core/approval/records.ts';
import { signedIn } from '../../core/approval/signed.ts';
import { type RuleChange, ruleChanges, type Snapshot } from '../../core/approval/snapshot.ts';
import { FORMAT_2, type Statement } from '../../core/approval/statement.ts';
import { formatStatement } from '../../core/approval/statement-bytes.ts';
import type { Step } from '../../core/approval/step.ts';
import type { VerifiedStep } from '../../core/history/verification.ts';
import { Verifier } from '../../core/history/verifier.ts';
import { isRecordPath, PROPOSALS_DIR, RECORD_ID } from '../../core/policy/layout.ts';
import { MAX_REASON_CHARACTERS } from '../../core/policy/limits.ts';
import { deriveBody } from '../../diff/edits.ts';
import { newestShared } from '../../git/branches.ts';
import type { Repository } from '../../git/repository.ts';
import type { Claims, SignJob } from '../../link/job.ts';
import { linkTo } from '../../link/pack.ts';
import { redactSecrets } from '../../secrets/redact.ts';
import { isSignable, timeAfter } from '../approval-context.ts';
import { mergePatch } from '../merged-patch.ts';
import { isWithdrawal } from '../plan.ts';
import { proposalSeed } from '../proposal-review.ts';
import { type Proposal, readProposal } from '../proposal-store.ts';
import { unfinishedIn, wouldPass } from '../unfinished.ts';
import { publishedPage, repositoryClaims, type Signable, signJob } from './sign-job.ts';

const MAX_PROPOSALS = 5;

/** Where something waits for a signature. With no `link`, a proposal has all its signatures, and waits to be applied. */
export interface ReviewLink {
  proposal: string | null;
  link: string | null;
}

/** A link is printed in logs, and holds whole files. So there is none for a file with a secret. */
export function printableLink(page: string, job: SignJob): string | null {
  const hasSecret = [job.statement, ...job.contents].some((text) => redactSecrets(text).patterns.length > 0);
  return hasSecret ? null : linkTo(page, job);
}

type Candidate = Pick<Signable, 'signed' | 'claims'>;
type Seed = { nonce: string; time: number; reason: string };

/** The step from a trusted commit to a branch, or to its merge, and what it leaves to sign. */
class Waiting {
  readonly #verifier: Verifier;
  readonly #step: Step;

  constructor(verifier: Verifier, step: Step) {
    this.#verifier = verifier;
    this.#step = step;
  }

  /** The proposals that the branch brings or adds to. */
  async proposals(): Promise<Proposal[]> {
    const { trusted, next } = this.#step;
    const changed = await changedRecords(PROPOSALS_DIR, trusted.tree, next.tree);
    const proposals: Proposal[] = [];
    for (const [id] of changed.filter(([name, , folder]) => folder && RECORD_ID.test(name)).slice(0, MAX_PROPOSALS)) {
      const proposal = await readProposal(this.#verifier.repo, next.tree, id, { inTreeOnly: true });
      if (proposal.record && !proposal.record.rejected) proposals.push(proposal);
    }
    return proposals;
  }

  #signedFor({ id, files, record }: Proposal): Candidate[] {
    return signedIn(files, this.#step.trusted.policy).map((signed) => ({
      signed,
      claims: { proposal: id, author: record.author },
    }));
  }

  /** The first candidate that an approver has signed, and that would make the step to `next` pass. */
  async #started(candidates: readonly Candidate[], next: Snapshot, snapshots: Snapshot[]): Promise<SignJob | null> {
    const [{ reader }, { policy }] = [this.#verifier, this.#step.trusted];
    for (const { signed, claims } of candidates) {
      if (!policy || holders(policy, signed.keys).length === 0) continue;
      const isGood = await wouldPass(reader, this.#step, next, signed.statement);
      const job = isGood && (await signJob(reader, { signed, policy, snapshots, claims }));
      if (job) return job;
    }
    return null;
  }

  async #withBodies(changes: readonly RuleChange[], base: Snapshot, next: Snapshot): Promise<RuleChange[]> {
    const withBody = async (change: RuleChange): Promise<RuleChange> => {
      const [before, after] = [base, next].map(({ files }) => files.get(change.path));
      if (!before || !after || !isDocument(change.path, before.state, after.state)) return change;
      const read = ({ entry }: typeof before) => this.#verifier.reader.blob(entry.oid, change.path);
      return { ...change, body: deriveBody(change, await read(before), await read(after)) };
    };
    return Promise.all(changes.map(withBody));
  }

  /** A new statement from `base` to `next`. One seed gives the same bytes, so that approvers can sign at the same time. */
  async #fresh(
    [base, next]: [Snapshot, Snapshot],
    { nonce, time, reason }: Seed,
    { supersedes, hasEdits }: { supersedes: string[]; hasEdits: boolean },
    claims: Partial<Claims>,
  ): Promise<SignJob | null> {
    const [{ reader }, { policy }] = [this.#verifier, this.#step.trusted];
    const changes = await ruleChanges(base, next);
    if (!policy || changes.length + supersedes.length === 0) return null;
    const statement: Statement = {
      ...{ type: FORMAT_2, repo: policy.config.repo, nonce, reason, supersedes },
      created: await timeAfter(reader, next, supersedes, Math.min(time, Date.now())),
      changes: hasEdits ? await this.#withBodies(changes, base, next) : changes,
    };
    const signed = { statement: formatStatement(statement), keys: [] };
    return signJob(reader, { signed, policy, snapshots: [base, next], claims });
  }

  /** For the rule change that the branch itself holds. A new statement replaces the branch's own approvals. */
  async ownChange(head: string, others: Snapshot[]): Promise<SignJob | null> {
    const { trusted, next, approvals } = this.#step;
    if (!isSignable(this.#step)) return null;
    const proposed = (await this.proposals()).flatMap((proposal) => this.#signedFor(proposal));
    const unfinished = await unfinishedIn(this.#verifier.reader, this.#step);
    const begun = unfinished ? [{ signed: { statement: unfinished.bytes, keys: unfinished.keys }, claims: {} }] : [];
    const started = await this.#started([...begun, ...proposed], next, [trusted, next, ...others]);
    if (started) return started;
    const replaced = approvals.filter((approval) => !isWithdrawal(approval));
    const { author, ...seed } = this.#seedAt(head);
    const supersedes = replaced.map(({ id }) => id).sort();
    const hasMovedOn = replaced.some(({ signers, superseded }) => signers.length > 0 && !superseded);
    return this.#fresh([trusted, next], seed, { supersedes, hasEdits: true }, { author, hasMovedOn });
  }

  /** The reason is the subject of the last commit that touched one of the changed files. */
  #seedAt(head: string): Seed & { author: string } {
    const paths = this.#step.changes.slice(0, 50).map(({ path }) => `:(top,literal)${path}`);
    const log = (...limit: string[]): string =>
      this.#verifier.repo.text(['log', '-1', '--no-show-signature', '--format=%ct%n%ae%n%s', head, '--', ...limit]);
    const [seconds, author = '', subject = ''] = (log(...paths) || log()).split('\n');
    const nonce = createHash('sha256').update(head).digest('hex').slice(0, 32);
    return { nonce, time: Number(seconds) * 1000 || 0, reason: subject.slice(0, MAX_REASON_CHARACTERS), author };
  }

  /** For a proposal on a branch that passes. Null if it no longer applies, or is not one that could be approved. */
  async proposed(proposal: Proposal): Promise<SignJob | null> {
    const [{ repo, reader }, { next: base, changes }] = [this.#verifier, this.#step];
    const edits = await mergePatch(repo, { tree: base.tree, edits: [] }, base, proposal.patch);
    const next = await reader.read(await base.tree.with(edits));
    const isRule = ([path]: (typeof edits)[number]) =>
      !isRecordPath(path) && (base.files.has(path) || next.files.has(path));
    if (next.fault || !edits.every(isRule)) return null;
    const signed = this.#signedFor(proposal);
    const { author, reason } = proposal.record;
    // Edits on top of unmerged approvals would have to require those, so such a proposal is signed as whole files.
    const form = { supersedes: [], hasEdits: changes.length === 0 };
    const claims = { proposal: proposal.id, author, hasMovedOn: signed.length > 0 };
    return (
      (await this.#started(signed, next, [base, next])) ??
      this.#fresh([base, next], { ...proposalSeed(proposal), reason }, form, claims)
    );
  }
}

/** A branch or its merge, as it was judged from the trusted commit `from`. */
export type Judged = Pick<VerifiedStep, 'from' | 'commit' | 'tree'>;

/** What comes from the branch may be anything, and must not keep the verdict from being given. */
function unlessUnusable<T>(work: Promise<T>): Promise<T | null> {
  return work.catch((error: unknown) => {
    if (isContentFault(error) || codeOf(error) === 'conflict') return null;
    throw error;
  });
}

async function jobsFor(verifier: Verifier, step: Step, { from, commit }: Judged): Promise<Array<SignJob | null>> {
  const waiting = new Waiting(verifier, step);
  if (!step.passed) {
    // An approval that was signed in a clone names the files of the branch, and not those of its merge.
    const ends = [from && newestShared(verifier.repo, from, [commit]), commit];
    const others = await Promise.all(ends.map(async (end) => (await verifier.at(end)).snapshot));
    return [await unlessUnusable(waiting.ownChange(commit, others))];
  }
  const jobs: Array<SignJob | null> = [];
  // Only `review` in a clone can measure and replay a patch of the critic's.
  for (const proposal of await waiting.proposals())
    if (!proposal.record.critic) jobs.push(await unlessUnusable(waiting.proposed(proposal)));
  return jobs;
}

/** The links for a branch: one if it is refused, or else one for each proposal. None unless the trusted config names a page. */
export async function reviewLinks(
  verifier: Verifier,
  judged: Judged,
  branch: () => string | undefined,
): Promise<ReviewLink[]> {
  const trusted = await verifier.trusted(judged.from);
  const page = await publishedPage(verifier.reader, trusted.snapshot);
  if (!page) return [];
  const step = await verifier.step(trusted, await verifier.reader.read(verifier.repo.objects.tree(judged.tree)));
  return (await jobsFor(verifier, step, judged)).flatMap((job): ReviewLink[] => {
    if (!job) return [];
    const { proposal = null, needs } = job.claims;
    if (needs.length === 0) return [{ proposal, link: null }];
    const link = printableLink(page.url, {
      ...job,
      claims: { ...job.claims, ...repositoryClaims(page), branch: branch() },
    });
    return link ? [{ proposal, link }] : [];
  });
}

/** As `reviewLinks`. The objects that trying a proposal out makes go to a temporary folder. */
export function reviewLinksIn(
  repo: Repository,
  judged: Judged,
  branch: () => string | undefined,
): Promise<ReviewLink[]> {
  return withOverlay(repo, (overlay) => reviewLinks(new Verifier(overlay, {}), judged, branch));
}
