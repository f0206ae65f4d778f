import { diffArrays } from 'diff';
import type { Range, Text } from './text.ts';

/** One line of a comparison, with its index in the old text, the new one, or both. */
export interface Row {
  from: number | null;
  to: number | null;
  /** The row that this one replaces, or is replaced by. */
  partner?: Row;
  /** Where it differs from its partner. */
  changed: Range[];
}

const CONTEXT_LINES = 3;
// Past these, the search for the shortest diff stops, and the lines or words in question are shown as replaced whole.
const MAX_LINE_EDITS = 2000;
const MAX_WORD_EDITS = 100;
const MAX_PAIRED_LINES = 1000;
const PAIRING_REACH = 4;
const WORD = /[\p{L}\p{N}_]+|\s+|./gsu;

function keysOf({ lines, endsInNewline }: Text): string[] {
  return lines.map((line, index) => (endsInNewline || index < lines.length - 1 ? line : `${line}\n`));
}

/** Every line of both texts, in the order of a unified diff. */
export function compareLines(before: Text, after: Text): Row[] {
  const [old, fresh] = [keysOf(before), keysOf(after)];
  const parts = diffArrays(old, fresh, { maxEditLength: MAX_LINE_EDITS }) ?? [
    { count: old.length, removed: true, added: false },
    { count: fresh.length, removed: false, added: true },
  ];
  let [from, to] = [0, 0];
  return parts.flatMap(({ count, added, removed }) =>
    Array.from({ length: count }, () => ({ from: added ? null : from++, to: removed ? null : to++, changed: [] })),
  );
}

/** Where two lines differ, or null if they have too little in common to be one line, edited. */
function compareWords(old: string, fresh: string): { removed: Range[]; added: Range[] } | null {
  const parts = diffArrays(old.match(WORD) ?? [], fresh.match(WORD) ?? [], { maxEditLength: MAX_WORD_EDITS });
  const ranges = { removed: [] as Range[], added: [] as Range[] };
  let [from, to, shared] = [0, 0, 0];
  for (const { value, added, removed } of parts ?? []) {
    const { length } = value.join('');
    if (removed) ranges.removed.push([from, from + length]);
    else if (added) ranges.added.push([to, to + length]);
    else shared += length;
    if (!added) from += length;
    if (!removed) to += length;
  }
  return shared > 0 && shared * 2 >= Math.min(old.length, fresh.length) ? ranges : null;
}

const sizeOf = (ranges: readonly Range[]): number => ranges.reduce((sum, [start, end]) => sum + end - start, 0);

/** Pairs each added line with the removed line nearby that resembles it most, and marks the words that differ. */
export function pairLines(rows: readonly Row[], before: Text, after: Text): void {
  let waiting: Row[] = [];
  let budget = MAX_PAIRED_LINES;
  for (const row of rows) {
    if (row.to === null) waiting.push(row);
    else if (row.from !== null) waiting = [];
    else if (waiting.length > 0 && budget-- > 0) {
      const line = after.lines[row.to] ?? '';
      const [best] = waiting
        .slice(0, PAIRING_REACH)
        .flatMap((old) => {
          const words = compareWords(before.lines[old.from ?? 0] ?? '', line);
          return words ? { old, ...words } : [];
        })
        .sort((one, other) => sizeOf(one.removed) + sizeOf(one.added) - sizeOf(other.removed) - sizeOf(other.added));
      if (!best) continue;
      Object.assign(best.old, { partner: row, changed: best.removed });
      Object.assign(row, { partner: best.old, changed: best.added });
      waiting = waiting.slice(waiting.indexOf(best.old) + 1);
    }
  }
}

/** The runs of changed rows, each with the unchanged rows around it. */
export function groupRows(rows: readonly Row[]): Row[][] {
  const spans: Array<[start: number, end: number]> = [];
  rows.forEach(({ from, to }, index) => {
    if (from !== null && to !== null) return;
    const last = spans.at(-1);
    if (last && index - CONTEXT_LINES <= last[1]) last[1] = index + 1 + CONTEXT_LINES;
    else spans.push([Math.max(0, index - CONTEXT_LINES), index + 1 + CONTEXT_LINES]);
  });
  return spans.map(([start, end]) => rows.slice(start, end));
}
