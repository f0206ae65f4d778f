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

const SIEVE = new Sieve(PATTERNS.flatMap(({ words }) => words));
const ANY_OPENING = new RegExp(PATTERNS.map(({ opening }) => opening).join('|'), 'y');
const FORMATS = PATTERNS.map((format) => ({ ...format, opens: new RegExp(format.opening, 'y') }));

function matchAt(text: string, index: number): SecretMatch | undefined {
  for (const { name, opens, shape, isSecret } of FORMATS) {
    opens.lastIndex = shape.lastIndex = index;
    const match = opens.test(text) ? shape.exec(text) : null;
    // An opening that runs over a line end is one that grep, and so the prefilter, would not see.
    if (!match || text.slice(index, opens.lastIndex).includes('\n') || !isSecret(match, text)) continue;
    const spans = match.indices?.groups;
    const [start, end] = spans?.secret ?? [spans?.dashes?.[0] ?? index, index + match[0].length];
    return { pattern: name, index, start, end };
  }
  return undefined;
}

/** Every secret whose opening lies in `from`..`to`. The text around that stretch is context. */
export function* secretMatches(text: string, from = 0, to = text.length): Generator<SecretMatch> {
  let covered = from;
  for (const index of SIEVE.candidates(text, from, to)) {
    ANY_OPENING.lastIndex = index;
    const match = index >= covered && ANY_OPENING.test(text) ? matchAt(text, index) : undefined;
    if (match) yield match;
    // A secret may come well after its opening, and another may lie between the two.
    if (match?.start === index) covered = match.end;
  }
}
