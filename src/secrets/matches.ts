import { PATTERNS } from './patterns.ts';

export interface SecretMatch {
  pattern: string;
  /** Where the format's opening is. Matches come in this order. */
  index: number;
  /** The secret itself; for a private key, its header. */
  start: number;
  end: number;
}

// One pass finds the few places worth a closer look. Capturing groups would slow it.
const ANY_OPENING = PATTERNS.map(({ opening }) => opening.replaceAll('(', '(?:')).join('|');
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
  const openings = new RegExp(ANY_OPENING, 'g');
  openings.lastIndex = from;
  for (let found = openings.exec(text); found && found.index < to; found = openings.exec(text)) {
    const match = matchAt(text, found.index);
    if (match) yield match;
    // A secret may come well after its opening, and another may lie between the two.
    openings.lastIndex = match?.start === found.index ? match.end : found.index + 1;
  }
}
