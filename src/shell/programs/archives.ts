import type { Call } from '../call.ts';
import { derivedFrom, ENCODED, REMOTE, UNKNOWN } from '../marks.ts';
import { Options } from '../options.ts';
import { readWhole } from './copies.ts';
import type { Programs } from './table.ts';

const TAR_OPTIONS = `-f= -C= -T= -X= -I= --file= --directory= --exclude= --files-from= --extract --create --remove-files
  --to-stdout --to-command= --strip-components= --transform=`;

/** An archive's content is not looked into: only the folder and the members that are named count. */
function extract(call: Call, folder: string, members: readonly string[]): void {
  for (const member of [UNKNOWN, ...members]) call.touch('write', `${folder}/${member}`);
}

function tar(call: Call): string {
  const [first = '', ...rest] = call.args;
  // In the old style, `tar czf out.tgz`, the values follow in the order of their letters.
  const letters = first.startsWith('-')
    ? [first]
    : [...first.slice(0, 20)].flatMap((letter) => [
        `-${letter}`,
        ...('fCTX'.includes(letter) ? rest.splice(0, 1) : []),
      ]);
  const options = new Options([...letters, ...rest], TAR_OPTIONS);
  const archive = options.value('-f', '--file') ?? '-';
  const folder = options.value('-C', '--directory') ?? '.';
  for (const command of options.values('--to-command', '-I')) call.script(command);
  if (options.has('-c', '-r', '-u', '--create')) {
    const there = call.within({ cwd: folder });
    for (const member of options.operands) {
      readWhole(there, member);
      if (options.has('--remove-files')) there.remove(member, true);
    }
    call.write(archive);
    return UNKNOWN;
  }
  const content = call.read(archive);
  if (options.has('-x', '--extract') && !options.has('-O', '--to-stdout')) extract(call, folder, options.operands);
  return derivedFrom(content);
}

export const ARCHIVERS: Programs = {
  'tar bsdtar': tar,
  'zip 7z 7za'(call) {
    const [named = [], excluded] = [call.args, call.args.indexOf('-x')];
    const options = new Options(excluded < 0 ? named : named.slice(0, excluded), '-P=');
    if (call.name !== 'zip' && options.operands.shift() !== 'a') return;
    const [archive, ...members] = options.operands;
    call.write(archive);
    for (const member of members) {
      readWhole(call, member);
      if (options.has('-m')) call.remove(member, true);
    }
  },
  unzip(call) {
    const options = new Options(call.args, '-d= -x= -P=');
    const [archive = '-', ...members] = options.operands;
    const content = call.read(archive);
    if (!options.has('-l', '-p', '-t', '-v', '-Z', '-c')) extract(call, options.value('-d') ?? '.', members);
    return derivedFrom(content);
  },
  'gzip gunzip bzip2 bunzip2 xz unxz zstd'(call) {
    const options = new Options(call.args, '-S= -o= --stdout --keep --decompress');
    const unpacks = call.name.includes('un') || options.has('-d', '--decompress');
    const inPlace = !options.has('-c', '--stdout', '-t', '-l');
    const input = options.operands.map((file) => call.read(file)).join('') || call.stdin;
    for (const file of inPlace ? options.operands : []) {
      call.write(options.value('-o') ?? (unpacks ? file.replace(/\.\w+$/, '') : `${file}.gz`), derivedFrom(input));
      if (!options.has('-k', '--keep') && call.name !== 'zstd') call.touch('delete', file);
    }
    return input?.includes(REMOTE) ? REMOTE : unpacks ? ENCODED : UNKNOWN;
  },
};
