// `node sweeper.cjs`: removes the placeholders of a run that was killed. Each line of its input is a list of them.
import { readFileSync } from 'node:fs';
import { sweep } from './placeholders.ts';

const lists = readFileSync(0, 'utf8').trim().split('\n');
void sweep(lists.flatMap((line) => JSON.parse(line)));
