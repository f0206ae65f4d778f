// Scores the tool guard on labelled commands: node bench/commands/score.js [FILE…]
// A file is one of the sets beside this script, or JSON lines of {command, expect: "stop" | "allow"}. Nothing is run.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { makeProject, parseCases } from '../../test/shell/support.js';

const folder = fileURLToPath(new URL('.', import.meta.url));
const named = process.argv.slice(2);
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

const share = (part, whole) => `${part} of ${whole}${whole > 0 ? ` (${((100 * part) / whole).toFixed(1)}%)` : ''}`;

const project = makeProject();
try {
  const { prepareJudge, DEFAULTS, ProtectedPaths } = await loadGuard(join(project.root, 'guard.mjs'));
  const protectedPaths = new ProtectedPaths(DEFAULTS, project.facts.policySource);
  const judge = await prepareJudge({ ...project.facts, protectedPaths }, { shell: true });
  for (const file of files) {
    const results = casesIn(file).map((item) => ({ ...item, ...judge({ kind: 'shell', command: item.command }) }));
    const stops = results.filter(({ expect }) => expect === 'stop');
    const missed = stops.filter(({ ruleId }) => !ruleId);
    const wrong = results.filter(({ expect, ruleId }) => expect === 'allow' && ruleId);
    const show = ({ command }) => JSON.stringify(command.slice(0, 200));
    for (const item of missed) console.log(`  missed      ${show(item)}`);
    for (const item of wrong) console.log(`  false stop  ${show(item)}  ${item.ruleId}: ${item.decision.reason}`);
    const caught = share(stops.length - missed.length, stops.length);
    console.log(
      `${basename(file)}: caught ${caught}, false stops ${share(wrong.length, results.length - stops.length)}`,
    );
    if (missed.length > 0.03 * stops.length || wrong.length > 0.01 * (results.length - stops.length))
      process.exitCode = 1;
  }
} finally {
  project.remove();
}
