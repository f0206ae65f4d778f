import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { linkPinsProgram, supervisorProgram } from '../../src/sandbox/inside/programs.ts';

test.for([supervisorProgram, linkPinsProgram])('%o compiles, and uses no undeclared variable', (program) => {
  const { status, stderr } = spawnSync('perl', ['-c', '-Mstrict', '-'], { input: program(), encoding: 'utf8' });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '- syntax OK\n' });
});
