import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus, loadavg, machine, release, totalmem, type } from 'node:os';
import { BIN } from '../../test/support/machine.js';

const ask = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' }).trim();

/** The hardware and versions that the figures belong to. */
export function describeMachine() {
  const cores = availableParallelism();
  const [load] = loadavg();
  return [
    `ruleseal ${ask(process.execPath, BIN, '--version')}, Node ${process.versions.node}, ${ask('git', '--version')}`,
    `${cpus()[0]?.model ?? 'Unknown processor'}, ${cores} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`,
    `${type()} ${release()} ${machine()}, load ${load.toFixed(2)}${load > cores / 2 ? ' (busy: expect noise)' : ''}`,
  ].join('\n');
}
