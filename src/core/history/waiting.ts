import { codeOf } from '../../base/errors.ts';
import { type Entry, isRegularFile } from '../../git/tree.ts';
import { signersAmong } from '../approval/holders.ts';
import { childrenOf, readSignatures } from '../approval/records.ts';
import { parseStatement } from '../approval/statement.ts';
import { PROPOSALS_DIR, RECORD_ID, STATEMENT_FILE } from '../policy/layout.ts';
import { MAX_STATEMENT_BYTES } from '../policy/limits.ts';
import type { VerifiedStep } from './verification.ts';
import type { Verifier } from './verifier.ts';

const MAX_PROPOSALS = 200;

async function isSignedFor(verifier: Verifier, step: VerifiedStep, folder: Entry): Promise<boolean> {
  const entry = (await childrenOf(folder)).get(STATEMENT_FILE);
  if (!isRegularFile(entry)) return false;
  const bytes = await verifier.reader.blob(entry.oid, STATEMENT_FILE, MAX_STATEMENT_BYTES);
  const { repo, changes } = parseStatement(bytes);
  const signed = new Set(changes.map(({ path, from, to }) => `${from} ${to} ${path}`));
  const lacking = step.changes.filter(({ approved }) => !approved);
  if (lacking.length === 0 || !lacking.every(({ path, from, to }) => signed.has(`${from} ${to} ${path}`))) return false;
  const { policy } = (await verifier.at(step.from)).snapshot;
  if (policy?.config.repo !== repo) return false;
  const signatures = await readSignatures(folder, bytes, verifier.reader);
  return signersAmong(policy, signatures).length > 0;
}

/** The proposal in which an approver has signed what a refused branch changes, and that waits for further signatures. */
export async function waitingProposal(verifier: Verifier, steps: readonly VerifiedStep[]): Promise<string | undefined> {
  const [step, second] = steps;
  if (!step || second || step.problems.some(({ next }) => next)) return undefined;
  const folders = await childrenOf(await verifier.repo.objects.tree(step.tree).at(PROPOSALS_DIR));
  for (const [id, folder] of [...folders].filter(([name]) => RECORD_ID.test(name)).slice(0, MAX_PROPOSALS)) {
    try {
      if (await isSignedFor(verifier, step, folder)) return id;
    } catch (error) {
      if (codeOf(error) !== 'format' && codeOf(error) !== 'limit') throw error;
    }
  }
  return undefined;
}
