import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { must, run, temporaryFolder } from '../../test/support/machine.js';
import { installPeer } from './peers.js';
import { added, median, quantile, seededRandom } from './statistics.js';

export { added, median, ratio } from './statistics.js';

/** The contestant that targets are stated in: Node starting, and doing nothing. */
export const NODE_START = { run: () => run(process.execPath, ['-e', '0']), check: must };

const figure = (value) => (Math.abs(value) >= 100 ? value.toFixed(0) : value.toPrecision(3));

function spread(times) {
  const [low, high] = [0.25, 0.75].map((share) => figure(quantile(times, share)));
  return `${figure(median(times))} ms [${low}, ${high}]`;
}

/** Processor time of all finished child processes, in milliseconds; NaN where there is no /proc. */
function childCpu() {
  if (!existsSync('/proc/self/stat')) return Number.NaN;
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return (Number(fields[13]) + Number(fields[14])) * 10;
}

/** What a scenario measures and reports with. */
export class Bench {
  /** `{status, line}` for each target so far. */
  outcomes = [];
  #installEnv;
  #peers = new Map();

  constructor({ quick, installEnv }) {
    this.quick = quick;
    this.#installEnv = installEnv;
  }

  /** The first value, or in a quick run the second. */
  size(full, quick) {
    return this.quick ? quick : full;
  }

  note(text) {
    console.log(`  ${text}`);
  }

  /** `{bin, folder, version}` of a peer in peers.js; or null, after saying why it can't be had. */
  peer(name) {
    if (!this.#peers.has(name)) {
      try {
        this.#peers.set(name, installPeer(name, this.#installEnv));
        this.note(`using ${name} ${this.#peers.get(name).version}`);
      } catch (error) {
        this.#peers.set(name, null);
        this.note(`${name} is not available: ${error.message.trim().split('\n').slice(0, 3).join(' ')}`);
      }
    }
    return this.#peers.get(name);
  }

  /**
   * Times `{name: {prepare?, run, check}}`, prints a table, and returns `{name: milliseconds of each round}`. Every
   * round runs each contestant once, in a shuffled order. Only `run(round)` is timed; `check(result, round)` must throw
   * unless the work was really done. A null contestant, such as a missing peer, is left out. With `baseline`, the table
   * also shows what each adds to the contestant of that name, round by round.
   */
  async compare(title, contestants, { rounds = this.size(30, 5), warmups = this.size(2, 1), baseline } = {}) {
    const names = Object.keys(contestants).filter((name) => contestants[name]);
    const times = Object.fromEntries(names.map((name) => [name, []]));
    const cpu = Object.fromEntries(names.map((name) => [name, 0]));
    const random = seededRandom();
    for (let round = 0; round < warmups + rounds; round++) {
      const order = names.map((name) => ({ name, place: random() })).sort((a, b) => a.place - b.place);
      for (const { name } of order) {
        // A signal to stop is seen only when the event loop turns.
        await setImmediate();
        await contestants[name].prepare?.(round);
        const [cpuBefore, started] = [childCpu(), performance.now()];
        const result = await contestants[name].run(round);
        const [elapsed, cpuAfter] = [performance.now() - started, childCpu()];
        await contestants[name].check(result, round);
        if (round < warmups) continue;
        times[name].push(elapsed);
        cpu[name] += (cpuAfter - cpuBefore) / rounds;
      }
    }
    this.note(`${title}: median [quartiles] of ${rounds} rounds`);
    const width = Math.max(...names.map((name) => name.length));
    for (const name of names) {
      const columns = [name.padEnd(width), spread(times[name]).padEnd(24)];
      if (cpu[name] > 0) columns.push(`mean CPU ${figure(cpu[name])} ms`.padEnd(18));
      if (baseline && name !== baseline && contestants[name] !== NODE_START) {
        columns.push(`adds ${spread(added(times[name], times[baseline]))}`);
      }
      this.note(`  ${columns.join('  ').trimEnd()}`);
    }
    return times;
  }

  /** Runs a program once under GNU time: its result, with `megabytes` at the peak. Null if GNU time can't be had. */
  peakMemory(program, args, options) {
    const installed = run('sh', ['-c', '/usr/bin/time --version']).output.includes('GNU');
    const time = installed ? '/usr/bin/time' : this.peer('time')?.bin;
    if (!time) return null;
    const file = join(temporaryFolder(), 'peak');
    const result = run(time, ['--quiet', '--format=%M', `--output=${file}`, program, ...args], options);
    return Object.assign(result, { megabytes: (Number(readFileSync(file, 'utf8')) * 1024) / 1e6 });
  }

  /** Holds a number, or a `ratio()`, to `{atMost}` or `{atLeast}`. */
  target(label, measured, { atMost, atLeast, unit = '×' }) {
    const { value, low, high } = typeof measured === 'number' ? { value: measured } : measured;
    const met = atMost === undefined ? value >= atLeast : value <= atMost;
    const interval = low === undefined ? '' : ` (90% interval ${figure(low)} to ${figure(high)})`;
    const goal = atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`;
    this.#record(met ? 'met' : 'MISSED', `${label}: ${figure(value)}${unit}${interval}; target ${goal}${unit}`);
  }

  /** A target that this run cannot judge, as when its peer is missing. */
  unmeasured(label, why) {
    this.#record('not measured', `${label}: ${why}`);
  }

  #record(status, text) {
    const line = `  ${status.padEnd(6)}  ${text}`;
    this.outcomes.push({ status, line });
    console.log(line);
  }
}
