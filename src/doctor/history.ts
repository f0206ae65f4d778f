import { codeOf, messageOf } from '../base/errors.ts';
import { count } from '../base/text.ts';
import { isVersion2 } from '../core/approval/snapshot.ts';
import { configuredTrust } from '../core/history/fingerprints.ts';
import type { VerifiedStep } from '../core/history/verification.ts';
import { verifyAll } from '../core/history/verify.ts';
import { type Check, fail, notChecked, notSetUp, type Patient, pass } from './check.ts';
import { checkJob } from './ci-job.ts';

const CONFIRM = 'Confirm the fingerprint with its owner, then run `git config --add ruleseal.trust FINGERPRINT`.';

function checkSteps(steps: readonly VerifiedStep[], ruleseal: string): Check {
  const id = 'verifier.history';
  const refused = steps.filter(({ passed }) => !passed);
  const [first] = refused;
  if (!first) return pass(id, `HEAD verifies: ${count(steps.length, 'signed change')} to the rules, and no other.`);
  const others = refused.length > 1 ? ` (and ${count(refused.length - 1, 'later commit')})` : '';
  const message = `Commit ${first.commit.slice(0, 12)}${others} does not verify: ${first.problems[0]?.message}.`;
  const key = first.problems.find(({ enrols }) => enrols)?.enrols;
  if (key) return fail(id, message, `${key} enrolled itself, which is right only in place of a lost key. ${CONFIRM}`);
  return fail(id, message, `See \`${ruleseal} verify --all\`, then have the change approved or undone.`);
}

/** With no key named from outside, history is checked against the first approvers, and the report says so. */
async function checkCommits({ clone, ruleseal }: Patient, named: readonly string[]): Promise<Check[]> {
  const id = 'verifier.adoption';
  const trust = [...named, ...configuredTrust(clone.repo)];
  const { steps } = await verifyAll(clone.repo, { trust });
  const adoption = steps.find(({ problems }) => problems.some(({ code }) => code === 'untrusted-adoption'));
  if (!adoption) {
    const keys = [...new Set(steps.flatMap(({ passed, trustedKeys }) => (passed ? trustedKeys : [])))];
    const vouched =
      keys.length > 0 ? [pass(id, `The policy goes back to a key that you trust: ${keys.join(', ')}.`)] : [];
    return [checkSteps(steps, ruleseal), ...vouched];
  }
  const signers = adoption.approvals.flatMap((approval) => approval.signers);
  const who = signers.map(({ name, fingerprint }) => `${name} (${fingerprint})`).join(', ');
  const assumed = await verifyAll(clone.repo, { trust: [...trust, ...signers.map(({ fingerprint }) => fingerprint)] });
  return [
    checkSteps(assumed.steps, ruleseal),
    trust.length > 0
      ? fail(id, `The policy was adopted by ${who}, which is not a key that you trust.`, CONFIRM)
      : notChecked(id, `The policy was adopted by ${who}; only the repository itself says so.`, CONFIRM),
  ];
}

function checkVersion({ policy, ruleseal }: Patient): Check[] {
  if (isVersion2(policy)) return [];
  const message =
    'The settings are version 1: a merge voids other approvals of the same file, and passkeys do not count.';
  return [notSetUp('verifier.version', message, `Run \`${ruleseal} init\`, which makes the next step of the upgrade.`)];
}

export async function checkHistory(patient: Patient, trust: readonly string[]): Promise<Check[]> {
  const setUp = [await checkJob(patient), ...checkVersion(patient)];
  try {
    return [...(await checkCommits(patient, trust)), ...setUp];
  } catch (error) {
    if (codeOf(error) !== 'history') throw error;
    return [notChecked('verifier.history', messageOf(error), 'Run `git fetch --unshallow`.'), ...setUp];
  }
}
