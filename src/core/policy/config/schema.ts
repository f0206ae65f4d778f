import * as v from 'valibot';
import { CORE_KEYS } from './core-schema.ts';
import { DEFAULTS } from './defaults.ts';
import { described, flag, oneOf, pathPatterns, section, wholeNumber } from './fields.ts';
import { RUNTIMES } from './guardrails.ts';
import { guardrailsSchema } from './guardrails-schema.ts';
import { reviewPageSchema } from './review-page-schema.ts';
import { sandboxSchema } from './sandbox-schema.ts';
import type { Config } from './types.ts';

/** A limit on the critic, which the config can only lower. */
const cap = (max: number, description: string) => v.optional(described(wholeNumber(0, max), description), max);

/** The whole file. No verdict on history depends on it, so a release may add keys and checks here. */
export const configSchema: v.GenericSchema<unknown, Config> = section({
  ...CORE_KEYS,
  review: v.optional(
    described(
      oneOf(['proposals', 'branches']),
      'Where an unsigned edit of an instruction file waits. Default: proposals.',
    ),
  ),
  secrets: v.optional(
    section({
      inline_allow: v.optional(
        described(flag, 'Whether ruleseal:allow and gitleaks:allow excuse a line.'),
        DEFAULTS.secrets.inline_allow,
      ),
      ignore: pathPatterns('Paths that the secret check skips.'),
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
  review_page: v.optional(described(reviewPageSchema, 'The published page on which approvers sign with a passkey.')),
});
