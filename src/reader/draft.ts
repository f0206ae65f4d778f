import type { Check } from '../checks/check.ts';
import type { Clause, Strength } from './clause.ts';
import { readSurroundings } from './exceptions.ts';
import type { Layout } from './layout.ts';
import { type Limits, limitsOf } from './limits.ts';
import type { Passage } from './passages.ts';
import { asSentence } from './prose.ts';

/** A check without its sentence. */
export interface Draft extends Omit<Check, 'rule' | 'source' | 'verdict' | 'reminder'> {
  strength: Strength;
  /** The sentence outranks a list of commands elsewhere in the file: for the `same` command, or for `all` that it stops. */
  outranks?: 'same' | 'all';
  /** An order that the sentence only implies. It gives way if the file states one. */
  isImplied?: boolean;
}

/** What is known of the file as a whole. */
export interface Surroundings {
  layout: Layout;
  /** The commands that the file tells the agent to run, as words, under each word that they hold. */
  recommended: ReadonlyMap<string, readonly string[][]>;
  /** The code that the file names where it rules nothing out, without arguments. */
  endorsed: ReadonlySet<string>;
  /** The code that the file asks for in place of other code. */
  preferred: ReadonlySet<string>;
  /** Whether the file names the code only where it rules something out. */
  isOnlyRuledOut(code: string): boolean;
  /** Every word of the file, in lower case. */
  words: ReadonlySet<string>;
}

/** One clause, and all that stands around it. */
export interface Subject extends Surroundings {
  clause: Clause;
  passage: Passage;
}

const MAX_ADVICE = 300;

/** The limits of a clause whose object is followed by `tail`. An exception may also follow the clause. */
export function limitsAfter(tail: string, subject: Subject): Limits {
  const limits = limitsOf([subject.clause.condition, tail], subject.layout);
  readSurroundings(limits, subject);
  return limits;
}

/** The strength and the advice that every draft of a clause has. */
export function toneOf({ strength, wanted }: Clause, limits: Limits): Pick<Draft, 'strength' | 'instead'> {
  const limited = limits.strength ?? (limits.unseen ? 'remind' : strength);
  return {
    strength: strength === 'ask' ? 'ask' : limited,
    instead: /\w/.test(wanted) && wanted.length <= MAX_ADVICE ? asSentence(wanted).replace(/^`/, 'Use `') : undefined,
  };
}

export const orNone = <T>(list: readonly T[]): T[] | undefined => (list.length > 0 ? [...new Set(list)] : undefined);
