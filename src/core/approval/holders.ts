import type { Approver } from '../ssh/allowed-signers.ts';
import type { PublicKey } from '../ssh/public-key.ts';
import type { Signature } from './records.ts';
import type { Policy } from './snapshot.ts';

/** The policy's approvers who hold one of these keys. */
export function holders(policy: Policy | null, keys: readonly PublicKey[]): Approver[] {
  return policy?.approvers.filter(({ key }) => keys.some(({ blob }) => blob.equals(key.blob))) ?? [];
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
