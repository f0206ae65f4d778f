import { type Document, interner, type Line } from './document.ts';
import { trimmed } from './scope.ts';

export const quote = ({ text }: Line): string => JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text);

const hasText = ({ text }: Line): boolean => trimmed(text).text !== '';
const unnumbered = ({ text }: Line): string => text.replace(/^[ \t]*\d+/, '');

/** The index of the first line with text that `lines` has more often than `others`; -1 if there is none. */
function firstExtra<Key>(lines: readonly Line[], others: readonly Line[], keyOf: (line: Line) => Key): number {
  const left = new Map<Key, number>();
  for (const key of others.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return lines.findIndex((line) => {
    const times = left.get(keyOf(line)) ?? 0;
    left.set(keyOf(line), times - 1);
    return times <= 0 && hasText(line);
  });
}

/** Names the line that is most likely at fault, in two lists that first differ at `at`. */
function describe(signed: readonly Line[], actual: readonly Line[], at: number, offset: number): string {
  const name = (index: number): string => {
    const line = actual[index];
    return line && hasText(line) ? `line ${index + offset}, ${quote(line)},` : `the blank line ${index + offset}`;
  };
  const added = firstExtra(actual, signed, ({ text }) => text);
  const [extra, missing] = [actual[added], signed[firstExtra(signed, actual, ({ text }) => text)]];
  if (extra && missing && unnumbered(extra) === unnumbered(missing))
    return `${name(added)} was renumbered: keep it as ${quote(missing)}`;
  if (extra) return `${name(added)} is not signed`;
  if (missing) return `${quote(missing)} is missing`;
  const moved = firstExtra(actual, signed, (line) => line);
  if (moved >= 0) return `${name(moved)} is not under the heading, label or bullet that it was signed under`;
  if (actual.length < signed.length) return `a blank line is missing before line ${at + offset}`;
  return `${name(at)} is not ${actual.length > signed.length ? 'signed' : 'where it was signed'}`;
}

/** Null if the two are the same file. Otherwise a clause that says what in `actual` is not as signed. */
export function firstDifference(signed: Document, actual: Document): string | null {
  if (signed.front !== actual.front) return 'its front matter has changed';
  if (signed.lineEnding && actual.lineEnding && signed.lineEnding !== actual.lineEnding)
    return 'its line endings have changed';
  const intern = interner();
  const [expected, found] = [signed.lines.map(intern), actual.lines.map(intern)];
  const at = expected.findIndex((line, index) => line !== found[index]);
  if (at >= 0 || expected.length !== found.length)
    return describe(expected, found, at, actual.front.split('\n').length - 1);
  if (signed.endsInNewline === actual.endsInNewline) return null;
  return `its final newline was ${actual.endsInNewline ? 'added: remove it again' : 'removed: put it back'}`;
}
