import { must } from '../../test/support/machine.js';
import { added, NODE_START, ratio } from '../support/bench.js';
import { makeProject, RULE_FILE } from '../support/project.js';

export const about = 'what `ruleseal run` adds to a command, in a repository of 2,000 files';

const BARE = 'the command alone';
const WRAPPED = 'ruleseal run';
// It prints the time at which it starts, and fails unless the write is refused or allowed as expected.
const SCRIPT = `date +%s%3N; if (: >> ${RULE_FILE}) 2>/dev/null; then echo open; else echo locked; fi`;

function contestant(starts, verdict, launch) {
  return {
    run: () => ({ launched: Date.now(), result: launch() }),
    check({ launched, result }) {
      const [started, said] = must(result).split('\n');
      if (said !== verdict) throw new Error(`The rule file was ${said}, and should have been ${verdict}.`);
      starts.push(Number(started) - launched);
    },
  };
}

export async function run(bench) {
  const [repo, linked] = [makeProject(2000), makeProject(2000)];
  linked.write({ 'CLAUDE.md': { link: RULE_FILE } });
  for (const project of [repo, linked]) must(project.ruleseal('install'));
  const starts = { bare: [], wrapped: [], linked: [] };
  const times = await bench.compare(
    'one shell command, from launch to exit',
    {
      [BARE]: contestant(starts.bare, 'open', () => repo.run('sh', ['-c', SCRIPT])),
      [WRAPPED]: contestant(starts.wrapped, 'locked', () => repo.ruleseal('run', 'sh', '-c', SCRIPT)),
      'with a linked rule file': contestant(starts.linked, 'locked', () => linked.ruleseal('run', 'sh', '-c', SCRIPT)),
      node: NODE_START,
    },
    { baseline: BARE },
  );
  // The first entries are from the warm-up rounds.
  const addedTo = (list) => ratio(added(list, starts.bare).slice(-times.node.length), times.node);
  bench.target('added before the command starts, against `node -e 0`', addedTo(starts.wrapped), { atMost: 4 });
  const whole = ratio(added(times[WRAPPED], times[BARE]), times.node);
  bench.note(`with the check and the clean-up after it: ${whole.value.toFixed(2)}×`);
  bench.note(`before the command starts, with a linked rule file to pin: ${addedTo(starts.linked).value.toFixed(2)}×`);
}
