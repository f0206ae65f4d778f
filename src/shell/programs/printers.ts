import { posix } from 'node:path';
import type { Call } from '../call.ts';
import { unescaped } from '../escapes.ts';
import { isKnown, STAR, UNKNOWN } from '../marks.ts';
import { Options } from '../options.ts';
import { nameOperands } from './operands.ts';
import type { Programs } from './table.ts';

const lines = (items: readonly string[]): string => items.map((item) => `${item}\n`).join('');

function printf(call: Call): string {
  const options = new Options(call.args, '-v=', true);
  const [format = '', ...values] = options.operands;
  let output = '';
  let used = 0;
  do {
    const before = used;
    call.spendOn(format);
    output += unescaped(format).replace(/%[-+ #\d.]{0,12}([a-z%])/gi, (_, kind) => {
      if (kind === '%') return '%';
      const value = values[used++] ?? '';
      return kind === 'b' ? unescaped(value) : value;
    });
    if (used === before) break;
  } while (used < values.length);
  const variable = options.value('-v');
  if (variable === undefined) return output;
  call.scope.set(variable, output);
  call.assigned.set(variable, output);
  return '';
}

/** Programs whose output is worth knowing, because it ends up in paths or in a shell. */
export const PRINTERS: Programs = {
  echo({ args }) {
    const first = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
    const flags = args.slice(0, first < 0 ? args.length : first).join('');
    const text = first < 0 ? '' : args.slice(first).join(' ');
    return (flags.includes('e') ? unescaped(text) : text) + (flags.includes('n') ? '' : '\n');
  },
  printf,
  pwd: ({ scope }) => `${scope.cwd}\n`,
  'whoami logname': ({ scope }) => lines(scope.get('USER') ?? [UNKNOWN]),
  printenv: ({ args, scope }) => lines(scope.get(args[0] ?? '') ?? [UNKNOWN]),
  'which type whereis': ({ args }) => lines(new Options(args).operands),
  dirname: ({ args }) =>
    lines(new Options(args).operands.map((path) => (path === UNKNOWN ? `${UNKNOWN}/${UNKNOWN}` : posix.dirname(path)))),
  basename({ args }) {
    const [path = '', suffix] = new Options(args, '-s=').operands;
    return `${posix.basename(path, suffix)}\n`;
  },
  'realpath readlink'(call) {
    const { operands } = new Options(call.args);
    nameOperands(call);
    return lines(operands.map((path) => (isKnown(path) ? call.files.realPath(call.resolve(path)) : path)));
  },
  mktemp(call) {
    const options = new Options(call.args, '-p= --suffix=');
    const [template] = options.operands;
    const folder = options.value('-p', '--tmpdir') ?? (template && !options.has('-t', '--tmpdir') ? '.' : '/tmp');
    const path = posix.resolve(call.resolve(folder), `${template ?? 'tmp.'}${UNKNOWN}`);
    call.touch('create', path);
    return `${path}\n`;
  },
  ls(call) {
    const options = new Options(call.args, '-I= -w=');
    nameOperands(call, options.operands);
    if (options.has('-l', '-R')) return UNKNOWN;
    const folders = options.operands.length > 0 ? options.operands : ['.'];
    return lines(
      folders.map((path) => (options.has('-d') || !call.isFolder(path) ? path : path === '.' ? STAR : UNKNOWN)),
    );
  },
  'pidof pgrep': ({ args }) => (/^(?:init|systemd|launchd)$/.test(args.at(-1) ?? '') ? '1\n' : UNKNOWN),
  'test [ stat file du df tree wc lsattr getfacl namei lsof fuser eza exa lsd md5sum sha1sum sha256sum shasum cksum'(
    call,
  ) {
    nameOperands(call);
    return UNKNOWN;
  },
  'man help info tldr apropos whatis date seq expr ps id uname hostname': () => UNKNOWN,
};
