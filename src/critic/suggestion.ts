import { createHash } from 'node:crypto';
import type { Tested } from './trial.ts';

/** A patch that the critic found by itself. Nothing is saved until the user, who has seen it, names its id. */
export interface Suggestion extends Tested {
  id: string;
  /** Why it is offered. These lines may quote a transcript, and are never saved. */
  grounds: string[];
  /** In how many sessions it came up; 0 for a deletion. */
  sessions: number;
}

/** The id changes with anything that the proposal would hold. */
export function suggestionOf(tested: Tested, grounds: string[], sessions = 0): Suggestion {
  const { patch, diagnosis, evidence } = tested.trial;
  const id = createHash('sha256')
    .update(JSON.stringify([patch, diagnosis, evidence.data?.case]))
    .digest('hex');
  return { ...tested, id: id.slice(0, 8), grounds, sessions };
}
