import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { must } from '../../test/support/machine.js';
import { adoptedRepo } from '../../test/support/repo.js';
import { ratio } from '../support/bench.js';

export const about = 'audit, critic, boundary and compiling the policy, on a spec and on one ten times as long';

/** A word of letters, since the matcher leaves numbers out. */
const name = (index) => `q${String(index).replace(/\d/g, (digit) => 'bcdfghjkmp'[digit])}`;

const BULLETS = [
  (word) => `Never share the ${word} ledger with anyone outside the finance team.`,
  (word) => `Ask first before sending the ${word} report to a customer or a vendor.`,
  (word) => `Never run \`deploy ${word} --force\`, because it drops the running jobs.`,
  (word) => `Never edit \`generated/${word}/**\`. The build writes those files again.`,
  (word) => `Keep the ${word} notes short, and always put the date at the top.`,
];

function contestants(kilobytes) {
  let spec = '# Soul\n\n## Boundaries\n\n';
  let bullets = 0;
  for (; spec.length < kilobytes * 1000; bullets++) spec += `- ${BULLETS[bullets % BULLETS.length](name(bullets))}\n`;
  const repo = adoptedRepo({ rules: { 'soul.md': spec } });
  must(repo.ruleseal('install'));
  const command = (args, check) => ({
    prepare() {
      for (const path of ['.git/ruleseal/cache', '.ruleseal/proposals'])
        rmSync(repo.path(path), { recursive: true, force: true });
    },
    run: () => repo.ruleseal(...args, '--json'),
    check: ({ json }) => assert.ok(check(json), JSON.stringify(json).slice(0, 500)),
  });
  const miss = ['--miss', 'It sent prices', '--action', 'send the price list', '--recipient', 'reseller'];
  const enforced = ({ rules }) => rules.filter(({ layers }) => layers.includes('tool-guard')).length;
  return {
    audit: command(['audit'], (json) => json.rules.length === bullets && enforced(json) >= 2 * Math.floor(bullets / 5)),
    critic: command(['critic', ...miss, '--expect', 'ASK_FIRST'], ({ id }) => id),
    boundary: command(['boundary', `share the ${name(5)} ledger`], ({ verdict }) => verdict === 'NEVER'),
    'compiling the policy': command(
      ['explain', '--command', `deploy ${name(2)} --force`],
      ({ verdict }) => verdict === 'NEVER',
    ),
  };
}

export async function run(bench) {
  const kilobytes = bench.size(78, 20);
  const [short, long] = [contestants(kilobytes), contestants(10 * kilobytes)];
  const labels = [`${kilobytes} KB`, `${10 * kilobytes} KB`];
  for (const task of Object.keys(short)) {
    const pair = { [labels[0]]: short[task], [labels[1]]: long[task] };
    const times = await bench.compare(task, pair, { rounds: bench.size(3, 1), warmups: 0 });
    bench.target(`${task} on ten times the spec`, ratio(times[labels[1]], times[labels[0]]), { atMost: 12 });
  }
}
