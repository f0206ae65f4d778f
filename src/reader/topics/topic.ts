import type { Draft, Subject } from '../draft.ts';
import type { Limits } from '../limits.ts';

/** A common rule that people state in words, and not with the code that breaks it. */
export interface Topic {
  /** A pattern for the words, without backticks, from the start of an action or of an item in it. */
  says: string;
  /** A short part of `says` that every match has. Compiling a whole pattern is slow, so this is tried first. */
  core?: string;
  /** `words` are those that matched, and `limits` those of what follows them. */
  drafts(limits: Limits, subject: Subject, words: string): Draft[];
}
