import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { codeOf, messageOf, RulesealError } from '../base/errors.ts';
import { withTemporaryFolder } from '../base/files.ts';
import { HOST_PLATFORM, type Platform } from '../base/platform.ts';
import { findProgram } from '../base/programs.ts';
import { decodeText } from '../base/text.ts';
import { decodePublicKey, type PublicKey, parsePublicKey } from '../core/ssh/public-key.ts';
import { WireReader } from '../core/ssh/wire.ts';
import { runSsh } from './ssh.ts';

/** One of the user's SSH keys. */
export interface UserKey {
  /** The private key's file; the public one's if there is no other; null for a key that only an agent has. */
  file: string | null;
  publicKey: PublicKey;
  /** What keeps another program from signing with the key. With `agent`, no private key is on disk. */
  protection: 'passphrase' | 'security-key' | 'none' | 'agent';
}

const MAX_KEY_BYTES = 64 * 1024;
const OPENSSH_PRIVATE = /-----BEGIN OPENSSH PRIVATE KEY-----([^-]+)-----END/;
const OPENSSH_MAGIC = 'openssh-key-v1\0';

/** Where `createKey` puts a key by default. */
export function defaultKeyFile(home: string = homedir()): string {
  return join(home, '.ssh', 'ruleseal_ed25519');
}

/** True when a program that can read the key still cannot sign with it. */
export function isProtected({ protection }: UserKey): boolean {
  return protection === 'passphrase' || protection === 'security-key';
}

/**
 * The macOS Keychain hands a stored passphrase to any of the user's programs, and won't say which ones it has. ssh puts
 * them there for the keys that it logs in with, so only ruleseal's own key is taken to be outside it.
 */
export function keychainMayUnlock({ file, protection }: UserKey, platform: Platform = HOST_PLATFORM): boolean {
  return platform.name === 'darwin' && protection === 'passphrase' && file !== defaultKeyFile();
}

export const describeKeychainRisk = (file: string): string =>
  `If the Keychain has the passphrase of ${file}, an agent can sign with that key.`;

export function keyText(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Error('there is no such file');
  if (!stats.isFile() || stats.size > MAX_KEY_BYTES) throw new Error('it is not a key file');
  return decodeText(readFileSync(file), file);
}

/** OpenSSH's own format names its cipher and holds the public key in the clear, so no passphrase is needed here. */
function readOpenSsh(file: string, base64: string): UserKey {
  const reader = new WireReader(Buffer.from(base64, 'base64'));
  if (reader.take(OPENSSH_MAGIC.length).toString() !== OPENSSH_MAGIC) throw new Error('it is damaged');
  const [cipher] = [reader.text(), reader.bytes(), reader.bytes(), reader.uint32()];
  const publicKey = decodePublicKey(reader.bytes());
  if (publicKey.application) return { file, publicKey, protection: 'security-key' };
  return { file, publicKey, protection: cipher === 'none' ? 'none' : 'passphrase' };
}

function readPem(file: string): UserKey {
  const plain = runSsh('ssh-keygen', ['-y', '-P', '', '-f', file]);
  if (plain.ok) return { file, publicKey: parsePublicKey(plain.stdout.toString()), protection: 'none' };
  if (!/passphrase/.test(plain.complaint)) throw new Error(plain.complaint);
  if (!existsSync(`${file}.pub`)) throw new Error(`a key in PEM format needs its public half in ${file}.pub`);
  return { file, publicKey: parsePublicKey(keyText(`${file}.pub`)), protection: 'passphrase' };
}

function inspect(file: string): UserKey {
  const text = keyText(file);
  const base64 = OPENSSH_PRIVATE.exec(text)?.[1];
  if (base64) return readOpenSsh(file, base64);
  if (/^-----BEGIN (?!PGP)[A-Z ]*PRIVATE KEY-----/.test(text)) return readPem(file);
  const publicKey = parsePublicKey(text);
  const twin = file.endsWith('.pub') ? tryKey(file.slice(0, -4)) : undefined;
  return twin?.publicKey.blob.equals(publicKey.blob) ? twin : { file, publicKey, protection: 'agent' };
}

/** Reads a key without prompting. For a public key it uses the private key beside it. Throws `key`. */
export function readKey(path: string): UserKey {
  const file = resolve(path.replace(/^~(?=\/)/, () => homedir()));
  try {
    return inspect(file);
  } catch (error) {
    if (codeOf(error) === 'program') throw error;
    throw new RulesealError('key', `${file} cannot be used as a key: ${messageOf(error)}.`, 'Name an SSH key file.');
  }
}

/** As `readKey`, but undefined for a file that is no usable key. */
export function tryKey(path: string): UserKey | undefined {
  try {
    return readKey(path);
  } catch {
    return undefined;
  }
}

/** The usable keys in `~/.ssh`, each once: protected ones first, and ruleseal's own first among those. */
export function findKeys(home: string = homedir()): UserKey[] {
  const own = defaultKeyFile(home);
  const names = existsSync(dirname(own)) ? readdirSync(dirname(own)).sort() : [];
  const files = names.filter((name) => !/^(?:authorized_keys|known_hosts|config)/.test(name));
  const keys = [own, ...files.map((name) => join(dirname(own), name))].flatMap((file) => tryKey(file) ?? []);
  const rank = (key: UserKey): number => (isProtected(key) ? 0 : key.protection === 'none' ? 1 : 2);
  return keys
    .sort((a, b) => rank(a) - rank(b))
    .filter((key, index) => keys.findIndex(({ publicKey }) => publicKey.blob.equals(key.publicKey.blob)) === index);
}

/** The keys that the running ssh-agent offers. Windows has an agent of its own, which git's ssh-add cannot see. */
export function agentKeys(platform: Platform = HOST_PLATFORM): UserKey[] {
  const system = [join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'OpenSSH')];
  const hasOwn = platform.name === 'win32' && findProgram('ssh-add', { platform, folders: system });
  const lists = [undefined, ...(hasOwn ? [system] : [])].map((folders) =>
    runSsh('ssh-add', ['-L'], { agent: true, platform, folders }),
  );
  return [...new Set(lists.flatMap(({ ok, stdout }) => (ok ? stdout.toString().trim().split(/\r?\n/) : [])))].flatMap(
    (line): UserKey[] => {
      try {
        return [{ file: null, publicKey: parsePublicKey(line), protection: 'agent' }];
      } catch {
        return [];
      }
    },
  );
}

/**
 * Makes an Ed25519 key. ssh-keygen asks for its passphrase on the terminal. Throws `key`, leaving nothing behind, if
 * the passphrase is empty or the file exists.
 */
export function createKey(comment: string, file: string = defaultKeyFile()): UserKey {
  if (existsSync(file)) throw new RulesealError('key', `${file} exists already.`, 'Use that key, or move it away.');
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const prefix = join(dirname(file), '.ruleseal-');
  return withTemporaryFolder((folder) => {
    const draft = join(folder, 'key');
    const made = runSsh('ssh-keygen', ['-q', '-t', 'ed25519', '-C', comment, '-f', draft]);
    if (!made.ok) throw new RulesealError('key', `No key was made: ${made.complaint}`);
    if (!isProtected(readKey(draft))) {
      const cause = 'No key was made: with an empty passphrase, an agent could sign with it too.';
      throw new RulesealError('key', cause, 'Try again, and type a passphrase.');
    }
    // Unlike a rename, a link never replaces a key that has appeared meanwhile.
    linkSync(draft, file);
    renameSync(`${draft}.pub`, `${file}.pub`);
    return readKey(file);
  }, prefix);
}
