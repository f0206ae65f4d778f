// A proposal is usually pushed on its author's branch, while its reviewer stands on another.

import { codeOf } from '../base/errors.ts';
import { childrenOf } from '../core/approval/records.ts';
import { PROPOSAL_FILE, PROPOSALS_DIR, RECORD_ID } from '../core/policy/layout.ts';
import type { Repository } from '../git/repository.ts';
import { isRegularFile, type Tree } from '../git/tree.ts';
import { MAX_PROPOSAL_BYTES, type ProposalRecord, parseProposal } from './proposal-format.ts';

const MAX_BRANCHES = 200;

export interface ProposalElsewhere {
  id: string;
  reason: string;
  /** As git shortens it: `origin/topic`. */
  branch: string;
  /** The git commands that bring it here, as lists of words. */
  commands: string[][];
}

interface Branch {
  ref: string;
  tip: string;
  /** The ref that it tracks, if any. */
  upstream: string;
  /** All of it is in that ref, which has more. */
  isBehind: boolean;
  isCurrent: boolean;
}

/** Newest first. */
function branchesOf(repo: Repository, ...filters: string[]): Branch[] {
  const format = '--format=%(refname) %(objectname) %(upstream) %(upstream:trackshort) %(symref) %(HEAD)';
  const lines = repo.text(['for-each-ref', format, '--sort=-committerdate', ...filters]).split('\n');
  return lines.flatMap((line) => {
    const [ref = '', tip = '', upstream = '', track, symref, mark] = line.split(' ');
    return tip && !symref ? [{ ref, tip, upstream, isBehind: track === '<', isCurrent: mark === '*' }] : [];
  });
}

const shortName = (ref: string): string => ref.replace(/^refs\/(?:heads|remotes)\//, '');

function commandsFor({ ref }: Branch, locals: readonly Branch[]): string[][] {
  if (ref.startsWith('refs/heads/')) return [['switch', shortName(ref)]];
  const local = locals.find(({ upstream }) => upstream === ref);
  if (!local) return [['switch', '--track', shortName(ref)]];
  return [...(local.isCurrent ? [] : [['switch', shortName(local.ref)]]), ['pull']];
}

async function recordIn(repo: Repository, tree: Tree, id: string): Promise<ProposalRecord | null> {
  const path = `${PROPOSALS_DIR}/${id}/${PROPOSAL_FILE}`;
  const entry = await tree.at(path);
  try {
    return isRegularFile(entry) ? parseProposal(await repo.objects.blob(entry.oid, path, MAX_PROPOSAL_BYTES)) : null;
  } catch (error) {
    if (codeOf(error) === 'format' || codeOf(error) === 'limit') return null;
    throw error;
  }
}

/** What waits on the most recent unmerged branches, local or fetched, apart from `known` and all that HEAD has ever had. */
export async function proposalsElsewhere(repo: Repository, known: readonly string[]): Promise<ProposalElsewhere[]> {
  if (!(await repo.objects.commit('HEAD'))) return [];
  const seen = new Set(known);
  const found: Array<{ id: string; reason: string; branch: Branch }> = [];
  for (const branch of branchesOf(repo, '--no-merged=HEAD', `--count=${MAX_BRANCHES}`, 'refs/heads', 'refs/remotes')) {
    const tree = (await repo.objects.commit(branch.tip))?.tree;
    if (!tree || branch.isBehind) continue;
    for (const id of (await childrenOf(await tree.at(PROPOSALS_DIR))).keys()) {
      if (seen.has(id) || !RECORD_ID.test(id)) continue;
      seen.add(id);
      const record = await recordIn(repo, tree, id);
      if (record && !record.rejected) found.push({ id, reason: record.reason, branch });
    }
  }
  if (found.length === 0) return [];
  const history = ['log', '--format=', '--name-only', '--no-renames', '--full-history', 'HEAD', '--', PROPOSALS_DIR];
  const [answered, locals] = [repo.text(history), branchesOf(repo, 'refs/heads')];
  return found
    .filter(({ id }) => !answered.includes(`${PROPOSALS_DIR}/${id}`))
    .map(({ branch, ...rest }) => ({ ...rest, branch: shortName(branch.ref), commands: commandsFor(branch, locals) }));
}
