import type { Check } from '../checks/check.ts';
import type { Repository } from '../git/repository.ts';
import { checksStopping } from '../guard/checks/examples.ts';
import { redactSecrets } from '../secrets/redact.ts';
import type { Offer } from './offers.ts';
import { loggedCalls, type PastEvent, pastCommits } from './past-calls.ts';

export interface Tally {
  tried: number;
  stopped: number;
  /** The newest few that were stopped. Their text is untrusted. */
  samples: string[];
}

/** What a check would have stopped. */
export type Replay = Record<PastEvent['origin'], Tally>;

const MAX_SAMPLES = 3;

/** Neither history nor the log says which branch was checked out, what had run before, or how a file started. */
const canReplay = ({ after, branch, header_regex }: Check): boolean => !after && !branch && !header_regex;

/** Tries each new or changed check on recent commits and logged calls. A check that cannot be tried on them gets null. */
export async function replayChecks(
  repo: Repository,
  offers: ReadonlyArray<Pick<Offer, 'action' | 'check'>>,
): Promise<Map<Check, Replay | null>> {
  const checks = offers.flatMap(({ action, check }) => (action === 'drop' ? [] : [check]));
  const tried = checks.filter(canReplay);
  const events = tried.length > 0 ? [...(await pastCommits(repo)), ...loggedCalls(repo)] : [];
  const stopping = checksStopping(tried);
  const stoppers: Array<Set<Check>> = [];
  for (const { calls } of events) {
    const found = new Set<Check>();
    for (const call of calls) for (const check of await stopping(call)) found.add(check);
    stoppers.push(found);
  }
  const tally = (check: Check, origin: PastEvent['origin']): Tally => {
    const stopped = events.filter((event, index) => event.origin === origin && stoppers[index]?.has(check));
    return {
      tried: events.filter((event) => event.origin === origin).length,
      stopped: stopped.length,
      samples: [...new Set(stopped.map(({ label }) => redactSecrets(label).text.slice(0, 100)))].slice(0, MAX_SAMPLES),
    };
  };
  const replayOf = (check: Check): Replay => ({ commit: tally(check, 'commit'), call: tally(check, 'call') });
  return new Map(checks.map((check) => [check, canReplay(check) ? replayOf(check) : null]));
}
