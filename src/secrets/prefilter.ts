import { PATTERNS } from './patterns.ts';

/** Text and zero bytes in turn. No opening can be seen in UTF-16, so all of it goes to the real check. */
const UTF_16_TEXT = '([[:print:]][^[:print:][:space:]]){12}';

/**
 * Unanchored, case-sensitive POSIX EREs for `LC_ALL=C grep -a -E`. Every line with a finding matches one. Ranged
 * repeats are loosened, because grep pays for each step of them before it reads a byte.
 */
export const SECRET_PREFILTER: string[] = [
  ...PATTERNS.map(({ opening }) => opening.replace(/\{0,\d+\}/g, '*').replace(/\{1,\d+\}/g, '+')),
  UTF_16_TEXT,
];
