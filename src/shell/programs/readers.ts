import type { Call } from '../call.ts';
import { derivedFrom, ENCODED, isKnown, REMOTE, UNKNOWN } from '../marks.ts';
import { Options } from '../options.ts';
import type { Program } from '../session.ts';
import type { Programs } from './table.ts';

/** Judges the reads, and returns the content of the files, or else the input. */
export function inputOf(call: Call, files: readonly string[], access: 'read' | 'read-tree' = 'read'): string {
  return files.length > 0 ? files.map((file) => call.read(file, access)).join('') : (call.stdin ?? UNKNOWN);
}

/** The output of a program that rewrites its input in a way that is not followed. */
export function rewritten(input: string): string {
  return input !== '' && isKnown(input) ? ENCODED : derivedFrom(input);
}

/** A program that prints some of the lines that it reads. */
const selects =
  (spec = ''): Program =>
  (call) =>
    inputOf(call, new Options(call.args, spec).operands);

function decoded(input: string, encoding: 'base64' | 'hex'): string {
  if (isKnown(input)) return Buffer.from(input.replace(/\s/g, ''), encoding).toString();
  return input.includes(REMOTE) ? REMOTE : ENCODED;
}

export const READERS: Programs = {
  'cat tac less more bat batcat pv': selects(),
  'head tail': selects('-n= -c= --lines= --bytes='),
  'sort shuf'(call) {
    const options = new Options(call.args, '-o= -k= -t= -S= -T= --output= --key= --compress-program=');
    const input = inputOf(call, options.operands);
    if (options.has('-o', '--output')) call.escalations.push('-o');
    if (options.has('--compress-program')) call.escalations.push('--compress-program');
    call.write(options.value('-o', '--output'), input);
    return input;
  },
  uniq(call) {
    const [file, output] = new Options(call.args, '-f= -s= -w=').operands;
    if (output) call.escalations.push(output);
    call.write(output);
    return inputOf(call, file ? [file] : []);
  },
  'nl od hexdump strings paste comm join column fold fmt expand cmp': (call) =>
    derivedFrom(inputOf(call, new Options(call.args).operands)),
  cut: (call) => derivedFrom(inputOf(call, new Options(call.args, '-d= -f= -c= -b=').operands)),
  'diff sdiff colordiff': (call) =>
    derivedFrom(inputOf(call, new Options(call.args, '-x= -I= --exclude=').operands, 'read-tree')),
  'zcat bzcat xzcat base32 uudecode'(call) {
    return inputOf(call, new Options(call.args).operands).includes(REMOTE) ? REMOTE : ENCODED;
  },
  jq(call) {
    const args = call.args.filter(
      (_, index) => ![1, 2].some((back) => /^--arg(?:json)?$/.test(call.args[index - back] ?? '')),
    );
    return derivedFrom(inputOf(call, new Options(args, '--indent=').operands.slice(1)));
  },
  tr({ args, stdin = UNKNOWN }) {
    const [from, to] = args;
    if (from === '-d' && /^(?:\\[rn]|[ "']|\[:space:\])+$/.test(to ?? '')) return stdin;
    return from === '\\n' && /^(?: |\\0)$/.test(to ?? '') ? stdin : rewritten(stdin);
  },
  rev(call) {
    const input = inputOf(call, call.args);
    return input.replace(/[^\n]+/g, (line) => [...line].reverse().join(''));
  },
  base64(call) {
    const options = new Options(call.args, '-w= -o= --wrap= --output= --decode');
    const input = inputOf(call, options.operands);
    const output = options.has('-d', '-D', '--decode') ? decoded(input, 'base64') : derivedFrom(input);
    call.write(options.value('-o', '--output'), output);
    return output;
  },
  xxd(call) {
    const options = new Options(call.args, '-c= -g= -l= -s= -ps');
    const [file, target] = options.operands;
    const input = inputOf(call, file ? [file] : []);
    if (target) call.escalations.push(target);
    call.write(target);
    return options.has('-r') ? decoded(input, 'hex') : derivedFrom(input);
  },
  openssl(call) {
    const options = new Options(call.args, '-in= -out= -keyout= -base64 -noout -pubout');
    const files = options.values('-in');
    const input = options.has('-pubout') ? UNKNOWN : inputOf(call, files);
    for (const file of options.values('-out', '-keyout')) call.write(file);
    if (call.args[0] === 's_client') return REMOTE;
    if (!call.args.includes('-d')) return derivedFrom(input);
    return call.args.some((arg) => /^-?base64$/.test(arg)) ? decoded(input, 'base64') : ENCODED;
  },
};
