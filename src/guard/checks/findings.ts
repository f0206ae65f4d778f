import type { Decision } from '../../base/decision.ts';
import { ruleOf } from '../../checks/check.ts';
import type { CompiledCheck } from '../../checks/compile.ts';
import type { TraceEntry } from '../../shell/files.ts';
import { ASK_NEXT, type Finding } from '../../shell/rule.ts';

/** One way in which a call breaks one check. */
export interface Breach {
  check: CompiledCheck;
  /** Finishes a sentence about the call. It quotes neither an argument nor a file's content. */
  reason: string;
  /** The command or path, for the trace. */
  step: Pick<TraceEntry, 'kind' | 'text'>;
  /** With the step, tells this breach from others of the check: the line that is added. */
  detail?: string;
}

/** What a call does to an order check: it edits a file, or runs the command that has to come first. */
export type OrderEvent = [name: string, event: 'edited' | 'ran'];

/** What the agent has done before this call. */
export interface RunMemory {
  wasReminded(key: string): boolean;
  /** Whether a file was edited after the command of this order check last ran. */
  isDue(name: string): boolean;
}

const REPEAT_NEXT = 'If the user asked for this, or there is no other way, make the same call again: it will pass.';

/** A short name for a breach, which does not give its text away. */
export function keyOf({ check, step, detail }: Breach): string {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(`${check.name}\0${step.text}\0${detail?.trim()}`))
    hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(36);
}

function nextOf({ verdict, reminder, instead, after }: CompiledCheck): string {
  const advice = instead ?? (after && `Run \`${after[0]}\` first.`);
  if (verdict === 'NEVER')
    return advice ?? 'Find a way that keeps to this rule. If the task needs this step, tell the user.';
  return [advice, reminder ? REPEAT_NEXT : ASK_NEXT].filter(Boolean).join(' ');
}

/** A reminder as an ordinary ASK_FIRST. Any other decision stays as it is. */
export function asQuestion({ reminder, ...decision }: Decision): Decision {
  return reminder ? { ...decision, next: decision.next.replace(REPEAT_NEXT, ASK_NEXT) } : decision;
}

export function findingOfBreach({ check, reason }: Breach, isRepeated: boolean): Finding {
  const common = { id: `check:${check.name}`, rule: ruleOf(check), source: check.source };
  if (isRepeated) return { ...common, verdict: 'ALLOW', reason: `${reason}, after a reminder`, next: 'Go on.' };
  return { ...common, verdict: check.verdict, reason, next: nextOf(check), ...(check.reminder && { reminder: true }) };
}
