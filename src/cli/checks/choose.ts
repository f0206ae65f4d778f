import type { Terminal } from '../../base/terminal.ts';

/** Asks which of the numbered offers to take. Null at the end of input. */
export function chooseOffers<T>(terminal: Terminal, offers: readonly T[]): T[] | null {
  for (;;) {
    const answer = terminal.ask('Take these checks? (yes, no, or the numbers to leave out) [yes]:');
    if (answer === null) return null;
    if (/^(?:y|yes|)$/i.test(answer)) return [...offers];
    if (/^no?$/i.test(answer)) return [];
    const numbers = answer.split(/[\s,]+/).map(Number);
    if (numbers.every((number) => Number.isInteger(number) && number >= 1 && number <= offers.length))
      return offers.filter((_, index) => !numbers.includes(index + 1));
    terminal.say(`Answer yes or no, or give numbers from 1 to ${offers.length}, such as "2 5".`);
  }
}
