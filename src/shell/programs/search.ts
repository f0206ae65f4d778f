import { posix } from 'node:path';
import type { Call } from '../call.ts';
import { asGlob, derivedFrom, isGlob, isKnown, REMOTE, UNKNOWN } from '../marks.ts';
import { Options } from '../options.ts';
import { fits } from '../wildcard.ts';
import { readWhole } from './copies.ts';
import type { Programs } from './table.ts';

const GREP_OPTIONS = `-e= -f= -m= -A= -B= -C= -d= -D= --regexp= --file= --include= --exclude= --exclude-dir= --max-count=
  --context= --after-context= --before-context= --recursive --invert-match --ignore-case --files`;
const RIPGREP_OPTIONS = '-g= -t= -T= -r= -j= -M= --glob= --iglob= --type= --type-not= --replace= --max-depth= --pre=';

type Test = (text: string) => boolean;

/** Only plain words and alternatives are matched: a caller's own regular expression is never run here. */
function testFor(patterns: readonly string[], options: Options): Test | undefined {
  const fold = (text: string): string => (options.has('-i', '--ignore-case') ? text.toLowerCase() : text);
  const needles = patterns
    .flatMap((pattern) => pattern.split(/\\?\|/))
    .map((text) => fold(text.replace(/^\^|\$$|\\(?=\.)/g, '')));
  if (needles.length > 20 || needles.some((text) => /[\\[*+?(]/.test(text))) return undefined;
  return (text) => needles.some((needle) => fold(text).includes(needle)) !== options.has('-v', '--invert-match');
}

/** What `-l` prints, as far as it matters: the rule files that hold the text, and a stand-in for the other files. */
function listMatches(call: Call, operands: readonly string[], options: Options, test: Test | undefined): string {
  const includes = options.values('--include', '-g', '--glob').filter((glob) => !glob.startsWith('!'));
  const filtered = options.has('-t', '--type', '--exclude', '--exclude-dir');
  const isSearched = (path: string): boolean =>
    includes.length === 0 || includes.some((glob) => fits(asGlob(glob), posix.basename(path)));
  const ruleFiles = new Set(
    call.files.ruleFilesIn(call.files.workspace).map((file) => `${call.files.workspace}/${file}`),
  );
  const found = operands
    .flatMap((operand) => call.paths(operand, 500))
    .flatMap((path) => [path, ...call.files.ruleFilesIn(path).map((file) => `${path}/${file}`)])
    .filter(
      (path) =>
        !filtered && ruleFiles.has(posix.resolve(path)) && isSearched(path) && test?.(call.files.textOf(path) ?? ''),
    );
  const others = operands.map((operand) => (call.isFolder(operand) ? `${operand}/${UNKNOWN}` : UNKNOWN));
  return [...found, ...others].join('\n');
}

function search(call: Call): string {
  const isGrep = call.name.endsWith('grep');
  const options = new Options(call.args, isGrep ? GREP_OPTIONS : `${GREP_OPTIONS} ${RIPGREP_OPTIONS}`);
  const files = [...options.operands];
  const patterns = options.has('-e', '-f', '--regexp', '--file', '--files')
    ? options.values('-e', '--regexp')
    : files.splice(0, 1);
  for (const file of options.values('-f', '--file')) call.read(file);
  for (const program of options.values('--pre')) {
    call.escalations.push('--pre');
    call.run([program]);
  }
  const recursive = isGrep ? options.has('-r', '-R', '--recursive') : call.stdin === undefined || files.length > 0;
  if (recursive && files.length === 0) files.push('.');
  if (options.has('--files')) {
    for (const file of files) call.touch('name', file);
    return UNKNOWN;
  }
  // ripgrep skips hidden folders, and --include keeps grep out of key files.
  const seesAll = recursive && isGrep && !options.has('--include');
  const contents = files.map((file) =>
    seesAll ? readWhole(call, file) : call.read(file, recursive ? 'read-tree' : 'read'),
  );
  const test = testFor(patterns, options);
  if (options.has('-l', '--files-with-matches')) return listMatches(call, files, options, test);
  const { stdin = UNKNOWN } = call;
  if (files.length > 0 || stdin.includes(REMOTE) || !test) return derivedFrom(stdin, ...contents);
  return [...stdin.split('\n').filter((line) => isKnown(line) && !isGlob(line) && test(line)), UNKNOWN].join('\n');
}

export const SEARCHERS: Programs = { 'grep egrep fgrep zgrep rg ag ack': search };
