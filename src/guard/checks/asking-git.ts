import { type Checkout, gitVariables } from '../../git/checkout.ts';
import { splitFields } from '../../git/names.ts';
import { runGit } from '../../git/run.ts';

const TIMEOUT_MS = 10_000;

/** A pathspec that git refuses would fail the agent's own command too, so it counts as no files. */
export function askGit(checkout: Checkout, args: string[], input?: string): Buffer {
  const env = { ...gitVariables(checkout), GIT_INDEX_FILE: undefined };
  const options = { cwd: checkout.workTree, env, input, timeout: TIMEOUT_MS, accept: 'any' } as const;
  return runGit(['-c', 'core.quotePath=false', ...args], options).stdout;
}

/** No pathspecs means no files, where git would list them all. */
export const listFiles = (checkout: Checkout, pathspecs: string[], ...flags: string[]): string[] =>
  pathspecs.length > 0 ? splitFields(askGit(checkout, ['ls-files', '-z', ...flags, '--', ...pathspecs])) : [];
