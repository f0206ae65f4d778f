// Which passkeys can sign. Nobody knows which of them the person holds until the page has answered.
import { codeOf, RulesealError } from '../base/errors.ts';
import { holders } from '../core/approval/holders.ts';
import { type Approver, personOf } from '../core/ssh/allowed-signers.ts';
import { type PublicKey, passkeyHost } from '../core/ssh/public-key.ts';
import { candidateKeys, type KeyOptions } from '../signing/sign.ts';
import type { ApprovalContext } from './approval-context.ts';
import type { Plan } from './plan.ts';
import { chooseSigner, type Signer, type SignerOptions } from './signer.ts';

export interface WebOptions extends SignerOptions {
  /** Sign on the review page, with a passkey. */
  web?: boolean;
}

export function passkeysNeedVersion2(): RulesealError {
  const cause = 'Passkeys count only once "version: 2" has landed in the config.';
  return new RulesealError('config', cause, 'Run `ruleseal init`, which makes the next step of that upgrade.');
}

function passkeyHolders({ bases, pending }: ApprovalContext): Approver[] {
  const approvers = [...bases.map(({ snapshot }) => snapshot), pending.staged].flatMap(
    ({ policy }) => policy?.approvers ?? [],
  );
  return [
    ...new Map(approvers.filter(({ key }) => passkeyHost(key)).map((one) => [one.key.fingerprint, one])).values(),
  ];
}

/** True for someone who, by git's `user.email`, has a passkey, and who has no approver's key file. */
function hasOnlyPasskey(context: ApprovalContext, options: KeyOptions): boolean {
  const { clone, bases, pending } = context;
  const people = passkeyHolders(context).map(({ name }) => personOf(name));
  if (people.length === 0 || options.key || options.useSshAgent) return false;
  if (!people.includes(personOf(clone.repo.setting('user.email') ?? ''))) return false;
  const keys = candidateKeys(clone.repo, options).map(({ publicKey }) => publicKey);
  return [pending.staged, ...bases.map(({ snapshot }) => snapshot)].every(({ policy }) => !holders(policy, keys)[0]);
}

/** The options, with `passkeys` set if the person is to sign on the page. */
export function withPasskeys<Options extends WebOptions>(context: ApprovalContext, options: Options): Options {
  const isAllowed = context.allowsVersion2(context.pending.staged);
  if (!options.web && !(isAllowed && hasOnlyPasskey(context, options))) return options;
  if (!isAllowed) throw passkeysNeedVersion2();
  const passkeys = passkeyHolders(context).map(({ key }) => key);
  if (passkeys.length > 0) return { ...options, passkeys };
  const next = 'Enrol one with `ruleseal approvers add NAME --passkey`, and approve that with an SSH key.';
  throw new RulesealError('key', 'No approver has a passkey.', next);
}

/** The passkeys whose signature the plan could use, after those of `signed`. */
export function neededPasskeys(context: ApprovalContext, plan: Plan, signed: readonly PublicKey[]): Signer[] {
  return passkeyHolders(context).flatMap(({ key }) => {
    try {
      return [chooseSigner(context, [plan], { passkeys: [key] }, signed)];
    } catch (error) {
      if (codeOf(error) === 'key') return [];
      throw error;
    }
  });
}
