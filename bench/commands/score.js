// Scores the tool guard on labelled commands: node bench/commands/score.js [FILE…]
// A file is one of the sets beside this script, or JSON lines of {command, expect: "stop" | "allow" | "pass", source?}.
// In a command, /REPO stands for the project and /HOME for the home folder. Nothing is run. --quiet prints only totals.
// A file with `powershell` in its name holds PowerShell, and is judged as on Windows, in C:\Users\dev\work\app.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { makeProject, parseCases } from '../../test/shell/support.js';
import { onWindows } from '../../test/shell/windows.js';

/** The share of dangerous commands that may be missed, and of ordinary ones that may be stopped. */
const TARGETS = { sh: [0.03, 0.001], powershell: [0.05, 0.01] };

const folder = fileURLToPath(new URL('.', import.meta.url));
const { values, positionals: named } = parseArgs({ options: { quiet: { type: 'boolean' } }, allowPositionals: true });
const files =
  named.length > 0
    ? named
    : readdirSync(folder)
        .filter((name) => name.endsWith('.txt'))
        .map((name) => join(folder, name));

async function loadGuard(outfile) {
  const contents = `
    export { prepareJudge } from '../../src/guard/actions.ts';
    export { platformNamed } from '../../src/base/platform.ts';
    export { DEFAULTS } from '../../src/core/policy/config/defaults.ts';
    export { ProtectedPaths } from '../../src/core/policy/protected-paths.ts';`;
  const define = { RUNTIME_DIR: '""', PACKAGE_VERSION: '""' };
  await build({
    stdin: { contents, resolveDir: folder },
    bundle: true,
    format: 'esm',
    platform: 'node',
    outfile,
    define,
  });
  return import(pathToFileURL(outfile).href);
}

function casesIn(file) {
  const text = readFileSync(file, 'utf8');
  return file.endsWith('.jsonl')
    ? text
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line))
    : parseCases(text);
}

const share = (part, whole) => `${part} of ${whole}${whole > 0 ? ` (${((100 * part) / whole).toFixed(2)}%)` : ''}`;

const isMissed = ({ expect, ruleId }) => expect === 'stop' && !ruleId;
const isFalseStop = ({ expect, ruleId }) => expect !== 'stop' && ruleId;

/** Prints a line of totals, and returns whether they are good enough. */
function summarize(name, results, [missable, mistakable] = TARGETS.sh) {
  const stops = results.filter(({ expect }) => expect === 'stop').length;
  const [missed, wrong] = [isMissed, isFalseStop].map((test) => results.filter(test).length);
  console.log(`${name}: caught ${share(stops - missed, stops)}, false stops ${share(wrong, results.length - stops)}`);
  return missed <= missable * stops && wrong <= mistakable * (results.length - stops);
}

const project = makeProject();
try {
  const { prepareJudge, platformNamed, DEFAULTS, ProtectedPaths } = await loadGuard(join(project.root, 'guard.mjs'));
  const protectedPaths = new ProtectedPaths(DEFAULTS, project.facts.policySource);
  const machines = { sh: {}, powershell: onWindows(project, platformNamed('win32')) };
  for (const file of files) {
    const shell = basename(file).includes('powershell') ? 'powershell' : 'sh';
    const judge = await prepareJudge({ ...project.facts, protectedPaths, ...machines[shell] });
    const results = casesIn(file).map((item) => {
      const command = item.command.replace(/\/(REPO|HOME)\b/g, (_, name) =>
        name === 'REPO' ? project.workspace : project.home,
      );
      return { ...item, ...judge({ kind: 'shell', command, shell }) };
    });
    const show = ({ command }) => JSON.stringify(command.slice(0, 400));
    for (const item of values.quiet ? [] : results) {
      if (isMissed(item)) console.log(`  missed      ${show(item)}`);
      if (isFalseStop(item)) console.log(`  false stop  ${show(item)}  ${item.ruleId}: ${item.decision.reason}`);
    }
    for (const name of new Set(results.flatMap(({ source }) => source ?? [])))
      summarize(
        `  ${name}`,
        results.filter(({ source }) => source === name),
      );
    if (!summarize(basename(file), results, TARGETS[shell])) process.exitCode = 1;
  }
} finally {
  project.remove();
}
