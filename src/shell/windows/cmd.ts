import { posix } from 'node:path';
import { slashed } from '../../base/platform.ts';
import { MAX_DEPTH, TooComplex } from '../budget.ts';
import type { Call } from '../call.ts';
import { asGlob, isGlob, UNKNOWN } from '../marks.ts';
import { splitAssignment } from '../options.ts';
import { entriesNamed } from '../powershell/listings.ts';
import { changeFolder } from '../programs/builtins.ts';
import { landings, place, readWhole } from '../programs/copies.ts';
import { byName } from '../programs/table.ts';
import { splitCommandLine, switchesOf } from './command-line.ts';
import { setVariable, variableOf } from './environment.ts';

const pathsOf = ({ args }: Call): string[] => switchesOf(args).operands.map((word) => asGlob(slashed(word)));

function transfer(call: Call): void {
  const paths = pathsOf(call).flatMap((path) => path.split('+').filter(Boolean));
  const destination = (paths.length > 1 && paths.pop()) || '.';
  for (const [source, target] of landings(call, paths, destination, false)) {
    if (call.name === 'move') call.remove(source, true);
    else readWhole(call, source);
    place(call, source, target);
  }
}

const BUILTINS = byName({
  'del erase'(call) {
    const isDeep = switchesOf(call.args).has('s');
    for (const path of pathsOf(call)) {
      const [folder, name] =
        !isGlob(path) && call.isFolder(path) ? [path, '*'] : [posix.dirname(path), posix.basename(path)];
      const found = isDeep || name === '*' || isGlob(name) ? entriesNamed(call, folder, [name], isDeep) : [path];
      for (const entry of found) isDeep ? call.erase(entry, false) : call.remove(entry, false);
    }
  },
  'rd rmdir'(call) {
    for (const path of pathsOf(call)) switchesOf(call.args).has('s') ? call.erase(path) : call.touch('delete', path);
  },
  'copy move': transfer,
  'ren rename'(call) {
    const [path = '', name] = pathsOf(call);
    call.remove(path, call.isFolder(path));
    call.write(`${posix.dirname(path)}/${name}`);
  },
  'md mkdir'(call) {
    for (const path of pathsOf(call)) call.makeFolder(path);
  },
  mklink(call) {
    const [path = '', target = ''] = pathsOf(call);
    call.touch('link', path);
    if (switchesOf(call.args).has('h')) call.touch('write', target);
    else call.files.assumeLink(call.resolve(path), call.resolve(target));
  },
  'type more': (call) =>
    pathsOf(call)
      .map((path) => call.read(path))
      .join('') || call.stdin,
  echo: ({ args }) => `${args.join(' ')}\n`,
  'cd chdir pushd'(call) {
    if (call.name === 'pushd') call.scope.folderStack.push(call.scope.cwd);
    return changeFolder(call, pathsOf(call).join(' ') || '.');
  },
  popd: (call) => changeFolder(call, call.scope.folderStack.pop() ?? call.scope.cwd),
  set(call) {
    const [name, value] = splitAssignment(switchesOf(call.args).operands.join(' '));
    if (value !== undefined) setVariable(call, name, value);
  },
  'dir ver vol cls title exit rem pause goto setlocal endlocal assoc color': () => UNKNOWN,
});

const TOKEN = /&&?|\|\|?|[()\n]|\d?>>?(?:&\d)?|<|(?:"[^"\n]*"?|\^[\s\S]?|[^\s&|()<>"^])+/g;
// What comes before the command in `if not exist x CMD`, `if a==b CMD`, `call CMD` and `start "" /wait CMD`.
const PREFIX =
  /^(?:if (?:\/i )?(?:not )?(?:(?:exist|defined|errorlevel) (?:"[^"]*"|\S+)|\S+ (?:==|equ|neq|lss|leq|gtr|geq) \S+|\S+)|else|call|do|start(?: "[^"]*"(?= ))?(?: \/\w+)*)(?: |$)/i;

/** One cmd.exe. Every branch is judged, in order. */
class Cmd {
  readonly #call: Call;
  /** The values of `for` variables. */
  readonly #loops = new Map<string, string[]>();

  constructor(call: Call) {
    this.#call = call;
  }

  run(line: string, depth = 0): string {
    if (depth > MAX_DEPTH) throw new TooComplex('it is nested too deeply to follow');
    this.#call.spendOn(line);
    const text = line.replace(
      /\bfor ((?:\/\w (?:"[^"]*" |[^%\s]+ )?)*)%%?(\w) in ?\(([^()]*)\) ?do\b/gi,
      (_, options, name, set) => {
        this.#loop(name, options, set, depth);
        return ' ';
      },
    );
    let [words, output]: [string[], string] = [[], ''];
    let stdin: string | undefined;
    for (const token of [...(text.match(TOKEN) ?? []), '\n']) {
      if (!/^[&|()\n]/.test(token)) {
        words.push(token);
        continue;
      }
      const printed = this.#simple(words, stdin);
      stdin = token === '|' ? printed : undefined;
      if (token !== '|') output += printed;
      words = [];
    }
    return output;
  }

  #loop(name: string, options: string, set: string, depth: number): void {
    const command = /^\s*['`](.*)['`]\s*$/s.exec(set)?.[1];
    if (command !== undefined) this.run(command.replaceAll('^', ''), depth + 1);
    const folder = /\/r ([^/\s]\S*)/i.exec(options)?.[1] ?? '.';
    const names = splitCommandLine(this.#expand(set).replaceAll(',', ' '));
    const found = /\/r/i.test(options) ? entriesNamed(this.#call, folder, names, true) : names;
    this.#loops.set(name, /\/f/i.test(options) ? [UNKNOWN] : found);
  }

  #expand(text: string): string {
    return text.replace(/%([a-z_][\w()]+)%/gi, (_, name) =>
      /^cd$/i.test(name) ? this.#call.scope.cwd : (variableOf(this.#call, name) ?? UNKNOWN),
    );
  }

  #wordsOf(token: string): string[] {
    const text = this.#expand(token).replace(/"([^"]*)"?|\^([\s\S]?)/g, '$1$2');
    const [use, name = ''] = /%%?(?:~[fdpnx]*)?(\w)/.exec(text) ?? [];
    const values = use && this.#loops.get(name);
    return values ? values.map((value) => text.replaceAll(use, () => value)) : [text];
  }

  #simple(tokens: string[], piped: string | undefined): string {
    const [kept, sinks]: [string[], Array<[operator: string, path: string]>] = [[], []];
    let stdin = piped;
    for (let index = 0; index < tokens.length; index++) {
      const token = tokens[index] ?? '';
      if (/^\d?>.*&/.test(token)) continue;
      if (token === '<') stdin = this.#call.read(this.#wordsOf(tokens[++index] ?? '')[0] ?? '');
      else if (/^\d?>/.test(token)) sinks.push([token, this.#wordsOf(tokens[++index] ?? '')[0] ?? '']);
      else kept.push(token);
    }
    let line = kept.join(' ').replace(/^@/, '');
    for (let turn = 0; turn < MAX_DEPTH && PREFIX.test(line); turn++) line = line.replace(PREFIX, '');
    // `cd..`, `echo.` and `rd/s` need no space.
    line = line.replace(/^(cd|echo|rd|rmdir|del|dir)(?=[./\\])/i, '$1 ');
    const [name = '', ...args] = (line.match(TOKEN) ?? []).flatMap((token) => this.#wordsOf(token));
    const words = [slashed(name), ...args];
    const output = name ? this.#call.perform(words, stdin, BUILTINS.get(name.toLowerCase())) : '';
    for (const [operator, path] of sinks.filter(([, path]) => !/^nul:?$/i.test(path)))
      this.#call.write(path, operator.startsWith('2') ? UNKNOWN : output, operator.endsWith('>>'));
    return sinks.some(([operator]) => !operator.startsWith('2')) ? '' : output;
  }
}

/** Judges a line in the cmd.exe that `call` stands for, and returns what is known of its output. */
export function runCmd(call: Call, line: string): string {
  call.scope.readsWindowsPaths = true;
  return new Cmd(call).run(line);
}
