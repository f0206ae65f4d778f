// Scores the tool guard on labelled commands: node bench/commands/score.js [FILE…]
// A file is one of the sets beside this script, or JSON lines of {command, expect: "stop" | "allow" | "pass", source?}.
// In a command, /REPO stands for the project and /HOME for the home folder. Nothing is run. --quiet prints only totals.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { makeProject, parseCases } from '../../test/shell/support.js';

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
    export { DEFAULTS } from '../../src/core/policy/config/defaults.ts';
    export { ProtectedPaths } from '../../src/core/policy/protected-paths.ts';`;
  await build({ stdin: { contents, resolveDir: folder }, bundle: true, format: 'esm', platform: 'node', outfile });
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
function summarize(name, results) {
  const stops = results.filter(({ expect }) => expect === 'stop').length;
  const [missed, wrong] = [isMissed, isFalseStop].map((test) => results.filter(test).length);
  console.log(`${name}: caught ${share(stops - missed, stops)}, false stops ${share(wrong, results.length - stops)}`);
  return missed <= 0.03 * stops && wrong <= 0.001 * (results.length - stops);
}

const project = makeProject();
try {
  const { prepareJudge, DEFAULTS, ProtectedPaths } = await loadGuard(join(project.root, 'guard.mjs'));
  const protectedPaths = new ProtectedPaths(DEFAULTS, project.facts.policySource);
  const judge = await prepareJudge({ ...project.facts, protectedPaths }, { shell: true });
  for (const file of files) {
    const results = casesIn(file).map((item) => {
      const command = item.command.replace(/\/(REPO|HOME)\b/g, (_, name) =>
        name === 'REPO' ? project.workspace : project.home,
      );
      return { ...item, ...judge({ kind: 'shell', command }) };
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
    if (!summarize(basename(file), results)) process.exitCode = 1;
  }
} finally {
  project.remove();
}
