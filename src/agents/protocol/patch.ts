export interface PatchedPath {
  kind: 'write' | 'delete';
  path: string;
}

// Header lines are trimmed by some readers, so an indented one counts too.
const HEADER = /^[^\S\n]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/i;

/** Every path that an `apply_patch` envelope touches. A move removes one path and writes another. */
export function patchedPaths(patch: string): PatchedPath[] {
  const found: PatchedPath[] = [];
  for (const line of patch.split('\n')) {
    const [, header, path] = (line.includes('*** ') && HEADER.exec(line.replace(/[\r\u2028\u2029]/g, ''))) || [];
    if (!header || !path?.trim()) continue;
    const moved = /^move/i.test(header) && found.at(-1);
    if (moved) moved.kind = 'delete';
    found.push({ kind: /^delete/i.test(header) ? 'delete' : 'write', path: path.trim() });
  }
  return found;
}
