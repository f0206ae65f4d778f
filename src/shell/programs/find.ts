import { posix } from 'node:path';
import { isWithin } from '../../core/policy/layout.ts';
import type { Call } from '../call.ts';
import { EVERY, UNKNOWN } from '../marks.ts';
import { Options } from '../options.ts';
import { type Entry, FindExpression } from './find-expression.ts';
import type { Programs } from './table.ts';

/**
 * The entries below a folder that are worth trying: the rule files, the stores that a search of the home folder would
 * meet, what the patterns spell out, and two stand-ins for all the rest. Parents come before their children.
 */
function entriesIn(call: Call, start: string, patterns: readonly string[]): Entry[] {
  const folder = posix.resolve(call.resolve(start));
  const files = [...call.files.ruleFilesIn(folder)];
  if (folder === call.files.workspace) files.push('.git/HEAD');
  if (isWithin(call.files.home, folder)) {
    const home = posix.relative(folder, call.files.home);
    files.push(...['.ssh/id_rsa', '.aws/credentials', '.bashrc'].map((file) => posix.join(home, file)));
  }
  const entries = new Map<string, boolean>();
  for (const file of files) {
    const names = file.split('/');
    for (let length = 1; length <= names.length; length++)
      entries.set(names.slice(0, length).join('/'), length < names.length);
  }
  for (const pattern of patterns) {
    const name = posix.basename(pattern).replace(/\*$/, '').replace(/[*?]/g, UNKNOWN);
    if (name && !entries.has(name)) entries.set(name, false);
  }
  const prefix = start.endsWith('/') ? start : `${start}/`;
  return [...entries, [EVERY, false] as const, [EVERY, true] as const].map(([name, isFolder]) => ({
    path: prefix + name,
    isFolder,
  }));
}

function find(call: Call, given = call.args): string {
  const args = given.slice(
    Math.max(
      0,
      given.findIndex((arg) => !/^-[HLPEXxsO]\d?$/.test(arg)),
    ),
  );
  const first = args.findIndex((arg) => /^[-(!]/.test(arg));
  const starts = args.splice(0, first < 0 ? args.length : first);
  const expression = new FindExpression(args);
  const depthOf = (option: string): number =>
    Number(args.includes(option) ? args[args.indexOf(option) + 1] : Number.NaN);
  for (const start of starts.length > 0 ? starts : ['.']) {
    call.touch('name', start);
    const pruned: string[] = [];
    const itself = { path: start, isFolder: call.files.kindOf(call.resolve(start)) !== 'file' };
    for (const entry of [itself, ...(itself.isFolder ? entriesIn(call, start, expression.patterns) : [])]) {
      call.spendOn(args.join(' '));
      const depth = entry === itself ? 0 : entry.path.slice(start.length + 1).split('/').length;
      if (depth > depthOf('-maxdepth') || (depth < depthOf('-mindepth') && !entry.path.endsWith(EVERY))) continue;
      // rm refuses to remove `.`.
      if ((entry === itself && start === '.') || pruned.some((folder) => isWithin(entry.path, folder))) continue;
      expression.pruned = false;
      expression.test(entry);
      if (expression.pruned) pruned.push(entry.path);
    }
  }
  const printed = expression.actions.map(({ words: [action = '', ...words], paths }) => {
    const found = paths.size > 0 ? [...paths] : [`${starts[0] ?? '.'}/${UNKNOWN}`];
    if (action.startsWith('-print') || action === '-ls') return words.length > 0 ? UNKNOWN : `${found.join('\n')}\n`;
    call.escalations.push(action);
    if (action.startsWith('-f')) call.write(words[0]);
    else if (action === '-delete') for (const path of found) call.erase(path, false);
    else return found.map((path) => call.run(words.map((word) => word.split('{}').join(path)))).join('');
    return '';
  });
  return printed.join('');
}

const XARGS_OPTIONS = `-a= -d= -E= -I= -J= -R= -S= -e? -i? -L= -l? -n= -P= -s= -j= --arg-file= --delimiter= --max-args= --max-procs=
  --max-lines= --jobs= --max-chars= --process-slot-var= --null --replace`;
const PARALLEL_OPTIONS = `-C= -N= --results= --joblog= --colsep= --halt= --delay= --timeout= --retries= --tagstring= --tag
  --tmpdir= --workdir= --wd= --env= --header= --block= --load= --memfree= --nice= --sshlogin= --basefile= --return=`;

function xargs(call: Call): string {
  const options = new Options(call.args, `${XARGS_OPTIONS} ${call.name === 'parallel' ? PARALLEL_OPTIONS : ''}`, true);
  const listAt = options.operands.indexOf(':::');
  const listed = listAt < 0 ? undefined : options.operands.splice(listAt).slice(1);
  const command = options.operands.length > 0 || call.name === 'parallel' ? options.operands : ['echo'];
  const file = options.value('-a', '--arg-file');
  const input = file ? call.read(file) : (call.stdin ?? UNKNOWN);
  const replaces = options.has('-I', '-J', '-i', '--replace') || call.name === 'parallel';
  const token = options.value('-I', '-J', '-i', '--replace') || '{}';
  const items = listed ?? input.split(replaces || options.has('-0', '--null', '-d') ? /[\n\0]/ : /\s+/).filter(Boolean);
  if (items.length === 0) items.push(UNKNOWN);
  if (!replaces) return call.run([...command, ...items], { stdin: null });
  const outputs = [...new Set(items)].map((item) => {
    const words = command.map((word) => word.split(token).join(item));
    if (call.name !== 'parallel') return call.run(words, { stdin: null });
    return call.script([...words, ...(command.some((word) => word.includes('{')) ? [] : [item])].join(' '), {
      stdin: null,
    });
  });
  return outputs.join('');
}

/** fd is judged as the `find` that means the same. */
function fd(call: Call): string {
  const at = call.args.findIndex((arg) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(arg));
  const options = new Options(
    at < 0 ? call.args : call.args.slice(0, at),
    '-e= -t= -E= -d= --extension= --type= --exclude= --max-depth=',
  );
  const [pattern = '', ...folders] = options.operands;
  const extension = options.value('-e', '--extension');
  const text = options.has('-g', '--glob') ? pattern : `*${pattern.replace(/^\.$|[\\^$]/g, '')}*`;
  const tests = ['-iname', text, ...(extension ? ['-name', `*.${extension}`] : [])];
  if (!options.has('-H', '-u', '--hidden')) tests.push('!', '-path', '*/.*');
  const command = at < 0 ? [] : call.args.slice(at + 1);
  const action =
    at < 0 ? [] : ['-exec', ...command, ...(command.some((word) => word.includes('{')) ? [] : ['{}']), ';'];
  return find(call, [...folders, ...tests, ...action]);
}

export const FINDERS: Programs = { find: (call) => find(call), 'xargs parallel': xargs, 'fd fdfind': fd };
