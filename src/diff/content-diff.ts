// One file's diff, from its two contents. The terminal and the review page both show this.

import type { RuleChange } from '../core/approval/snapshot.ts';
import { isCheckPath } from '../core/policy/layout.ts';
import { MODE } from '../git/tree.ts';
import { type Callout, hiddenCallouts, ruleCallouts, type Side } from './callouts.ts';
import { checkCallouts } from './check-callouts.ts';
import { compareLines, groupRows, pairLines, type Row } from './lines.ts';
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

/** What stands for a submodule's content. */
export const submoduleText = (commit: string): Buffer => Buffer.from(`Subproject commit ${commit}\n`);

/** What a file's modes say that its lines don't. A side that has no file has no mode. */
export function modeNotes(from: string | undefined, to: string | undefined): string[] {
  if (from && to && from !== to) return [`was ${NOUNS[from]}, and becomes ${NOUNS[to]}`];
  return to && to !== MODE.file && (!from || to === MODE.link) ? [`is ${NOUNS[to]}`] : [];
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
  const taken =
    isCheckPath(diff.path) && diff.kind !== 'added'
      ? checkCallouts(before, diff.kind === 'deleted' ? null : after)
      : ruleCallouts(rows, before, after);
  return {
    ...diff,
    added: rows.filter(({ from }) => from === null).length,
    removed: rows.filter(({ to }) => to === null).length,
    hunks: groupRows(rows).map((group) => hunkOf(group, before, after)),
    notes: [...diff.notes, ...notes.filter((note) => note !== false)],
    callouts: [
      ...diff.callouts,
      ...taken,
      ...hiddenCallouts(rows, after),
      ...(after.encoding === 'UTF-16' ? [wide] : []),
    ],
  };
}

export interface Contents {
  /** Null where there is no file. */
  old: Buffer | null;
  fresh: Buffer | null;
  /** The new rule state. */
  state: string | null;
  /** Agents read the file as text, so it is never taken for binary. */
  isRead: boolean;
}

/** Adds the lines and their call-outs to a diff that has none yet. */
export function diffContents(diff: FileDiff, contents: Contents): FileDiff {
  const [{ path, callouts }, { state, isRead }] = [diff, contents];
  const [old, fresh] = [contents.old ?? Buffer.alloc(0), contents.fresh ?? Buffer.alloc(0)];
  const hiddenAs = (bytes: Buffer): FileDiff['omitted'] =>
    bytes.length > MAX_DIFF_BYTES ? 'too-large' : !isRead && isBinary(bytes) ? 'binary' : null;
  const omitted = hiddenAs(fresh) ?? (contents.fresh ? null : hiddenAs(old));
  if (!omitted) {
    if (!hiddenAs(old)) return showText(diff, sideOf(old, path), sideOf(fresh, path));
    callouts.push({ code: 'not-shown', message: `replaces ${old.length} bytes that cannot be shown` });
    return showText(diff, sideOf(Buffer.alloc(0), path), sideOf(fresh, path));
  }
  const what = omitted === 'binary' ? 'binary' : 'too large to show';
  const digest = state ? `, with the SHA-256 ${state.slice(7)}` : '';
  callouts.push({ code: 'not-shown', message: `is ${what}: ${old.length} bytes become ${fresh.length}${digest}` });
  return { ...diff, omitted };
}
