// Scores a reader of instruction files: node bench/checks/score.js FOLDER [--misses] [--prompts DIR | --answers DIR]
//
// FOLDER holds:
//   NAME.md      An instruction file. Each is read alone, as the AGENTS.md at the root of a repository of its own.
//   NAME.paths   Optional: the files of that repository, one per line. Without it the reader knows of none. Those that a
//                command names exist, empty, when it is judged.
//   calls.jsonl  One call per line: {file: "NAME.md", line, kind, expect: "stop" | "pass", tool, …}. The tool "Bash" has
//                `command`, "Write" has `path` and `content`, and "Read" has `path`. Optional keys: `before` (the text
//                of the file that is written; by default it is new), `branch` (default: "work"), and `edited` (true if
//                the session has edited a file already, so that order checks are due).
//
// The checks pass the same tests as in `init`, and the guard judges each call with them and its baseline. A reminder
// counts as a stop. Nothing is run. The exit code is 1 if the reader misses its target.
//
//   --misses       Prints each breaking call that passed and each near miss that was stopped.
//   --prompts DIR  Writes the model reader's prompt for each file to DIR/NAME.1.txt (a long file has several), and ends.
//   --answers DIR  Scores the model's answers, saved as DIR/NAME.1.txt, with the built-in reader's checks for the other
//                  sentences, as `enforce --backend` offers them. If a check is refused, the model gets a second prompt:
//                  with both options it is written to NAME.1.retry.txt, and an answer of that name is read.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';

const TARGETS = { builtIn: { stopped: 0.6, wrong: 0.02 }, model: { stopped: 0.9, wrong: 0.03 } };

const { values, positionals } = parseArgs({
  options: { misses: { type: 'boolean' }, prompts: { type: 'string' }, answers: { type: 'string' } },
  allowPositionals: true,
});
const [folder] = positionals;
if (positionals.length !== 1 || !existsSync(join(folder, 'calls.jsonl'))) {
  console.error('Name one folder that has a calls.jsonl. The top of this script describes it.');
  process.exit(2);
}

const linesOf = (file) =>
  readFileSync(file, 'utf8')
    .replace(/^\uFEFF/, '')
    .split(/\r?\n/)
    .filter((line) => line.trim());
const share = (part, whole) => `${part} of ${whole}${whole > 0 ? ` (${((100 * part) / whole).toFixed(1)}%)` : ''}`;

function put(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

async function loadRuleseal(scratch) {
  const contents = `
    export { compileCheck } from '../../src/checks/compile.ts';
    export { BASELINE_POLICY } from '../../src/clone/policy-cache.ts';
    export { judgeAction } from '../../src/guard/actions.ts';
    export { makeContext } from '../../src/guard/make-context.ts';
    export { findCheckout } from '../../src/git/checkout.ts';
    export { readWithModel } from '../../src/offers/model-reader.ts';
    export { quoteTheSame } from '../../src/offers/likeness.ts';
    export { openSource } from '../../src/offers/offers.ts';`;
  const outfile = join(scratch, 'dist/ruleseal.mjs');
  await build({
    stdin: { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) },
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
    define: { RUNTIME_DIR: JSON.stringify(fileURLToPath(new URL('../..', import.meta.url))), PACKAGE_VERSION: '""' },
    mainFields: ['module', 'main'],
    bundle: true,
    format: 'esm',
    platform: 'node',
    outfile,
  });
  return import(pathToFileURL(outfile).href);
}

/** Stands in for the model: it saves each prompt, and returns the saved answer. */
function savedModel(name) {
  let part = 0;
  return async (prompt) => {
    const isRetry = !prompt.includes('Go through the file line by line');
    const file = isRetry ? `${name}.${part}.retry.txt` : `${name}.${++part}.txt`;
    if (values.prompts) put(join(values.prompts, file), prompt);
    if (!values.answers) return '[]';
    const answer = join(values.answers, file);
    if (existsSync(answer)) return readFileSync(answer, 'utf8');
    if (!isRetry) throw new Error(`${answer} is missing.`);
    console.log(`  ${name}: some checks were refused, and there is no ${file}`);
    return '[]';
  };
}

function pathsOf(file) {
  const listing = join(folder, file.replace(/\.md$/, '.paths'));
  return existsSync(listing) ? linesOf(listing) : [];
}

async function checksOf(file, { openSource, quoteTheSame, readWithModel }) {
  const name = file.replace(/\.md$/, '');
  const project = { paths: pathsOf(file) };
  const text = readFileSync(join(folder, file), 'utf8');
  const source = openSource({ path: 'AGENTS.md', text, folder: '' }, project);
  const read = values.prompts || values.answers ? (await readWithModel(savedModel(name), source, project)).passed : [];
  const drafts = source.reading.directives
    .flatMap(({ checks }) => checks)
    .filter(({ rule }) => !read.some(({ check }) => quoteTheSame(check.rule, rule)));
  return [...read, ...(await source.vetter.sort(drafts)).passed].map(({ check }) => check);
}

function actionOf({ tool, command, path, content = '' }) {
  if (tool === 'Bash') return { kind: 'shell', command };
  if (tool === 'Read') return { kind: 'read', path };
  if (tool === 'Write') return { kind: 'write', path, changes: () => [{ text: content }] };
  throw new Error(`calls.jsonl names the tool ${JSON.stringify(tool)}, which is not Bash, Write or Read.`);
}

/** Judges the call in a repository that has nothing but the call's own files. */
async function judge(call, checks, workspace, ruleseal) {
  rmSync(workspace, { recursive: true, force: true });
  put(join(workspace, '.git/HEAD'), `ref: refs/heads/${call.branch ?? 'work'}\n`);
  for (const name of ['objects', 'refs']) mkdirSync(join(workspace, '.git', name));
  const named = new Set(call.command?.split(/[\s'"]+/));
  for (const path of pathsOf(call.file)) if (named.has(path) && !path.includes('..')) put(join(workspace, path), '');
  if (call.before !== undefined) {
    const file = resolve(workspace, call.path);
    if (!file.startsWith(`${workspace}/`))
      throw new Error(`${call.path} has \`before\`, and is outside the repository.`);
    put(file, call.before);
  }
  const policy = { ...ruleseal.BASELINE_POLICY, checks };
  const context = ruleseal.makeContext(policy, ruleseal.findCheckout(workspace), { cwd: workspace });
  context.memory = { wasReminded: () => false, isDue: () => call.edited === true };
  const { decision, trace } = await ruleseal.judgeAction(actionOf(call), context);
  const byCheck = trace.some(({ finding }) => finding?.id.startsWith('check:'));
  return { ...call, decision, byCheck, isStopped: decision.verdict !== 'ALLOW' };
}

function report(results, checkCount) {
  for (const { file, line, expect, isStopped, command, path, content, decision } of values.misses ? results : []) {
    if (isStopped === (expect === 'stop')) continue;
    const call = JSON.stringify(command ?? `${path}: ${content ?? ''}`).slice(0, 160);
    console.log(`  ${isStopped ? 'false stop' : 'missed    '}  ${file}:${line}  ${call}`);
    console.log(
      `              ${isStopped ? decision.rule : readFileSync(join(folder, file), 'utf8').split('\n')[line - 1]?.trim()}`,
    );
  }
  const [stopped, wrong] = [
    ['stop', 'breaking calls'],
    ['pass', 'near misses'],
  ].map(([expect, label]) => {
    const own = results.filter((result) => result.expect === expect);
    const stops = own.filter(({ isStopped }) => isStopped);
    const byBaseline = stops.filter(({ byCheck }) => !byCheck).length;
    console.log(`${label} stopped: ${share(stops.length, own.length)}, ${byBaseline} of them by the baseline alone`);
    return stops.length / (own.length || 1);
  });
  console.log(`${checkCount} checks from ${new Set(results.map(({ file }) => file)).size} files`);
  const target = values.answers ? TARGETS.model : TARGETS.builtIn;
  if (stopped < target.stopped || wrong > target.wrong) process.exitCode = 1;
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'ruleseal-bench-')));
try {
  const ruleseal = await loadRuleseal(scratch);
  const calls = linesOf(join(folder, 'calls.jsonl')).map((line) => JSON.parse(line));
  const onlyWritesPrompts = values.prompts && !values.answers;
  const results = [];
  let checkCount = 0;
  for (const file of new Set(calls.map((call) => call.file))) {
    const checks = (await checksOf(file, ruleseal)).map((check, index) => ruleseal.compileCheck(String(index), check));
    checkCount += checks.length;
    for (const call of onlyWritesPrompts ? [] : calls.filter((other) => other.file === file))
      results.push(await judge(call, checks, join(scratch, 'repository'), ruleseal));
  }
  if (onlyWritesPrompts) console.log(`The prompts are in ${values.prompts}.`);
  else report(results, checkCount);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
