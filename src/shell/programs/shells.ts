import type { Call } from '../call.ts';
import { ENCODED, REMOTE, UNKNOWN } from '../marks.ts';
import { Options } from '../options.ts';
import type { Programs } from './table.ts';

const ELEVATORS = ['sudo', 'doas', 'pkexec', 'run0'];
const isStream = (path: string): boolean => /^(?:-$|\/dev\/|\/proc\/self\/fd\/)/.test(path);

/** Whether sudo or the like starts this command as root. */
function runsAsRoot(call: Call): boolean {
  for (let outer = call.parent; outer; outer = outer.parent) {
    if (ELEVATORS.includes(outer.name)) return call.scope.get('USER')?.[0] === 'root';
  }
  return false;
}

/** The code that an interpreter is given in a file, or else on its input. Empty if nothing is known of it. */
export function codeIn(call: Call, file: string | undefined): string {
  const code = file === undefined ? (call.stdin ?? '') : call.read(file);
  if (code.trimStart().startsWith(REMOTE)) {
    const saved = file !== undefined && !isStream(file);
    call.flag(saved ? 'downloaded-script' : 'remote-code', `${call.name} runs text that comes from the network`);
    return '';
  }
  if (code.trimStart().startsWith(ENCODED))
    call.flag('hidden-code', `${call.name} runs text that was rewritten on the way`);
  return code === UNKNOWN ? '' : code;
}

/** A program that is run by its path may be a script that the same line wrote. */
export function runFile(call: Call, path: string): void {
  const content = call.written(path);
  if (content === undefined) return;
  const [, interpreter] = /^#!\s*(?:\S*\/env\s+(?:-S\s+)?)?(\S+)/.exec(content) ?? [];
  const isScript = !content.startsWith(REMOTE) || /\.(?:ba)?sh$|install|setup/.test(path);
  if (isScript) call.run([interpreter ?? 'sh', path, ...call.args]);
}

function shell(call: Call): string {
  const args = call.args.map((arg) => (/^\+[a-z]+$/i.test(arg) ? `-${arg.slice(1)}` : arg));
  const options = new Options(args, '-o= -O= --rcfile= --init-file= --command=', true);
  const [first, ...rest] = options.operands;
  if (options.has('-n', '--version', '--help')) return UNKNOWN;
  const inline = options.value('--command') ?? (options.has('-c') ? first : undefined);
  if (inline !== undefined) return call.script(inline, { parameters: rest.length > 0 ? rest : [UNKNOWN] });
  const file = options.has('-s') || first === '-' ? undefined : first;
  // The anchor's launcher is a shell script.
  if (file?.endsWith('/ruleseal')) return call.run(options.operands);
  if (file === undefined && runsAsRoot(call)) call.flag('root-shell', 'it starts a shell as root');
  const parameters = file === undefined ? [UNKNOWN, ...options.operands] : options.operands;
  return call.script(codeIn(call, file), { parameters, stdin: file === undefined ? null : call.stdin }) || UNKNOWN;
}

export const SHELLS: Programs = {
  'sh bash zsh dash ksh mksh ash fish csh tcsh rbash yash': shell,
  'source .': (call) => call.evaluate(codeIn(call, call.args[0] ?? UNKNOWN)),
  'at batch': (call) => call.script(codeIn(call, undefined), { stdin: null }),
  crontab(call) {
    const [file] = new Options(call.args, '-u=').operands;
    const table = call.args.includes('-l') ? '' : codeIn(call, file);
    for (const [, command = ''] of table.matchAll(/^(?:@\w+|(?:[\d*,/-]+ +){4}\S+) +(.+)/gm)) call.script(command);
  },
};
