import { changeInPatch } from '../../base/text-change.ts';
import type { PathAction } from '../../guard/actions.ts';

// Header lines are trimmed by some readers, so an indented one counts too.
const HEADER = /^[^\S\n]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/i;

/** Every path that an `apply_patch` envelope touches. A move removes one path and writes another. */
export function patchedPaths(patch: string): PathAction[] {
  const lines = patch.split('\n');
  const headers = lines.flatMap((line, at) => {
    const [, verb, path] = (line.includes('*** ') && HEADER.exec(line.replace(/[\r\u2028\u2029]/g, ''))) || [];
    return verb && path?.trim() ? [{ verb: verb.toLowerCase(), path: path.trim(), at }] : [];
  });
  return headers.map(({ verb, path, at }, index) => {
    const next = headers[index + 1];
    if (verb === 'delete file' || next?.verb === 'move to') return { kind: 'delete', path };
    const changes = () => {
      const change = changeInPatch(lines.slice(at + 1, next?.at));
      return [verb === 'add file' ? { text: change.text } : change];
    };
    return { kind: 'write', path, changes };
  });
}
