/** One piece of text that a tool call or a command puts into a file. */
export interface TextChange {
  text: string;
  /** The text that it takes the place of. Empty for an insertion; absent if `text` is the whole file. */
  replaces?: string;
  /** It replaces every occurrence, and not only the first. */
  everywhere?: boolean;
  /** Both texts are a patch's whole lines, which need not be next to each other in the file. */
  byLine?: boolean;
}

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));
const plain = (text: string): string => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

/** The lines that are left when each line of `taken` cancels one equal line. */
function without(lines: readonly string[], taken: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of taken) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const left = counts.get(line) ?? 0;
    counts.set(line, left - 1);
    return left <= 0;
  });
}

/** The file after the changes. Text whose place is not known goes at the end. */
export function textAfter(before: string, changes: readonly TextChange[]): string {
  return changes.reduce((file, change) => {
    const text = plain(change.text);
    if (change.replaces === undefined) return text;
    const old = plain(change.replaces);
    if (old !== '' && !change.byLine && file.includes(old))
      return file[change.everywhere ? 'replaceAll' : 'replace'](old, () => text);
    return [...without(linesOf(file), linesOf(old)), ...linesOf(text), ''].join('\n');
  }, plain(before));
}

/** The whole lines that the changes add to a file with this text. A line that is only kept or moved is not added. */
export function addedLines(before: string, changes: readonly TextChange[]): string[] {
  return without(linesOf(textAfter(before, changes)), linesOf(plain(before)));
}

/** The plus and minus lines of the part of a patch that is about one file, without its headers. */
export function changeInPatch(lines: readonly string[]): TextChange {
  const marked = (sign: string): string =>
    lines.flatMap((line) => (line.startsWith(sign) ? `${line.slice(1).replace(/\r$/, '')}\n` : [])).join('');
  return { text: marked('+'), replaces: marked('-'), byLine: true };
}
