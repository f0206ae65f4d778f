// Runs the scenarios in bench/scenarios: `npm run bench [-- NAME… --quick]`.
//
// A scenario exports `about` (one line) and `run(bench)`; see support/bench.js for what `bench` offers.
// Exit code: 0 every target met; 1 one missed; 2 a scenario failed, or a target could not be measured.
import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Bench } from './support/bench.js';
import { describeMachine } from './support/machine.js';

const folder = new URL('scenarios/', import.meta.url);
const known = readdirSync(folder)
  .filter((file) => file.endsWith('.js'))
  .map((file) => basename(file, '.js'));
const words = process.argv.slice(2);
const quick = words.includes('--quick');
const names = words.filter((word) => word !== '--quick');
const unknown = names.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`Usage: npm run bench [-- NAME… --quick]\n"${unknown}" is not one of: ${known.join(', ')}`);
  process.exit(2);
}

// It adds about 100 ms to each start of Node 20. Only the installers, which need it, get it back.
const installEnv = { ...process.env };
delete process.env.NODE_EXTRA_CA_CERTS;
for (const name of Object.keys(process.env)) if (name.startsWith('GIT_')) delete process.env[name];

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'ruleseal-bench-')));
process.env.RULESEAL_TEST_DIR = scratch;
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(2));

console.log(describeMachine());
if (quick) console.log('Quick run: smaller inputs and fewer rounds. Its figures are not for quoting.');

const bench = new Bench({ quick, installEnv });
for (const name of names.length > 0 ? names : known) {
  const started = Date.now();
  try {
    const scenario = await import(new URL(`${name}.js`, folder));
    console.log(`\n## ${name}: ${scenario.about}`);
    await scenario.run(bench);
  } catch (error) {
    console.error(error);
    bench.unmeasured(name, 'the scenario failed');
  }
  console.log(`  (${name} took ${Math.round((Date.now() - started) / 1000)} s)`);
}

console.log(`\n## Targets\n${bench.outcomes.map(({ line }) => line).join('\n')}`);
const statuses = bench.outcomes.map(({ status }) => status);
process.exitCode = statuses.includes('not measured') ? 2 : Number(statuses.includes('MISSED'));
