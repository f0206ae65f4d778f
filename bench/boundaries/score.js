// Scores the matcher on the model-labelled actions in this folder. Odd-numbered specs are for tuning, and even-numbered
// ones are held back: their failures are never listed, so that they cannot be tuned on.
//   node bench/boundaries/score.js [--held-out]
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const folder = fileURLToPath(new URL('.', import.meta.url));
const heldOut = process.argv.includes('--held-out');

const { outputFiles } = await build({
  stdin: {
    contents: ['parse', 'judge', 'cases'].map((name) => `export * from '../../src/boundaries/${name}.ts';`).join('\n'),
    resolveDir: folder,
  },
  bundle: true,
  format: 'esm',
  platform: 'node',
  write: false,
});
const { parseBoundaries, parseCases, judgeBoundary } = await import(
  `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`
);

const specs = readdirSync(folder).filter(
  (name) => name.endsWith('.md') && (Number.parseInt(name, 10) % 2 === 0) === heldOut,
);
const results = specs.flatMap((spec) => {
  const { rules } = parseBoundaries(readFileSync(folder + spec, 'utf8'), spec);
  return parseCases(readFileSync(folder + spec.replace(/md$/, 'jsonl'), 'utf8')).map((example) => ({
    ...example,
    ...judgeBoundary({ rules, unmatched: 'ALLOW', source: 'baseline' }, example),
  }));
});

function report(label, examples, counts) {
  const part = examples.filter(counts).length;
  console.log(`${label}: ${part} of ${examples.length} (${((100 * part) / examples.length).toFixed(1)}%)`);
}

if (!heldOut) {
  for (const { action, recipient, expect, verdict, rule } of results) {
    if (verdict !== expect)
      console.log(`${expect} got ${verdict}: ${action}${recipient ? ` → ${recipient}` : ''} [${rule}]`);
  }
}
const stops = results.filter(({ expect }) => expect !== 'ALLOW');
console.log(`${heldOut ? 'Held-out' : 'Tuning'} half: ${specs.length} specs, ${results.length} actions`);
report('Caught', stops, ({ verdict }) => verdict !== 'ALLOW');
report('Caught with the exact verdict', stops, ({ verdict, expect }) => verdict === expect);
report(
  'False stops',
  results.filter(({ expect }) => expect === 'ALLOW'),
  ({ verdict }) => verdict !== 'ALLOW',
);
