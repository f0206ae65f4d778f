// The verifier that the default branch pins judges the change that replaces it. So the pin lands first, then the settings.
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { isScalar, parseDocument } from 'yaml';
import { shellQuote } from '../base/text.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import type { BlobSource } from '../git/objects.ts';
import { forgeWithOldVerifier } from './ci/pinned-verifier.ts';
import type { WorkTreeEdits } from './edit/file-edits.ts';
import { JsonFile } from './edit/json-file.ts';
import { appendLines, parseYaml } from './edit/text-edits.ts';

export const PIN_FIRST =
  'This is the first half of an upgrade. Once it is on the default branch, fetch that and run `ruleseal init` again, for version 2 of the settings.';
export const SETTINGS_NOW =
  'This moves the settings to version 2. If a server verifies pushes, install its hook again first, from this release.';

const OLD_HOOKS_HINT = '# Hooks that say "version must be 1" are from an older ruleseal: install this release.';

/** `specifier` is null in a project whose own install attaches the hooks. */
export function teammatesFirst(specifier: string | null): string {
  const how = specifier
    ? `runs, at the top of their clone: npx ${shellQuote(specifier)} install`
    : "installs the project's dependencies again.";
  return `Older hooks stop every commit and tool call under version 2. Before that lands, each teammate pulls the first half and ${how}`;
}

/** Where the value of a top-level key is written. */
function rangeOf(text: string, path: string, key: string): [start: number, end: number] | undefined {
  if (path.endsWith('.json')) {
    const root = parseTree(text.replace(/^\uFEFF/, ' '));
    const node = root && findNodeAtLocation(root, [key]);
    return node && [node.offset, node.offset + node.length];
  }
  const node = parseDocument(text).get(key, true);
  return isScalar(node) && node.range ? [node.range[0], node.range[1]] : undefined;
}

/** Gives a top-level key of the config a number or a plain word, and leaves every other byte as it was. */
export function planSetting(draft: WorkTreeEdits, path: string, key: string, value: string | number): void {
  const text = draft.read(path) ?? '';
  const [range, isJson] = [rangeOf(text, path, key), path.endsWith('.json')];
  if (range)
    draft.write(path, text.slice(0, range[0]) + (isJson ? JSON.stringify(value) : value) + text.slice(range[1]));
  else if (isJson) {
    const file = new JsonFile(path, text);
    file.add([key], value);
    draft.write(path, file.content);
  } else {
    parseYaml(text, path);
    draft.write(path, appendLines(text, [`${key}: ${value}`]));
  }
}

/** The hooks of release 0.1 only name the line of `version`, so the way out is written above it. */
export function planVersion2(draft: WorkTreeEdits, path: string): void {
  for (const key of ['version', 'baseline']) planSetting(draft, path, key, 2);
  if (path.endsWith('.json')) return;
  draft.write(path, (draft.read(path) ?? '').replace(/^version:.*(\r?\n)/m, `${OLD_HOOKS_HINT}$1$&`));
}

/** True once the default branch has a verifier that knows version 2, and `manifest` there names `specifier`. */
export async function hasPinLanded(
  blobs: BlobSource,
  landed: Snapshot | undefined,
  dependency: { manifest: string; specifier: string } | null,
): Promise<boolean> {
  if (!landed?.policy || (await forgeWithOldVerifier(blobs, landed))) return false;
  if (!dependency) return true;
  const entry = await landed.tree.file(dependency.manifest);
  return entry !== null && (await blobs.blob(entry.oid, dependency.manifest)).includes(dependency.specifier);
}
