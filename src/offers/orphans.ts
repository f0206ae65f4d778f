import { isContentFault } from '../base/errors.ts';
import { readCheck, type StoredCheck } from '../clone/checks.ts';
import { readText } from '../clone/specs.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import { isCheckPath } from '../core/policy/layout.ts';
import type { BlobSource } from '../git/objects.ts';
import { sentencesIn } from '../reader/sentence.ts';

function unlessFaulty<T>(reading: Promise<T>): Promise<T | null> {
  return reading.catch((error: unknown) => {
    if (!isContentFault(error)) throw error;
    return null;
  });
}

/** The snapshot's checks, apart from those that cannot be read: `gate/policy-faults.ts` reports those. */
export async function soundChecks(blobs: BlobSource, snapshot: Snapshot): Promise<StoredCheck[]> {
  const checks = await Promise.all(
    [...snapshot.files.keys()].filter(isCheckPath).map((path) => unlessFaulty(readCheck(blobs, snapshot, path))),
  );
  return checks.filter((check) => check !== null);
}

/** The checks whose sentence is no longer in their source. They stay in force. A source that cannot be read has lost nothing. */
export async function findOrphans(blobs: BlobSource, snapshot: Snapshot): Promise<StoredCheck[]> {
  const checks = await soundChecks(blobs, snapshot);
  const holds = new Map<string, (sentence: string) => boolean>();
  for (const source of new Set(checks.map(({ check }) => check.source))) {
    const text = await unlessFaulty(readText(blobs, snapshot.tree, source).then((file) => file?.text ?? ''));
    holds.set(source, text === null ? () => true : sentencesIn(text));
  }
  return checks.filter(({ check }) => !holds.get(check.source)?.(check.rule));
}

export function describeOrphan({ path, check }: StoredCheck): string {
  return `${path} stays in force, though ${check.source} no longer has its sentence: "${check.rule}"`;
}
