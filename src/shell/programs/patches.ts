import type { Call } from '../call.ts';
import { UNKNOWN } from '../marks.ts';

const HEADER =
  /^(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)|(?:rename|copy) to (.+)|rename from (.+)|diff --git \S+ b\/(.+)|--- ([^\t\n]+)(?:\t.*)?\n\+\+\+ ([^\t\n]+)(?:\t.*)?)$/gm;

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
    const paths = [...patch.matchAll(HEADER)].flatMap((match) => match.slice(1).filter(Boolean));
    for (const path of new Set(paths))
      call.write(
        path
          .trim()
          .replace(/^"(.*)"$/, '$1')
          .replace(/^[ab]\//, ''),
      );
  }
}
