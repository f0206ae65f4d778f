import { invocation } from '../../anchor/invocation.ts';
import { Clone } from '../../clone/clone.ts';
import { unstagedRuleFiles } from '../../clone/unstaged.ts';
import { reportStep } from '../../core/approval/report.ts';
import { isCheckPath } from '../../core/policy/layout.ts';
import { oldVerifierNote } from '../../doctor/pinned-verifier.ts';
import { judgeBranch } from '../../gate/branch.ts';
import { checkIndex, reportCheck } from '../../gate/check.ts';
import { policyFaults } from '../../gate/policy-faults.ts';
import { describeOrphan, findOrphans } from '../../offers/orphans.ts';
import { listProposals } from '../../review/proposals.ts';
import { hooksState } from '../../setup/hooks-state.ts';
import { jjNote, preCommitNote } from '../../setup/other-tools.ts';
import { EXIT, type Input, type Report } from '../command.ts';
import { type Status, statusText } from './status-text.ts';

async function readStatus(clone: Clone): Promise<Status> {
  const staged = await checkIndex(clone);
  const { head, staged: index } = staged.pending;
  const snapshot = head.snapshot.policy ? head.snapshot : index;
  const hooks = hooksState(clone.repo);
  const proposals = await listProposals(clone, index.tree);
  return {
    snapshot,
    hooksOn: hooks.attached && hooks.brokenHooks.length === 0 && ['current', 'different'].includes(hooks.runtime),
    faults: (await policyFaults(clone, head.snapshot)).map(({ error }) => error.message),
    isDamaged: hooks.runtime === 'damaged',
    jj: jjNote(clone.repo),
    preCommit: preCommitNote(clone.repo, hooks.chained.hooks),
    checks: {
      count: [...head.snapshot.files.keys()].filter(isCheckPath).length,
      orphans: (await findOrphans(clone.reader, head.snapshot)).map(describeOrphan),
    },
    staged,
    unstaged: snapshot.policy ? unstagedRuleFiles(clone.repo, (index.policy ?? snapshot.policy).paths) : [],
    branch: await judgeBranch(clone, head),
    waiting: proposals.flatMap(({ id, record }) => (record?.rejected ? [] : [{ id, reason: record?.reason ?? null }])),
  };
}

export async function status({ colours }: Pick<Input, 'colours'>): Promise<Report> {
  const clone = new Clone();
  const found = await readStatus(clone);
  const { policy, files } = found.snapshot;
  const outdated = await oldVerifierNote(clone, found.staged.pending.staged, invocation(clone.repo.commonDir));
  return {
    exitCode: EXIT.passed,
    text: statusText(found, invocation(clone.repo.commonDir), colours),
    warnings: [found.jj, found.preCommit, outdated].flatMap((note) => (note ? [`${note.message} ${note.next}`] : [])),
    data: {
      policy: policy && {
        path: policy.configPath,
        threshold: policy.config.approvals.threshold,
        approvers: policy.approvers.map(({ name, key }) => ({ name, fingerprint: key.fingerprint })),
        files: [...files.keys()],
      },
      hooksInstalled: found.hooksOn,
      faults: found.faults,
      checks: found.checks,
      staged: reportCheck(found.staged),
      unstaged: found.unstaged,
      branch: found.branch && { base: found.branch.base.name, ...reportStep(found.branch.step) },
      proposals: found.waiting,
    },
  };
}
