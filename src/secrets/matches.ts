import type { SecretPattern } from './pattern.ts';
import { PATTERNS } from './patterns.ts';
import { Sieve } from './sieve.ts';

export interface SecretMatch {
  pattern: string;
  /** Where the format's opening is. Matches come in this order. */
  index: number;
  /** The secret itself; for a private key, its header. */
  start: number;
  end: number;
}

const SHORT_TEXT = 2048;
const MAX_SHORT_TEXTS = 16;
let shortTexts = 0;
let fullSieve: Sieve<SecretPattern> | undefined;

/** For the few lines that a tool call logs, looking for each word is quicker than building the whole sieve. */
function sieveFor(text: string): Sieve<SecretPattern> | undefined {
  if (text.length >= SHORT_TEXT || ++shortTexts > MAX_SHORT_TEXTS) fullSieve ??= new Sieve(PATTERNS);
  if (fullSieve) return fullSieve;
  const present = PATTERNS.filter((pattern) => pattern.hasWordIn(text));
  return present.length > 0 ? new Sieve(present) : undefined;
}

/** Every secret whose opening lies in `from`..`to`. The text around that stretch is context. */
export function* secretMatches(text: string, from = 0, to = text.length): Generator<SecretMatch> {
  let covered = from;
  for (const [index, pattern] of sieveFor(text)?.find(text, from, to) ?? []) {
    const match = index >= covered ? pattern.matchAt(text, index) : undefined;
    if (!match) continue;
    const spans = match.indices?.groups;
    const [start, end] = spans?.secret ?? [spans?.lead?.[0] ?? index, index + match[0].length];
    yield { pattern: pattern.name, index, start, end };
    // A secret may come well after its opening, and another may lie between the two.
    covered = start === index ? end : index + 1;
  }
}
