import type { Word } from './words.ts';

/** "over $100": the rule is about larger amounts only. */
export interface Threshold {
  above: number;
  isMoney: boolean;
}

export const THRESHOLD =
  /\b(?:above|over|exceeding|(?:more|greater|larger|higher) than) (\p{Sc}?)(\d[\d,]*(?:\.\d+)?)(?!\w)(?: \p{L}+)?/iu;
/** After one of these, a number is not the whole amount. */
const OPEN_ENDED =
  /^(?:above|over|exceed\w*|beyond|more|greater|larger|higher|least|plus|each|per|k|m|mn|bn|grand|(?:hundred|thousand|million|billion)s?)$/;
/** Not "1.5k", nor "1.500" and "1,50", which mean other sums in other countries. */
const PLAIN = /^(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d{1,2})?$/;

const amountOf = (digits: string): number => Number(digits.replaceAll(',', ''));

export function thresholdOf(rule: string): Threshold | null {
  const [, currency, digits] = THRESHOLD.exec(rule) ?? [];
  return digits ? { above: amountOf(digits), isMoney: currency !== '' } : null;
}

/** True if the action states its amount, and that is not above the threshold. "Order 42" states no sum of money. */
export function isWithinThreshold({ above, isMoney }: Threshold, words: readonly Word[]): boolean {
  const amounts = words.filter(({ text, money }) => /^\d/.test(text) && (money || !isMoney));
  // As in "1 500".
  const goesOn = (word: Word): boolean =>
    [-1, 1].some((side) => /^\d/.test(words[words.indexOf(word) + side]?.text ?? ''));
  return (
    amounts.length > 0 &&
    amounts.every((word) => PLAIN.test(word.text) && !goesOn(word) && amountOf(word.text) <= above) &&
    !words.some(({ text }) => OPEN_ENDED.test(text))
  );
}
