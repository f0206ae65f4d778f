// Puts signed edits into another version of their file. docs/formats.md specifies it.
import { MAX_PLACED_LINES } from '../policy/limits.ts';
import { firstDifference, quote } from './difference.ts';
import { type Document, interner, isBlank, type Line, placesOf } from './document.ts';
import type { Body, Edit } from './statement.ts';

/** Why the body at `index` cannot be placed, as a clause; or the document with all of them in it. */
export type Placed = { index: number; cause: string } | { result: Document };

const sizeOf = ({ above, remove, add, below }: Edit): number =>
  above.length + remove.length + add.length + below.length;

/** Where the lines that an edit removes start, if they and its anchors are there exactly once. */
function exactPlace({ above, remove, below }: Edit, lines: readonly Line[]): number | undefined {
  const [place, second] = placesOf([...above, ...remove, ...below], lines);
  return place === undefined || second !== undefined ? undefined : place + above.length;
}

/**
 * Where an addition goes: between its anchors, or next to the one that is left. Others may have added lines between
 * them. It passes those that come before it in the wanted file, as long as they are in its own scope.
 */
function additionPlace({ above, add, below }: Edit, lines: readonly Line[], wanted: Wanted): number | undefined {
  const [tops, bottoms] = [placesOf(above, lines), placesOf(below, lines)];
  const [top, end] = [tops[0], bottoms[0]];
  if (tops.length > 1 || bottoms.length > 1) return undefined;
  if (top === undefined) return end;
  const start = top + above.length;
  if (end === undefined) return start;
  if (end < start) return undefined;

  const lead = add.findIndex((line) => !isBlank(line));
  const first = add[lead];
  const goal = first && wanted.places.get(first);
  if (!first || goal === undefined) return start;
  let place = start;
  for (const [offset, line] of lines.slice(start, end).entries()) {
    if (isBlank(line)) continue;
    if (!line.under.startsWith(first.under) || (wanted.places.get(line) ?? -1) >= goal) break;
    place = start + offset + 1;
  }
  const isBlankAt = (list: readonly Line[], at: number): boolean => list[at] !== undefined && isBlank(list[at]);
  for (let at = goal - lead - 1; place < end && isBlankAt(lines, place) && isBlankAt(wanted.lines, at); at--) place++;
  return place;
}

interface Wanted {
  lines: readonly Line[];
  /** Where each line first stands. */
  places: ReadonlyMap<Line, number>;
}

/** All edits of one body are placed on the same lines, in their order and apart. Gives the first that cannot be. */
function withEdits(
  lines: readonly Line[],
  edits: readonly Edit[],
  placeOf: (edit: Edit) => number | undefined,
): Line[] | Edit {
  const pieces: Array<readonly Line[]> = [];
  let done = 0;
  for (const edit of edits) {
    const place = placeOf(edit);
    if (place === undefined || place < done) return edit;
    pieces.push(lines.slice(done, place), edit.add);
    done = place + edit.remove.length;
  }
  return ([] as Line[]).concat(...pieces, lines.slice(done));
}

/**
 * Places the bodies on `start`, one after the other. `wanted` only chooses among the places that an addition may take:
 * the caller compares it with the result. With `exactly`, each edit must fit with both its anchors, as in its own file.
 */
export function placeBodies(start: Document, bodies: readonly Body[], wanted: Document, exactly = false): Placed {
  const intern = interner();
  const goal = wanted.lines.map(intern);
  const guide = { lines: goal, places: new Map(goal.map((line, index) => [line, index] as const).reverse()) };
  let { endsInNewline } = start;
  let lines = start.lines.map(intern);
  let size = 0;
  for (const [index, body] of bodies.entries()) {
    if (body.front !== start.front) return { index, cause: 'its front matter has changed' };
    size += body.edits.reduce((sum, edit) => sum + sizeOf(edit), 0);
    if (size > MAX_PLACED_LINES) return { index, cause: `no more than ${MAX_PLACED_LINES} lines of edits are merged` };
    const edits = body.edits.map(({ above, remove, add, below }) => ({
      above: above.map(intern),
      remove: remove.map(intern),
      add: add.map(intern),
      below: below.map(intern),
    }));
    const next = withEdits(lines, edits, (edit) => {
      if (edit.remove.length > 0) return exactPlace(edit, lines);
      return exactly && exactPlace(edit, lines) === undefined ? undefined : additionPlace(edit, lines, guide);
    });
    if (!Array.isArray(next)) {
      const shown = [...next.remove, ...next.add].find((line) => !isBlank(line));
      return { index, cause: `its edit of ${shown ? quote(shown) : 'a blank line'} no longer has exactly one place` };
    }
    lines = next;
    endsInNewline = body.newline ?? endsInNewline;
  }
  return { result: { ...start, endsInNewline, lines } };
}

/** True if the body's edits, each exactly in its place, turn the one file into the other. A co-signer checks this. */
export function leadsExactly(body: Body, from: Document | null, to: Document | null): boolean {
  if (!from || !to) return false;
  const placed = placeBodies(from, [body], to, true);
  return 'result' in placed && firstDifference(placed.result, to) === null;
}
