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

const WORDS = PATTERNS.flatMap(({ words }) => words);
const SIEVE = new Sieve(WORDS);
const SHORT_TEXT = 2048;

function compile() {
  return {
    anyOpening: new RegExp(PATTERNS.map(({ opening }) => opening).join('|'), 'y'),
    formats: PATTERNS.map((format) => ({ ...format, opens: new RegExp(format.opening, 'y') })),
  };
}

let compiled: ReturnType<typeof compile> | undefined;

function matchAt(text: string, index: number): SecretMatch | undefined {
  // For the few lines that a tool call logs, comparing words is quicker than compiling the expressions.
  if (text.length < SHORT_TEXT && !WORDS.some((word) => text.startsWith(word, index))) return undefined;
  compiled ??= compile();
  compiled.anyOpening.lastIndex = index;
  if (!compiled.anyOpening.test(text)) return undefined;
  for (const { name, opens, shape, isSecret } of compiled.formats) {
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
    const match = index >= covered ? matchAt(text, index) : undefined;
    if (match) yield match;
    // A secret may come well after its opening, and another may lie between the two.
    if (match?.start === index) covered = match.end;
  }
}
