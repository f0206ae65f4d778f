// Derives the edits that a format 2 statement carries. It also runs in a browser.
import { diffArrays } from 'diff';
import { interner, isBlank, isDocument, type Line, placesOf, readDocument } from '../core/approval/document.ts';
import { leadsExactly } from '../core/approval/placing.ts';
import type { Body, Change, Edit } from '../core/approval/statement.ts';
import { redactSecrets } from '../secrets/redact.ts';

// A change past one of these is a rewrite, which would not merge anyway.
const MAX_CHANGED_LINES = 600;
const MAX_ANCHOR_LINES = 20;
const MAX_BODY_CHARACTERS = 200_000;

const isAnchor = (run: readonly Line[], lines: readonly Line[]): boolean =>
  !run.every(isBlank) && placesOf(run, lines).length === 1;

/** The shortest of the runs that is in the file once, and is not blank. Empty if none is. */
function grow(lines: readonly Line[], runOf: (length: number) => Line[]): Line[] {
  for (let length = 1; length <= MAX_ANCHOR_LINES; length++) if (isAnchor(runOf(length), lines)) return runOf(length);
  return [];
}

function anchored(lines: readonly Line[], start: number, { remove, add }: Pick<Edit, 'remove' | 'add'>): Edit {
  if (isAnchor(remove, lines)) return { above: [], remove, add, below: [] };
  const end = start + remove.length;
  const above = grow(lines, (length) => lines.slice(Math.max(0, start - length), start));
  return { above, remove, add, below: grow(lines, (length) => lines.slice(end, end + length)) };
}

function editsBetween(old: Line[], fresh: Line[]): Edit[] | null {
  const parts = diffArrays(old, fresh, { maxEditLength: MAX_CHANGED_LINES });
  if (!parts) return null;
  const hunks = new Map<number, Pick<Edit, 'remove' | 'add'>>();
  let [start, at] = [0, 0];
  for (const { value, added, removed } of parts) {
    if (!added) at += value.length;
    if (!added && !removed) start = at;
    else {
      const hunk = hunks.get(start) ?? { remove: [], add: [] };
      hunks.set(start, hunk);
      (added ? hunk.add : hunk.remove).push(...value);
    }
  }
  return [...hunks].map(([place, hunk]) => anchored(old, place, hunk));
}

/** A statement is kept for good, so it must not keep a secret that the change takes out. */
function holdsSecret({ front, edits }: Body): boolean {
  const lines = edits.flatMap(({ above, remove, add, below }) => [...above, ...remove, ...add, ...below]);
  const text = [front, ...lines.map(({ text }) => text), ...new Set(lines.map(({ under }) => under))].join('\n');
  return redactSecrets(text).patterns.length > 0;
}

/** The `body` of a change between two contents. Undefined if the change cannot merge, and is signed only as a whole. */
export function deriveBody({ path, from, to }: Change, before: Uint8Array, after: Uint8Array): Body | undefined {
  if (!isDocument(path, from, to)) return undefined;
  const [old, fresh] = [readDocument(before), readDocument(after)];
  if (!old || !fresh) return undefined;
  const intern = interner();
  const edits = editsBetween(old.lines.map(intern), fresh.lines.map(intern));
  if (!edits?.length) return undefined;
  const newline = old.endsInNewline === fresh.endsInNewline ? null : fresh.endsInNewline;
  const body = { front: old.front, newline, edits };
  const isSmall = JSON.stringify(body).length <= MAX_BODY_CHARACTERS;
  return isSmall && leadsExactly(body, old, fresh) && !holdsSecret(body) ? body : undefined;
}

/** For a co-signer: true if a change has no body, or one that says just what the two contents do. */
export function hasTrueBody({ body }: Change, before: Uint8Array, after: Uint8Array): boolean {
  return !body || leadsExactly(body, readDocument(before), readDocument(after));
}
