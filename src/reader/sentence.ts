/** Text without what a formatter may change: markup, quotes, letter case, and where its lines break. */
export function plainWords(text: string): string {
  return text
    .normalize('NFC')
    .replace(/^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?/gm, '')
    .replace(/[*_`\\'"‘’“”|\uFEFF]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/\.$/, '')
    .toLowerCase();
}

const MIN_QUOTE = 4;

/** A test of whether a text holds a sentence. Text in an HTML comment is not read by every agent, and does not count. */
export function sentencesIn(text: string): (sentence: string) => boolean {
  const words = plainWords(text.replace(/^[ \t]*<!--(?:(?!<!--|-->).)*-->/gms, ' '));
  return (sentence) => {
    const quote = plainWords(sentence);
    return quote.length >= MIN_QUOTE && words.includes(quote);
  };
}

/** From 0 to 1: the share of their words that two sentences have in common. */
export function likeness(one: string, other: string): number {
  const [first, second] = [one, other].map((text) => new Set(plainWords(text).match(/[\p{L}\p{N}]+/gu)));
  const shared = [...(first ?? [])].filter((word) => second?.has(word)).length;
  return (2 * shared) / ((first?.size ?? 0) + (second?.size ?? 0) || 1);
}
