import * as v from 'valibot';
import { DEFAULTS } from './defaults.ts';
import { described, filePath, flag, listOf, oneOf, pathPattern, section, text, wholeNumber } from './fields.ts';
import { RUNTIMES } from './guardrails.ts';
import { guardrailsSchema } from './guardrails-schema.ts';
import { sandboxSchema } from './sandbox-schema.ts';
import type { Config } from './types.ts';

const REPO_MESSAGE = 'must be the 32 lower-case hex digits that `ruleseal init` wrote';
const patterns = (description: string) => v.optional(described(listOf(pathPattern, 500), description), []);
const threshold = v.optional(described(wholeNumber(1, 20), 'How many different approvers must sign.'), 1);

/** A limit on the critic, which the config can only lower. */
const cap = (max: number, description: string) => v.optional(described(wholeNumber(0, max), description), max);

const approvalRule = section({
  paths: described(
    v.pipe(listOf(pathPattern, 100), v.minLength(1, 'must name at least one path')),
    'The paths that this entry is about.',
  ),
  approvers: v.optional(described(listOf(text, 100), 'Names from allowed_signers. Default: all of them.')),
  threshold,
});

export const configSchema: v.GenericSchema<unknown, Config> = section({
  version: described(oneOf([1]), 'The format of this file.'),
  repo: described(
    v.pipe(v.string(REPO_MESSAGE), v.regex(/^[0-9a-f]{32}$/, REPO_MESSAGE)),
    'Binds approvals to this repository.',
  ),
  baseline: v.optional(
    described(oneOf([1]), 'The edition of the built-in list of protected paths.'),
    DEFAULTS.baseline,
  ),
  default_branch: v.optional(
    described(
      v.pipe(text, v.regex(/^(?!-)(?!.*(\.\.|@\{))[^\s~^:?*[\\]+$/, 'must be the name of a branch')),
      "The branch that rule changes land on. Default: the remote's HEAD.",
    ),
  ),
  protect: patterns('More protected paths, as globs from the root.'),
  exempt: patterns('Known or reached rule files to leave alone. The core set is never exempt.'),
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
  secrets: v.optional(
    section({
      inline_allow: v.optional(
        described(flag, 'Whether ruleseal:allow and gitleaks:allow excuse a line.'),
        DEFAULTS.secrets.inline_allow,
      ),
      ignore: patterns('Paths that the secret check skips.'),
    }),
    {},
  ),
  boundaries: v.optional(
    section({
      unmatched: v.optional(
        described(oneOf(['ALLOW', 'ASK_FIRST']), 'The verdict when no boundary matches.'),
        DEFAULTS.boundaries.unmatched,
      ),
    }),
    {},
  ),
  critic: v.optional(
    section({
      max_growth_lines: cap(DEFAULTS.critic.max_growth_lines, 'Net lines that one patch may add.'),
      max_growth_chars: cap(DEFAULTS.critic.max_growth_chars, 'Net characters that one patch may add.'),
      max_touched_lines: cap(DEFAULTS.critic.max_touched_lines, 'Lines that one patch may touch.'),
      budget_lines: v.optional(
        described(wholeNumber(1, 100_000), 'The number of lines past which the spec may not grow.'),
      ),
      budget_chars: v.optional(
        described(wholeNumber(1, 1_000_000), 'The number of characters past which the spec may not grow.'),
      ),
    }),
    {},
  ),
  guardrails: v.optional(described(guardrailsSchema, 'What the tool guard adds to its baseline.'), {}),
  agents: v.optional(
    described(
      section(v.entriesFromList(RUNTIMES, v.optional(guardrailsSchema))),
      'Guardrails for one runtime. They can only tighten.',
    ),
    {},
  ),
  sandbox: v.optional(described(sandboxSchema, 'Settings of `ruleseal run`.'), {}),
});
