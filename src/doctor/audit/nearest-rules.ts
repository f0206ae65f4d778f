import type { SpecRule } from '../../boundaries/spec-rule.ts';

/** Putting every rule's sample to every rule takes quadratic time, so the number of such pairs is limited. */
const MAX_PAIRS = 10_000;
const MIN_RULES = 4;

const wordsIn = (text: string): string[] => [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))];

/**
 * Returns the boundaries to judge a command or a path by. In a spec with up to 100 that name code, that is all of them.
 * In a larger one it is those that share its rarest words, so the audit may miss a rule that stops it by a wildcard.
 */
export function nearestRules(rules: readonly SpecRule[]): (sample: string) => readonly SpecRule[] {
  const limit = Math.max(MIN_RULES, Math.floor(MAX_PAIRS / rules.length));
  if (rules.length <= limit) return () => rules;
  const holders = new Map<string, SpecRule[]>();
  const hold = (key: string, rule: SpecRule): void => {
    const list = holders.get(key) ?? [];
    holders.set(key, list);
    list.push(rule);
  };
  for (const rule of rules.filter(({ verdict }) => verdict !== 'ALLOW')) {
    for (const span of rule.spans) {
      const words = wordsIn(span.kind === 'path' ? span.pattern : [span.text, ...span.targets].join(' '));
      for (const key of new Set([words.join(' '), ...words])) hold(key, rule);
    }
  }
  return (sample) => {
    const words = wordsIn(sample);
    // A sample has `x` in place of its rule's wildcards.
    const whole = words.filter((word) => word !== 'x').join(' ');
    const lists = words.map((word) => holders.get(word) ?? []).sort((a, b) => a.length - b.length);
    return [...new Set([holders.get(whole) ?? [], ...lists].flatMap((list) => list.slice(0, limit)))].slice(0, limit);
  };
}
