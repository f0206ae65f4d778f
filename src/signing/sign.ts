import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { anchorPaths } from '../anchor/paths.ts';
import { withScratch } from '../anchor/scratch.ts';
import { messageOf, RulesealError } from '../base/errors.ts';
import { readIfPresent, writeAtomic } from '../base/files.ts';
import { HOST_PLATFORM } from '../base/platform.ts';
import { shellQuote } from '../base/text.ts';
import { formatPublicKey, type PublicKey } from '../core/ssh/public-key.ts';
import { NAMESPACE, verifySignature } from '../core/ssh/signature.ts';
import type { Repository } from '../git/repository.ts';
import { agentKeys, findKeys, readKey, tryKey, type UserKey } from './keys.ts';
import { runSsh } from './ssh.ts';

export interface KeyOptions {
  /** The key's file. Default: the one last used in this clone, or else an approver's key in `~/.ssh`. */
  key?: string;
  allowUnprotectedKey?: boolean;
  useSshAgent?: boolean;
}

const PASSPHRASE_TRIES = 3;

/** The keys that the user could mean, likeliest first. */
export function candidateKeys(repo: Repository, options: KeyOptions): UserKey[] {
  if (options.key) return [readKey(options.key)];
  if (options.useSshAgent) return agentKeys();
  const remembered = readIfPresent(anchorPaths(repo.commonDir).approverKey)?.toString().trim();
  const last = remembered ? tryKey(remembered) : undefined;
  return [...(last ? [last] : []), ...findKeys()];
}

/** Why the key may not be used: any program that runs as the user, an agent included, could sign with it. */
export function objectionTo({ file, protection }: UserKey, options: KeyOptions): RulesealError | null {
  if (protection === 'none' && !options.allowUnprotectedKey) {
    const cause = `${file} has no passphrase, so a coding agent could sign with it as well as you can.`;
    return new RulesealError('key', cause, `Give it one: ssh-keygen -p -f ${shellQuote(file ?? '')}`);
  }
  if (protection === 'agent' && !options.useSshAgent) {
    const next = 'Name the private key with --key. For an ssh-agent that confirms each use, add --use-ssh-agent.';
    return new RulesealError('key', `${file} is only a public key.`, next);
  }
  return null;
}

function adviceFor({ protection }: UserKey, useAgent: boolean): string | undefined {
  if (useAgent)
    return "See `ssh-add -l`. For a password manager's agent, export its socket as SSH_AUTH_SOCK: IdentityAgent is not read.";
  return protection === 'security-key' && HOST_PLATFORM.name === 'darwin'
    ? "Apple's ssh-keygen cannot use a security key. Put Homebrew's OpenSSH first on PATH, or set SSH_SK_PROVIDER."
    : undefined;
}

function runSigner(repo: Repository, key: UserKey, message: Buffer, useAgent: boolean): Buffer {
  const attempt = (file: string) =>
    runSsh('ssh-keygen', ['-q', '-Y', 'sign', '-n', NAMESPACE, '-f', file], { input: message, agent: useAgent });
  for (let tries = 1; ; tries++) {
    const result =
      key.file && !useAgent
        ? attempt(key.file)
        : withScratch(repo, (folder) => {
            // If a public key has no private key beside it, ssh-keygen can sign only through ssh-agent.
            writeFileSync(join(folder, 'key.pub'), formatPublicKey(key.publicKey), { mode: 0o600 });
            return attempt(join(folder, 'key.pub'));
          });
    if (result.ok) return result.stdout;
    if (/incorrect passphrase/.test(result.complaint) && tries < PASSPHRASE_TRIES) continue;
    const cause = useAgent ? `ssh-agent did not sign with ${key.publicKey.fingerprint}` : result.complaint;
    throw new RulesealError('key', `Nothing was signed: ${cause}.`, adviceFor(key, useAgent));
  }
}

/** The key's armored signature. ssh-keygen asks for the passphrase on the terminal; ruleseal never sees it. */
export function signWith(repo: Repository, key: UserKey, message: Buffer, options: KeyOptions): Buffer {
  const signature = runSigner(repo, key, message, options.useSshAgent === true);
  let signer: PublicKey;
  try {
    signer = verifySignature(signature, message);
  } catch (error) {
    throw new RulesealError('key', `The signature would not be accepted: ${messageOf(error)}.`);
  }
  if (!signer.blob.equals(key.publicKey.blob))
    throw new RulesealError('key', `${key.file} signed as ${signer.fingerprint}, not ${key.publicKey.fingerprint}.`);
  if (key.file && !options.useSshAgent) writeAtomic(anchorPaths(repo.commonDir).approverKey, `${key.file}\n`);
  return signature;
}
