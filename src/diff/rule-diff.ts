import { visible } from '../base/text.ts';
import { type RuleChange, ruleChanges, type Snapshot } from '../core/approval/snapshot.ts';
import { isInstructionFile } from '../core/policy/imports.ts';
import type { BlobSource } from '../git/objects.ts';
import { type FileEntry, MODE, sameEntry } from '../git/tree.ts';
import { type Callout, type Side, textCallouts } from './callouts.ts';
import { compareLines, groupRows, pairLines, type Row } from './lines.ts';
import { policyCallouts } from './policy-callouts.ts';
import { commentRanges, isBinary, readText, type Span, spansOf } from './text.ts';

export type { Callout, Span };

/** A larger file is described, not shown. */
export const MAX_DIFF_BYTES = 2 * 1024 * 1024;

export interface DiffLine {
  kind: 'context' | 'added' | 'removed';
  /** Its number in the new file; for a removed line, in the old one. */
  number: number;
  spans: Span[];
  /** It is the last line, and has no line break. */
  noNewline: boolean;
}

export interface Hunk {
  /** `@@ -1,3 +1,4 @@` */
  header: string;
  lines: DiffLine[];
}

/** One path's rule change, as its approver sees it. Everything but `path` is safe to print as it is. */
export interface FileDiff {
  path: string;
  kind: RuleChange['kind'];
  /** Numbers of lines. */
  added: number;
  removed: number;
  /** Why the content is not in `hunks`; null when it is. */
  omitted: 'binary' | 'too-large' | null;
  hunks: Hunk[];
  /** Facts that the lines don't show: a new mode, other line endings. */
  notes: string[];
  callouts: Callout[];
}

const NOUNS: Record<string, string> = {
  [MODE.file]: 'a plain file',
  [MODE.executable]: 'an executable file',
  [MODE.link]: 'a symbolic link',
  [MODE.submodule]: 'a submodule',
};

async function contentOf(entry: FileEntry | undefined, path: string, blobs: BlobSource): Promise<Buffer> {
  if (!entry) return Buffer.alloc(0);
  if (entry.mode === MODE.submodule) return Buffer.from(`Subproject commit ${entry.oid}\n`);
  return blobs.blob(entry.oid, path);
}

function sideOf(bytes: Buffer, path: string): Side {
  const text = readText(bytes);
  const isCode = /\.(?:[cm]?[jt]sx?|py|sh|json[cl]?|ya?ml|toml)$/i.test(path);
  return { ...text, comments: isCode ? [] : commentRanges(text.lines) };
}

function hunkOf(rows: readonly Row[], before: Side, after: Side): Hunk {
  const range = (indexes: Array<number | null>): string => {
    const present = indexes.filter((index) => index !== null);
    return `${(present[0] ?? -1) + 1},${present.length}`;
  };
  const lines = rows.map(({ from, to, changed }): DiffLine => {
    const [side, index] = to === null ? [before, from ?? 0] : [after, to];
    return {
      kind: to === null ? 'removed' : from === null ? 'added' : 'context',
      number: index + 1,
      spans: spansOf(side.lines[index] ?? '', changed, side.comments[index] ?? []),
      noNewline: !side.endsInNewline && index === side.lines.length - 1,
    };
  });
  return { header: `@@ -${range(rows.map(({ from }) => from))} +${range(rows.map(({ to }) => to))} @@`, lines };
}

function showText(diff: FileDiff, before: Side, after: Side): FileDiff {
  const rows = compareLines(before, after);
  pairLines(rows, before, after);
  const edited = before.lines.length > 0 && after.lines.length > 0;
  const notes = [
    edited && before.lineEnding !== after.lineEnding && `line endings change to ${after.lineEnding}`,
    edited && before.encoding !== after.encoding && `the encoding changes to ${after.encoding}`,
  ];
  const wide: Callout = {
    code: 'not-shown',
    message: 'is UTF-16: a program that expects UTF-8 reads other text in it',
  };
  return {
    ...diff,
    added: rows.filter(({ from }) => from === null).length,
    removed: rows.filter(({ to }) => to === null).length,
    hunks: groupRows(rows).map((group) => hunkOf(group, before, after)),
    notes: [...diff.notes, ...notes.filter((note) => note !== false)],
    callouts: [...diff.callouts, ...textCallouts(rows, before, after), ...(after.encoding === 'UTF-16' ? [wide] : [])],
  };
}

async function diffFile(before: Snapshot, after: Snapshot, change: RuleChange, blobs: BlobSource): Promise<FileDiff> {
  const { path, kind, protection } = change;
  const from = before.files.get(path)?.entry;
  const unprotected = kind === 'unprotected' ? await after.tree.file(path) : null;
  const to = after.files.get(path)?.entry ?? unprotected ?? undefined;
  const callouts = await policyCallouts(path, before, after, blobs);
  const diff: FileDiff = { path, kind, added: 0, removed: 0, omitted: null, hunks: [], notes: [], callouts };
  if (kind === 'unprotected') {
    callouts.push({ code: 'unprotected', message: 'is no longer protected: anyone can then change it' });
    if (sameEntry(from, to)) return diff;
  }
  if (from && to && from.mode !== to.mode) diff.notes.push(`was ${NOUNS[from.mode]}, and becomes ${NOUNS[to.mode]}`);
  else if (to && to.mode !== MODE.file && (!from || to.mode === MODE.link)) diff.notes.push(`is ${NOUNS[to.mode]}`);
  if (!from && protection.kind === 'reached') diff.notes.push(`is reached from ${visible(protection.by)}`);
  if (after.policy?.paths.protectionOf(path)?.isPartial)
    diff.notes.push('only its agent settings are signed, and shown');
  if (kind === 'mode') return diff;

  const [old, fresh] = await Promise.all([contentOf(from, path, blobs), contentOf(to, path, blobs)]);
  // Agents read an instruction file or an import as text, whatever else is in it.
  const isRead = isInstructionFile(path) || (protection.kind === 'reached' && isInstructionFile(protection.by));
  const hiddenAs = (bytes: Buffer): FileDiff['omitted'] =>
    bytes.length > MAX_DIFF_BYTES ? 'too-large' : !isRead && isBinary(bytes) ? 'binary' : null;
  const omitted = hiddenAs(fresh) ?? (to ? null : hiddenAs(old));
  if (!omitted) {
    if (!hiddenAs(old)) return showText(diff, sideOf(old, path), sideOf(fresh, path));
    callouts.push({ code: 'not-shown', message: `replaces ${old.length} bytes that cannot be shown` });
    return showText(diff, sideOf(Buffer.alloc(0), path), sideOf(fresh, path));
  }
  const what = omitted === 'binary' ? 'binary' : 'too large to show';
  const digest = change.to ? `, with the SHA-256 ${change.to.slice(7)}` : '';
  callouts.push({ code: 'not-shown', message: `is ${what}: ${old.length} bytes become ${fresh.length}${digest}` });
  return { ...diff, omitted };
}

/**
 * The diff from each `from` blob to its `to` blob. No git setting or attribute has a say in it. `changes` picks some of
 * the differences between the two snapshots; the default is all of them.
 */
export async function diffRules(
  before: Snapshot,
  after: Snapshot,
  blobs: BlobSource,
  changes?: readonly RuleChange[],
): Promise<FileDiff[]> {
  const diffs: FileDiff[] = [];
  for (const change of changes ?? (await ruleChanges(before, after)))
    diffs.push(await diffFile(before, after, change, blobs));
  return diffs;
}

const MARKS = { context: ' ', added: '+', removed: '-' } as const;

/** A line as in a unified diff. */
function plainLine({ kind, spans }: DiffLine): string {
  return MARKS[kind] + spans.map(({ text }) => text).join('');
}

/** The hunks as the lines of a unified diff, with no colour: for Markdown and JSON. */
export function plainDiff({ hunks }: FileDiff): string[] {
  return hunks.flatMap(({ header, lines }) => [
    header,
    ...lines.flatMap((line) => [plainLine(line), ...(line.noNewline ? ['\\ No newline at end of file'] : [])]),
  ]);
}
