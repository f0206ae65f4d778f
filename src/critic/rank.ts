import { linesOf } from '../boundaries/lines.ts';
import { isContent, wordsOf } from '../boundaries/words.ts';
import { redactSecrets } from '../secrets/redact.ts';
import type { SpecFile } from './miss-context.ts';

export interface LikelyLine {
  file: string;
  line: number;
  text: string;
  /** The words that it shares with the miss. */
  words: string[];
}

const MAX_LIKELY_LINES = 5;

/** The items that share words with the query, best first. A word that few items have counts for more. */
export function rankByWords<Item extends { text: string }>(
  items: readonly Item[],
  query: string,
): Array<Item & { words: string[] }> {
  const wanted = new Map(
    wordsOf(query)
      .filter(isContent)
      .map(({ stem, text }) => [stem, text]),
  );
  const shared = items.map((item) => ({
    item,
    stems: [...new Set(wordsOf(item.text).map(({ stem }) => stem))].filter((stem) => wanted.has(stem)),
  }));
  const uses = new Map<string, number>();
  for (const stem of shared.flatMap(({ stems }) => stems)) uses.set(stem, (uses.get(stem) ?? 0) + 1);
  const score = (stems: string[]): number =>
    stems.reduce((sum, stem) => sum + Math.log(1 + items.length / (uses.get(stem) ?? 1)), 0);
  return shared
    .filter(({ stems }) => stems.length > 0)
    .map((entry) => ({ ...entry, score: score(entry.stems) }))
    .sort((a, b) => b.score - a.score)
    .map(({ item, stems }) => ({ ...item, words: stems.flatMap((stem) => wanted.get(stem) ?? []) }));
}

/** The lines of the specs that most likely caused a miss. */
export function likelyLines(specs: readonly SpecFile[], miss: string): LikelyLine[] {
  const lines = specs.flatMap(({ path, text }) =>
    linesOf(text).map((line, index) => ({ file: path, line: index + 1, text: line.trim() })),
  );
  return rankByWords(
    lines.filter(({ text }) => !text.startsWith('#')),
    miss,
  )
    .slice(0, MAX_LIKELY_LINES)
    .map((line) => ({ ...line, text: redactSecrets(line.text).text }));
}
