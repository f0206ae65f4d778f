import { maskCode } from '../../boundaries/bullet.ts';

/** The column at which a file wraps its prose; Infinity if it does not. */
export function widthOf(text: string): number {
  const lines = text.replace(/^ *```.*?^ *```/gms, '').split('\n');
  const isProse = (line: string): boolean => !/^\s*[|#<]|:\/\//.test(line);
  const broken = lines.filter(
    (line, at) => line.length > 60 && isProse(line) && /^\s*[a-z`(]/.test(lines[at + 1] ?? ''),
  );
  const width = Math.max(0, ...broken.map((line) => line.length).filter((length) => length <= 120));
  const longer = lines.filter((line) => line.length > width && isProse(line));
  return broken.length >= 3 && longer.length < broken.length ? Math.max(width, 72) : Number.POSITIVE_INFINITY;
}

/** Breaks a line at spaces outside code spans. Further lines hang under its text. */
export function wrap(line: string, width: number): string[] {
  const indent = ' '.repeat(/^\s*(?:(?:[-*+]|\d+[.)])\s+)?/.exec(line)?.[0].length ?? 0);
  const spaces = [...maskCode(line).matchAll(/ (?![-*+#>] |\d+[.)] )/g)].map(({ index }) => index);
  const at = spaces.findLast((index) => index <= width && index > indent.length);
  if (line.length <= width || at === undefined) return [line];
  return [line.slice(0, at), ...wrap(indent + line.slice(at + 1), width)];
}
