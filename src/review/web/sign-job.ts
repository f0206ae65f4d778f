import { createHash } from 'node:crypto';
import { isContentFault } from '../../base/errors.ts';
import { readConfig } from '../../clone/config.ts';
import { holders } from '../../core/approval/holders.ts';
import { requirementsFor, shortfalls } from '../../core/approval/quorum.ts';
import type { Signed } from '../../core/approval/signed.ts';
import { isVersion2, type Policy, type Snapshot } from '../../core/approval/snapshot.ts';
import { parseStatement } from '../../core/approval/statement.ts';
import type { ReviewPageSettings } from '../../core/policy/config/review-page.ts';
import { formatPublicKey, passkeyHost } from '../../core/ssh/public-key.ts';
import type { BlobSource } from '../../git/objects.ts';
import { MODE } from '../../git/tree.ts';
import type { Claims, SignJob } from '../../link/job.ts';

/** A statement to be signed on the page. */
export interface Signable {
  signed: Pick<Signed, 'statement' | 'keys'>;
  /** The policy whose approvers sign it. */
  policy: Policy;
  /** Where the files that it names are found. */
  snapshots: readonly Snapshot[];
  /** Versions of those files that no snapshot has. */
  originals?: readonly Buffer[];
  claims: Partial<Claims>;
}

/** The published page that a signed config names. There is none before version 2, or while the config is broken. */
export async function publishedPage(blobs: BlobSource, trusted: Snapshot): Promise<ReviewPageSettings | undefined> {
  if (!isVersion2(trusted.policy)) return undefined;
  try {
    return (await readConfig(blobs, trusted)).review_page;
  } catch (error) {
    if (isContentFault(error)) return undefined;
    throw error;
  }
}

export function repositoryClaims({ repository: url, forge: kind }: ReviewPageSettings): Partial<Claims> {
  return url ? { repository: url.replace(/^\w+:\/\/[^/]+\/|\/$/g, ''), forge: { kind, url } } : {};
}

const stateOf = (bytes: Buffer): string => `${MODE.file} ${createHash('sha256').update(bytes).digest('hex')}`;

/** All that the page needs to show a statement and have it signed. Null if one of its files cannot be found. */
export async function signJob(blobs: BlobSource, signable: Signable): Promise<SignJob | null> {
  const { signed, policy, snapshots, originals = [], claims } = signable;
  const { changes } = parseStatement(signed.statement);
  const contents = new Set<string>();
  for (const { path, from, to } of changes) {
    for (const state of [from, to]) {
      if (state === null || state.startsWith(MODE.submodule)) continue;
      const file = snapshots.map(({ files }) => files.get(path)).find((one) => one?.state === state);
      const bytes = file ? await blobs.blob(file.entry.oid, path) : originals.find((one) => stateOf(one) === state);
      if (!bytes) return null;
      contents.add(bytes.toString('latin1'));
    }
  }
  const signers = holders(policy, signed.keys);
  const paths = changes.map(({ path }) => path);
  return {
    kind: 'sign',
    statement: signed.statement.toString('latin1'),
    contents: [...contents],
    claims: {
      passkeys: policy.approvers
        .filter(({ key }) => passkeyHost(key))
        .map(({ name, key }) => ({ name, key: formatPublicKey(key) })),
      signedBy: [...new Set(signers.map(({ name }) => name))],
      needs: shortfalls(requirementsFor(policy.config, paths), signers).map(({ requirement, found }) => ({
        more: requirement.threshold - found,
        from: requirement.approvers,
      })),
      hasMovedOn: false,
      ...claims,
      author: claims.author?.slice(0, 200),
    },
  };
}
