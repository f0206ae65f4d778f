import { PATTERNS } from './patterns.ts';

/** Text and zero bytes in turn. No opening can be seen in UTF-16, so all of it goes to the real check. */
const UTF_16_TEXT = '([[:print:]][^[:print:][:space:]]){12}';

/** An expression for any of the words, with their common parts shared: `nf[pc]_` for `nfp_` and `nfc_`. */
function anyOf(words: readonly string[]): string {
  const initialsBefore = new Map<string, string>();
  for (const initial of new Set(words.flatMap((word) => word[0] ?? []))) {
    const rest = anyOf(words.filter((word) => word[0] === initial).map((word) => word.slice(1)));
    initialsBefore.set(rest, (initialsBefore.get(rest) ?? '') + initial);
  }
  const branches = [...initialsBefore].map(([rest, initials]) =>
    /^[^?.(]$/.test(initials) ? initials + rest : `[${initials.replace(/-(.*)/, '$1-')}]${rest}`,
  );
  if (words.includes('')) return branches.length > 0 ? `(${branches.join('|')})?` : '';
  return branches.length > 1 ? `(${branches.join('|')})` : branches.join('');
}

/**
 * Unanchored, case-sensitive POSIX EREs for `LC_ALL=C grep -a -E`. Every line with a finding matches one. grep pays
 * for each step of an expression before it reads a byte, so formats that go on alike share one, and ranged repeats are
 * loosened.
 */
export function secretPrefilter(): string[] {
  const wordsBefore = new Map<string, string[]>();
  for (const { words, next } of PATTERNS) wordsBefore.set(next, [...(wordsBefore.get(next) ?? []), ...words]);
  const openings = [...wordsBefore].map(
    ([next, words]) => anyOf(words) + next.replace(/\{0,\d+\}/g, '*').replace(/\{1,\d+\}/g, '+'),
  );
  return [...openings, UTF_16_TEXT];
}
