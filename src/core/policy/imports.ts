import { posix } from 'node:path';

export { isInstructionFile } from './instruction-file.ts';

// The `@path` grammar is part of the baseline's edition, so it is written out here and depends on no Markdown parser.
const FENCE = /^[ \t>]*(`{3,}|~{3,})(.*)$/;
const IMPORT = /(?<=^|[\s(*_>[])@((?:\\ |[^\s\\`]){1,1024})/g;
const TRAILING = '.,;:!?)]*_"\'>';

/** The lines outside fenced code. A fence that never closes hides nothing. */
function proseLines(text: string): string[] {
  const lines: string[] = [];
  let open: { marker: string; at: number } | undefined;
  for (const line of text.split(/\r\n?|\n/)) {
    const [, marker, after = ''] = FENCE.exec(line) ?? [];
    if (open && marker?.startsWith(open.marker) && after.trim() === '') {
      lines.length = open.at;
      open = undefined;
      continue;
    }
    if (!open && marker && !after.includes('`')) open = { marker, at: lines.length };
    lines.push(line);
  }
  return lines;
}

/** Drops each span between two runs of the same number of backticks. */
function withoutCodeSpans(line: string): string {
  const pieces = line.split(/(`+)/);
  const last = new Map(pieces.map((piece, index) => [piece, index]));
  let prose = '';
  for (let index = 0; index < pieces.length; index++) {
    const piece = pieces[index] ?? '';
    const opens = index % 2 === 1 && (last.get(piece) ?? 0) > index && !pieces[index - 1]?.endsWith('\\');
    if (opens) index = pieces.indexOf(piece, index + 1);
    prose += opens ? ' ' : piece;
  }
  return prose;
}

/** Each `@path` import in a text, as written and without trailing punctuation. */
export function writtenImports(text: string): Array<[written: string, trimmed: string]> {
  const found: Array<[string, string]> = [];
  for (const line of text.includes('@') ? proseLines(text) : []) {
    for (const [, word = ''] of line.includes('@') ? withoutCodeSpans(line).matchAll(IMPORT) : []) {
      const written = word.replaceAll('\\ ', ' ').replace(/#.*/, '');
      let end = written.length;
      while (end > 0 && TRAILING.includes(written.charAt(end - 1))) end--;
      found.push([written, written.slice(0, end)]);
    }
  }
  return found;
}

/** The path from the root of the repository that an import in `file` means. Null if it lies outside. */
export function importedPath(target: string, file: string): string | null {
  if (target === '' || /^(\/|~\/)/.test(target)) return null;
  const path = posix.join(posix.dirname(file), target);
  return /^\.\.?(\/|$)/.test(path) ? null : path;
}

/** Every path, from the root of the repository, that the `@path` imports in a file could mean. */
export function importsOf(text: string, file: string): string[] {
  return [
    ...new Set(
      writtenImports(text)
        .flat()
        .flatMap((target) => importedPath(target, file) ?? []),
    ),
  ];
}
