import { sha256, sha512 } from '@noble/hashes/sha2.js';

/** Only as the shared code calls it: `createHash(name).update(bytes).digest()`. WebCrypto has no synchronous hash. */
export function createHash(name: 'sha256' | 'sha512') {
  return {
    update: (bytes: Uint8Array) => ({
      digest(encoding?: 'hex') {
        const digest = Buffer.from({ sha256, sha512 }[name](bytes));
        return encoding ? digest.toString(encoding) : digest;
      },
    }),
  };
}
