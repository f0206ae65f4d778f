import { anchorPaths } from '../anchor/paths.ts';
import { readIfPresent } from '../base/files.ts';
import { HOST_PLATFORM, type Platform } from '../base/platform.ts';
import { count, shellQuote } from '../base/text.ts';
import { personOf } from '../core/ssh/allowed-signers.ts';
import { passkeyHost } from '../core/ssh/public-key.ts';
import {
  agentKeys,
  describeKeychainRisk,
  findKeys,
  isProtected,
  keychainMayUnlock,
  tryKey,
  type UserKey,
} from '../signing/keys.ts';
import { type Check, fail, notChecked, notSetUp, type Patient, pass, some } from './check.ts';

function checkCount({ policy: { approvers }, ruleseal }: Patient): Check {
  const people = new Set(approvers.map(({ name }) => personOf(name)));
  if (people.size > 1) return pass('approvers.count', `There are ${count(people.size, 'approver')}.`);
  const message = `${approvers[0]?.name} is the only approver: without them, no rule can change.`;
  return notSetUp('approvers.count', message, `Add a second with \`${ruleseal} approvers add\`.`);
}

/** Looks for approvers' keys where a program that runs as this user would: in ~/.ssh and in ssh-agent. */
function checkKeys({ clone, policy }: Patient, platform: Platform): Check[] {
  const id = 'approvers.keys';
  const owner = ({ publicKey }: UserKey): string | undefined =>
    policy.approvers.find(({ key }) => key.material === publicKey.material)?.name;
  const remembered = readIfPresent(anchorPaths(clone.repo.commonDir).approverKey)?.toString().replace(/\n$/, '');
  const found = [...findKeys(), ...((remembered && [tryKey(remembered)]) || [])];
  const onDisk = new Map(found.flatMap((key) => (key?.file && owner(key) ? [[key.file, key] as const] : [])));
  const exposed = [...onDisk].filter(([, key]) => key.protection === 'none');
  // A security key in an agent still wants a touch.
  const loaded = agentKeys(platform).filter((key) => owner(key) && !key.publicKey.application);
  const failures = [
    ...exposed.map(([file, key]) =>
      fail(
        id,
        `The key of ${owner(key)} in ${file} has no passphrase, so an agent can sign with it.`,
        `Run \`ssh-keygen -p -f ${shellQuote(file)}\`.`,
      ),
    ),
    ...loaded.map((key) =>
      fail(
        id,
        `The key of ${owner(key)} is loaded in ssh-agent: unless that confirms each use, any program can sign with it.`,
        "Take it out of that agent (`ssh-add -d`, or a password manager's settings), and keep a key or passkey only for approving.",
      ),
    ),
  ];
  if (failures.length > 0) return failures;
  const [doubtful] = [...onDisk].find(([, key]) => keychainMayUnlock(key, platform)) ?? [];
  if (doubtful)
    return [
      notChecked(
        id,
        describeKeychainRisk(doubtful),
        'Approve with a passkey, or with a new key that is only for that.',
      ),
    ];
  const safe = [...onDisk].filter(([, key]) => isProtected(key)).map(([file]) => file);
  if (safe.length > 0) return [pass(id, `Protected, and not open to programs through ssh-agent: ${some(safe)}.`)];
  if (policy.approvers.every(({ key }) => passkeyHost(key)))
    return [pass(id, 'Every approver signs with a passkey, which asks for a fingerprint, face or PIN.')];
  return [notChecked(id, "No approver's private key was found on this machine.", 'Have each approver run doctor.')];
}

/** A passkey signs only on the host where it was made, and the one from `init` is for localhost. */
function checkPage({ policy: { approvers, config }, ruleseal }: Patient): Check[] {
  if (!config.review_page) return [];
  const [id, host] = ['approvers.page', new URL(config.review_page.url).hostname];
  const people = new Set(approvers.filter(({ key }) => passkeyHost(key) === host).map(({ name }) => personOf(name)));
  const [found, { threshold }] = [`${count(people.size, 'approver')} can sign on ${host}`, config.approvals];
  if (people.size >= threshold) return [pass(id, `${found}.`)];
  const fix = `A passkey works only on the host where it was made. Add one for this host: \`${ruleseal} approvers add NAME --passkey\`.`;
  return [notSetUp(id, `${found}, and a change needs ${threshold}.`, fix)];
}

export function checkApprovers(patient: Patient, platform: Platform = HOST_PLATFORM): Check[] {
  return [...checkKeys(patient, platform), checkCount(patient), ...checkPage(patient)];
}
