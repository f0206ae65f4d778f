import { runInThisContext } from 'node:vm';
import { codeOf, RulesealError } from '../base/errors.ts';

const WORK = Symbol.for('ruleseal.work');
/** Well inside the 30 seconds that runtimes are told to wait. */
const DEADLINE_MS = 20_000;

/** The time by which the guard must answer: most runtimes run the tool when a hook is late. */
export class Deadline {
  readonly #milliseconds: number;
  readonly #end: number;

  constructor(milliseconds: number = DEADLINE_MS) {
    this.#milliseconds = milliseconds;
    this.#end = Date.now() + milliseconds;
  }

  /** Milliseconds left. Throws once there are none. */
  left(): number {
    const left = this.#end - Date.now();
    if (left <= 0) throw this.missed();
    return left;
  }

  missed(): RulesealError {
    const message = `The guard had no answer within ${this.#milliseconds / 1000} seconds.`;
    return new RulesealError('limit', message, 'Try once more, in smaller steps. If that fails too, tell the user.');
  }

  /** Runs synchronous work, and interrupts it at the deadline, which no timer could. */
  run<T>(work: () => T): T {
    Reflect.set(globalThis, WORK, work);
    try {
      return runInThisContext(`globalThis[Symbol.for('${WORK.description}')]()`, { timeout: this.left() });
    } catch (error) {
      throw codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? this.missed() : error;
    } finally {
      Reflect.deleteProperty(globalThis, WORK);
    }
  }
}
