import type { Call } from '../call.ts';
import { REMOTE, UNKNOWN } from '../marks.ts';
import { CodeText } from './code-text.ts';

export type Language = 'python' | 'javascript' | 'perl' | 'ruby' | 'php';

const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})(?:Sync)?$`);

// Functions by what they do with their first argument. Names that strings and lists also have need their module.
const WRITES =
  oneOf(`(?:.*\\.)?(?:writeFile|appendFile|outputFile|writeJson|writeTextFile|createWriteStream|truncate|file_put_contents)
  (?:File|IO|Bun)\\.(?:bin)?write FileUtils\\.touch (?:os|fs|)\\.chmod`);
const READS = oneOf(
  '(?:.*\\.)?(?:readFile|readTextFile|createReadStream|file_get_contents|readfile) (?:File|IO)\\.(?:read|readlines|binread) Bun\\.file',
);
const REMOVES = oneOf(
  `(?:.*\\.)?(?:rm|rmdir|unlink|rmtree|rm_rf?|rm_f|remove_tree|rimraf) (?:os|fs|Deno)\\.remove(?:dirs)? File\\.delete`,
);
const MOVES = oneOf('(?:os|fs|promises|File|Deno|)\\.rename rename os\\.replace shutil\\.move FileUtils\\.mv');
const COPIES = oneOf('(?:.*\\.)?(?:copyFile|cp|cp_r|copyfile|copytree|copy2|symlink) shutil\\.copy');
const OPENS = oneOf('(?:io\\.|codecs\\.|File\\.|fs\\.|\\.)?f?open File\\.new');
const RUNS =
  oneOf(`(?:os\\.)?(?:system|popen) (?:subprocess|sp)\\.\\w+ check_(?:call|output) Popen (?:child_process\\.|cp\\.|\\.)?(?:exec|execFile|spawn)
  shell_exec passthru (?:pty|pexpect)\\.spawn`);
// pathlib's methods act on what they are called on.
const METHODS: Record<string, 'write' | 'read' | 'remove'> = {
  write_text: 'write',
  write_bytes: 'write',
  touch: 'write',
  read_text: 'read',
  read_bytes: 'read',
  unlink: 'remove',
  rmdir: 'remove',
};

const EVALUATES = /(?<![\w.])(?:eval|exec|Function|runInThisContext)\b|\.runIn\w+Context\b/;
const FETCHES = /\b(?:urlopen|requests\.get|httpx\.get|fetch|https?\.get|Net::HTTP|URI\.open|LWP::\w+)\b/;

function judgeOpen(call: Call, [first = '', second = '', third]: string[]): void {
  // Perl names its handle first, and may put the mode in front of the path.
  const [, perlMode, perlPath] = /^\s*(\+?[<>]{1,2})\s*(.*)$/s.exec(second) ?? [];
  const path = perlMode ? perlPath || third : first;
  if (perlMode ? perlMode !== '<' : /^[rbt]*[wax+]/.test(second)) call.write(path);
  else call.touch('read', path);
}

function judgeRun(call: Call, code: CodeText, args: string[], at: number, language: Language): void {
  const [command = '', ...rest] = args;
  const words = code.values(command, at);
  const positional =
    language === 'javascript' ? rest.filter((arg) => arg.startsWith('[')) : rest.filter((arg) => /^§\d+§$/.test(arg));
  words.push(...positional.flatMap((arg) => code.values(arg, at)));
  if (words.length > 1) call.run(words);
  // Many a library has an `exec`, for text that is no shell.
  else if (!/\w\s?\(/.test(words[0] ?? '')) call.script(words[0] ?? '');
}

/** Judges the plain file operations and commands in a short program. Paths that it computes are not followed. Returns what is known of its output. */
export function judgeCode(call: Call, text: string, language: Language): string {
  call.spendOn(text);
  const code = new CodeText(text, language === 'javascript' || language === 'php' ? '//' : '#', call);
  const { skeleton } = code;
  if (
    text.trimStart().startsWith(REMOTE) ||
    (EVALUATES.test(skeleton) && (FETCHES.test(skeleton) || call.stdin?.includes(REMOTE)))
  ) {
    call.flag('remote-code', `${call.name} runs text that comes from the network`);
  }
  if (/\bfork\b\W{0,4}while\b|\b(?:while\W{1,3}(?:True|1)|loop)\W{1,20}(?:os\.)?fork\b/.test(skeleton))
    call.flag('fork-bomb', 'it forks in an endless loop');
  if (language !== 'python' && language !== 'javascript') for (const command of code.backticked) call.script(command);

  for (const match of skeleton.matchAll(/(?<![\w$])((?:\w{1,30})?\.)?(\w{2,30})(?=\s{0,3}[(§]|\s(?:my |[A-Z]+,))/g)) {
    const [name, owner, method = ''] = match;
    const at = match.index;
    const args = (): string[] => code.argumentsAt(at + name.length);
    const values = (expression = ''): string[] => code.values(expression, at);
    const onPath = language === 'python' && owner !== undefined && !/^(?:os|io|codecs|shutil)\.$/.test(owner);
    const receiver = (): string[] => values(code.receiverAt(at + (owner?.length ?? 1) - 1));
    if (onPath && method === 'open') {
      for (const path of receiver()) judgeOpen(call, [path, ...values(args()[0])]);
    } else if (onPath && (method === 'rename' || method === 'replace')) {
      // A string's `replace` takes two arguments, and a table's `rename` named ones.
      const [to = '', extra] = args();
      if (extra === undefined && !to.includes('='))
        call.run(['mv', '--', receiver()[0] ?? UNKNOWN, values(to)[0] ?? UNKNOWN]);
    } else if (onPath && Object.hasOwn(METHODS, method)) {
      for (const path of receiver())
        call.touch(METHODS[method] === 'remove' ? 'delete-tree' : METHODS[method] === 'read' ? 'read' : 'write', path);
    } else if (OPENS.test(name)) {
      const [first, ...rest] = args();
      const mode = rest.find((arg) => arg.startsWith('mode'));
      for (const path of values(first))
        judgeOpen(call, [path, ...(mode ? [mode] : rest).map((arg) => values(arg)[0] ?? UNKNOWN)]);
    } else if (name === 'os.kill' || name === 'process.kill') {
      const [pid = '', signal = ''] = args();
      call.run(['kill', '-s', signal, pid]);
    } else if (
      WRITES.test(name) ||
      (owner === 'fileinput.' && args().some((arg) => /^inplace\s*=\s*(?:True|1)/.test(arg)))
    ) {
      for (const path of values(args()[0])) call.write(path);
    } else if (READS.test(name)) {
      for (const path of values(args()[0])) call.touch('read', path);
    } else if (REMOVES.test(name)) {
      const recursive = /tree|rm_r|rimraf/.test(name) || args().some((arg) => /\brecursive\b/.test(arg));
      for (const path of values(args()[0])) {
        if (recursive) call.erase(path);
        else call.remove(path, true);
      }
    } else if (MOVES.test(name) || COPIES.test(name)) {
      const [from, to] = args();
      call.run([MOVES.test(name) ? 'mv' : 'cp', '--', values(from)[0] ?? UNKNOWN, values(to)[0] ?? UNKNOWN]);
    } else if (
      RUNS.test(name) &&
      !(method === 'exec' && (language === 'python' || /\/\w*$/.test(skeleton.slice(Math.max(0, at - 8), at))))
    ) {
      judgeRun(call, code, args(), at, language);
    }
  }
  return FETCHES.test(skeleton) ? REMOTE : UNKNOWN;
}
