import { existsSync } from 'node:fs';
import { messageOf, RulesealError } from '../base/errors.ts';
import { decodeText, didYouMean } from '../base/text.ts';
import type { Clone } from '../clone/clone.ts';
import { isVersion2 } from '../core/approval/snapshot.ts';
import { approverProblems } from '../core/approval/tree-problems.ts';
import { SIGNERS_PATH } from '../core/policy/layout.ts';
import { type Approver, checkApproverName, formatSigner, parseSigners, personOf } from '../core/ssh/allowed-signers.ts';
import { type PublicKey, parsePublicKey, passkeyHost } from '../core/ssh/public-key.ts';
import { checkUsable } from '../gate/policy-faults.ts';
import { type PendingCommit, parentsOf } from '../gate/staged.ts';
import { keyText, readKey } from '../signing/keys.ts';
import { refusal } from './approval-context.ts';
import { passkeysNeedVersion2 } from './passkeys.ts';
import { openPending, stage, storeFile } from './staging.ts';
import { editedPaths } from './work-tree.ts';

/** An approver's key, and whether a staged change adds or removes it. */
export interface ListedApprover extends Approver {
  status: 'current' | 'added' | 'removed';
}

function stagedApprovers({ staged }: PendingCommit): Approver[] {
  if (staged.fault) throw staged.fault;
  if (staged.policy) return staged.policy.approvers;
  throw new RulesealError('no-policy', 'This repository has no ruleseal policy.', 'Run `ruleseal init`.');
}

/** The line that the review page gives a new approver, as text or in a file. Undefined for anything else. */
function publicLineIn(given: string): Approver | undefined {
  const isText = !existsSync(given);
  try {
    const [line, second] = parseSigners(Buffer.from(isText ? given : keyText(given)));
    return second ? undefined : line;
  } catch {
    return undefined;
  }
}

/** The key of `name`, from a key file, the text of a `.pub` file, or their public line. */
function publicKeyOf(name: string, given: string): PublicKey {
  const line = publicLineIn(given);
  if (line && personOf(line.name) !== personOf(name))
    throw new RulesealError('key', `--key is the public line of ${line.name}, not of ${name}.`);
  if (line) return line.key;
  if (existsSync(given) || !/\sAAAA/.test(given)) return readKey(given).publicKey;
  try {
    return parsePublicKey(given);
  } catch (error) {
    throw new RulesealError('key', `--key cannot be used: ${messageOf(error)}.`);
  }
}

/** Stages a change to the lines of `allowed_signers`. The other lines, and the line endings, stay as they are. */
async function rewrite(clone: Clone, pending: PendingCommit, change: (lines: string[]) => string[]): Promise<void> {
  const { repo, reader } = clone;
  const from = await pending.staged.tree.file(SIGNERS_PATH);
  const bytes = from ? await reader.blob(from.oid, SIGNERS_PATH) : Buffer.alloc(0);
  const lines = decodeText(bytes, SIGNERS_PATH).match(/[^\n]*\n|[^\n]+/g) ?? [];
  const text = change(lines.map((line) => line.replace(/\n?$/, '\n'))).join('');
  const to = storeFile(repo, bytes.includes(0x0d) ? text.replaceAll('\n', '\r\n') : text, from?.mode);
  const after = await reader.read(await pending.staged.tree.with([[SIGNERS_PATH, to]]));
  await checkUsable(clone, after, parentsOf(pending));
  const [problem] = after.policy && text.length < bytes.length ? approverProblems(after.policy) : [];
  if (problem) throw refusal('Nobody was removed', problem);
  if (editedPaths(repo, [{ path: SIGNERS_PATH, from, to }]).length > 0)
    throw new RulesealError('conflict', `${SIGNERS_PATH} has unstaged edits.`, 'Stage or discard them first.');
  await stage(clone, pending, [[SIGNERS_PATH, to]]);
}

export async function listApprovers(clone: Clone): Promise<{ approvers: ListedApprover[]; pending: PendingCommit }> {
  const pending = await openPending(clone);
  const [before, after] = [pending.head.snapshot.policy?.approvers ?? [], stagedApprovers(pending)];
  const isIn = (list: Approver[], { name, key }: Approver): boolean =>
    list.some((other) => other.name === name && other.key.blob.equals(key.blob));
  const approvers = [
    ...before.map((one): ListedApprover => ({ ...one, status: isIn(after, one) ? 'current' : 'removed' })),
    ...after.filter((one) => !isIn(before, one)).map((one): ListedApprover => ({ ...one, status: 'added' })),
  ];
  return { approvers, pending };
}

export function checkNewName(name: string): void {
  try {
    checkApproverName(name);
  } catch (error) {
    throw new RulesealError('usage', `"${name}" cannot be an approver: ${messageOf(error)}.`);
  }
}

/** Throws unless a passkey would count here. At adoption, the staged config decides. */
export function checkPasskeysCount(pending: PendingCommit): void {
  stagedApprovers(pending);
  if (!isVersion2(pending.head.snapshot.policy ?? pending.staged.policy)) throw passkeysNeedVersion2();
}

/** Stages one more line in `allowed_signers`. Like any rule change, it then needs an approval. */
export async function addApprover(clone: Clone, name: string, given: string): Promise<PublicKey> {
  checkNewName(name);
  const key = publicKeyOf(name, given);
  const pending = await openPending(clone);
  if (passkeyHost(key)) checkPasskeysCount(pending);
  const holder = stagedApprovers(pending).find((approver) => approver.key.material === key.material);
  if (holder) throw new RulesealError('usage', `${key.fingerprint} is already the key of ${holder.name}.`);
  await rewrite(clone, pending, (lines) => [...lines, formatSigner(name, key)]);
  return key;
}

/** Stages the removal of a person's keys, or with `given` (a key or its fingerprint), of that one. */
export async function removeApprover(clone: Clone, name: string, given?: string): Promise<PublicKey[]> {
  const fingerprint = given && (given.startsWith('SHA256:') ? given : publicKeyOf(name, given).fingerprint);
  const pending = await openPending(clone);
  const approvers = stagedApprovers(pending);
  const own = approvers.filter((approver) => personOf(approver.name) === personOf(name));
  const gone = own.filter(({ key }) => !fingerprint || key.fingerprint === fingerprint);
  if (gone.length === 0) {
    const hint = didYouMean(
      name,
      approvers.map((approver) => approver.name),
    );
    const cause = own.length > 0 ? `${name} has no key ${fingerprint}.` : `${name} is not an approver.${hint}`;
    throw new RulesealError('usage', cause, 'See `ruleseal approvers list`.');
  }
  await rewrite(clone, pending, (lines) => lines.filter((_, index) => gone.every(({ line }) => line !== index + 1)));
  return gone.map(({ key }) => key);
}
