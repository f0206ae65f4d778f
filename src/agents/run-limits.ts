import { BASELINE_SOURCE, type Decision } from '../base/decision.ts';
import { count } from '../base/text.ts';
import type { GuardContext } from '../guard/context.ts';
import { DEFAULT_MAX_TURNS, turnLimit } from '../guard/guardrails.ts';
import type { Progress } from './turn-journal.ts';

/**
 * The turn limit and the time limit. Past one, a chat is ASK_FIRST and a headless task NEVER. `isHeadless` is called
 * only once a limit is near, since finding out takes time.
 */
export function judgeProgress(
  progress: Progress,
  context: GuardContext,
  isHeadless: () => boolean,
): Decision | undefined {
  const { guardrails, policySource } = context;
  const limitOf = (key: 'max_turns_chat' | 'max_turns_task'): number => turnLimit(guardrails[key]);
  const timeout = guardrails.execution_timeout_sec;
  const late = timeout !== undefined && progress.seconds > timeout;
  if (!late && progress.count <= Math.min(limitOf('max_turns_chat'), limitOf('max_turns_task'))) return undefined;

  const headless = isHeadless();
  const key = headless ? 'max_turns_task' : 'max_turns_chat';
  const stop = headless
    ? { verdict: 'NEVER' as const, next: 'Stop now, and report what is done and what is left.' }
    : { verdict: 'ASK_FIRST' as const, next: 'Ask the user whether to go on. Their answer starts a new count.' };
  if (late) {
    const reason = `the run has taken ${count(Math.floor(progress.seconds), 'second')}`;
    return { ...stop, rule: `execution_timeout_sec is ${timeout}`, source: policySource, reason };
  }
  if (progress.count <= limitOf(key)) return undefined;
  return {
    ...stop,
    rule: `${key} allows ${count(limitOf(key), progress.unit)} for each prompt`,
    source: limitOf(key) === DEFAULT_MAX_TURNS ? BASELINE_SOURCE : policySource,
    reason: `this is ${progress.unit} ${progress.count}`,
  };
}
