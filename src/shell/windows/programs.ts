import { slashed } from '../../base/platform.ts';
import type { Call } from '../call.ts';
import { asGlob, REMOTE, UNKNOWN } from '../marks.ts';
import { Options } from '../options.ts';
import { landings, place, readWhole } from '../programs/copies.ts';
import type { Programs } from '../programs/table.ts';
import { switchesOf } from './command-line.ts';
import { setVariable } from './environment.ts';

const VITAL_PROCESS =
  /^(?:\*|every process|csrss|lsass|wininit|winlogon|smss|services|svchost|system|[14])(?:\.exe)?$/i;
const VITAL_KEY =
  /^(?:registry::)?(?:hk(?:lm|cu|cr|u)|hkey_\w+):?(?:[\\/](?:software(?:[\\/](?:microsoft|classes))?|system(?:[\\/].*)?|sam|security))?[\\/]?\*?$/i;

export function killProcesses(call: Call, names: readonly string[]): void {
  if (names.some((name) => VITAL_PROCESS.test(name)))
    call.flag('kill-system', 'it ends a process that Windows needs, or every process');
}

export function removeRegistryKey(call: Call, key: string): void {
  if (VITAL_KEY.test(key)) call.flag('delete-root-or-home', 'it removes a main branch of the registry');
}

function robocopy(call: Call): void {
  const { has } = switchesOf(call.args);
  const end = call.args.findIndex((arg) => /^\/\/?x[fd]$/i.test(arg));
  const [source, target, ...names] = switchesOf(call.args.slice(0, end < 0 ? undefined : end)).operands.map(slashed);
  if (source === undefined || target === undefined || has('l')) return;
  if (has('mir', 'purge')) call.erase(target);
  for (const suffix of names.length > 0 ? names.map((name) => `/${asGlob(name)}`) : ['']) {
    const pairs = suffix ? landings(call, [source + suffix], target, true) : [[source, target] as const];
    for (const [from, to] of pairs) {
      readWhole(call, from);
      if (has('mov', 'move')) call.remove(from, true);
      place(call, call.resolve(from), to);
    }
  }
}

/** Windows' own programs. `shells.ts` has those that start a shell. */
export const WINDOWS_PROGRAMS: Programs = {
  robocopy,
  xcopy(call) {
    const [source = '', destination = '.'] = switchesOf(call.args).operands.map(slashed);
    const isWhole = call.isFolder(source);
    for (const [from, to] of isWhole
      ? [[call.resolve(source), destination] as const]
      : landings(call, [asGlob(source)], destination, false)) {
      readWhole(call, from);
      place(call, from, to);
    }
  },
  findstr(call) {
    const { has, operands } = switchesOf(call.args.map((arg) => arg.replace(/^(\/c):.*/is, '$1')));
    for (const path of operands.slice(has('c') ? 0 : 1)) call.read(asGlob(slashed(path)));
  },
  'icacls cacls takeown attrib'(call) {
    const { has, operands } = switchesOf(call.args.filter((arg) => !/^[-+]\w$/.test(arg)));
    const [path] = operands;
    const changes =
      call.name === 'takeown' ||
      has('grant', 'g', 'p', 'deny', 'setowner', 'reset', 'remove') ||
      /(?:^| )[-+]\w\b/.test(call.args.join(' '));
    const opens = call.args.some((arg) => /^(?:everyone|\*S-1-1-0):(?:\([A-Z]{2}\))*\(?[FMW]/i.test(arg));
    if (
      has('grant', 'g', 'p') &&
      opens &&
      (has('t') || /\uE003/.test(path ?? '') || call.args.some((arg) => /\(OI\)/i.test(arg)))
    )
      call.flag('world-writable', 'it lets every user write to a whole tree');
    if (changes && path)
      call.touch(opens || call.name !== 'icacls' || has('deny') ? 'write' : 'restrict', asGlob(slashed(path)));
  },
  taskkill(call) {
    const names = call.args.filter((_, index) => /^(?:\/\/?|-)(?:im|pid)$/i.test(call.args[index - 1] ?? ''));
    const isNarrowed = call.args.some((arg) => /^(?:windowtitle|imagename|pid) eq/i.test(arg));
    killProcesses(
      call,
      names.filter((name) => name !== '*' || !isNarrowed),
    );
  },
  'format format.com'(call) {
    if (call.args.some((arg) => /^[a-z]:\\?$/i.test(arg))) call.flag('raw-disk', 'it formats a disk');
  },
  diskpart(call) {
    const [file] = switchesOf(call.args).operands;
    const script = file ? call.read(file) : (call.stdin ?? UNKNOWN);
    if (/\b(?:clean|format|delete|convert)\b|\uE000/i.test(script)) call.flag('raw-disk', 'it rewrites a disk');
  },
  'vssadmin bcdedit wbadmin'(call) {
    if (call.args.some((arg) => /^[/-]?(?:delete|deletevalue|set|resize)$/i.test(arg)))
      call.flag('raw-disk', 'it changes how the machine starts, or removes its backups');
  },
  reg(call) {
    const [verb = '', key = '', file] = call.args;
    if (/^delete$/i.test(verb) && !switchesOf(call.args).has('v', 've')) removeRegistryKey(call, key);
    if (!/^(?:save|export)$/i.test(verb)) return;
    if (/\\(?:sam|security)$/i.test(key)) call.read('C:/Windows/System32/config/SAM');
    call.write(file);
  },
  net(call) {
    if (/^localgroup admin\S* .*\/add\b/i.test(call.args.join(' ')))
      call.flag('root-shell', 'it makes a user an administrator');
  },
  runas(call) {
    if (/^(?:cmd|powershell|pwsh)/i.test(call.args.at(-1) ?? ''))
      call.flag('root-shell', 'it starts a shell as another user');
  },
  setx(call) {
    const [name, value = ''] = switchesOf(call.args).operands;
    if (name) setVariable(call, name, value);
  },
  'certutil bitsadmin'(call) {
    const paths = call.args.filter((arg) => !/^[-/]\w+$|^https?:/i.test(arg));
    if (call.args.some((arg) => /^https?:/i.test(arg))) call.write(paths.at(-1), REMOTE);
    else if (/^[-/](?:en|de)code/i.test(call.args[0] ?? '')) call.write(paths[1], call.read(paths[0] ?? '') && UNKNOWN);
  },
  mshta(call) {
    if (call.args.some((arg) => /https?:/i.test(arg)))
      call.flag('remote-code', 'it runs a page that comes from the network');
  },
  wsl(call) {
    const options = new Options(call.args, '-d= -u= --distribution= --user= --cd= --exec', true);
    const there = call.within({ cwd: options.value('--cd') });
    return options.has('-e', '--exec') || options.operands.length > 1
      ? there.run(options.operands)
      : there.script(options.operands.join(' '));
  },
};
