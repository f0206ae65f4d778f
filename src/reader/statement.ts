// A sentence about the form of commits, pull requests or branches.

import type { Draft } from './draft.ts';

export type Convention = Omit<Draft, 'strength'>;

/** A sentence, and what it is about: going by its own words, or else by its heading. */
export interface Statement {
  sentence: string;
  prose: string;
  heading: string;
  later: string;
  spans: string[];
  isAboutCommits: boolean;
  isAboutTitles: boolean;
}
export const NEGATED =
  /^[^,;(]*\b(?:not|never|no|don't|avoid|without)\b|\b(?:is|are) (?:\w+ly )?(?:forbidden|prohibited|banned|discouraged)\)?\W*$/i;
