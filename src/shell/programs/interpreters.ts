import type { Call } from '../call.ts';
import { derivedFrom } from '../marks.ts';
import { Options } from '../options.ts';
import { judgeCode, type Language } from './code.ts';
import { nameOperands } from './operands.ts';
import { packageManager } from './packages.ts';
import { codeIn } from './shells.ts';
import type { Programs } from './table.ts';

/** Judges inline code, or else the script that is named, or else what is piped in. */
function interpret(call: Call, language: Language, inline: string[], operands: readonly string[]): string {
  const [file] = operands;
  const code = inline.length > 0 ? inline.join('\n') : codeIn(call, file === '-' ? undefined : file);
  const args = operands.slice(inline.length > 0 ? 0 : 1);
  // `sys.argv[1]` and `process.argv[1]` are known here.
  const filled = code.replace(/\b(?:sys|process)\.argv\[([1-9])\]/g, (whole, index) => {
    const arg = args[Number(index) - (language === 'javascript' && inline.length === 0 ? 2 : 1)];
    return arg === undefined || arg.length > 300 ? whole : JSON.stringify(arg);
  });
  nameOperands(call, args);
  return derivedFrom(call.stdin, filled && judgeCode(call, filled, language));
}

function python(call: Call): string {
  const end = call.args.findIndex((arg) => /^-[A-Za-z]*[cm]$/.test(arg));
  const options = new Options(call.args, '-c= -m= -W= -X=', true);
  const module = options.value('-m');
  if (module !== undefined)
    return call.run([module.replaceAll('_', '-'), ...(end < 0 ? options.operands : call.args.slice(end + 2))]);
  return interpret(call, 'python', options.values('-c').slice(0, 1), options.operands);
}

function node(call: Call, args: readonly string[] = call.args): string {
  const spec = '-e= -p= -r= --eval= --print= --require= --import= --loader= --env-file= --input-type=';
  const options = new Options(
    args.map((arg) => (arg === '-pe' ? '-p' : arg)),
    spec,
    true,
  );
  const [file = '', ...rest] = options.operands;
  if (options.has('--check', '-c')) return '';
  if (/^https?:\/\//.test(file)) call.flag('remote-code', `${call.name} runs a script from the network`);
  if (/(?:^|\/)ruleseal(?:\.cjs)?$|(?:^|\/)\.bin\/[\w-]+$/.test(file)) return call.run([file, ...rest]);
  return interpret(call, 'javascript', options.values('-e', '-p', '--eval', '--print'), options.operands);
}

/** Perl and Ruby: `-i` edits the operands in place, and `-n` and `-p` read them. */
const lineEditor = (language: Language) => (call: Call) => {
  const args = call.args.map((arg) => arg.replace(/^(-[a-z]*?)0\d*/, '$1l'));
  const options = new Options(args, '-e= -E= -i? -I= -M? -m? -F? -r= -C?', true);
  const inline = options.values('-e', '-E');
  if (options.has('-c')) return '';
  for (const file of options.operands.slice(inline.length > 0 ? 0 : 1)) {
    if (options.has('-i')) call.write(file);
    else if (options.has('-n', '-p')) call.read(file);
  }
  // A substitution is text, whatever it spells.
  const code = inline.map((line) => (/^\s*(?:s|tr|y)[/|#{!,]/.test(line) ? '' : line));
  return interpret(call, language, code, options.operands);
};

export const INTERPRETERS: Programs = {
  'python pypy pypy3 py': python,
  'node nodejs tsx ts-node zx': (call) => node(call),
  bun(call) {
    const [first = ''] = call.args;
    return /^-[ep]$|^--(?:eval|print)$|^-$|\.[cm]?[jt]s$/.test(first) ? node(call) : packageManager(call);
  },
  deno(call) {
    const [command, ...rest] = new Options(call.args).operands;
    if (command === 'run' && rest[0]?.startsWith('npm:')) return call.run(['npx', ...rest]);
    return command === 'eval' ? node(call, ['-e', ...rest]) : command === 'run' ? node(call, rest) : undefined;
  },
  perl: lineEditor('perl'),
  ruby: lineEditor('ruby'),
  php(call) {
    const options = new Options(call.args, '-r= -d= -f= -S= -t=', true);
    if (options.has('-l')) return '';
    return interpret(call, 'php', options.values('-r'), options.dashesAt === 0 ? [] : options.operands);
  },
  expect(call) {
    const script = new Options(call.args, '-c=').value('-c') ?? call.stdin ?? '';
    for (const [, command = ''] of script.matchAll(/\bspawn ([^;\n]+)/g)) call.script(command);
  },
  'lua rscript tclsh'(call) {
    if (call.args.every((arg) => arg === '-')) codeIn(call, undefined);
  },
};
