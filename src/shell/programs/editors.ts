import type { Call } from '../call.ts';
import { derivedFrom, UNKNOWN } from '../marks.ts';
import { Options } from '../options.ts';
import { readOperands } from './operands.ts';
import { applyPatch } from './patches.ts';
import { inputOf, rewritten } from './readers.ts';
import type { Programs } from './table.ts';

function editAll(call: Call, files: readonly string[], option?: string): string {
  if (option) call.escalations.push(option);
  for (const file of files) call.write(file);
  return '';
}

// A sed script, without its substitutions and regular expressions: what is left are the commands.
const SED_TEXT =
  /[sy]([/|#,@:!])(?:\\.|(?!\1)[^\\\n]){0,500}\1(?:\\.|(?!\1)[^\\\n]){0,500}\1|\/(?:\\.|[^\\/\n]){0,500}\/(?=[\s,!{a-z=]|$)/g;

const SED_SUBSTITUTION = /s([/|#,@:!])((?:\\.|(?!\1)[^\\\n]){0,500})\1((?:\\.|(?!\1)[^\\\n]){0,500})\1/g;

function sed(call: Call): string {
  // BSD's -i takes its suffix as a word of its own.
  const args = call.args.filter(
    (arg, index) => !(/^-\w*[iI]$/.test(call.args[index - 1] ?? '') && /^(?:\.\w+)?$/.test(arg)),
  );
  const options = new Options(args, '-e= -f= -i? -I? -l= --expression= --file= --in-place');
  const files = [...options.operands];
  const scripts = options.has('-e', '-f', '--expression', '--file')
    ? options.values('-e', '--expression')
    : files.splice(0, 1);
  for (const script of scripts) {
    for (const [, target] of script.matchAll(/(?:^|[/;{$\d|#])[gip]{0,3} ?[wW] +([^\s;]+)$/gm)) {
      if (!/^[\d$]*\s*[aic]\b/.test(script)) editAll(call, [target ?? ''], 'w');
    }
    if (/(?:^|[;{\n])[\s\d$,!gipI]{0,40}(?:e(?:[\s;}]|$)|[rRwW])/.test(script.replace(SED_TEXT, '')))
      call.escalations.push(script);
  }
  if (options.has('-f', '--file')) call.escalations.push('-f');
  if (!options.has('-i', '-I', '--in-place')) return rewritten(inputOf(call, files));
  for (const [, , replaces, text = ''] of scripts.flatMap((script) => [...script.matchAll(SED_SUBSTITUTION)]))
    for (const file of files) call.judgeText(file, { text: text.replace(/\\(\W)/g, '$1'), replaces });
  return editAll(call, files, options.has('-I') ? '-I' : '-i');
}

function awk(call: Call): string {
  const options = new Options(call.args, '-F= -v= -f= -i= -e= --include= --file= --assign=', true);
  const operands = [...options.operands];
  const program = options.has('-f', '-e', '--file') ? (options.value('-e') ?? '') : (operands.shift() ?? '');
  const files = operands.filter((operand) => !/^\w+=/.test(operand));
  const code = program.replace(/"(?:\\.|[^"\\])*"?/g, '""');
  if (/\bsystem\s*\(|\|\s*getline|\bprintf?\b[^;}\n]{0,300}[>|]/.test(code)) call.escalations.push(program);
  if (options.has('-f', '--file')) call.escalations.push('-f');
  for (const [, operator, text = ''] of program.matchAll(
    /(\bsystem\s*\(|\bprintf?\b[^;}\n]{0,300}?(?:>>?|\|))\s*"((?:\\.|[^"\\])*)"/g,
  )) {
    if (operator?.endsWith('>')) call.write(text);
    else call.script(text.replaceAll('\\"', '"') + (text.endsWith(' ') ? UNKNOWN : ''));
  }
  if (options.values('-i', '--include').includes('inplace')) return editAll(call, files, '-i');
  return rewritten(inputOf(call, files));
}

/** A tool that rewrites the files it is given, when one of these options is there. A folder is left to the commit gate. */
const rewritesWith =
  (...triggers: string[]) =>
  (call: Call): void => {
    const options = new Options(call.args, '-c= --config= --ignore-path= --ignore= --ignore-pattern= --plugin=');
    const trigger = triggers.find((name) => options.has(name));
    if (trigger) editAll(call, options.operands, trigger);
    else readOperands(call);
  };

export const EDITORS: Programs = {
  sed,
  'awk gawk mawk nawk': awk,
  'tee sponge'(call) {
    const options = new Options(call.args, '--append');
    for (const file of options.operands) call.write(file, call.stdin, options.has('-a', '--append'));
    return call.stdin;
  },
  'vi vim nvim nano pico emacs ed ex micro hx sudoedit'(call) {
    const options = new Options(call.args, '-c= -u= -S= --cmd= --eval=');
    const files = options.operands.filter((word) => !word.startsWith('+'));
    return options.has('-R') ? derivedFrom(inputOf(call, files)) : editAll(call, files);
  },
  'dos2unix unix2dos mdformat': (call) =>
    call.args.includes('--check') ? '' : editAll(call, new Options(call.args).operands),
  sd: (call) => editAll(call, new Options(call.args, '-f= -n=').operands.slice(2)),
  yq(call) {
    const options = new Options(call.args, '-o= -p= -I= --inplace --in-place');
    const files = options.operands.slice(/^e(?:val)?$/.test(options.operands[0] ?? '') ? 2 : 1);
    return options.has('-i', '--inplace', '--in-place')
      ? editAll(call, files, '-i')
      : derivedFrom(inputOf(call, files));
  },
  plutil(call) {
    const options = new Options(
      call.args,
      '-o= -convert= -insert= -replace= -remove= -extract= -create= -lint -type= -json= -xml= -string= -bool= -integer= -float= -date= -data= -array -dictionary -append',
    );
    const edit = ['-convert', '-insert', '-replace', '-remove', '-create'].find((name) => options.has(name));
    const output = options.value('-o');
    if (edit && output === undefined) return editAll(call, options.operands, edit);
    call.write(output);
    return derivedFrom(inputOf(call, options.operands));
  },
  plistbuddy(call) {
    const options = new Options(call.args, '-c=');
    const edits = options.values('-c').some((command) => !/^\s*(?:print|help)\b/i.test(command));
    return edits ? editAll(call, options.operands, '-c') : derivedFrom(inputOf(call, options.operands));
  },
  json: rewritesWith('-I', '--in-place'),
  'prettier biome gofmt shfmt codespell': rewritesWith('--write', '-w'),
  'eslint markdownlint markdownlint-cli2 stylelint': rewritesWith('--fix'),
  patch(call) {
    const options = new Options(
      call.args,
      '-p= -i= -o= -d= -r= -F= --input= --output= --directory= --strip= --dry-run',
    );
    const [target, file = options.value('-i', '--input')] = options.operands;
    if (options.has('--dry-run')) return;
    const there = call.within({ cwd: options.value('-d', '--directory') });
    const output = options.value('-o', '--output') ?? target;
    if (output) there.write(output);
    else applyPatch(there, file ? [file] : []);
    call.mutates = true;
  },
  'apply_patch applypatch': (call) => applyPatch(call.within({ stdin: call.args[0] }), []),
};
