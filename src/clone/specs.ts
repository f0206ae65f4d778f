import { RulesealError } from '../base/errors.ts';
import { decodeText } from '../base/text.ts';
import { parseCases, type RecordedCase } from '../boundaries/cases.ts';
import type { Boundaries } from '../boundaries/rule.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import { DEFAULTS } from '../core/policy/config/defaults.ts';
import { foldName } from '../core/policy/fold.ts';
import { CASES_PATH } from '../core/policy/layout.ts';
import { decodePath } from '../git/names.ts';
import type { BlobSource } from '../git/objects.ts';
import { type Entry, type FileEntry, isRegularFile, MODE, Tree } from '../git/tree.ts';

export const MAX_SPEC_BYTES = 1024 * 1024;
const MAX_LINK_HOPS = 40;

/** A text file of a tree. */
export interface TextFile {
  /** The names that lead to it, as the config spells them. */
  names: string[];
  /** Where its content is, behind any links. */
  path: string;
  entry: FileEntry;
  bytes: Buffer;
  /** Decoded, with `\n` for every line ending. */
  text: string;
}

/** The names of the snapshot's spec files. Throws if its policy is broken. */
export function specNames({ policy, fault }: Snapshot): string[] {
  if (fault) throw fault;
  return (policy?.config ?? DEFAULTS).spec;
}

/** The entry of that name, or else the one that a file system which ignores case would open. */
async function entryNamed(folder: Tree, name: string): Promise<[string, Entry] | undefined> {
  const entries = await folder.entries();
  const exact = entries.get(name);
  return exact ? [name, exact] : [...entries].find(([other]) => foldName(other) === foldName(name));
}

/** Follows a path through the tree's links. Null if nothing is there; a file that is out of reach throws. */
async function resolve(
  blobs: BlobSource,
  root: Tree,
  name: string,
): Promise<{ path: string; entry: FileEntry } | null> {
  const unreadable = (cause: string): RulesealError =>
    new RulesealError('config', `${name} cannot be read: ${cause}.`, 'Make it a file of this repository.');
  const trail: Array<[string, Tree]> = [];
  const ahead = name.split('/');
  let hops = 0;
  let named = false;
  for (let next = ahead.shift(); next !== undefined; next = ahead.shift()) {
    if (next === '' || next === '.') continue;
    if (next === '..') {
      if (!trail.pop()) throw unreadable('it is a link that leaves the repository');
      continue;
    }
    const [spelled, entry] = (await entryNamed(trail.at(-1)?.[1] ?? root, next)) ?? [next, null];
    const path = [...trail.map(([folder]) => folder), spelled].join('/');
    if (entry instanceof Tree) trail.push([spelled, entry]);
    else if (entry?.mode === MODE.submodule) throw unreadable(`${path} is a submodule`);
    else if (entry?.mode === MODE.link) {
      const target = decodePath(await blobs.blob(entry.oid, path, 4096));
      if (target.startsWith('/')) throw unreadable('it is a link that leaves the repository');
      if (++hops > MAX_LINK_HOPS) throw unreadable('its links form a loop');
      named ||= ahead.length === 0;
      ahead.unshift(...target.split('/'));
    } else if (isRegularFile(entry) && ahead.length === 0) return { path, entry };
    else if (named) throw unreadable(`it is a link to ${path}, which is not committed`);
    else return null;
  }
  throw unreadable('it is a folder');
}

/** A file of the tree as text, behind any links; null if it is absent. */
export async function readText(blobs: BlobSource, tree: Tree, name: string): Promise<TextFile | null> {
  const found = await resolve(blobs, tree, name);
  if (!found) return null;
  const bytes = await blobs.blob(found.entry.oid, found.path, MAX_SPEC_BYTES);
  const text = decodeText(bytes, found.path);
  if (text.includes('\0') || text.startsWith('version https://git-lfs'))
    throw new RulesealError('format', `${found.path} is not committed as text.`, 'Commit it as plain UTF-8.');
  return { names: [name], ...found, bytes, text };
}

/** The snapshot's spec files, each once, in the config's order. One that is absent is left out; any other fault throws. */
export async function readSpecs(blobs: BlobSource, snapshot: Snapshot): Promise<TextFile[]> {
  const specs = new Map<string, TextFile>();
  for (const name of specNames(snapshot)) {
    const spec = await readText(blobs, snapshot.tree, name);
    if (spec) specs.set(spec.path, { ...spec, names: [...(specs.get(spec.path)?.names ?? []), name] });
  }
  return [...specs.values()];
}

/** The rules of these spec files. The Markdown parser is loaded only if one of them could hold any. */
export async function boundariesOf(specs: ReadonlyArray<Pick<TextFile, 'path' | 'text'>>): Promise<Boundaries> {
  if (!specs.some(({ text }) => /boundaries/i.test(text))) return { rules: [], unclassified: [] };
  const { parseBoundaries } = await import('../boundaries/parse.ts');
  const parsed = specs.map(({ path, text }) => parseBoundaries(text, path));
  return { rules: parsed.flatMap(({ rules }) => rules), unclassified: parsed.flatMap((spec) => spec.unclassified) };
}

/** The rules of the snapshot's spec files. Throws if the policy or a spec cannot be read. */
export async function readBoundaries(blobs: BlobSource, snapshot: Snapshot): Promise<Boundaries> {
  return boundariesOf(await readSpecs(blobs, snapshot));
}

/** The snapshot's recorded cases, and the file that holds them, if there is one. */
export async function readCases(
  blobs: BlobSource,
  { tree }: Snapshot,
): Promise<{ file: TextFile | null; cases: RecordedCase[] }> {
  const file = await readText(blobs, tree, CASES_PATH);
  return { file, cases: parseCases(file?.text ?? '') };
}
