import { type Budget, MAX_DEPTH, TooComplex } from './budget.ts';

/** Unquoted `{`, `,` and `}` of a brace expansion, while a word is being put together. */
export const BRACE = { '{': '\uE010', ',': '\uE011', '}': '\uE012' } as const;

const sequence = (from: number, to: number): number[] =>
  Array.from({ length: Math.abs(to - from) + 1 }, (_, index) => Math.min(from, to) + index);

/** No rule tells one large number from the next, so a numeric range stands as its ends. */
function rangeOf(text: string): string[] | undefined {
  const [, from, to] = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?\d+)?$/i.exec(text) ?? [];
  if (from === undefined || to === undefined) return undefined;
  if (/\d/.test(from + to)) return [from, to];
  return sequence(from.charCodeAt(0), to.charCodeAt(0)).map((code) => String.fromCharCode(code));
}

/** The words that a word with marked braces stands for. */
export function expandBraces(word: string, budget: Budget, depth = 0): string[] {
  const close = word.indexOf(BRACE['}']);
  const open = word.lastIndexOf(BRACE['{'], close);
  if (close < 0 || open < 0)
    return [word.replace(/[\uE010-\uE012]/g, (mark) => '{,}'.charAt(mark.charCodeAt(0) - 0xe010))];
  if (depth > MAX_DEPTH) throw new TooComplex('it has too many braces to follow');
  budget.spendOn(word);
  const inner = word.slice(open + 1, close);
  const choices = inner.includes(BRACE[',']) ? inner.split(BRACE[',']) : (rangeOf(inner) ?? [`{${inner}}`]);
  const words = choices.flatMap((choice) => {
    budget.spendOn(word);
    return expandBraces(word.slice(0, open) + choice + word.slice(close + 1), budget, depth + 1);
  });
  return [...new Set(words)];
}
