import { RulesealError } from '../base/errors.ts';
import type { Verification } from '../core/history/verification.ts';
import { type VerifyOptions, verifyAll, verifyBase, verifyRange } from '../core/history/verify.ts';
import { withRepository } from '../git/open.ts';

/** What to judge: a pull request against `base`, the commits `since` a trusted one, or `all` of history. */
export type VerifyRequest = ({ base: string } | { since: string } | { all: true }) & VerifyOptions & { cwd?: string };

/** What `ruleseal verify` does. A refused change is a result; a check that cannot run rejects. */
export async function verify(request: VerifyRequest): Promise<Verification> {
  const {
    base,
    since,
    all,
    cwd,
    ...options
  }: VerifyOptions & { base?: string; since?: string; all?: true; cwd?: string } = request;
  if ([base, since, all].filter(Boolean).length !== 1)
    throw new RulesealError('usage', 'Give exactly one of base, since and all.');
  return withRepository(cwd, (repo) => {
    if (base) return verifyBase(repo, base, options);
    return since ? verifyRange(repo, since, options) : verifyAll(repo, options);
  });
}
