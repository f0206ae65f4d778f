// The keys that decide a verdict. All of history is read with these checks, so they and the fields that they use may
// become looser and never stricter. A new check of one of these keys belongs in `dead-entries.ts`.
import * as v from 'valibot';
import { DEFAULTS } from './defaults.ts';
import { described, filePath, listOf, oneOf, pathPattern, pathPatterns, section, text, wholeNumber } from './fields.ts';
import type { CoreConfig } from './types.ts';

const REPO_MESSAGE = 'must be the 32 lower-case hex digits that `ruleseal init` wrote';
const threshold = v.optional(described(wholeNumber(1, 20), 'How many different approvers must sign.'), 1);

const approvalRule = section({
  paths: described(
    v.pipe(listOf(pathPattern, 100), v.minLength(1, 'must name at least one path')),
    'The paths that this entry is about.',
  ),
  approvers: v.optional(described(listOf(text, 100), 'Names from allowed_signers. Default: all of them.')),
  threshold,
});

export const CORE_KEYS = {
  version: described(oneOf([1, 2]), 'The format of this file, and the newest format of approval that counts.'),
  repo: described(
    v.pipe(v.string(REPO_MESSAGE), v.regex(/^[0-9a-f]{32}$/, REPO_MESSAGE)),
    'Binds approvals to this repository.',
  ),
  baseline: v.optional(
    described(oneOf([1, 2]), 'The edition of the built-in list of protected paths.'),
    DEFAULTS.baseline,
  ),
  default_branch: v.optional(
    described(
      v.pipe(text, v.regex(/^(?!-)(?!.*(\.\.|@\{))[^\s~^:?*[\\]+$/, 'must be the name of a branch')),
      "The branch that rule changes land on. Default: the remote's HEAD.",
    ),
  ),
  protect: pathPatterns('More protected paths, as globs from the root.'),
  exempt: pathPatterns('Known or reached rule files to leave alone. The core set at the root is never exempt.'),
  approvals: v.optional(
    section({
      threshold,
      rules: v.optional(described(listOf(approvalRule, 100), 'Further signatures for some paths.'), []),
    }),
    {},
  ),
  spec: v.optional(
    described(listOf(filePath, 50), 'Where "## Boundaries" is read, and what the critic may patch.'),
    DEFAULTS.spec,
  ),
};

/** Passes over every other key, whatever it holds. */
export const coreSchema: v.GenericSchema<unknown, CoreConfig> = v.object(CORE_KEYS, ({ expected }) =>
  expected === 'Object' ? 'must be a mapping' : 'is required',
);
