import { visible } from '../base/text.ts';
import { type RuleChange, ruleChanges, type Snapshot } from '../core/approval/snapshot.ts';
import { isInstructionFile } from '../core/policy/imports.ts';
import type { BlobSource } from '../git/objects.ts';
import { type FileEntry, MODE, sameEntry } from '../git/tree.ts';
import { type DiffLine, diffContents, type FileDiff, modeNotes, submoduleText } from './content-diff.ts';
import { policyCallouts } from './policy-callouts.ts';

export { type Callout, type DiffLine, type FileDiff, type Hunk, MAX_DIFF_BYTES, type Span } from './content-diff.ts';

async function contentOf(entry: FileEntry | undefined, path: string, blobs: BlobSource): Promise<Buffer | null> {
  if (!entry) return null;
  if (entry.mode === MODE.submodule) return submoduleText(entry.oid);
  return blobs.blob(entry.oid, path);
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
  diff.notes.push(...modeNotes(from?.mode, to?.mode));
  if (!from && protection.kind === 'reached') diff.notes.push(`is reached from ${visible(protection.by)}`);
  if (after.policy?.paths.protectionOf(path)?.isPartial)
    diff.notes.push('only its agent settings are signed, and shown');
  if (kind === 'mode') return diff;

  const [old, fresh] = await Promise.all([contentOf(from, path, blobs), contentOf(to, path, blobs)]);
  // Agents read an instruction file or an import as text, whatever else is in it.
  const isRead = isInstructionFile(path) || (protection.kind === 'reached' && isInstructionFile(protection.by));
  return diffContents(diff, { old, fresh, state: change.to, isRead });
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
