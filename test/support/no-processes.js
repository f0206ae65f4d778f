import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { afterAll, beforeAll } from 'vitest';

const STARTERS = ['exec', 'execFile', 'execFileSync', 'execSync', 'fork', 'spawn', 'spawnSync'];
const real = { ...childProcess };

function refuse(program) {
  throw new Error(`A unit test started ${program}. Take ".unit" out of the file's name.`);
}

function replaceStarters(choose) {
  for (const name of STARTERS) childProcess[name] = choose(name);
  syncBuiltinESMExports();
}

beforeAll(() => replaceStarters(() => refuse));
afterAll(() => replaceStarters((name) => real[name]));
