import { ratio } from '../support/bench.js';
import { history, peakTarget } from './verify.js';

export const about = 'verifying a history of many approvals';

/** Every commit brings an approval, so the list of approvals is as long as the history. */
export async function run(bench) {
  const sizes = [bench.size(750, 150), bench.size(5000, 1000)];
  const [few, many] = sizes.map((approvals) => history(approvals + 1, approvals));
  const times = await bench.compare(
    'verify --all, with an approval in every commit',
    { [few.label]: few.all, [many.label]: many.all, 'git log, long': many.log, 'log --limit 5, long': many.newest },
    { rounds: bench.size(3, 1), warmups: 0 },
  );
  const growth = ratio(times[many.label], times[few.label]);
  bench.target(`verify --all, ${sizes[1]} approvals over ${sizes[0]}`, growth, {
    atMost: Number((sizes[1] / sizes[0]).toFixed(1)),
  });
  for (const one of [few, many]) peakTarget(bench, one, 300);
}
