import { RulesealError } from '../../base/errors.ts';
import type { Repository } from '../../git/repository.ts';

export const TRUST_SETTING = 'ruleseal.trust';

/** The fingerprints in values that each hold one or several. Anything else throws `usage`. */
export function parseFingerprints(values: readonly string[], what = 'A trusted key'): string[] {
  const words = values.flatMap((value) => value.split(/[\s,]+/)).filter(Boolean);
  // The word is not quoted back: someone may have pasted a private key.
  if (words.some((word) => !/^SHA256:[A-Za-z0-9+/]{43}$/.test(word))) {
    throw new RulesealError(
      'usage',
      `${what} is named by its fingerprint: SHA256: and 43 more characters.`,
      '`ssh-keygen -lf KEY.pub` prints it.',
    );
  }
  return [...new Set(words)];
}

/** The keys that the repository's own git config trusts. No push and no checkout can write there. */
export function configuredTrust(repo: Repository): string[] {
  return parseFingerprints(
    [repo.text(['config', '--local', '--get-all', TRUST_SETTING], { accept: [0, 1] })],
    `A trusted key in git's ${TRUST_SETTING}`,
  );
}
