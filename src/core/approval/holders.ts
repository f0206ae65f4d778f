import type { Approver } from '../ssh/allowed-signers.ts';
import { type PublicKey, passkeyHost } from '../ssh/public-key.ts';
import type { Signature } from './records.ts';
import { isVersion2, type Policy } from './snapshot.ts';

/** The policy's approvers who hold one of these keys. */
export function holders(policy: Policy | null, keys: readonly PublicKey[]): Approver[] {
  return policy?.approvers.filter(({ key }) => keys.some(({ blob }) => blob.equals(key.blob))) ?? [];
}

/**
 * The signature as this policy sees it. Version 1 knows neither passkeys nor carried statements. From version 2 on, a
 * passkey signs only through WebAuthn: a program that talks to the authenticator itself could skip the fingerprint.
 */
export function underPolicy(policy: Policy | null, signature: Signature): Signature {
  if (!signature.key) return signature;
  const { file, key, isWebAuthn, isCarrier } = signature;
  const fault = isVersion2(policy)
    ? passkeyHost(key) && !isWebAuthn && 'its key is a passkey, and it was not made in a browser'
    : (isWebAuthn || isCarrier) && 'a signature from the review page counts only once "version: 2" has landed';
  return fault ? { file, key: null, fault } : signature;
}

/** The policy's approvers who made one of these signatures. */
export function signersAmong(policy: Policy | null, signatures: readonly Signature[]): Approver[] {
  const keys = signatures.flatMap(({ key }) => key ?? []);
  return holders(policy, keys);
}

/** True if there is a policy, and none of its approvers has this key's material. Only such a key can enrol itself. */
export function isNewTo(policy: Policy | null, { material }: PublicKey): boolean {
  return policy?.approvers.every(({ key }) => key.material !== material) ?? false;
}
