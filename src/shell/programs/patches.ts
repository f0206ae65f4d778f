import { changeInPatch } from '../../base/text-change.ts';
import type { Call } from '../call.ts';
import { UNKNOWN } from '../marks.ts';

const HEADER =
  /^(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)|(?:rename|copy) to (.+)|rename from (.+)|diff --git \S+ b\/(.+)|--- ([^\t\n]+)(?:\t.*)?\n\+\+\+ ([^\t\n]+)(?:\t.*)?)$/gm;

const pathIn = (header: string): string =>
  header
    .trim()
    .replace(/^"(.*)"$/, '$1')
    .replace(/^[ab]\//, '');

/** Judges the writes of the patches in these files, or else of the one on standard input. */
export function applyPatch(call: Call, files: readonly string[]): void {
  const onDisk = (file: string): string =>
    call
      .paths(file)
      .map((path) => call.files.textOf(path) ?? '')
      .join('\n');
  const patches = files.map((file) => {
    const known = call.read(file);
    return known === UNKNOWN ? onDisk(file) : known;
  });
  const input = call.stdin === UNKNOWN && call.lastRead ? onDisk(call.lastRead) : call.stdin;
  for (const patch of files.length > 0 ? patches : [input ?? '']) {
    call.spendOn(patch);
    const headers = [...patch.matchAll(HEADER)];
    const written = new Set<string>();
    headers.forEach((header, index) => {
      const paths = header.slice(1).filter(Boolean).map(pathIn);
      for (const path of paths) if (!written.has(path)) call.write(path);
      for (const path of paths) written.add(path);
      const body = patch.slice(header.index + header[0].length, headers[index + 1]?.index);
      call.judgeText(paths.at(-1) ?? '', changeInPatch(body.split('\n')));
    });
  }
}
