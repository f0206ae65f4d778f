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
const MAX_HEREDOCS = 1000;

/**
 * The parser reads a substitution again for each one around it, and a line again for each heredoc on it. So a
 * long text must not have many of either.
 */
export function refuseDeepNesting(text: string): void {
  if (text.length < ALWAYS_QUICK) return;
  let depth = 0;
  let heredocs = 0;
  for (const [token] of text.matchAll(/[$<>]\(|\$[{[]|[)}\]\n]|<</g)) {
    if (token === '\n' || token === '<<') heredocs = token === '<<' ? heredocs + 1 : 0;
    else depth = Math.max(0, depth + (token.length > 1 ? 1 : -1));
    if (depth > MAX_DEPTH || heredocs > MAX_HEREDOCS) throw new TooComplex('it is nested too deeply to follow');
  }
}
