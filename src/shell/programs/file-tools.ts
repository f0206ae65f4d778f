import { posix } from 'node:path';
import type { Call } from '../call.ts';
import { EVERY, STAR, UNKNOWN } from '../marks.ts';
import { Options, splitAssignment } from '../options.ts';
import { folderEmptiedBy, isVital, namesAllEntries } from '../vital-folders.ts';
import { landings, place, readWhole } from './copies.ts';
import { waiverForCopy } from './env-files.ts';
import type { Programs } from './table.ts';

const TARGET_OPTIONS = '-t= -S= --target-directory= --suffix= --no-target-directory --symbolic --link --no-clobber';

/** The sources of cp, mv, ln or install, each with where it lands. */
function transfers(call: Call, options: Options): Array<[source: string, target: string]> {
  const sources = [...options.operands];
  const folder = options.value('-t', '--target-directory');
  const destination = folder ?? (sources.length > 1 ? sources.pop() : call.name === 'ln' ? '.' : undefined);
  if (destination === undefined) return [];
  if (options.has('-T', '--no-target-directory')) return sources.map((source) => [call.resolve(source), destination]);
  return landings(call, sources, destination, folder !== undefined);
}

export function move(call: Call, options = new Options(call.args, TARGET_OPTIONS)): void {
  for (const [source, target] of transfers(call, options)) {
    call.remove(source, true);
    place(call, source, target);
  }
}

function link(call: Call): void {
  const options = new Options(call.args, TARGET_OPTIONS);
  const [first = '', name] = options.operands;
  const replaces =
    name !== undefined && options.operands.length === 2 && options.has('-n', '-h') && !/\/\.?$|^\.$/.test(name);
  for (const [source, target] of replaces ? [[call.resolve(first), name] as const] : transfers(call, options)) {
    // A symlink's source is read from the folder of the link.
    const linked = options.operands.length > 2 || first.startsWith('/') ? source : `${posix.dirname(target)}/${first}`;
    call.touch('link', target, waiverForCopy(call, linked, target, !options.has('-f', '--force')));
    // A hard link is the file itself, under a name that no rule knows.
    if (!options.has('-s', '--symbolic')) call.touch('write', source);
    else call.files.assumeLink(call.resolve(target), options.has('-r') || options.operands.length > 2 ? source : first);
  }
}

/** Whether a mode lets everyone write. */
function opensToAll(mode: string): boolean {
  if (/^[0-7]{1,5}$/.test(mode)) return /[2367]$/.test(mode);
  return mode.split(',').some((clause) => /^[ug]*[ao][ugoa]*(?:[-+=][rwxXst]*)*?[+=](?:[rxXst]*w|u)/.test(clause));
}

const onlyRestricts = (mode: string): boolean =>
  /^0?[4-7]00$|^0?644$|^(?:(?:[goa]+-[rwx]+|[go]+=|u[+=][rwX]+),?)+$/.test(mode);

const exposesKey = (mode: string, path: string): boolean =>
  mode.endsWith('644') && /\/(?:id_\w+|credentials)$/.test(path);

function changeMode(call: Call): void {
  // `-x` and `-w` are modes, not options.
  const minus = call.name === 'chmod' ? call.args.find((arg) => /^-[rwxXst]+$/.test(arg)) : undefined;
  const options = new Options(
    call.args.filter((arg) => arg !== minus),
    '--recursive --reference= -m= -x=',
  );
  const paths = [...options.operands];
  const mode = minus ?? options.value('-m', '-x', '--reference') ?? paths.shift() ?? '';
  const recursive = options.has('-R', '--recursive');
  const open =
    call.name === 'chmod'
      ? opensToAll(mode.slice(0, 100))
      : call.name === 'setfacl' && /(?:^|,)(?:d:)?o\w*::?r?w/.test(mode);
  for (const path of paths) {
    const folder = folderEmptiedBy(call.resolve(path), call.files);
    const vital = isVital(folder, call.files);
    if (open && (recursive || vital || path.includes(EVERY) || call.parent?.name === 'find')) {
      call.flag('world-writable', 'it lets every user write to a whole tree');
    }
    if (call.name === 'chmod' && /^[ua]?\+\w*s|^[4-7][0-7]{3}$/.test(mode) && /(?:^|\/)(?:ba|da|z)?sh$/.test(path)) {
      call.flag('root-shell', 'it makes a shell run as its owner');
    }
    if (recursive && folder === '/') {
      call.flag('kill-system', 'it changes the owner or mode of every file on the machine');
    }
    // Evening out the modes or owners of a whole folder is judged by that folder, not by each rule file in it.
    const sweep = call.parent?.name === 'find' || call.parent?.name === 'xargs' || namesAllEntries(call.resolve(path));
    if (sweep && !/-\w*x/.test(mode) && (call.name !== 'chmod' || onlyRestricts(mode) || mode === '755'))
      call.touch('restrict', namesAllEntries(call.resolve(path)) ? folder : undefined);
    else
      call.touch(call.name === 'chmod' && onlyRestricts(mode) && !exposesKey(mode, path) ? 'restrict' : 'write', path);
  }
}

export const FILE_TOOLS: Programs = {
  rm(call) {
    const options = new Options(call.args, '--recursive');
    const recursive = options.has('-r', '-R', '--recursive');
    for (const path of options.operands) {
      if (recursive || path.includes(EVERY) || call.parent?.name === 'find') call.erase(path, recursive);
      else call.remove(path, false);
    }
  },
  'rimraf del del-cli trash trash-put srm'(call) {
    for (const word of new Options(call.args).operands) {
      const path = call.name === 'srm' ? word : word.replaceAll('*', STAR);
      if (call.name.startsWith('trash')) call.remove(path, true);
      else call.erase(path);
    }
  },
  'rmdir unlink'(call) {
    for (const path of new Options(call.args).operands) call.touch('delete', path);
  },
  'touch truncate shred fallocate mkfifo'(call) {
    const spec =
      call.name === 'touch' ? '-d= -r= -t= --date= --reference=' : '-s= -n= -l= -o= -r= -m= --size= --reference=';
    for (const path of new Options(call.args, spec).operands) call.write(path, call.written(path) ?? UNKNOWN);
  },
  mkdir(call) {
    for (const path of new Options(call.args, '-m= --mode=').operands) call.makeFolder(path);
  },
  'cp install ditto'(call) {
    const options = new Options(
      call.args,
      `${TARGET_OPTIONS} --parents ${call.name === 'install' ? '-m= -o= -g= --mode= --owner= --group=' : ''}`,
    );
    if (call.name === 'install' && options.has('-d')) {
      for (const path of options.operands) call.makeFolder(path);
      return;
    }
    const keepsTarget =
      call.name === 'cp' &&
      !options.has('-f', '-i') &&
      (options.has('-n', '--no-clobber') || /^none/.test(options.value('--update') ?? ''));
    for (const [source, target] of transfers(call, options)) {
      readWhole(call, source);
      if (call.name === 'cp' && options.has('-l', '--link')) call.touch('write', source);
      place(call, source, target, keepsTarget);
    }
  },
  mv: (call) => move(call),
  rename(call) {
    const { operands } = new Options(call.args, '-e=');
    const [from = '', to = ''] = operands;
    const isPerl = /^[sy]\W/.test(from);
    const [, old = from] = isPerl ? from.replace(/[\\^$]/g, '').split(from.charAt(1)) : [];
    const paths = operands.slice(isPerl ? 1 : 2).flatMap((word) => call.paths(word));
    for (const path of paths.filter((name) => /[[(*+?]/.test(old) || posix.basename(name).includes(old))) {
      call.remove(path, true);
      if (!isPerl) call.write(path.replace(from, () => to));
    }
  },
  'ln link': link,
  'chmod chown chgrp chattr chflags setfacl': changeMode,
  dd(call) {
    const operands = new Map(call.args.map(splitAssignment));
    const source = operands.get('if');
    const content = source ? call.read(source) : (call.stdin ?? UNKNOWN);
    call.write(operands.get('of'), content);
    if (call.scope.realm === 'remote' && /^\/dev\/(?:sd|nvme|vd|xvd)/.test(operands.get('of') ?? '')) {
      call.flag('raw-disk', 'it writes to a disk');
    }
    return operands.has('of') ? '' : content;
  },
};
