/** Thrown when a command takes more work or more nesting to follow than the guard allows. */
export class TooComplex extends Error {}

const WORK = 400_000;
const CHARACTERS_PER_UNIT = 64;
export const MAX_DEPTH = 32;
export const COST = { word: 1, command: 10, path: 30 } as const;

/** Counts work rather than time, so that a verdict doesn't depend on how busy the machine is. */
export class Budget {
  #left = WORK;

  spend(units: number): void {
    this.#left -= units;
    if (this.#left < 0) throw new TooComplex('it is too long, or expands to too much, to follow');
  }

  spendOn(text: string): void {
    this.spend(COST.word + text.length / CHARACTERS_PER_UNIT);
  }
}
