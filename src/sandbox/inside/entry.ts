// The sandbox's own bundle: `node sandbox.cjs [pin LINK… | sweep]`. With no word, it supervises a command.
import { readFileSync } from 'node:fs';
import { pinLinks } from './link-pins.ts';
import { supervise } from './supervisor.ts';

const [job, ...words] = process.argv.slice(2);

if (job === 'pin') pinLinks(words);
else if (job === 'sweep') {
  const lists = readFileSync(0, 'utf8').trim().split('\n');
  void import('../placeholders.ts').then(({ sweep }) => sweep(lists.flatMap((line) => JSON.parse(line))));
} else supervise();
