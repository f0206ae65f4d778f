import { createHash } from 'node:crypto';

export const sha256 = (text) => createHash('sha256').update(text).digest('hex');

/** The problems of the step between two sets of files. `core` has `SnapshotReader`, `Tree` and `checkStep`. */
export async function problemsBetween({ SnapshotReader, Tree, checkStep }, before, after) {
  const blobs = new Map([before, after].flatMap(Object.values).map((text) => [sha256(text), text]));
  const reader = new SnapshotReader({ blob: async (oid) => Buffer.from(blobs.get(oid)) });
  const snapshot = async (files) =>
    reader.read(
      await Tree.empty.with(Object.entries(files).map(([path, text]) => [path, { mode: '100644', oid: sha256(text) }])),
    );
  return (await checkStep(reader, await snapshot(before), await snapshot(after))).problems;
}
