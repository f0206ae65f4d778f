import { invocation } from '../anchor/invocation.ts';
import { RulesealError } from '../base/errors.ts';
import { shellQuote } from '../base/text.ts';
import { holders, isNewTo } from '../core/approval/holders.ts';
import { requirementsFor, type Shortfall, shortfalls } from '../core/approval/quorum.ts';
import type { Policy } from '../core/approval/snapshot.ts';
import type { CommitSnapshot } from '../core/history/verifier.ts';
import { SIGNERS_PATH } from '../core/policy/layout.ts';
import type { Approver } from '../core/ssh/allowed-signers.ts';
import { type PublicKey, passkeyHost } from '../core/ssh/public-key.ts';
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
  refusedBy: CommitSnapshot | null;
}

export interface SignerOptions extends KeyOptions {
  /** Choose among these, and not among the user's key files. */
  passkeys?: readonly PublicKey[];
}

/** The policy whose approvers sign a step from `base`. At adoption the base has none, and the new tree's counts. */
function policyOf(base: CommitSnapshot, plan: Plan): Policy | null {
  return base.snapshot.policy ?? plan.next.policy;
}

/**
 * The approver that the plan adds with one of these keys, if `ruleseal.trust` names that key. Example: the only key is
 * lost, and a new key signs the change to `allowed_signers` that adds it.
 */
function recoverer(
  { trust }: ApprovalContext,
  base: CommitSnapshot,
  plan: Plan,
  keys: readonly PublicKey[],
): Approver | undefined {
  if (!plan.changes.some(({ path }) => path === SIGNERS_PATH)) return undefined;
  return holders(plan.next.policy, keys).find(
    ({ key }) => trust.keys?.includes(key.fingerprint) && isNewTo(base.snapshot.policy, key),
  );
}

/** The approvers who hold these keys, under the policies that will judge the plan. */
export function signersOf(plan: Plan, keys: readonly PublicKey[]): string[] {
  return [...new Set(plan.passesFrom.flatMap((base) => holders(policyOf(base, plan), keys).map(({ name }) => name)))];
}

/**
 * The signatures that the plan still lacks once these keys have signed. A base whose policy has none of the keys is
 * left out. Example: a key that was added on this branch counts at HEAD, and not yet at the upstream.
 */
export function missingWith(context: ApprovalContext, plan: Plan, keys: readonly PublicKey[]): Shortfall[] {
  const paths = plan.changes.map(({ path }) => path);
  const missing = plan.passesFrom.flatMap((base) => {
    const policy = policyOf(base, plan);
    const signers = holders(policy, keys);
    if (!policy || signers.length === 0 || recoverer(context, base, plan, keys)) return [];
    return shortfalls(requirementsFor(policy.config, paths), signers);
  });
  return [...new Map(missing.map((shortfall) => [JSON.stringify(shortfall), shortfall])).values()];
}

/** The plans that a key can sign. Those that pass from the upstream come before those that pass only from HEAD. */
function choicesFor(context: ApprovalContext, plans: readonly Plan[], key: UserKey): Signer[] {
  const { upstream } = context;
  const choices = plans.flatMap((plan): Signer[] => {
    const standings = plan.passesFrom.flatMap((base) => {
      const [known] = holders(policyOf(base, plan), [key.publicKey]);
      const approver = known ?? recoverer(context, base, plan, [key.publicKey]);
      return approver ? [{ base, name: approver.name, isRecovery: !known }] : [];
    });
    const passes = !upstream || standings.some(({ base }) => base.commit === upstream.commit);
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
  const bases = plans.flatMap((plan) => plan.passesFrom.map((base) => ({ base, policy: policyOf(base, plan) })));
  const names = [...new Set(bases.flatMap(({ policy }) => policy?.approvers.map(({ name }) => name) ?? []))];
  const where = [...new Set(bases.map(({ base }) => (base.snapshot.policy ? base.name : SIGNERS_PATH)))].join(' or ');
  const whose = named ? `${named.file} (${named.publicKey.fingerprint}) is not` : 'None of your keys is';
  const web = bases.some(({ policy }) => policy?.approvers.some(({ key }) => passkeyHost(key)))
    ? ', or use a passkey with --web'
    : '';
  const propose = `${invocation(context.clone.repo.commonDir)} propose --reason "…"`;
  return new RulesealError(
    'key',
    `${whose} an approver's key in ${where}. The approvers are: ${names.join(', ')}.`,
    `Approver: name your key with --key FILE${web}. If it is lost, see "A lost key" in the manual.\n  Anyone else: ${propose}`,
  );
}

/**
 * Picks the key to sign with, and its plan. `signed` are the keys that have signed the statement already. Throws `key`
 * unless the user has an approver's key that may be used, and whose signature is needed.
 */
export function chooseSigner(
  context: ApprovalContext,
  plans: readonly Plan[],
  options: SignerOptions,
  signed: readonly PublicKey[] = [],
): Signer {
  const keys =
    options.passkeys?.map((publicKey): UserKey => ({ file: null, publicKey, protection: 'security-key' })) ??
    candidateKeys(context.clone.repo, options);
  // If this branch replaced a key, the upstream still accepts the old one. The new one is tried first.
  const isRetired = ({ key }: Signer): boolean => !holders(context.head.snapshot.policy, [key.publicKey])[0];
  const choices = keys
    .flatMap((key) => choicesFor(context, plans, key).slice(0, 1))
    .sort((a, b) => Number(isRetired(a)) - Number(isRetired(b)));
  if (choices.length === 0)
    throw noApproverKey(context, plans, keys, options.key && !options.passkeys ? keys[0] : undefined);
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
