import { verifyAll, verifyBase, verifyRange } from '../../../src/core/history/verify.ts';
import { Repository } from '../../../src/git/repository.ts';
import { makeKey } from '../../support/keys.js';

export const RULES = '.agents/AGENTS.md';
export const SIGNERS = '.ruleseal/allowed_signers';
export const CONFIG_FILE = '.ruleseal/config.yaml';

export const keyOf = (name) => makeKey(`${name}@example.com`);
export const signersOf = (...keys) => ({ [SIGNERS]: keys.map((key) => key.line).join('') });

/** A rule file long enough for edits to different lines to merge. `edits` replaces lines by number. */
export function longRules(edits = {}) {
  return Array.from({ length: 12 }, (_, line) => `${edits[line] ?? `Rule ${line}.`}\n`).join('');
}

export async function inRepository(repo, work) {
  const repository = new Repository(repo.dir);
  try {
    return await work(repository);
  } finally {
    repository.objects.close();
  }
}

export const pullRequest = (repo, head, options) =>
  inRepository(repo, (opened) => verifyBase(opened, 'main', { head, ...options }));
export const range = (repo, since, options) => inRepository(repo, (opened) => verifyRange(opened, since, options));
export const history = (repo, options) =>
  inRepository(repo, (opened) => verifyAll(opened, { trust: [repo.key.fingerprint], ...options }));

/** The different codes of a verification's problems: none if it passed. */
export async function codes(verification) {
  const { steps, passed } = await verification;
  const found = [...new Set(steps.flatMap(({ problems }) => problems.map(({ code }) => code)))].sort();
  if (passed !== (found.length === 0)) throw new Error(`passed is ${passed}, with the problems [${found}]`);
  return found;
}

/** Does some work on a new branch, and goes back to main. Returns what the work returned. */
export function onBranch(repo, name, work, start = 'main') {
  repo.git('checkout', '-q', '-B', name, start);
  const result = work();
  repo.git('checkout', '-q', 'main');
  return result;
}

/** Lands a branch on a copy of main as a forge would, and returns the new tip. Main itself stays. */
export function landed(repo, branch, way) {
  repo.git('checkout', '-q', '--detach', way === 'rebase' ? branch : 'main');
  if (way === 'rebase') repo.git('rebase', '-q', 'main');
  else if (way === 'merge') repo.git('merge', '-q', '--no-ff', branch);
  else repo.git('merge', '-q', '--squash', branch);
  const tip = way === 'squash' ? repo.commitUnchecked() : repo.git('rev-parse', 'HEAD');
  repo.git('checkout', '-q', 'main');
  return tip;
}
