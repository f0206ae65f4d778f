import type { BlobSource } from '../../git/objects.ts';
import type { Entry } from '../../git/tree.ts';
import { APPROVALS_DIR, SIGNERS_PATH, STATEMENT_FILE } from '../policy/layout.ts';
import type { Approver } from '../ssh/allowed-signers.ts';
import { isNewTo, signersAmong, underPolicy } from './holders.ts';
import type { Problem } from './problem.ts';
import { describeShortfall, requirementsFor, type Shortfall, shortfalls } from './quorum.ts';
import { childrenOf, readSignatures, readStatement, type Signature } from './records.ts';
import { isVersion2, type Policy } from './snapshot.ts';
import { FORMAT_2, type Statement } from './statement.ts';

/** Trust that comes from outside the trees. */
export interface Trust {
  /** Fingerprints of keys that may adopt ruleseal, or replace a lost key. */
  keys?: readonly string[];
  /** For the local gate: where there is no policy yet, the new tree's approvers may sign. */
  selfAdoption?: boolean;
}

/** An approval that a step brings, and what rule 2 says of it. */
export interface NewApproval {
  id: string;
  /** Null if it cannot be read. */
  statement: Statement | null;
  /** The approvers whose signatures hold. */
  signers: Approver[];
  /** Why it doesn't meet rule 2; null if it does. */
  problem: Problem | null;
  /** The signatures that it still lacks. */
  missing: Shortfall[];
  /** Set when it counts only because a key from outside the tree signed it. */
  trustedKey?: string;
}

type Judgement = Omit<NewApproval, 'id' | 'statement'>;

function whyUnsigned(
  signatures: readonly Signature[],
  signers: readonly Approver[],
  missing: readonly Shortfall[],
): string {
  const faults = signatures.flatMap((signature) => {
    if (!signature.key) return [`${signature.file} is not valid: ${signature.fault}`];
    const known = signers.some(({ key }) => key.fingerprint === signature.key.fingerprint);
    return known
      ? []
      : [`${signature.file} is by ${signature.key.fingerprint}, which is not an approver's key in the trusted tree`];
  });
  return [...missing.map(describeShortfall), ...faults].join('; ');
}

function judge(
  id: string,
  statement: Statement,
  signatures: Signature[],
  trusted: Policy | null,
  next: Policy | null,
  trust: Trust,
): Judgement {
  const problem = (code: Problem['code'], cause: string): Problem => ({
    code,
    path: `${APPROVALS_DIR}/${id}`,
    message: `approval ${id} ${cause}`,
  });
  const policy = trusted ?? next;
  if (!policy) {
    return {
      signers: [],
      missing: [],
      problem: { ...problem('not-signed', 'has no policy to be checked against'), next: 'Remove its folder.' },
    };
  }
  if (statement.repo !== policy.config.repo) {
    return {
      signers: [],
      missing: [],
      problem: problem('wrong-repo', `was made for another repository (${statement.repo})`),
    };
  }
  if (statement.type === FORMAT_2 && !isVersion2(policy)) {
    const cause = `is in format 2, which counts only once "version: 2" has landed in ${policy.configPath}`;
    return { signers: [], missing: [], problem: problem('bad-statement', cause) };
  }
  const paths = statement.changes.map(({ path }) => path);
  const signers = signersAmong(policy, signatures);
  const missing = shortfalls(requirementsFor(policy.config, paths), signers);
  const listed = signersAmong(next, signatures);
  const outsider = listed.find(({ key }) => trust.keys?.includes(key.fingerprint));

  if (missing.length > 0) {
    // Recovery: a key from outside enrols itself. One that the trusted tree knows cannot use this to skip a threshold.
    const enrolsItself = ({ key }: Approver): boolean => paths.includes(SIGNERS_PATH) && isNewTo(trusted, key);
    if (outsider && enrolsItself(outsider))
      return { signers: [...signers, outsider], missing: [], problem: null, trustedKey: outsider.key.fingerprint };
    const refusal = problem('not-signed', `lacks signatures: ${whyUnsigned(signatures, signers, missing)}`);
    const enrols = listed.find(enrolsItself)?.key.fingerprint;
    return { signers, missing, problem: enrols ? { ...refusal, enrols } : refusal };
  }
  if (trusted || trust.selfAdoption) return { signers, missing, problem: null };
  if (outsider) return { signers, missing, problem: null, trustedKey: outsider.key.fingerprint };
  const keys = signers.map(({ name, key }) => `${name} (${key.fingerprint})`).join(', ');
  const refusal = problem(
    'untrusted-adoption',
    `adopts ruleseal, and nothing outside the change vouches for its signer: ${keys}`,
  );
  return {
    signers,
    missing,
    problem: { ...refusal, next: 'Confirm the fingerprint with its owner, and name it with --trust.' },
  };
}

/** Rule 2, for one approval: the right id and repository, and enough different approvers of the trusted policy. */
export async function judgeApproval(
  [id, folder]: readonly [string, Entry],
  policies: { trusted: Policy | null; next: Policy | null },
  trust: Trust,
  blobs: BlobSource,
): Promise<NewApproval> {
  const reading = await readStatement(id, folder, blobs);
  if (!reading.statement) return { id, statement: null, signers: [], missing: [], problem: reading.problem };
  const policy = policies.trusted ?? policies.next;
  if (reading.isCarried && (await childrenOf(folder)).has(STATEMENT_FILE)) {
    const path = `${APPROVALS_DIR}/${id}/${STATEMENT_FILE}`;
    const message = `approval ${id} has a ${STATEMENT_FILE} that is not the one that was signed`;
    return { id, statement: null, signers: [], missing: [], problem: { code: 'approval-altered', path, message } };
  }
  const signatures = (await readSignatures(folder, reading.bytes, blobs)).map((one) => underPolicy(policy, one));
  return {
    id,
    statement: reading.statement,
    ...judge(id, reading.statement, signatures, policies.trusted, policies.next, trust),
  };
}
