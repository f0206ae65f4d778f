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

const ALWAYS_QUICK = 10_000;

/** The parser reads a substitution again for each one around it, so a long text must not nest them deeply. */
export function refuseDeepNesting(text: string): void {
  if (text.length < ALWAYS_QUICK) return;
  let depth = 0;
  for (const [token] of text.matchAll(/[$<>]\(|\$[{[]|[)}\]]/g)) {
    depth = Math.max(0, depth + (token.length > 1 ? 1 : -1));
    if (depth > MAX_DEPTH) throw new TooComplex('it is nested too deeply to follow');
  }
}
