import { invocation } from '../anchor/invocation.ts';
import { RulesealError } from '../base/errors.ts';
import { shellQuote } from '../base/text.ts';
import type { Base } from '../clone/clone.ts';
import { holders, isNewTo } from '../core/approval/holders.ts';
import { requirementsFor, type Shortfall, shortfalls } from '../core/approval/quorum.ts';
import type { Policy } from '../core/approval/snapshot.ts';
import { SIGNERS_PATH } from '../core/policy/layout.ts';
import type { Approver } from '../core/ssh/allowed-signers.ts';
import type { PublicKey } from '../core/ssh/public-key.ts';
import type { UserKey } from '../signing/keys.ts';
import { candidateKeys, type KeyOptions, objectionTo } from '../signing/sign.ts';
import type { ApprovalContext } from './approval-context.ts';
import type { Plan } from './plan.ts';

/** A key of the user's, and the plan that it will sign. */
export interface Signer {
  key: UserKey;
  name: string;
  plan: Plan;
  /** It counts only because this clone's `ruleseal.trust` names it. */
  isRecovery: boolean;
  /** The upstream, if the approval will not pass as a pull request against it. */
  refusedBy: Base | null;
}

function policyOf(judge: Base, plan: Plan): Policy | null {
  return judge.snapshot.policy ?? plan.next.policy;
}

/** The approver that one of the keys enrols itself as, where this clone trusts it in place of a lost one. */
function recoverer(
  { trust }: ApprovalContext,
  judge: Base,
  plan: Plan,
  keys: readonly PublicKey[],
): Approver | undefined {
  if (!plan.changes.some(({ path }) => path === SIGNERS_PATH)) return undefined;
  return holders(plan.next.policy, keys).find(
    ({ key }) => trust.keys?.includes(key.fingerprint) && isNewTo(judge.snapshot.policy, key),
  );
}

/** The approvers who hold these keys, under the policies that will judge the plan. */
export function signersOf(plan: Plan, keys: readonly PublicKey[]): string[] {
  return [...new Set(plan.passesFrom.flatMap((judge) => holders(policyOf(judge, plan), keys).map(({ name }) => name)))];
}

/** The signatures still lacking once these keys have signed. A judge that knows none of the keys is not waited for. */
export function missingWith(context: ApprovalContext, plan: Plan, keys: readonly PublicKey[]): Shortfall[] {
  const paths = plan.changes.map(({ path }) => path);
  const missing = plan.passesFrom.flatMap((judge) => {
    const policy = policyOf(judge, plan);
    const signers = holders(policy, keys);
    if (!policy || signers.length === 0 || recoverer(context, judge, plan, keys)) return [];
    return shortfalls(requirementsFor(policy.config, paths), signers);
  });
  return [...new Map(missing.map((shortfall) => [JSON.stringify(shortfall), shortfall])).values()];
}

/** The plans that a key can sign, best first: one that passes as a pull request comes before one that only commits. */
function choicesFor(context: ApprovalContext, plans: readonly Plan[], key: UserKey): Signer[] {
  const { upstream } = context;
  const choices = plans.flatMap((plan): Signer[] => {
    const standings = plan.passesFrom.flatMap((judge) => {
      const [known] = holders(policyOf(judge, plan), [key.publicKey]);
      const approver = known ?? recoverer(context, judge, plan, [key.publicKey]);
      return approver ? [{ judge, name: approver.name, isRecovery: !known }] : [];
    });
    const passes = !upstream || standings.some(({ judge }) => judge.commit === upstream.commit);
    return standings.slice(-1).map(({ name, isRecovery }) => {
      return { key, name, plan, isRecovery, refusedBy: passes ? null : upstream };
    });
  });
  return choices.sort((a, b) => Number(!!a.refusedBy) - Number(!!b.refusedBy));
}

function noApproverKey(
  context: ApprovalContext,
  plans: readonly Plan[],
  keys: readonly UserKey[],
  named: UserKey | undefined,
): RulesealError {
  const { tip } = context;
  const [newcomer] = holders(
    tip?.snapshot.policy ?? null,
    keys.map(({ publicKey }) => publicKey),
  );
  if (tip && newcomer) {
    const cause = `${newcomer.name} is an approver on ${tip.name}, but was not when this branch left it.`;
    return new RulesealError('key', cause, `Bring the branch up to date first: git merge ${shellQuote(tip.name)}`);
  }
  const judges = plans.flatMap((plan) => plan.passesFrom.map((judge) => ({ judge, policy: policyOf(judge, plan) })));
  const names = [...new Set(judges.flatMap(({ policy }) => policy?.approvers.map(({ name }) => name) ?? []))];
  const where = [...new Set(judges.map(({ judge }) => (judge.snapshot.policy ? judge.name : SIGNERS_PATH)))].join(
    ' or ',
  );
  const whose = named ? `${named.file} (${named.publicKey.fingerprint}) is not` : 'None of your keys is';
  const propose = `${invocation(context.clone.repo.commonDir)} propose --reason "…"`;
  return new RulesealError(
    'key',
    `${whose} an approver's key in ${where}. The approvers are: ${names.join(', ')}.`,
    `Approver: name your key with --key FILE. If it is lost, see "A lost key" in the manual.\n  Anyone else: ${propose}`,
  );
}

/**
 * Picks the key to sign with, and its plan. `signed` are the keys that have signed the statement already. Throws `key`
 * unless the user has an approver's key that may be used, and whose signature is needed.
 */
export function chooseSigner(
  context: ApprovalContext,
  plans: readonly Plan[],
  options: KeyOptions,
  signed: readonly PublicKey[] = [],
): Signer {
  const keys = candidateKeys(context.clone.repo, options);
  // After a rotation that has not landed, the key that HEAD has retired comes last.
  const isRetired = ({ key }: Signer): boolean => !holders(context.head.snapshot.policy, [key.publicKey])[0];
  const choices = keys
    .flatMap((key) => choicesFor(context, plans, key).slice(0, 1))
    .sort((a, b) => Number(isRetired(a)) - Number(isRetired(b)));
  if (choices.length === 0) throw noApproverKey(context, plans, keys, options.key ? keys[0] : undefined);
  const lacking = (plan: Plan, by: readonly PublicKey[]): number =>
    missingWith(context, plan, by).reduce((sum, { requirement, found }) => sum + requirement.threshold - found, 0);
  const needed = choices.filter(
    ({ key, plan }) => signed.length === 0 || lacking(plan, [...signed, key.publicKey]) < lacking(plan, signed),
  );
  const signer = needed.find(({ key }) => !objectionTo(key, options));
  if (signer) return signer;
  const cause = `A signature by ${choices[0]?.name} is there already, or is not one of those that it still needs.`;
  throw (needed[0] && objectionTo(needed[0].key, options)) ?? new RulesealError('key', cause, 'Ask another approver.');
}
